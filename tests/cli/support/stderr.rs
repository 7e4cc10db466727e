//! What a run may print on stderr. A run that declares nothing must print nothing.

use super::{Run, as_lines, masked};

/// Nearly every run says which entry it chose, and whether an entry is stale depends on the day of the test.
const ROUTINE: &[&str] = &[" (the only entry)", " (bound to ", "the last known state is stale"];

#[derive(Default)]
pub struct Expected {
    rest: Rest,
    /// Parts of messages that may come, or not.
    allowed: Vec<String>,
}

/// What is left of stderr without the messages that are routine or allowed.
#[derive(Default)]
enum Rest {
    #[default]
    Nothing,
    Lines(Vec<String>),
    OneError,
    Anything,
}

impl Run {
    /// These lines are the whole of stderr, as `masked` leaves it. Routine messages need not be listed.
    pub fn says(mut self, lines: &[&str]) -> Self {
        self.expected.rest = Rest::Lines(as_lines(&lines.join("\n")));
        self
    }

    /// Allows each message whose first line has one of `parts`. For a run that several cases share.
    pub fn may_say(mut self, parts: &[impl AsRef<str>]) -> Self {
        self.expected.allowed.extend(parts.iter().map(|part| part.as_ref().to_owned()));
        self
    }

    /// Allows anything. For set-up steps, other programs, and searches of the output for what must not be there.
    pub fn ignoring_stderr(mut self) -> Self {
        self.expected.rest = Rest::Anything;
        self
    }

    pub(super) fn says_one_error(mut self) -> Self {
        self.expected.rest = Rest::OneError;
        self
    }
}

impl Expected {
    #[track_caller]
    pub fn check(&self, stderr: &str, command: &str) {
        let mut messages = messages(&masked(stderr));
        messages.retain(|message| !self.passes_over(&message[0]));
        let lines = messages.concat();
        match &self.rest {
            Rest::Lines(expected) => {
                assert!(lines == *expected, "stderr of {command} is {lines:#?}\nand should be {expected:#?}");
            }
            Rest::OneError => {
                let is_one_error = messages.len() == 1 && lines[0].starts_with("error: ");
                assert!(is_one_error, "stderr of {command} is {lines:#?}\nand should be one error");
            }
            Rest::Nothing => assert!(lines.is_empty(), "stderr of {command} is not declared: {lines:#?}"),
            Rest::Anything => {}
        }
    }

    fn passes_over(&self, first_line: &str) -> bool {
        let is_wanted = match &self.rest {
            Rest::Lines(lines) => lines.iter().any(|line| line == first_line),
            Rest::OneError => first_line.starts_with("error: "),
            Rest::Nothing | Rest::Anything => false,
        };
        let mut parts = self.allowed.iter().map(String::as_str).chain(ROUTINE.iter().copied());
        !is_wanted && parts.any(|part| first_line.contains(part))
    }
}

/// Each message as its lines: the first, and any hint, list or excerpt under it.
fn messages(stderr: &str) -> Vec<Vec<String>> {
    let mut messages: Vec<Vec<String>> = Vec::new();
    for line in as_lines(stderr) {
        match messages.last_mut() {
            Some(message) if continues(message.last().unwrap(), &line) => message.push(line),
            _ => messages.push(vec![line]),
        }
    }
    messages
}

fn continues(above: &str, line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_subordinate = ["hint: ", " ", "- "].iter().any(|start| line.starts_with(start));
    is_subordinate
        || after_number.starts_with(" |")
        || line.is_empty()
        || above.is_empty()
        || above.ends_with(':')
}
