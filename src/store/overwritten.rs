//! Noticing that an entry was saved from an older version, and putting back what that left out.
//!
//! An editor that was open during a write does this, and so does a sync tool in which the last writer wins.

use anyhow::Result;

use super::Ledger;
use super::history::{Ancestor, History, Side};
use super::tracked::Tracked;
use crate::change::merge::{Merged, Prefer, merge};
use crate::model::{Entry, Revision};

pub(super) struct Restored {
    /// The file, with the writes that it lacked.
    pub merged: Merged,
    pub made_from: Revision,
}

/// `None` if `file` lacks nothing, or if it was put there on purpose.
pub(super) fn restored(ledger: &Ledger, history: &History, file: &Entry) -> Result<Option<Restored>> {
    let Some(latest) = saved_over_from_elsewhere(history, file).or_else(|| saved_over_here(history, file))
    else {
        return Ok(None);
    };
    let (file, latest) = (Side::of(file), history.own_side(&latest));
    // A person copies an undone version back to have it again.
    let is_redo = history.undone().any(|it| it.id == file.id) && file.revision.descends_from(latest.id);
    if is_redo || !is_same_entry(&file, &latest) {
        return Ok(None);
    }
    // One that has writes from elsewhere was not opened here.
    let has_only_our_writes = file.id.write.is_none_or(|write| latest.revision.has_write(write));
    let opened_as = if has_only_our_writes { history.opened_as(&file) } else { None };
    if is_latest_without_its_revision(&file, &latest, opened_as.as_ref()) {
        return Ok(None);
    }
    if Tracked::of(ledger, file.entry.lid())
        .is_some_and(|git| git.has_replaced(latest.entry, file.entry, history))
    {
        return Ok(None);
    }
    // Where a sync tool has left a copy, the file is from another machine, which may not have had our hand edits.
    let opened_as = opened_as
        .filter(|it| !it.id.is_hand_edited || ledger.copies_named_after(file.entry.lid()).is_empty());
    let base = history.base_for(&latest, &file, opened_as);
    let merged = merge(&base, file.entry, latest.entry, Prefer::Ours)?;
    Ok(Some(Restored { merged, made_from: Side::joined(&[&file, &latest]) }))
}

/// This machine's latest version, if `file` may lack some of it.
fn saved_over_here(history: &History, file: &Entry) -> Option<Entry> {
    if may_lack_writes(history, file) { history.read(history.latest()?) } else { None }
}

/// A later version still, which a sync tool brought with its history, if an editor has saved over that.
/// A file that no one has edited is only waiting for the sync tool to replace it.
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
    let latest_write = history.latest().and_then(|latest| latest.id.write);
    match revision.last_write() {
        own if own == latest_write => false,
        None => true,
        own => {
            latest_write.is_some_and(|latest| revision.lacks_write(latest))
                || history.undone().any(|version| version.id.write == own)
        }
    }
}

/// An entry that was deleted and made again has only its name in common with the old one.
fn is_same_entry(file: &Side, latest: &Side) -> bool {
    file.entry.created_at() == latest.entry.created_at()
        || !file.revision.writes_shared_with(&latest.revision).is_empty()
}

/// Someone may delete the line. Dates are to the second, so an older version can have the same ones.
fn is_latest_without_its_revision(file: &Side, latest: &Side, older: Option<&Ancestor>) -> bool {
    file.id.write.is_none()
        && file.entry.modified_at().is_some_and(|at| Some(at) == latest.entry.modified_at())
        && older.is_none_or(|older| !older.is_nearer_to(file.entry, latest.entry))
}
