//! The fixed words of the format, which are read in any letter case.

use std::str::FromStr;

use serde::Serialize;
use strum::{Display, VariantArray, VariantNames};

use crate::json::Node;
use crate::{Hint, Problem, hint, text};

/// What a record is about. A record with any other word is kept and shown, and has no special role.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    Serialize,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RecordType {
    Decision,
    /// The default, since it is the type that claims least.
    #[default]
    Progress,
    Tested,
    Blocked,
    Status,
    Changed,
    Skipped,
    Alert,
    Verified,
    Done,
    Handoff,
    Fact,
    Question,
    Retired,
}

/// From most to least severe.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, VariantArray, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Critical,
    High,
    Medium,
    Low,
    Warning,
    Info,
}

/// How something that was retired ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, VariantArray, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Done,
    Dropped,
}

impl RecordType {
    pub const WORDS: &[&str] = <Self as VariantNames>::VARIANTS;

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    pub fn of_word(word: &str) -> Option<Self> {
        variant_named(word)
    }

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

impl Outcome {
    pub const WORDS: &[&str] = <Self as VariantNames>::VARIANTS;

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    pub fn of_word(word: &str) -> Option<Self> {
        variant_named(word)
    }
}

impl Severity {
    pub const WORDS: &[&str] = <Self as VariantNames>::VARIANTS;

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    pub fn of_word(word: &str) -> Option<Self> {
        variant_named(word)
    }

    /// Whether it is high or critical, so that a block leaves it out last.
    pub fn is_severe(self) -> bool {
        self <= Severity::High
    }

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

impl FromStr for RecordType {
    type Err = Problem;

    fn from_str(word: &str) -> Result<Self, Problem> {
        Self::of_word(word).ok_or_else(|| unknown_word(word, "record type", Self::WORDS))
    }
}

impl FromStr for Severity {
    type Err = Problem;

    fn from_str(word: &str) -> Result<Self, Problem> {
        Self::of_word(word).ok_or_else(|| unknown_word(word, "severity", Self::WORDS))
    }
}

/// What a sentence calls an item of this `kind`. Most types of record are not nouns.
pub fn noun_for(kind: &str) -> String {
    use RecordType::*;
    match RecordType::of_word(kind) {
        None | Some(Decision | Alert | Handoff | Fact | Question) => kind.to_owned(),
        Some(Blocked) => "blocker".into(),
        Some(Skipped) => "dead end".into(),
        Some(_) => format!("{kind} record"),
    }
}

fn variant_named<T: VariantArray + VariantNames + Copy>(word: &str) -> Option<T> {
    let word = word.trim_ascii();
    let position = <T as VariantNames>::VARIANTS.iter().position(|name| name.eq_ignore_ascii_case(word))?;
    Some(<T as VariantArray>::VARIANTS[position])
}

fn unknown_word(word: &str, noun: &str, words: &'static [&'static str]) -> Problem {
    let hint = match text::near_miss(word, words) {
        Some(meant) => hint![format!("did you mean {meant}? If not, "), Hint::one_of(words)],
        None => Hint::one_of(words),
    };
    Problem::new(format!("\"{}\" is not a {noun}", text::excerpt(word, 80))).hint(hint)
}
