//! An entry's name, which can only ever be one file name.

use std::fmt;
use std::str::FromStr;

use crate::{Command, Problem, platform, text};
use serde::Serialize;

/// Leaves room in a 255-byte file name for the endings of temporary files and conflict copies.
const MAX_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Lid(String);

impl Lid {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same for two lids that differ only in case.
    pub fn folded(&self) -> String {
        self.0.to_lowercase()
    }

    pub fn file_name(&self) -> String {
        format!("{}.json", self.0)
    }

    /// The command that makes the file of this name say that it is this entry.
    pub fn command_to_claim_name(&self) -> Command {
        Command::new("update").on(self).flag("--set", format!("lid={self}"))
    }

    /// As it must be typed in a shell.
    pub fn quoted(&self) -> std::borrow::Cow<'_, str> {
        text::shell_word(&self.0)
    }
}

impl FromStr for Lid {
    type Err = Problem;

    fn from_str(lid: &str) -> Result<Self, Problem> {
        let fault = match lid {
            _ if lid.trim().is_empty() => "is empty",
            _ if lid.contains(platform::NOT_IN_FILE_NAMES) => "is not a single file name",
            _ if lid.starts_with('.') => "starts with a dot",
            _ if lid.contains(char::is_control) => "has a control character",
            _ if lid.len() > MAX_BYTES => "is over the limit of 200 bytes",
            _ => return Ok(Lid(lid.to_owned())),
        };
        Err(Problem::new(format!("the lid \"{}\" {fault}", text::excerpt(lid, 80)))
            .hint("a lid is a plain name, such as shop or 2027-01-02-notes"))
    }
}

impl AsRef<str> for Lid {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Lid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
