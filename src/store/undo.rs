//! Taking back this machine's last write, and nothing else.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::history::{History, Origin, Version};
use super::transaction::OnDisk;
use super::{Ledger, Transaction};
use crate::change::merge::Base;
use crate::model::{Entry, Lid};
use crate::{Command, Problem, hint};

/// What `undo` took back.
pub enum Undone {
    Deletion,
    /// The version that the write had made is kept at this path.
    Write(PathBuf),
    /// The write was a `forget`, or was of something that has been forgotten since, so the entry is the same.
    Nothing,
}

/// Where the last change came from, if it was not a command on this machine and so cannot be taken back.
enum UndoObstacle {
    HandEdit,
    SyncOrMerge,
    AnotherMachine,
}

impl Ledger {
    /// Takes back the last write. An entry that was deleted comes back.
    pub fn undo(&self, lid: &Lid) -> Result<Undone> {
        if History::of(self, lid).is_empty() {
            self.ensure_has(lid)?;
        }
        self.lock()?.open_as_it_is(lid)?.undo()
    }
}

impl Transaction<'_> {
    fn undo(mut self) -> Result<Undone> {
        // A `forget` that was cut short has to be finished first, or this could bring back what it erased.
        self.sweep()?;
        let latest = self.history.latest();
        let previous = self.history.line().nth(1);
        if let OnDisk::Nothing = self.on_disk {
            let latest = latest.ok_or_else(|| self.ledger.no_such_entry(&self.lid))?;
            self.replace_with(&self.read_kept(latest)?)?;
            return Ok(Undone::Deletion);
        }
        if let Some(obstacle) = self.obstacle_to_undo(latest, previous) {
            bail!(self.refusal(obstacle, previous));
        }
        let (Some(latest), Some(previous)) = (latest, previous) else {
            let path = self.ledger.path(&self.lid);
            bail!(
                Problem::new(format!("nothing to undo: no earlier version of {} is kept", self.lid))
                    .hint(format!("to be rid of the entry, delete {}", path.display()))
            );
        };
        self.go_back(latest, previous)
    }

    fn go_back(&mut self, latest: Version, previous: Version) -> Result<Undone> {
        let earlier = self.read_kept(previous)?;
        // In this order, a reader never finds the entry without a write that the history says it should have.
        let undone = self.history.change_origin(latest, Origin::Undone)?;
        if let Err(error) = self.replace_with(&earlier) {
            self.history.change_origin(undone, Origin::Written)?;
            return Err(error);
        }
        self.history.drop_format_1_undone();
        let is_the_same = |later: &Entry| Base::of(later).distance_to(&Base::of(&earlier)) == 0;
        if earlier.tombstones().next().is_some() && self.on_disk.entry().is_some_and(is_the_same) {
            return Ok(Undone::Nothing);
        }
        Ok(Undone::Write(self.history.path(undone)))
    }

    fn obstacle_to_undo(&self, latest: Option<Version>, previous: Option<Version>) -> Option<UndoObstacle> {
        let OnDisk::Sound(_, current) = self.on_disk else { return Some(UndoObstacle::HandEdit) };
        let is_foreign = current.write.is_some_and(|write| !self.history.made_or_received(write));
        match latest {
            Some(latest) if latest.id == current => match latest.origin {
                Origin::Merged | Origin::Taken => Some(UndoObstacle::SyncOrMerge),
                Origin::Found if is_foreign => Some(UndoObstacle::AnotherMachine),
                Origin::Found | Origin::Settled if previous.is_some() => Some(UndoObstacle::HandEdit),
                _ => None,
            },
            // From here on, the file is not the version that ulc last saw.
            _ if is_foreign => Some(UndoObstacle::AnotherMachine),
            Some(_) => Some(UndoObstacle::HandEdit),
            None => None,
        }
    }

    fn refusal(&self, obstacle: UndoObstacle, previous: Option<Version>) -> Problem {
        let lid = &self.lid;
        let came_from = |source: &str| {
            format!(
                "the last write to {lid} came from {source}, and undoing it could delete another machine's work everywhere"
            )
        };
        let message = match obstacle {
            UndoObstacle::HandEdit => {
                format!(
                    "{lid} was edited by hand, or by git, after ulc last wrote it, and undo would lose that"
                )
            }
            UndoObstacle::SyncOrMerge => came_from("a sync or a merge"),
            UndoObstacle::AnotherMachine => came_from("another machine"),
        };
        let mut hint = hint!["use ", Command::new("edit").of(lid)];
        if let Some(previous) = previous {
            hint = hint.then(format!("; an earlier version is {}", self.history.path(previous).display()));
        }
        Problem::new(message).hint(hint)
    }

    fn read_kept(&self, version: Version) -> Result<Entry, Problem> {
        self.history.read(version).ok_or_else(|| {
            Problem::new(format!("the earlier version of {} is damaged, or never parsed", self.lid))
                .hint(format!("it is {}", self.history.path(version).display()))
        })
    }
}
