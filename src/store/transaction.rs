//! The one way in which an entry is written: under the lock, parsed, within the limit, atomic, durable and kept.
//!
//! `update` and `incoming` work out the new version, and hand it to [`Transaction::commit`] as an [`Entry`], so
//! it is known to parse. `undo` puts back a version that is kept already, by [`Transaction::replace_with`].

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::history::{History, MergeInput, Origin};
use super::overwritten::{Restored, restored};
use super::replace::{Replacement, remove_temporary_files, size_and_age};
use super::{Ledger, Privacy, real_path, replace_file};
use crate::change::erase;
use crate::json::{Edit, Path, Value};
use crate::model::{Entry, Lid, REVISION_KEY, Revision, VersionId};
use crate::text::{self, Limit};
use crate::{Command, Problem, hint, platform, side_by_side};

/// One entry, open for writing.
pub struct Transaction<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) lid: Lid,
    pub(super) history: History<'a>,
    pub(super) on_disk: OnDisk,
    /// The file, with every link followed.
    target: PathBuf,
    /// The file's size and time when it was read, which show whether another program has saved it since.
    seen: Option<(u64, Option<SystemTime>)>,
    /// Two ledgers can link to one file, and then share no lock but its folder's.
    _folder_lock: Option<File>,
}

pub(super) enum OnDisk {
    Nothing,
    Broken(Problem),
    Sound(Entry, VersionId),
    /// [`Transaction::take_entry`] has moved it out. The history has a copy.
    MovedOut,
}

impl<'a> Transaction<'a> {
    pub(super) fn begin(ledger: &'a Ledger, lid: &Lid) -> Result<Self> {
        let target = real_path(&ledger.path(lid))?;
        let folder_lock = target.parent().and_then(platform::lock_dir);
        let seen = size_and_age(&target);
        let on_disk = if seen.is_some() { OnDisk::read(ledger, lid) } else { OnDisk::Nothing };
        if let Some(entry) = on_disk.entry() {
            ledger.finish_renaming(entry)?;
        }
        let mut history = History::of(ledger, lid);
        if let Some(began) = history.time_of_killed_write() {
            remove_temporary_files(&target, began);
        }
        history.migrate(on_disk.entry())?;
        let lid = lid.clone();
        Ok(Transaction { ledger, lid, history, on_disk, target, seen, _folder_lock: folder_lock })
    }

    /// The entry as it is now. `None` if there is no such file, and an error if it cannot be read.
    pub fn entry(&self) -> Result<Option<&Entry>, Problem> {
        match &self.on_disk {
            OnDisk::Broken(problem) => Err(problem.clone()),
            other => Ok(other.entry()),
        }
    }

    pub(super) fn restore(&mut self) -> Result<()> {
        let Some(entry) = self.on_disk.entry() else { return Ok(()) };
        let Some(Restored { merged, made_from }) = restored(self.ledger, &self.history, entry)? else {
            return Ok(());
        };
        let settled = self.revised(merged.entry, Edit::default(), made_from)?;
        self.commit(settled, Origin::Settled)?;
        if merged.has_news {
            let message = format!(
                "{} had been saved from an older version; the writes that it lacked are restored, and its edits are kept",
                self.lid
            );
            let hint = hint![
                "reload it in your editor; to take out what came back, use ",
                Command::new("edit").of(&self.lid)
            ];
            self.ledger
                .notice(&self.lid, [Problem::new(message).hint(hint)].into_iter().chain(merged.warnings));
        }
        Ok(())
    }

    /// What a version that is made from the one on disk includes.
    pub(super) fn made_from_current(&self) -> Revision {
        match &self.on_disk {
            OnDisk::Sound(entry, id) => {
                MergeInput::joined(&[&MergeInput { entry, id: *id, revision: entry.revision() }])
            }
            _ => Revision::default(),
        }
    }

    /// The entry, to make the next version from. The caller must then commit that or drop the transaction, and its
    /// edit must leave the tombstones, since the commit has nothing to check them against. A large entry takes as
    /// long to copy as to read, so it is copied only if the history has yet to keep it.
    pub(super) fn take_entry(&mut self) -> Option<Entry> {
        if !self.is_latest_in_history() {
            return self.on_disk.entry().cloned();
        }
        match std::mem::replace(&mut self.on_disk, OnDisk::MovedOut) {
            OnDisk::Sound(entry, _) => Some(entry),
            _ => None,
        }
    }

    pub(super) fn is_latest_in_history(&self) -> bool {
        let OnDisk::Sound(_, id) = &self.on_disk else { return false };
        self.history.latest().is_some_and(|latest| latest.id == *id)
    }

    /// `entry` with `edit` made, and with the revision of a new write.
    pub(super) fn revised(&self, entry: Entry, mut edit: Edit, made_from: Revision) -> Result<Entry> {
        let write = self.history.next_write(&made_from);
        edit.set(&Path::dotted(REVISION_KEY), Value::of(&made_from.followed_by(write).to_string()))?;
        let mut revised = entry.edited(&edit)?;
        revised.seal();
        Ok(revised)
    }

    /// Makes `entry` the entry, and keeps it in the history.
    pub(super) fn commit(&mut self, entry: Entry, origin: Origin) -> Result<()> {
        self.commit_without_sweep(entry, origin)?;
        self.sweep_or_warn();
        Ok(())
    }

    pub(super) fn commit_without_sweep(&mut self, entry: Entry, origin: Origin) -> Result<()> {
        let entry = self.without_what_was_forgotten(entry)?;
        let bytes = entry.bytes();
        Limit::ENTRY.check(bytes.len() as u64, format_args!("with this change, {}", self.lid))?;
        self.keep_what_is_there()?;
        // The history's copy is prepared before the file is replaced, so that a full disk stops the write. It is
        // confirmed last, since a write that the history has and the entry never got would look like a lost one.
        let pending = self.history.pending()?;
        // While this thread waits for the disk, the other writes the history's copy.
        let (replacement, id) = side_by_side(
            bytes.len(),
            || Replacement::stage(&self.target, &bytes, Privacy::OwnerOnly),
            || pending.write(&bytes).map(|()| entry.version_id()),
        );
        let (id, replacement) = (id?, replacement?);
        self.refuse_if_saved_meanwhile()?;
        replacement.put_in_place()?;
        self.seen = size_and_age(&self.target);
        if let Ok(version) = self.history.confirm(pending, id, origin) {
            self.history.keep_outline(version, &entry);
            self.history.prune();
        }
        drop(bytes);
        self.on_disk = OnDisk::Sound(entry, id);
        Ok(())
    }

    /// A version that replaces the entry whole, such as a backup or a fresh start, gets the tombstones too.
    fn without_what_was_forgotten(&self, entry: Entry) -> Result<Entry> {
        let Some(current) = self.on_disk.entry() else { return Ok(entry) };
        let erased = erase::catch_up(&entry, current, &|_| true)?.map(|it| it.entry);
        Ok(erased.unwrap_or(entry))
    }

    /// Replaces the file with a version that is in the history already, as `undo` does.
    pub(super) fn replace_with(&mut self, entry: &Entry) -> Result<()> {
        self.refuse_if_saved_meanwhile()?;
        replace_file(&self.target, &entry.bytes(), Privacy::OwnerOnly)?;
        self.seen = size_and_age(&self.target);
        Ok(())
    }

    /// Takes the entry out of the ledger. `undo` brings it back.
    pub fn remove(mut self) -> Result<()> {
        self.keep_what_is_there()?;
        self.refuse_if_saved_meanwhile()?;
        let path = self.ledger.path(&self.lid);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    }

    /// Keeps a version that ulc did not write, before it is replaced.
    pub(super) fn keep_what_is_there(&mut self) -> Result<()> {
        match &self.on_disk {
            OnDisk::Nothing | OnDisk::MovedOut => Ok(()),
            OnDisk::Sound(..) if self.is_latest_in_history() => Ok(()),
            OnDisk::Sound(entry, id) => self.history.keep(entry, *id, Origin::Found),
            OnDisk::Broken(_) => {
                let bytes = text::read_bytes(&self.target, Limit::ENTRY)?;
                self.history.keep_bytes(&bytes, VersionId::without_revision(&bytes), Origin::Found).map(drop)
            }
        }
    }

    /// Editors and sync tools take no lock.
    fn refuse_if_saved_meanwhile(&self) -> Result<()> {
        if size_and_age(&self.target) != self.seen {
            let message = format!("another program saved {} just now", self.lid);
            bail!(Problem::new(message).hint("run the command again"));
        }
        Ok(())
    }
}

impl OnDisk {
    fn read(ledger: &Ledger, lid: &Lid) -> Self {
        match ledger.read_at(lid, &ledger.path(lid)) {
            Ok(entry) => {
                let id = entry.version_id();
                OnDisk::Sound(entry, id)
            }
            Err(error) => OnDisk::Broken(error.into()),
        }
    }

    pub fn entry(&self) -> Option<&Entry> {
        match self {
            OnDisk::Sound(entry, _) => Some(entry),
            _ => None,
        }
    }
}
