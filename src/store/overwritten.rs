//! Noticing that an entry was saved from an older version, and putting back what that left out.
//!
//! An editor that was open during a write does this, and so does a sync tool in which the last writer wins.

use anyhow::Result;

use super::Ledger;
use super::history::{Ancestor, History, MergeInput};
use super::tracked_by_git::Tracked;
use crate::change::merge::{Merged, Prefer, merge};
use crate::model::{Entry, Revision};

pub(super) struct Restored {
    /// The file, with the writes that it lacked.
    pub merged: Merged,
    pub made_from: Revision,
}

/// `file` with the writes that it lacks. `None` if it lacks none, or if it was put there on purpose.
pub(super) fn restored(ledger: &Ledger, history: &History, file: &Entry) -> Result<Option<Restored>> {
    let saved_over = saved_over_from_elsewhere(history, file).or_else(|| saved_over_here(history, file));
    let Some(latest) = saved_over else { return Ok(None) };
    let lid = file.lid();
    let file = MergeInput::of(file);
    let latest = history.own_side(&latest);
    if is_redo(history, &file, &latest) || !is_same_entry(&file, &latest) {
        return Ok(None);
    }
    // A file that has writes from elsewhere was not opened on this machine.
    let has_only_our_writes = file.id.write.is_none_or(|write| latest.revision.has_write(write));
    let mut opened_as = if has_only_our_writes { history.opened_as(&file) } else { None };
    if is_latest_without_its_revision(&file, &latest, opened_as.as_ref()) {
        return Ok(None);
    }
    if let Some(git) = Tracked::of(ledger, lid)
        && git.has_replaced(latest.entry, file.entry, history)
    {
        return Ok(None);
    }
    // Where a sync tool has left a copy, the file is from another machine, which may not have had our hand edits.
    let is_from_hand_edit = opened_as.as_ref().is_some_and(|it| it.id.is_hand_edited);
    if is_from_hand_edit && !ledger.copies_named_after(lid).is_empty() {
        opened_as = None;
    }
    let base = history.base_for(&latest, &file, opened_as);
    let merged = merge(&base, file.entry, latest.entry, Prefer::Ours)?;
    Ok(Some(Restored { merged, made_from: MergeInput::joined(&[&file, &latest]) }))
}

/// Whether a person has copied an undone version back, to have it again.
fn is_redo(history: &History, file: &MergeInput, latest: &MergeInput) -> bool {
    history.undone().any(|it| it.id == file.id) && file.revision.descends_from(latest.id)
}

/// This machine's latest version, if `file` may lack some of it.
fn saved_over_here(history: &History, file: &Entry) -> Option<Entry> {
    if may_lack_writes(history, file) { history.read(history.latest()?) } else { None }
}

/// Another machine's later version, which a sync tool brought with its history, if an editor has saved over that.
/// If no one has edited the file, it is only waiting for the sync tool to replace it.
fn saved_over_from_elsewhere(history: &History, file: &Entry) -> Option<Entry> {
    let version = history.latest_from_elsewhere()?;
    if !file.revision().lacks_write(version.id.write?) || !file.version_id().is_hand_edited {
        return None;
    }
    let later = history.read(version)?;
    let has_ours = history.latest().is_none_or(|ours| later.revision().descends_from(ours.id));
    has_ours.then_some(later)
}

/// Every read asks this, so it goes by the names of the history's files alone.
fn may_lack_writes(history: &History, file: &Entry) -> bool {
    let revision = file.revision();
    let files_write = revision.last_write();
    let latest_write = history.latest().and_then(|latest| latest.id.write);
    if files_write == latest_write {
        return false;
    }
    files_write.is_none()
        || latest_write.is_some_and(|latest| revision.lacks_write(latest))
        || history.undone().any(|version| version.id.write == files_write)
}

/// An entry that was deleted and made again has only its name in common with the old one.
fn is_same_entry(file: &MergeInput, latest: &MergeInput) -> bool {
    file.entry.created_at() == latest.entry.created_at()
        || !file.revision.writes_shared_with(&latest.revision).is_empty()
}

/// Whether someone has only deleted the `$revision` line from the latest version. Dates are to the second, so an
/// `older` version can have the same ones, and then the content decides.
fn is_latest_without_its_revision(file: &MergeInput, latest: &MergeInput, older: Option<&Ancestor>) -> bool {
    file.id.write.is_none()
        && file.entry.modified_at().is_some_and(|at| Some(at) == latest.entry.modified_at())
        && older.is_none_or(|older| !older.is_nearer_to(file.entry, latest.entry))
}
