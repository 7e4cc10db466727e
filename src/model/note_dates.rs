//! When each note was made. `last_state.notes` stays a list of plain text, so the dates are beside it in
//! `last_state.note_dates`, by each note's handle. A handle comes from the note's text, so moving or deleting
//! notes by hand cannot give one the date of another.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashMap;

use super::time::{self, Time};
use super::{Entry, List};
use crate::json::Node;

pub const NOTE_DATES_PATH: &str = "last_state.note_dates";

const AT_LATEST: &str = "by ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoteDate {
    At(Time),
    /// The latest that it can have been made. In a file with no table of dates, that is the file's `as_of`.
    By(Time),
}

pub struct NoteDates<'a> {
    /// `None` in a file that has no table of dates.
    by_handle: Option<HashMap<Cow<'a, str>, Node<'a>>>,
    as_of: Option<Time>,
}

impl Entry {
    pub fn note_dates(&self) -> NoteDates<'_> {
        let table = self.get(NOTE_DATES_PATH);
        let as_of = [self.as_of(), self.modified_at()].into_iter().flatten().find_map(|it| time::parse(&it));
        let by_handle = table.map(|table| table.members().map(|date| (date.key(), date)).collect());
        NoteDates { by_handle, as_of }
    }
}

impl NoteDates<'_> {
    /// `None` for a note that was typed in by hand since the last write.
    pub fn of(&self, note: &str) -> Option<NoteDate> {
        match &self.by_handle {
            Some(table) => {
                let stored = table.get(NoteDates::key_of(note).as_str())?;
                NoteDate::parse(&stored.as_str()?)
            }
            None => self.as_of.map(NoteDate::By),
        }
    }

    /// What the table of dates has this note under.
    pub fn key_of(note: &str) -> String {
        List::Notes.handle_of(List::Notes.key_of(note))
    }
}

impl NoteDate {
    pub fn time(self) -> Time {
        let (NoteDate::At(time) | NoteDate::By(time)) = self;
        time
    }

    /// Of two versions' dates for one note: the later if it was said again, or else the closer bound.
    pub fn merged_with(self, other: NoteDate) -> NoteDate {
        match (self, other) {
            (NoteDate::At(a), NoteDate::At(b)) => NoteDate::At(a.max(b)),
            (NoteDate::By(a), NoteDate::By(b)) => NoteDate::By(a.min(b)),
            (NoteDate::At(_), NoteDate::By(_)) => self,
            (NoteDate::By(_), NoteDate::At(_)) => other,
        }
    }

    /// `2027-01-31`, or `by 2027-01-31`.
    pub fn day(self) -> String {
        format!("{}{}", self.prefix(), self.time().date_naive())
    }

    fn prefix(self) -> &'static str {
        if matches!(self, NoteDate::By(_)) { AT_LATEST } else { "" }
    }

    fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix(AT_LATEST) {
            Some(time) => time::parse(time).map(NoteDate::By),
            None => time::parse(text).map(NoteDate::At),
        }
    }
}

impl fmt::Display for NoteDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix(), time::format(self.time()))
    }
}
