//! Saving a patch, to an entry that is there or to a new one.

use anyhow::{Context, Result, bail};

use super::history::{History, Origin};
use super::{Ledger, Transaction};
use crate::change::{Author, Operation, Patch, Report};
use crate::json::{Edit, Value};
use crate::model::{Entry, Lid, time};
use crate::{Command, Problem, hint};

/// What came of a patch. `value` is what its builder returned.
pub struct PatchOutcome<T> {
    pub is_changed: bool,
    pub report: Report,
    pub value: T,
}

/// What a patch would do.
pub struct Preview<T> {
    pub outcome: PatchOutcome<T>,
    pub before: Entry,
    /// `None` if nothing would change.
    pub after: Option<Entry>,
}

impl<T> Preview<T> {
    pub fn of(
        ledger: &Ledger,
        before: Entry,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<Self> {
        let (edit, outcome) = build_patch(&before, &History::of(ledger, before.lid()), author, build)?;
        let after = if outcome.is_changed { Some(before.clone().edited(&edit)?) } else { None };
        Ok(Preview { outcome, before, after })
    }
}

impl Ledger {
    /// With `force`, an entry that exists may be started again.
    pub fn ensure_can_create(&self, lid: &Lid, force: bool) -> Result<()> {
        if !self.has(lid) {
            lid.ensure_is_portable()?;
        }
        self.ensure_name_is_free(lid)?;
        if self.has(lid) && !force {
            let hint = hint![Command::new("update").on(lid), " changes it; --force starts it again"];
            bail!(Problem::new(format!("the entry {lid} already exists")).hint(hint));
        }
        Ok(())
    }

    /// Builds a patch on the entry as it is now, and saves it before anyone else can write.
    pub fn update<T>(
        &self,
        lid: &Lid,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<PatchOutcome<T>> {
        self.ensure_has(lid)?;
        self.lock()?.open(lid)?.update(author, build)
    }

    /// What [`Self::update`] would do.
    pub fn preview<T>(
        &self,
        lid: &Lid,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<Preview<T>> {
        Preview::of(self, self.read(lid)?, author, build)
    }
}

impl Transaction<'_> {
    pub fn update<T>(
        mut self,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<PatchOutcome<T>> {
        let new_profile = self.lid.is_profile().then(Entry::new_profile);
        let before =
            self.entry()?.or(new_profile.as_ref()).ok_or_else(|| self.ledger.no_such_entry(&self.lid))?;
        let (edit, outcome) = build_patch(before, &self.history, author, build)?;
        if outcome.is_changed {
            let made_from = self.made_from_current();
            let before = self.take_entry().or(new_profile).expect("the patch was built on one of these");
            let after = self.revised(before, edit, made_from)?;
            // A copy of another entry is not written to, unless this edit corrects its `lid`.
            self.ledger.refuse_copy(&after)?;
            self.commit(after, Origin::Written)?;
        }
        Ok(outcome)
    }

    /// Writes a new entry. One that exists is replaced only if `force` is set and it parses.
    pub fn create<T>(
        mut self,
        author: Author,
        force: bool,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<PatchOutcome<T>> {
        let lid = &self.lid;
        self.ledger.ensure_can_create(lid, force)?;
        let replaced = self.entry().context("a file that does not parse is never written over")?;
        let was_private = replaced.is_some_and(Entry::is_private);
        self.ledger.refresh_schema()?;
        let blank = Entry::blank(lid.clone());
        let (edit, outcome) = build_patch(&blank, &self.history, author, |patch| {
            let value = build(patch)?;
            // Someone who starts a private entry again has not decided to share it.
            if was_private {
                patch.apply(Operation::Set { path: "private".into(), value: Value::of(&true) })?;
            }
            Ok(value)
        })?;
        let created = self.revised(blank, edit, self.made_from_current())?;
        self.commit(created, Origin::Written)?;
        self.ledger.drop_all_last_words(&self.lid);
        Ok(outcome)
    }
}

/// For a write, this runs under the lock, so that ids and times are in the order of the writes.
fn build_patch<T>(
    entry: &Entry,
    history: &History,
    author: Author,
    build: impl FnOnce(&mut Patch) -> Result<T>,
) -> Result<(Edit, PatchOutcome<T>)> {
    let mut patch = Patch::new(entry, author, time::now()).with_past(history);
    let value = build(&mut patch)?;
    let (edit, report) = patch.finish()?;
    let outcome = PatchOutcome { is_changed: !edit.is_empty(), report, value };
    Ok((edit, outcome))
}
