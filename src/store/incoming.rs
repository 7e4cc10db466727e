//! Saving a version that was made somewhere else: on another machine, in an editor, or on another branch.

use anyhow::Result;
use foldhash::HashSet;

use super::Transaction;
use super::history::{Ancestor, MergeInput, Origin};
use super::overwritten::{Restored, restored};
use super::tracked_by_git::{Stage, Tracked};
use super::transaction::OnDisk;
use crate::change::erase;
use crate::change::merge::{Merged, Prefer, merge};
use crate::json::Edit;
use crate::model::{Entry, Identified, Revision};
use crate::{Problem, text};

/// What a merge has to tell.
#[derive(Default)]
pub struct Received {
    /// Whether the other version had anything that the entry did not.
    pub has_news: bool,
    pub warnings: Vec<Problem>,
}

/// A version that a person edited, with any writes that it lacked merged into it.
struct ReconciledEdit {
    entry: Entry,
    made_from: Revision,
    received: Received,
}

impl ReconciledEdit {
    fn unchanged(entry: Entry, made_from: Revision) -> Self {
        ReconciledEdit { entry, made_from, received: Received::default() }
    }

    fn merged(merged: Merged, made_from: Revision) -> Self {
        let received = Received { has_news: merged.has_news, warnings: merged.warnings };
        ReconciledEdit { entry: merged.entry, made_from, received }
    }
}

impl Transaction<'_> {
    /// Makes another machine's version the entry, to the byte.
    pub fn take(&mut self, theirs: Entry) -> Result<Received> {
        let warnings = match self.on_disk.entry() {
            Some(ours) => losses(ours, &theirs)?,
            None => Vec::new(),
        };
        self.commit(theirs, Origin::Taken)?;
        Ok(Received { has_news: true, warnings })
    }

    /// Merges another machine's version into the entry. `git_base` is where git says that the two parted.
    pub fn merge_in(&mut self, theirs: Entry, git_base: Option<&Entry>) -> Result<Received> {
        let Some(ours) = self.entry()? else { return self.take(theirs) };
        let ours = self.history.own_side(ours);
        let their_side = MergeInput::of(&theirs);
        let base = self.history.base_for(&ours, &their_side, git_base.map(Ancestor::of));
        let mut merged = merge(&base, ours.entry, &theirs, Prefer::Later)?;
        merged.warnings.extend(losses(ours.entry, &merged.entry)?);
        let has_new_writes = their_side.id.write.is_some_and(|write| !ours.revision.has_write(write));
        // A sync tool may have put the other machine's version in the entry's place, and made ours the copy.
        // Then the copy brings nothing, but the file itself is new to this machine's history.
        let is_new_here = !self.is_latest_in_history();
        if merged.has_news || has_new_writes || is_new_here {
            let result =
                self.revised(merged.entry, Edit::default(), MergeInput::joined(&[&ours, &their_side]))?;
            // The next version from that machine will have been made from this one.
            self.history.keep(&theirs, their_side.id, Origin::Seen)?;
            self.commit(result, Origin::Merged)?;
        }
        Ok(Received { has_news: merged.has_news, warnings: merged.warnings })
    }

    /// Saves what a person edited, together with any write that has landed since `opened_as`.
    pub fn save_edited(&mut self, edited: Entry, opened_as: Option<&Entry>) -> Result<Received> {
        let ReconciledEdit { mut entry, made_from, received } = self.reconcile(edited, opened_as)?;
        // Only a command gives a file its first revision. An edit of a file that has none is saved to the byte.
        if made_from.last_write().is_some() {
            entry = self.revised(entry, Edit::default(), made_from)?;
        }
        self.ledger.refuse_copy(&entry)?;
        self.commit(entry, Origin::Written)?;
        Ok(received)
    }

    fn reconcile(&self, edited: Entry, opened_as: Option<&Entry>) -> Result<ReconciledEdit> {
        let OnDisk::Sound(current, current_id) = &self.on_disk else {
            // A file that was broken may have been an older version besides.
            return Ok(match restored(self.ledger, &self.history, &edited)? {
                Some(Restored { merged, made_from }) => ReconciledEdit::merged(merged, made_from),
                None => {
                    let made_from = edited.revision();
                    ReconciledEdit::unchanged(edited, made_from)
                }
            });
        };
        if opened_as.is_some_and(|it| it.version_id() == *current_id) {
            return Ok(ReconciledEdit::unchanged(edited, self.made_from_current()));
        }
        let current = self.history.own_side(current);
        let draft = MergeInput::of(&edited);
        let opened_as = opened_as.map(Ancestor::of).or_else(|| self.history.opened_as(&draft));
        let base = self.history.base_for(&current, &draft, opened_as);
        let merged = merge(&base, &edited, current.entry, Prefer::Ours)?;
        Ok(ReconciledEdit::merged(merged, MergeInput::joined(&[&current])))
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
        let (ours, theirs) = (MergeInput::of(ours), MergeInput::of(theirs));
        // The history has both branches in it, so only what both sides were made from says anything.
        let base = self.history.common_past(&ours, &theirs, git_base.as_ref().map(Ancestor::of)).base();
        let merged = merge(&base, ours.entry, theirs.entry, Prefer::Later)?;
        let result = self.revised(merged.entry, Edit::default(), MergeInput::joined(&[&ours, &theirs]))?;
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
            let settled = self.revised(entry.clone(), Edit::default(), self.made_from_current())?;
            self.commit(settled, Origin::Settled)?;
        }
        Ok(())
    }
}

/// Warnings about what `before` has and the other side has deleted or forgotten.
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
    // Nearly always every id is still there, and the wordings need not be worked out.
    if gone.is_empty() {
        return None;
    }
    let wordings: HashSet<_> = after.records().map(|record| record.wording()).collect();
    gone.retain(|record| !wordings.contains(&record.wording()));
    if gone.is_empty() {
        return None;
    }
    let lid = after.lid();
    let message = format!("{lid}: the other side deleted {}", text::count(gone.len(), "record"));
    Some(Problem::new(message).hint(format!("the version that has them is in .local/history/{lid}")))
}
