//! The one three-way merge. It edits our version in place, so our bytes stay as they are,
//! and it never leaves a conflict marker.

mod base;
mod comments;
mod ids;
mod lists;
mod note_order;
mod retired;
mod spot;
mod values;

use std::borrow::Cow;

use anyhow::Result;
use foldhash::HashMap;

pub use self::base::Base;
use self::retired::Retired;
use self::spot::Spot;
use self::values::{Conflict, Merger};
use super::note_dates::changes_to_table;
use super::relabel::relabelled;
use super::{Author, Operation, Patch, erase};
use crate::model::{Draft, Entry, List, NoteDate, NoteDates, Record, RecordType, time};
use crate::{Command, Problem, hint, text};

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

/// What is in `base` and on one side only was deleted by the other. With an empty base, everything is kept.
pub fn merge(base: &Base, ours: &Entry, theirs: &Entry, prefer: Prefer) -> Result<Merged> {
    // One of them may be from before the entry was renamed.
    let names = [ours.names(), theirs.names()].into_iter().max_by_key(Vec::len).unwrap_or_default();
    let (ours_relabelled, theirs_relabelled) = (relabelled(ours, &names)?, relabelled(theirs, &names)?);
    let (ours, theirs) =
        (ours_relabelled.as_ref().unwrap_or(ours), theirs_relabelled.as_ref().unwrap_or(theirs));

    // An editor's save has no record that is another machine's under the same id.
    let is_edited = |record: Record| prefer == Prefer::Ours || base.has_record_id(record);
    let ours_erased = erase::catch_up(ours, theirs, &is_edited)?.map(|it| it.entry);
    let theirs_erased = erase::catch_up(theirs, ours, &is_edited)?.map(|it| it.entry);
    let (ours, theirs) = (ours_erased.as_ref().unwrap_or(ours), theirs_erased.as_ref().unwrap_or(theirs));

    let ids::Agreed { ours, theirs, conflicts } = ids::agree(base, ours, theirs)?;
    let changed_at = |entry: &Entry| entry.modified_at().and_then(|at| time::parse(&at));
    let mut merger = Merger {
        base,
        theirs_wins: prefer == Prefer::Later && changed_at(&theirs) > changed_at(&ours),
        retired: [Retired::by(&ours, &theirs, base), Retired::by(&theirs, &ours, base)],
        note_dates: [ours.note_dates(), theirs.note_dates()],
        changes: comments::new_comments(base, &ours, &theirs),
        timestamps: Vec::new(),
        conflicts,
    };
    merger.objects(&Spot::root(), Some(ours.root()), Some(theirs.root()));
    let Merger { changes, timestamps, conflicts, note_dates, .. } = merger;
    let has_news = !changes.is_empty()
        || !conflicts.is_empty()
        || matches!(ours, Cow::Owned(_))
        || ours_erased.is_some();

    let entry = applied(Cow::Borrowed(&ours), changes.into_iter().chain(timestamps).map(Operation::Carry))?;
    let has_room_for_notes = entry.has_room_for_notes();
    let keep = |conflict: &Conflict| {
        let note = &conflict.as_note();
        if has_room_for_notes {
            Operation::add(List::Notes, note)
        } else {
            Operation::Record(Draft::new(RecordType::Status, note))
        }
    };
    let entry = applied(entry, conflicts.iter().map(keep))?;
    let dates = dates_of_merged_notes(&entry, [&ours, &theirs], &note_dates);
    let changes = if has_room_for_notes { changes_to_table(&entry, &dates) } else { Vec::new() };
    let entry = applied(entry, changes.into_iter().map(Operation::Carry))?.into_owned();

    let lid = entry.lid();
    let warning = |conflict: &Conflict| {
        // A sync merges every entry, whichever project it is run from.
        let told =
            if entry.is_private() { conflict.what.clone() } else { text::excerpt(&conflict.as_note(), 200) };
        Problem::new(format!("{lid}: {told}")).hint(hint![
            "this is kept as a note; ",
            Command::new("edit").of(lid),
            " to settle it"
        ])
    };
    let warnings = conflicts.iter().map(warning).collect();
    Ok(Merged { entry, has_news, warnings })
}

/// A note that neither side has dated was typed by hand, or tells of this merge.
fn dates_of_merged_notes(
    merged: &Entry,
    sides: [&Entry; 2],
    dates: &[NoteDates; 2],
) -> Vec<(String, NoteDate)> {
    let mut known: HashMap<String, NoteDate> = HashMap::default();
    for (side, dates) in sides.into_iter().zip(dates) {
        for (note, date) in
            side.texts(List::Notes).filter_map(|note| dates.of(&note).map(|date| (note, date)))
        {
            known
                .entry(NoteDates::key_of(&note))
                .and_modify(|own| *own = own.merged_with(date))
                .or_insert(date);
        }
    }
    let keys = merged.texts(List::Notes).map(|note| NoteDates::key_of(&note));
    let dated = |key: String| {
        let date = known.get(&key).copied().unwrap_or_else(|| NoteDate::At(time::now()));
        (key, date)
    };
    keys.map(dated).collect()
}

fn applied(entry: Cow<'_, Entry>, operations: impl IntoIterator<Item = Operation>) -> Result<Cow<'_, Entry>> {
    let mut patch = Patch::new(&entry, Author::Merge, time::now());
    for operation in operations {
        patch.apply(operation)?;
    }
    let (after, _) = patch.preview()?;
    Ok(after.map_or(entry, Cow::Owned))
}
