//! Which records `log`, `recall` and `ask` look at.

use std::cmp::Ordering;
use std::str::FromStr;

use chrono::{NaiveDate, TimeDelta};

use super::time::{self, Time};
use super::{Logged, Record, RecordType};
use crate::{Problem, text};

/// Every condition that is set must hold.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// Any of these, each from [`Filter::type_word`].
    pub types: Vec<String>,
    pub agent: Option<String>,
    pub session: Option<String>,
    pub ticket: Option<String>,
    /// All of these.
    pub tags: Vec<String>,
    /// A file, the end of its path, or a folder above it.
    pub file: Option<String>,
    pub since: Option<Bound>,
    pub until: Option<Bound>,
    pub active_only: bool,
}

/// One end of a span of time. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// Compared with a record's date as it is stored and shown, in its own time zone.
    Day(NaiveDate),
    Instant(Time),
}

impl Filter {
    /// Any word may be a type that someone typed by hand, but one that is nearly a known type is a slip.
    pub fn type_word(word: &str) -> Result<String, Problem> {
        match word.parse::<RecordType>() {
            Err(slip) if text::near_miss(word, RecordType::WORDS).is_some() => Err(slip),
            _ => Ok(word.trim().to_lowercase()),
        }
    }

    pub fn admits(&self, logged: &Logged) -> bool {
        (!self.active_only || logged.is_active()) && self.admits_fields(logged.record)
    }

    /// Every condition but standing, which takes the whole log to know.
    pub fn admits_fields(&self, record: Record) -> bool {
        (self.types.is_empty() || self.admits_type(&record.type_word()))
            && self.agent.as_ref().is_none_or(|agent| has_value(record, "agent", agent))
            && self.session.as_ref().is_none_or(|session| has_value(record, "session", session))
            && self.ticket.as_ref().is_none_or(|ticket| has_value(record, "ticket", ticket))
            && self.tags.iter().all(|tag| record.has_tag(tag))
            && self.file.as_ref().is_none_or(|file| names_file(record, file))
            && self.since.is_none_or(|since| since.order_of(record).is_some_and(Ordering::is_ge))
            && self.until.is_none_or(|until| until.order_of(record).is_some_and(Ordering::is_le))
    }

    /// Whether a note, goal, constraint or summary passes. They have no fields but their kind.
    pub fn admits_statement(&self, kind: &str) -> bool {
        let by_type_alone =
            Filter { types: self.types.clone(), active_only: self.active_only, ..Filter::default() };
        *self == by_type_alone && (self.types.is_empty() || self.admits_type(kind))
    }

    fn admits_type(&self, word: &str) -> bool {
        self.types.iter().any(|wanted| wanted == word)
    }
}

fn has_value(record: Record, field: &str, wanted: &str) -> bool {
    record.field(field).is_some_and(|value| value.eq_ignore_ascii_case(wanted))
}

fn names_file(record: Record, wanted: &str) -> bool {
    let wanted = between_slashes(wanted);
    // Each file is tried without its `:line` and then with it.
    let mut spellings = record.paths().chain(record.list("files").map(String::from));
    spellings.any(|path| between_slashes(&path).contains(&wanted))
}

/// `./src/a.rs` as `/src/a.rs/`, so that one path can only contain another as whole names.
fn between_slashes(path: &str) -> String {
    format!("/{}/", path.replace('\\', "/").trim_start_matches("./").trim_matches('/'))
}

impl Bound {
    /// Whether `record` is before this, at it or after it. `None` if it has no time.
    fn order_of(self, record: Record) -> Option<Ordering> {
        let at = time::parse(&record.at()?)?;
        Some(match self {
            Bound::Day(day) => at.date_naive().cmp(&day),
            Bound::Instant(instant) => at.cmp(&instant),
        })
    }
}

impl FromStr for Bound {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let now = time::now();
        let day = match text {
            "today" => Some(now.date_naive()),
            "yesterday" => now.date_naive().pred_opt(),
            _ => time::parse_date(text),
        };
        if let Some(day) = day {
            return Ok(Bound::Day(day));
        }
        if let Some(instant) = time::parse(text).or_else(|| now.checked_sub_signed(parse_age(text)?)) {
            return Ok(Bound::Instant(instant));
        }
        Err(Problem::new(format!("\"{text}\" is not a date or an age"))
            .hint("write 2027-01-31, today, yesterday, 12h, 7d or 2w"))
    }
}

/// Reads an age such as `12h`, `7d` or `2w`.
fn parse_age(text: &str) -> Option<TimeDelta> {
    let (number, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let number = i64::from(number.parse::<u32>().ok()?);
    match unit {
        "h" => TimeDelta::try_hours(number),
        "d" => TimeDelta::try_days(number),
        "w" => TimeDelta::try_weeks(number),
        _ => None,
    }
}
