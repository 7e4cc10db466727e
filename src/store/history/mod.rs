//! The recent versions of an entry, in `.local/history/LID`: each that ulc wrote, and each that it found or merged.
//!
//! They are what `undo` goes back to, what a merge starts from, and where a write is found again after an
//! editor has saved over it. Each is a copy, since a link would change with a file that is saved in place.

mod ancestry;
mod format_1;
mod outlines;
mod rewriting;
mod version;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use chrono::{DateTime, Local};

pub use self::ancestry::{Ancestor, MergeInput};
pub use self::version::{Keeper, Origin, Version, mark_of_folder};
use super::Ledger;
use crate::change::Past;
use crate::model::time::Time;
use crate::model::{Digest, Entry, Lid, Revision, VersionId, WriteId};
use crate::platform;
use crate::text::{self, Limit};

/// How many writes `undo` can take back.
const DEPTH: usize = 20;
/// How many undone and merged-in versions are kept besides.
const MOST_OUT_OF_LINE: usize = 8;

pub struct History<'a> {
    ledger: &'a Ledger,
    lid: Lid,
    dir: PathBuf,
    /// Every machine's, oldest first.
    versions: Vec<Version>,
    /// The folder's other files.
    other_names: Vec<String>,
}

/// A version that is on disk, and does not count until it is [confirmed](History::confirm).
pub struct Pending(PathBuf, File);

impl Pending {
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        (&self.1).write_all(bytes).with_context(|| format!("cannot write {}", self.0.display()))
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

impl<'a> History<'a> {
    pub fn of(ledger: &'a Ledger, lid: &Lid) -> Self {
        let dir = ledger.history_dir().join(lid.as_str());
        let (mut versions, mut other_names) = (Vec::new(), Vec::new());
        for name in names_in(&dir) {
            match name.strip_suffix(".json").and_then(Version::named) {
                Some(version) => versions.push(version),
                None => other_names.push(name),
            }
        }
        versions.sort_by_key(|version| (version.serial, version.id.digest.0));
        History { ledger, lid: lid.clone(), dir, versions, other_names }
    }

    pub fn is_empty(&self) -> bool {
        self.versions.is_empty() && self.other_names.is_empty()
    }

    /// Whether a command has ever changed the file under this name.
    pub fn has_writes(&self) -> bool {
        self.versions.iter().any(|version| version.origin == Origin::Written) || self.has_format_1_writes()
    }

    /// The versions that the entry has gone through on this machine, newest first.
    pub fn line(&self) -> impl Iterator<Item = Version> {
        self.own().filter(|version| version.origin.is_in_line())
    }

    /// The entry as ulc last left it, or last saw it, on this machine.
    pub fn latest(&self) -> Option<Version> {
        self.line().next()
    }

    /// The last write of another machine, where a sync tool carries the history too.
    pub fn latest_from_elsewhere(&self) -> Option<Version> {
        let is_write = |version: &Version| version.origin.is_own_work() && version.origin.is_in_line();
        self.versions.iter().copied().rfind(|it| it.keeper.machine != self.ledger.machine() && is_write(it))
    }

    pub fn has(&self, id: VersionId) -> bool {
        self.versions.iter().any(|version| version.id == id)
    }

    pub fn undone(&self) -> impl Iterator<Item = Version> {
        self.own().filter(|version| version.origin == Origin::Undone)
    }

    /// Whether a command on this machine made `write`, or brought it here.
    pub fn made_or_received(&self, write: WriteId) -> bool {
        self.own().any(|version| version.origin != Origin::Found && version.id.write == Some(write))
    }

    /// Newest first.
    fn own(&self) -> impl Iterator<Item = Version> {
        self.versions.iter().rev().filter(|it| it.keeper.machine == self.ledger.machine()).copied()
    }

    /// The id for a write to a version that has `revision`. A file that has a write is taken to have all earlier
    /// ones on its line. So if the file lacks our last write, as after `git checkout`, a new line has to begin.
    pub fn next_write(&self, revision: &Revision) -> WriteId {
        let keeper = self.ledger.keeper();
        let own_writes = || {
            let own_work = self.own().filter(|it| it.keeper == keeper && it.origin.is_own_work());
            own_work.filter_map(|version| Some((version.id.write?, version.origin)))
        };
        let Some((last, _)) = own_writes().next() else { return WriteId::of_new_line() };
        let last_standing =
            own_writes().find(|(write, origin)| write.is_on_line_of(last) && *origin != Origin::Undone);
        match last_standing {
            Some((write, _)) if !revision.has_write(write) => WriteId::of_new_line(),
            _ => last.next(revision),
        }
    }

    pub fn path(&self, version: Version) -> PathBuf {
        self.dir.join(version.name() + ".json")
    }

    /// `None` if the version is damaged. It is not synced to disk, so a power cut can do that.
    pub fn read(&self, version: Version) -> Option<Entry> {
        let path = self.path(version);
        let bytes = text::read_bytes(&path, Limit::ENTRY).ok()?;
        if Digest::of(&bytes) != version.id.digest {
            return None;
        }
        Entry::from_bytes(&self.lid, bytes, &path.to_string_lossy()).ok()
    }

    pub fn keep(&mut self, entry: &Entry, id: VersionId, origin: Origin) -> Result<()> {
        let version = self.keep_bytes(&entry.bytes(), id, origin)?;
        self.keep_outline(version, entry);
        Ok(())
    }

    pub fn keep_bytes(&mut self, bytes: &[u8], id: VersionId, origin: Origin) -> Result<Version> {
        // It was made elsewhere, and may have something that was forgotten here.
        self.mark_unswept();
        let pending = self.prepare(bytes)?;
        self.confirm(pending, id, origin)
    }

    pub fn prepare(&self, bytes: &[u8]) -> Result<Pending> {
        let pending = self.pending()?;
        pending.write(bytes)?;
        Ok(pending)
    }

    /// An empty file for the next version. While it is there, it shows that a write has begun.
    pub fn pending(&self) -> Result<Pending> {
        let path = self.pending_path();
        let file =
            create_private(&path).with_context(|| format!("cannot write to {}", self.dir.display()))?;
        Ok(Pending(path, file))
    }

    pub fn confirm(&mut self, pending: Pending, id: VersionId, origin: Origin) -> Result<Version> {
        self.adopt(&pending.0, id, origin)
    }

    /// Makes the file at `path` the newest version.
    fn adopt(&mut self, path: &Path, id: VersionId, origin: Origin) -> Result<Version> {
        let serial = self.versions.last().map_or(1, |last| last.serial + 1);
        let version = Version { serial, origin, keeper: self.ledger.keeper(), id };
        platform::rename(path, self.path(version))
            .with_context(|| format!("cannot write to {}", self.dir.display()))?;
        self.versions.push(version);
        Ok(version)
    }

    /// When a write that was killed half way had prepared its version.
    pub fn time_of_killed_write(&self) -> Option<SystemTime> {
        fs::metadata(self.pending_path()).ok()?.modified().ok()
    }

    fn pending_path(&self) -> PathBuf {
        self.dir.join(format!("pending_{:08x}", self.ledger.machine()))
    }

    pub fn change_origin(&mut self, version: Version, origin: Origin) -> Result<Version> {
        let changed = Version { origin, ..version };
        platform::rename(self.path(version), self.path(changed))
            .with_context(|| format!("cannot write to {}", self.dir.display()))?;
        if let Some(own) = self.versions.iter_mut().find(|own| **own == version) {
            *own = changed;
        }
        Ok(changed)
    }

    /// What cannot be tidied away costs disk space and nothing else.
    pub fn prune(&mut self) {
        let oldest_wanted = self.line().nth(DEPTH).map_or(0, |version| version.serial);
        let surplus: Vec<_> =
            self.own().filter(|it| !it.origin.is_in_line()).skip(MOST_OUT_OF_LINE).collect();
        let is_unwanted = |version: &mut Version| version.serial < oldest_wanted || surplus.contains(version);
        for version in self.versions.extract_if(.., is_unwanted).collect::<Vec<_>>() {
            _ = fs::remove_file(self.path(version));
        }
    }
}

impl Past for History<'_> {
    fn saved_at(&self) -> Option<Time> {
        let saved = fs::metadata(self.ledger.path(&self.lid)).ok()?.modified().ok()?;
        Some(DateTime::<Local>::from(saved).fixed_offset())
    }

    fn earlier_versions(&self) -> Box<dyn Iterator<Item = Entry> + '_> {
        Box::new(self.line().filter_map(|version| self.read(version)))
    }
}

fn names_in(dir: &Path) -> impl Iterator<Item = String> + use<> {
    dir.read_dir().into_iter().flatten().flatten().filter_map(|file| file.file_name().into_string().ok())
}

fn write_unsynced(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    create_private(path)?.write_all(bytes)
}

fn create_private(path: &Path) -> std::io::Result<File> {
    platform::create_private_dir(path.parent().unwrap_or(path))?;
    platform::private_file_options().write(true).create(true).truncate(true).open(path)
}
