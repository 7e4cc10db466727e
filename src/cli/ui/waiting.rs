//! A sign of life during a wait.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Runs `work`, with a spinner on a terminal and one line elsewhere. The cursor stays visible and at
/// the start of the line, so a message or Ctrl-C can come at any moment.
pub fn while_waiting<T>(label: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        super::note(&format!("{label}…"));
        return work();
    }
    let label = ulc::text::for_terminal(label);
    let (done, is_done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            for frame in "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏".chars().cycle() {
                _ = write!(io::stderr().lock(), "{frame} {label}\r");
                if is_done.recv_timeout(Duration::from_millis(100)) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
            _ = write!(io::stderr().lock(), "{}\r", " ".repeat(label.len() + 2));
        });
        // Dropping the sender stops the spinner, however `work` ends.
        let _stops_on_drop = done;
        work()
    })
}
