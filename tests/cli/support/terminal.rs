//! A run on a real pseudo-terminal.

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::Run;

pub struct Terminal(PtySession);

impl Run {
    pub fn on_terminal(self) -> Terminal {
        assert!(self.then.is_empty(), "a terminal takes one command; use `Home::shell`");
        Terminal(spawn_command(self.command, Some(30_000)).unwrap())
    }
}

impl Terminal {
    /// Waits for `text`, and returns what came before it.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> String {
        decoded(&self.0.exp_string(text).unwrap())
    }

    #[track_caller]
    pub fn answers(&mut self, question: &str, answer: &str) -> String {
        let before = self.sees(question);
        self.0.send_line(answer).unwrap();
        before
    }

    pub fn types(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    pub fn presses_control(&mut self, key: char) {
        self.0.send_control(key).unwrap();
    }

    /// The rest of the output, after checking the exit status.
    #[track_caller]
    pub fn exits(mut self, code: i32) -> String {
        let rest = decoded(&self.0.exp_eof().unwrap());
        let status = self.0.process().wait().unwrap();
        std::assert_matches!(status, WaitStatus::Exited(_, own) if own == code, "{rest}");
        rest
    }
}

/// The session hands over each byte as a character.
fn decoded(bytes: &str) -> String {
    String::from_utf8(bytes.chars().map(|byte| byte as u8).collect()).unwrap()
}
