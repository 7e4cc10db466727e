//! An entry's name, which can only ever be one file name.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::{Command, Problem, platform, text};

/// Leaves room in a 255-byte file name for the endings of temporary files and conflict copies.
const MAX_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Lid(String);

/// No other lid starts with a dot, so no entry can be taken for the profile.
const PROFILE: &str = ".profile";

impl Command {
    /// Names the entry, since another may be the default where the command is pasted.
    pub fn on(self, lid: &Lid) -> Self {
        if lid.is_profile() { self.arg("--profile") } else { self.flag("--lid", lid) }
    }

    /// The same, for a command that takes its lid by position.
    pub fn of(self, lid: &Lid) -> Self {
        if lid.is_profile() { self.on(lid) } else { self.arg(lid) }
    }
}

impl Lid {
    /// The person's own entry.
    pub fn profile() -> Self {
        Lid(PROFILE.into())
    }

    pub fn is_profile(&self) -> bool {
        self.0 == PROFILE
    }

    /// A lid as ulc writes it, which unlike one that is typed may be the profile's.
    pub fn from_stored(text: &str) -> Result<Self, Problem> {
        if text == PROFILE { Ok(Lid::profile()) } else { text.parse() }
    }

    /// A plain lid from a name such as a folder's, if that has any letter or digit.
    pub fn from_name(name: &str) -> Option<Self> {
        let name: String = text::clip(name, 100).nfc().flat_map(char::to_lowercase).collect();
        let is_kept = |c: char| c.is_alphanumeric() || is_combining_mark(c) || "_.+".contains(c);
        let words: Vec<_> = name.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
        let lid: Lid = words.join("-").trim_matches(['.', '-']).parse().ok()?;
        Some(if lid.ensure_is_portable().is_ok() { lid } else { Lid(format!("my-{lid}")) })
    }

    /// A ledger may be synced to any system, so a new lid has to be a file's and a folder's name on all of them.
    pub fn ensure_is_portable(&self) -> Result<(), Problem> {
        let fault = if let Some(c) = self.0.chars().find(|c| "<>:\"|?*".contains(*c)) {
            format!("has {c}, which Windows does not allow in a file's name")
        } else if self.0.ends_with(['.', ' ']) || self.0.starts_with(' ') {
            "has a dot or a space at an end, which Windows drops".to_owned()
        } else if is_device_on_windows(&self.0) {
            "is the name of a device on Windows".to_owned()
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("the lid \"{self}\" {fault}"))
            .hint("choose a plain name, such as shop or thesis-2027"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same for two lids that differ only in case or in Unicode form, which on macOS are one file.
    pub fn folded(&self) -> String {
        self.0.to_lowercase().nfc().collect()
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
        if self.is_profile() { "--profile".into() } else { text::shell_word(&self.0) }
    }
}

/// Windows keeps these names for devices, even with an extension.
fn is_device_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    match stem.strip_prefix("com").or(stem.strip_prefix("lpt")) {
        Some(number) => number.chars().count() == 1 && "0123456789¹²³".contains(number),
        None => matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$"),
    }
}

impl FromStr for Lid {
    type Err = Problem;

    fn from_str(lid: &str) -> Result<Self, Problem> {
        if lid == PROFILE {
            return Err(Problem::new("the profile has no lid to type").hint("use --profile"));
        }
        let fault = if lid.trim().is_empty() {
            "is empty"
        } else if lid.contains(platform::NOT_IN_FILE_NAMES) {
            "is not a single file name"
        } else if lid.starts_with('.') {
            "starts with a dot"
        } else if lid.contains(char::is_control) {
            "has a control character"
        } else if lid.len() > MAX_BYTES {
            "is over the limit of 200 bytes"
        } else {
            return Ok(Lid(lid.to_owned()));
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
