//! What an import tells the user because it could not be sure of it.

use indexmap::IndexMap;

use super::Adr;
use super::claim::{Claim, Direction};
use super::earlier::Imported;
use super::name::Mention;
use super::status::Status;
use crate::model::Lid;
use crate::{Command, Problem, hint, text};

/// How much of a status in the author's words is shown. All of it is in `details` or `why`.
pub const STATUS_BYTES: usize = 120;

pub enum Doubt {
    /// Its day and its month could each be the other.
    AmbiguousDate(String),
    /// The record is accepted, but a place that counts for less gives this status.
    AlsoMarked(Status),
    LogWithoutHeadings,
}

impl Doubt {
    fn warning(&self) -> Problem {
        match self {
            Doubt::AmbiguousDate(date) => Problem::new(format!(
                "\"{}\" could be two dates, so the record has none",
                text::excerpt(date, 40)
            ))
            .hint("write the year first, as in 2024-03-04"),
            Doubt::AlsoMarked(status) => {
                let word = status.tag().unwrap_or_default();
                Problem::new(format!(
                    "its status is accepted, and that counts, but it is also marked as {word}"
                ))
                .hint("if it no longer holds, change its status and import it again")
            }
            Doubt::LogWithoutHeadings => {
                Problem::new("it has no heading for each decision, so it is one record")
                    .hint("give each decision a heading, and import it again")
            }
        }
    }
}

/// The warnings for records that are being added. Those with the same unknown status share one.
pub fn warnings_for<'a>(adrs: impl Iterator<Item = &'a Adr>) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut by_unknown_status: IndexMap<&str, Vec<&Adr>> = IndexMap::new();
    for adr in adrs {
        warnings.extend(adr.doubts.iter().map(|doubt| doubt.warning().about(&adr.place)));
        if let Some(Status::AsWritten(words)) = &adr.stated_status {
            by_unknown_status.entry(words).or_default().push(adr);
        }
    }
    for (words, adrs) in by_unknown_status {
        let others = if adrs.len() > 1 { format!(" and {} more", adrs.len() - 1) } else { String::new() };
        warnings.push(Problem::new(format!(
            "{}{others}: ulc does not know the status \"{}\", so it is shown as written",
            adrs[0].place,
            text::excerpt(words, STATUS_BYTES)
        )));
    }
    warnings
}

/// The importer cannot tell a decision that was dropped from one that is kept elsewhere now.
pub fn warning_for_gone(imported: &Imported, lid: &Lid) -> Problem {
    let record = imported.logged.record;
    let title = text::excerpt(&record.text(), 80);
    Problem::new(format!("{} is gone, and its record \"{title}\" is still in force", imported.place))
        .hint(hint!["if it no longer holds: ", Command::new("retire").arg(record.id()).on(lid)])
}

/// With one file named, the record that it replaces is not among those that were read.
pub fn warning_for_unread_predecessor(adr: &Adr) -> Option<Problem> {
    let replaces_a_record =
        |claim: &Claim| claim.direction == Direction::Replaces && claim.names.iter().all(Mention::is_exact);
    if adr.place.anchor.is_some() || !adr.claims.iter().any(replaces_a_record) {
        return None;
    }
    let message = format!("{} replaces another record, which was not read and so is not ended", adr.place);
    Some(Problem::new(message).hint("import the folder that has them both"))
}
