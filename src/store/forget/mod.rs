//! `ulc forget`: erasing something from an entry, and from every other file that ulc keeps of it.
//!
//! [`plan`] works out what the names mean, [`sweep`] rewrites the kept files, and [`leftovers`] looks for
//! what is out of reach.

mod candidates;
mod described;
mod kept_files;
mod leftovers;
mod plan;
mod sweep;
mod traces;

use anyhow::Result;

pub use self::described::Described;
pub use self::leftovers::{GitHistory, Leftover};
pub(super) use self::sweep::digest_of_tombstones;
use self::traces::Traces;
use super::Ledger;
use super::history::Origin;
use crate::change::erase;
use crate::json::{Edit, Path, Value};
use crate::model::{Lid, Mark, time};

/// What `forget` would do, for the person to agree to.
pub struct Forgetting {
    lid: Lid,
    marks: Vec<Mark>,
    traces: Traces,
    pub in_entry: Vec<Described>,
    /// What is only in earlier versions, drafts or copies.
    pub elsewhere: Vec<Described>,
    /// The records that an erased one had ended. They stay ended.
    pub kept_ended: Vec<Described>,
}

impl Ledger {
    /// Erases for good, and returns where the same words can still be found.
    pub fn forget(&self, plan: &Forgetting) -> Result<Vec<Leftover>> {
        let mut writer = self.lock()?;
        let mut transaction = writer.open(&plan.lid)?;
        let before = transaction.entry()?.ok_or_else(|| self.no_such_entry(&plan.lid))?;
        let now = time::now();
        let mut edit = Edit::default();
        edit.set(&Path::dotted("modified_at"), Value::of(&time::format(now)))?;
        let erased = erase::forget(before, &plan.marks, now)?.entry;
        let after = transaction.revised(erased, edit, transaction.made_from_current())?;
        // Any other commit only warns if it cannot sweep. Here the sweep is the job, so its failure is an error.
        transaction.commit_without_sweep(after, Origin::Written)?;
        transaction.sweep().map_err(|error| transaction.unfinished_sweep(error))?;
        Ok(leftovers::find(self, &plan.lid, transaction.entry()?, &plan.traces))
    }
}
