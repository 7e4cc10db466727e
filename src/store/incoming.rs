//! Saving a version that was made somewhere else: on another machine, in an editor, or on another branch.

use anyhow::Result;
use foldhash::HashSet;

use super::Transaction;
use super::history::{Ancestor, Origin, Side};
use super::overwritten::{Restored, restored};
use super::tracked::{Stage, Tracked};
use super::transaction::OnDisk;
use crate::change::erase;
use crate::change::merge::{Prefer, merge};
use crate::json::Edit;
use crate::model::{Entry, Identified};
use crate::{Problem, text};

/// What a merge has to tell.
#[derive(Default)]
pub struct Received {
    /// Whether the other version had anything that the entry did not.
    pub has_news: bool,
    pub warnings: Vec<Problem>,
}

impl Transaction<'_> {
    /// Makes another machine's version the entry, to the byte.
    pub fn take(&mut self, theirs: Entry) -> Result<Received> {
        let warnings =
            self.on_disk.entry().map(|ours| losses(ours, &theirs)).transpose()?.unwrap_or_default();
        self.commit(theirs, Origin::Taken)?;
        Ok(Received { has_news: true, warnings })
    }

    /// Merges another machine's version into the entry. `git_base` is where git says that the two parted.
    pub fn merge_in(&mut self, theirs: Entry, git_base: Option<&Entry>) -> Result<Received> {
        let Some(ours) = self.entry()? else { return self.take(theirs) };
        let (ours, their_side) = (self.history.own_side(ours), Side::of(&theirs));
        let base = self.history.base_for(&ours, &their_side, git_base.map(Ancestor::of));
        let mut merged = merge(&base, ours.entry, &theirs, Prefer::Later)?;
        merged.warnings.extend(losses(ours.entry, &merged.entry)?);
        let has_new_writes = their_side.id.write.is_some_and(|write| !ours.revision.has_write(write));
        // A sync tool may have made theirs the entry and ours the copy, and then that is what is new here.
        let is_new_here = self.history.latest().is_none_or(|latest| latest.id != ours.id);
        if merged.has_news || has_new_writes || is_new_here {
            let result = self.revised(&merged.entry, Edit::default(), Side::joined(&[&ours, &their_side]))?;
            // The next version from that machine will have been made from this one.
            self.history.keep(&theirs, their_side.id, Origin::Seen)?;
            self.commit(result, Origin::Merged)?;
        }
        Ok(Received { has_news: merged.has_news, warnings: merged.warnings })
    }

    /// Saves what a person edited, together with any write that has landed since `opened_as`.
    pub fn save_edited(&mut self, edited: Entry, opened_as: Option<&Entry>) -> Result<Received> {
        let draft = Side::of(&edited);
        let (merged, made_from) = match &self.on_disk {
            OnDisk::Sound(_, id) if opened_as.is_some_and(|it| it.version_id() == *id) => {
                (None, self.made_from_current())
            }
            OnDisk::Sound(current, _) => {
                let current = self.history.own_side(current);
                let opened_as = opened_as.map(Ancestor::of).or_else(|| self.history.opened_as(&draft));
                let base = self.history.base_for(&current, &draft, opened_as);
                (Some(merge(&base, &edited, current.entry, Prefer::Ours)?), Side::joined(&[&current]))
            }
            // A file that was broken may have been an older version besides.
            OnDisk::Broken(_) | OnDisk::Nothing => match restored(self.ledger, &self.history, &edited)? {
                Some(Restored { merged, made_from }) => (Some(merged), made_from),
                None => (None, draft.revision.clone()),
            },
        };
        let (result, received) = match merged {
            Some(merged) => (merged.entry, Received { has_news: merged.has_news, warnings: merged.warnings }),
            None => (edited, Received::default()),
        };
        // A file gets its first revision from a command, so what was typed into one without is saved to the byte.
        let result = match made_from.last_write() {
            Some(_) => self.revised(&result, Edit::default(), made_from)?,
            None => result,
        };
        self.ledger.refuse_copy(&result)?;
        self.commit(result, Origin::Written)?;
        Ok(received)
    }

    /// Replaces a file that has git's conflict markers with the merge of their two sides.
    pub fn save_both(
        &mut self,
        ours: &Entry,
        theirs: &Entry,
        marked_base: Option<Entry>,
    ) -> Result<Received> {
        // In a revert or a cherry-pick, git's base is not a version that both sides were made from.
        let git_base = Tracked::of(self.ledger, &self.lid)
            .and_then(|git| git.version_at(Stage::BaseOfConflict))
            .or(marked_base);
        let (ours, theirs) = (Side::of(ours), Side::of(theirs));
        // The history has both branches in it, so only what both sides were made from says anything.
        let base = self.history.common_past(&ours, &theirs, git_base.as_ref().map(Ancestor::of)).base();
        let merged = merge(&base, ours.entry, theirs.entry, Prefer::Later)?;
        let result = self.revised(&merged.entry, Edit::default(), Side::joined(&[&ours, &theirs]))?;
        self.commit(result, Origin::Merged)?;
        Ok(Received { has_news: merged.has_news, warnings: merged.warnings })
    }

    /// Gives a hand edit a revision of its own before it is sent. An editor on the other machine may have
    /// the version before it open, and a save from there would pass for the deletion of this edit.
    pub fn settle_hand_edit(&mut self) -> Result<()> {
        let OnDisk::Sound(entry, id) = &self.on_disk else { return Ok(()) };
        let came_like_this =
            self.history.latest().is_some_and(|it| it.origin == Origin::Taken && it.id == *id);
        if id.is_hand_edited && id.write.is_some() && !came_like_this {
            let settled = self.revised(entry, Edit::default(), self.made_from_current())?;
            self.commit(settled, Origin::Settled)?;
        }
        Ok(())
    }
}

/// What the other side has taken away.
fn losses(before: &Entry, after: &Entry) -> Result<Vec<Problem>> {
    let Some(erased) = erase::catch_up(before, after, &|_| true)? else {
        return Ok(Vec::from_iter(deleted_records(before, after)));
    };
    let mut warnings = Vec::from_iter(deleted_records(&erased.entry, after));
    if !erased.gone.is_empty() {
        let count = text::count(erased.gone.len(), "item");
        warnings.push(Problem::new(format!("{}: erased {count} that the other side forgot", after.lid())));
    }
    Ok(warnings)
}

/// Only a hand edit or an undo takes a record out of a log, so it is worth a word.
/// A record that has kept either its id or its words was only renamed or edited.
fn deleted_records(before: &Entry, after: &Entry) -> Option<Problem> {
    let ids: HashSet<_> = after.records().map(|record| record.id()).collect();
    let mut gone: Vec<_> = before.records().filter(|record| !ids.contains(&record.id())).collect();
    if !gone.is_empty() {
        let wordings: HashSet<_> = after.records().map(|record| record.wording()).collect();
        gone.retain(|record| !wordings.contains(&record.wording()));
    }
    let lid = after.lid();
    let message = format!("{lid}: the other side deleted {}", text::count(gone.len(), "record"));
    let hint = format!("the version that has them is in .local/history/{lid}");
    (!gone.is_empty()).then(|| Problem::new(message).hint(hint))
}
