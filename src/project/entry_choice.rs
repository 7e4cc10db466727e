//! Which entry a command means if it names none. This never guesses: the wrong project's block in a chat is a leak.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Binding, Workspace};
use crate::model::Lid;
use crate::store::work_tree_around;
use crate::{Command, Problem, hint, in_parallel};

/// The entry to use when none was named.
pub enum Choice {
    Bound {
        lid: Lid,
        dir: PathBuf,
    },
    Only(Lid),
    /// It takes a person to pick one of these.
    Undecided(Vec<Lid>),
}

impl Workspace {
    /// The entry that someone chose, as opposed to one that merely is the only one.
    pub fn named_or_bound(&self, named: Option<Lid>) -> Result<Option<Lid>> {
        if named.is_some() {
            return Ok(named);
        }
        Ok(self.binding()?.map(|binding| binding.lid))
    }

    pub fn choose(&self) -> Result<Choice> {
        if let Some(binding) = self.binding()? {
            if !self.ledger.has(&binding.lid) {
                bail!(bound_entry_is_gone(&binding));
            }
            return Ok(Choice::Bound { lid: binding.lid, dir: binding.dir });
        }
        let lids = self.lids_to_offer()?;
        match &lids[..] {
            [] => bail!(
                Problem::new(format!("there are no entries in {}", self.ledger.dir().display()))
                    .hint(Command::new("init"))
            ),
            [only] if self.may_assume(only) => Ok(Choice::Only(only.clone())),
            _ => Ok(Choice::Undecided(lids)),
        }
    }

    /// Whether the only entry may be used without asking. An agent in a repository that is bound to nothing must
    /// not be handed another project's entry, or a private one.
    fn may_assume(&self, only: &Lid) -> bool {
        if work_tree_around(self.cwd()).is_none() {
            return true;
        }
        let was_ever_bound = self.bindings().is_ok_and(|all| all.has_any_for(only, self.ledger.dir()));
        !was_ever_bound && !self.ledger.read(only).is_ok_and(|entry| entry.is_private())
    }

    /// The projects that are not archived, or all of them if each is.
    fn lids_to_offer(&self) -> Result<Vec<Lid>> {
        let mut lids = self.ledger.listing()?.lids;
        lids.retain(|lid| !lid.is_profile());
        if lids.len() <= 1 {
            return Ok(lids);
        }
        let unless_archived = |lid: &Lid| match self.ledger.read(lid) {
            Ok(entry) if entry.is_archived() => None,
            _ => Some(lid.clone()),
        };
        let in_use: Vec<_> = in_parallel(&lids, unless_archived).into_iter().flatten().collect();
        Ok(if in_use.is_empty() { lids } else { in_use })
    }
}

fn bound_entry_is_gone(binding: &Binding) -> Problem {
    let message = format!("{} is bound to {}, which is gone", binding.dir.display(), binding.lid);
    let hint = hint![Command::new("use LID"), " binds another entry; ", Command::new("list"), " shows them"];
    Problem::new(message).hint(hint)
}
