//! Bringing in reasoning that is already written down elsewhere. Nothing is invented, and nothing dropped.

pub mod adr;
pub mod ledgersync;

use anyhow::Result;

use crate::Problem;
use crate::change::{Author, Operation, Patch};
use crate::model::{Entry, Lid, PLACEHOLDER};
use crate::store::{Ledger, PatchOutcome, Preview};

/// Something that has been read and is ready to add. Reading comes first, so the lock is held briefly.
pub trait Source {
    /// The project's name and summary, for an entry that has to be created.
    fn project(&self) -> (Option<&str>, Option<&str>) {
        (None, None)
    }

    /// What was not imported, and why.
    fn passed_over(&self) -> &[Problem];

    /// Adds what the entry does not have yet.
    fn add_to(&self, patch: &mut Patch) -> Result<Tally>;
}

#[derive(Default)]
pub struct Tally {
    pub added: usize,
    pub known: usize,
    pub created_entry: bool,
}

/// One write, to an entry that is created if need be.
pub fn import(ledger: &Ledger, lid: &Lid, source: &dyn Source, dry_run: bool) -> Result<PatchOutcome<Tally>> {
    let add = |patch: &mut Patch| source.add_to(patch);
    let create = |patch: &mut Patch| {
        let (project, summary) = source.project();
        patch.apply(Operation::Begin {
            project: project.unwrap_or(lid.as_str()).into(),
            summary: summary.unwrap_or(PLACEHOLDER).into(),
        })?;
        Ok(Tally { created_entry: true, ..source.add_to(patch)? })
    };
    let mut writer = (!dry_run).then(|| ledger.lock()).transpose()?;
    match (&mut writer, ledger.has(lid)) {
        (Some(writer), true) => writer.open(lid)?.update(Author::Import, add),
        (Some(writer), false) => writer.open(lid)?.create(Author::Import, false, create),
        (None, true) => Ok(ledger.preview(lid, Author::Import, add)?.outcome),
        (None, false) => Ok(Preview::of(ledger, Entry::blank(lid.clone()), Author::Import, create)?.outcome),
    }
}
