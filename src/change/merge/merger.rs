//! What a merge knows of its two sides, and what it has decided so far.

use super::Base;
use super::conflict::Conflict;
use super::retirements::Retirements;
use crate::change::Carried;
use crate::model::{Entry, NoteDates};

/// Its methods are in `values`, `lists` and `note_order`.
pub(super) struct Merger<'a> {
    pub base: &'a Base,
    pub ours: MergeSide<'a>,
    pub theirs: MergeSide<'a>,
    /// Whose value stays where both sides changed one.
    pub winner: Winner,
    /// What has to be done to our version.
    pub changes: Vec<Carried>,
    /// These are kept apart from the other changes, because they are not news.
    pub timestamps: Vec<Carried>,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Winner {
    Ours,
    Theirs,
}

/// What one side says about its list items elsewhere in its file.
pub(super) struct MergeSide<'a> {
    pub retirements: Retirements,
    pub note_dates: NoteDates<'a>,
}

impl<'a> MergeSide<'a> {
    pub fn of(entry: &'a Entry, other: &Entry, base: &Base) -> Self {
        MergeSide { retirements: Retirements::by(entry, other, base), note_dates: entry.note_dates() }
    }
}
