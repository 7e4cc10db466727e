//! The one three-way merge. It edits our version in place, so our bytes stay as they are,
//! and it never leaves a conflict marker.

mod base;
mod comments;
mod conflict;
mod ids;
mod lists;
mod location;
mod merger;
mod note_order;
mod retirements;
mod values;

use std::borrow::Cow;

use anyhow::Result;
use foldhash::HashMap;

pub use self::base::Base;
use self::ids::AgreedIds;
use self::location::Location;
use self::merger::{MergeSide, Merger, Winner};
use super::note_dates::changes_to_table;
use super::relabel::relabelled;
use super::{Author, Operation, Patch, erase};
use crate::Problem;
use crate::model::{Entry, List, NoteDate, NoteDates, Record, time};

/// Whose value stays where both sides changed one. The other becomes a note.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Ours,
    /// The side with the later `modified_at`.
    Later,
}

pub struct Merged {
    /// Ours, with their changes in it. Its `$revision` is still ours.
    pub entry: Entry,
    /// Whether they brought anything but timestamps.
    pub has_news: bool,
    pub warnings: Vec<Problem>,
}

/// Whatever `base` has, and only one side still has, was deleted by the other side. So with an empty base,
/// everything is kept.
pub fn merge(base: &Base, ours: &Entry, theirs: &Entry, prefer: Prefer) -> Result<Merged> {
    // One of them may be from before the entry was renamed.
    let names = [ours.names(), theirs.names()].into_iter().max_by_key(Vec::len).unwrap_or_default();
    let ours_relabelled = relabelled(ours, &names)?;
    let theirs_relabelled = relabelled(theirs, &names)?;
    let ours = ours_relabelled.as_ref().unwrap_or(ours);
    let theirs = theirs_relabelled.as_ref().unwrap_or(theirs);

    // Each side loses what the other has forgotten. `Prefer::Ours` is for an editor's save, which cannot have
    // another machine's record under the same id.
    let is_edited = |record: Record| prefer == Prefer::Ours || base.has_record_id(record);
    let ours_erased = erase::catch_up(ours, theirs, &is_edited)?.map(|erased| erased.entry);
    let theirs_erased = erase::catch_up(theirs, ours, &is_edited)?.map(|erased| erased.entry);
    let ours = ours_erased.as_ref().unwrap_or(ours);
    let theirs = theirs_erased.as_ref().unwrap_or(theirs);

    let agreed = ids::agree(base, ours, theirs)?;
    let has_changed_our_ids = matches!(agreed.ours, Cow::Owned(_));
    let mut merged = merge_contents(base, agreed, prefer)?;
    merged.has_news |= has_changed_our_ids || ours_erased.is_some();
    Ok(merged)
}

/// Merges two versions that agree on the entry's names, its tombstones and its ids.
fn merge_contents(base: &Base, agreed: AgreedIds, prefer: Prefer) -> Result<Merged> {
    let AgreedIds { ours, theirs, conflicts } = agreed;
    let mut merger = Merger {
        base,
        ours: MergeSide::of(&ours, &theirs, base),
        theirs: MergeSide::of(&theirs, &ours, base),
        winner: prefer.winner(&ours, &theirs),
        changes: comments::new_comments(base, &ours, &theirs),
        timestamps: Vec::new(),
        conflicts,
    };
    merger.merge_objects(&Location::root(), Some(ours.root()), Some(theirs.root()));
    let Merger { changes, timestamps, conflicts, .. } = merger;
    let has_news = !changes.is_empty() || !conflicts.is_empty();

    let entry = applied(Cow::Borrowed(&ours), changes.into_iter().chain(timestamps).map(Operation::Carry))?;
    let conflict_notes: Vec<_> = conflicts.iter().map(|conflict| conflict.to_operation(&entry)).collect();
    let mut entry = applied(entry, conflict_notes)?;
    if entry.has_room_for_notes() {
        let mut known = HashMap::default();
        add_note_dates(&ours, &merger.ours.note_dates, &mut known);
        add_note_dates(&theirs, &merger.theirs.note_dates, &mut known);
        entry = with_note_dates(entry, &known)?;
    }

    let warnings = conflicts.iter().map(|conflict| conflict.to_warning(&entry)).collect();
    Ok(Merged { entry: entry.into_owned(), has_news, warnings })
}

impl Prefer {
    fn winner(self, ours: &Entry, theirs: &Entry) -> Winner {
        let changed_at = |entry: &Entry| entry.modified_at().and_then(|at| time::parse(&at));
        match self {
            Prefer::Later if changed_at(theirs) > changed_at(ours) => Winner::Theirs,
            Prefer::Later | Prefer::Ours => Winner::Ours,
        }
    }
}

/// Adds the dates of one side's notes to `known`, which is by each note's key.
fn add_note_dates(side: &Entry, dates: &NoteDates, known: &mut HashMap<String, NoteDate>) {
    for note in side.texts(List::Notes) {
        if let Some(date) = dates.of(&note) {
            let known_date = known.entry(NoteDates::key_of(&note)).or_insert(date);
            *known_date = known_date.merged_with(date);
        }
    }
}

fn with_note_dates<'a>(merged: Cow<'a, Entry>, known: &HashMap<String, NoteDate>) -> Result<Cow<'a, Entry>> {
    let mut dates = Vec::new();
    for note in merged.texts(List::Notes) {
        let key = NoteDates::key_of(&note);
        // A note that neither side has dated was typed by hand, or tells of a conflict in this merge.
        let date = known.get(&key).copied().unwrap_or_else(|| NoteDate::At(time::now()));
        dates.push((key, date));
    }
    let changes = changes_to_table(&merged, &dates);
    applied(merged, changes.into_iter().map(Operation::Carry))
}

/// `entry` after `operations`. It is only copied if they change it.
fn applied(entry: Cow<'_, Entry>, operations: impl IntoIterator<Item = Operation>) -> Result<Cow<'_, Entry>> {
    let mut patch = Patch::new(&entry, Author::Merge, time::now());
    for operation in operations {
        patch.apply(operation)?;
    }
    let (after, _) = patch.preview()?;
    Ok(after.map_or(entry, Cow::Owned))
}
