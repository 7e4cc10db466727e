//! Everything that reaches the terminal. Results go to stdout; all else goes to stderr.

mod checklist;
mod keyboard;
mod messages;
mod page;
mod progress;
mod review;
#[cfg(feature = "ask")]
mod waiting;

use std::io::{self, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
pub use checklist::checklist;
pub use keyboard::{DefaultAnswer, Keyboard, MenuOption};
pub use messages::{advise, error, hint, hint_at_ledger, note, warn, warn_all};
pub use page::Page;
#[cfg(feature = "meaning")]
pub use progress::download_progress;
pub use progress::reading_progress;
pub use review::{RecordDetail, diff, effects};
use serde::Serialize;
use ulc::Problem;
#[cfg(feature = "ask")]
pub use waiting::while_waiting;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// What a shell reports for a command that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

/// Prints text that is already safe for a terminal. A reader that has gone away is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn print_line(line: &str) -> Result<()> {
    let mut page = Page::for_stdout();
    page.put(PLAIN, line).end_line();
    page.print()
}

/// Reports a write that has been saved. It never fails, since an error would lead someone to repeat the write.
pub fn print_saved(line: &str) {
    if let Err(error) = print_line(line) {
        warn(&Problem::new(format!("saved, but {error:#}")));
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    Page::for_stdout().with_json(value)?.print()
}

fn wants_colour<S: anstream::stream::RawStream>(stream: S) -> bool {
    let choice = AutoStream::choice(&stream);
    // Making the stream is what turns escapes on in a Windows console.
    choice != ColorChoice::Never
        && AutoStream::new(stream, choice).current_choice() == ColorChoice::AlwaysAnsi
}
