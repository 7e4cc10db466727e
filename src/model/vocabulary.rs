//! The fixed words of the format, which are read in any letter case.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::json::Node;
use crate::{Hint, Problem, hint, text};

macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $($variant:ident = $word:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            #[inline]
            pub fn of_word(word: &str) -> Option<Self> {
                let word = word.trim_ascii();
                $(if word.eq_ignore_ascii_case($word) { return Some(Self::$variant); })+
                None
            }
        }

        impl FromStr for $name {
            type Err = Problem;

            fn from_str(word: &str) -> Result<Self, Problem> {
                Self::of_word(word).ok_or_else(|| unknown_word(word, $noun, Self::WORDS))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.word())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.word())
            }
        }
    };
}

vocabulary! {
    /// What a record is about. A record with any other word is kept and shown, and has no special role.
    RecordType, "record type",
    Decision = "decision", Progress = "progress", Tested = "tested", Blocked = "blocked", Status = "status",
    Changed = "changed", Skipped = "skipped", Alert = "alert", Verified = "verified", Done = "done",
    Handoff = "handoff", Fact = "fact", Question = "question", Retired = "retired"
}

vocabulary! {
    /// From most to least severe.
    Severity, "severity",
    Critical = "critical", High = "high", Medium = "medium", Low = "low", Warning = "warning", Info = "info"
}

vocabulary! {
    /// How something that was retired ended.
    Outcome, "outcome",
    Done = "done", Dropped = "dropped"
}

impl RecordType {
    /// Whether such a record holds until something ends it.
    pub fn lasts(self) -> bool {
        use RecordType::*;
        matches!(self, Decision | Fact | Question | Blocked | Alert | Skipped)
    }

    /// Whether such a record tells how things stood at one time, and gives way to later ones.
    pub fn passes(self) -> bool {
        self.is_routine() || self == RecordType::Handoff
    }

    pub fn is_routine(self) -> bool {
        use RecordType::*;
        matches!(self, Progress | Tested | Status | Changed | Verified | Done)
    }

    /// Whether such a record states what a later one could contradict.
    pub fn is_settled(self) -> bool {
        matches!(self, RecordType::Decision | RecordType::Fact)
    }

    /// Whether such a record shows that the project has moved on.
    pub fn is_work(self) -> bool {
        self.is_routine() || matches!(self, RecordType::Decision | RecordType::Skipped)
    }

    /// The words of the types that someone can add. A `retired` record is written by retiring something.
    pub fn words_to_add() -> impl Iterator<Item = &'static str> {
        RecordType::WORDS.iter().copied().filter(|word| *word != RecordType::Retired.word())
    }
}

impl Severity {
    /// `text (severity)`, which is how the block shows a constraint, or just the text if it has none.
    pub fn join(text: &str, severity: Option<Severity>) -> String {
        severity.map_or_else(|| text.to_owned(), |severity| format!("{text} ({severity})"))
    }

    /// The reverse of [`Self::join`].
    pub fn split_from(text: &str) -> Option<(&str, Severity)> {
        let (bare, word) = text.strip_suffix(')')?.rsplit_once(" (")?;
        Some((bare, Severity::of_word(word)?))
    }

    /// The severity of a record or a constraint.
    pub fn of(node: Node) -> Option<Severity> {
        Severity::of_word(&node.get("severity")?.text()?)
    }
}

fn unknown_word(word: &str, noun: &str, words: &'static [&'static str]) -> Problem {
    let hint = match text::near_miss(word, words) {
        Some(meant) => hint![format!("did you mean {meant}? If not, "), Hint::one_of(words)],
        None => Hint::one_of(words),
    };
    Problem::new(format!("\"{}\" is not a {noun}", text::excerpt(word, 80))).hint(hint)
}

impl Default for RecordType {
    /// The type that claims least.
    fn default() -> Self {
        RecordType::Progress
    }
}
