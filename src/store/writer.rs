//! Every write to an entry: under the lock, within the limit, atomic, durable, and undoable.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::history::History;
use super::listing::{case_twin_problem, marked_original};
use super::replace::size_and_age;
use super::{Ledger, Privacy, real_path, replace_file};
use crate::change::{Patch, Report};
use crate::json::Value;
use crate::model::time::{self, Time};
use crate::model::{self, Entry, Lid};
use crate::text::Limit;
use crate::{Problem, platform};

/// Holds the ledger's lock until it is dropped.
pub struct Writer<'a> {
    ledger: &'a Ledger,
    _lock: File,
}

/// A patch, and what came of it.
pub struct Outcome<T> {
    pub before: Entry,
    /// `None` if nothing changed.
    pub after: Option<String>,
    pub report: Report,
    pub value: T,
}

impl<T> Outcome<T> {
    pub fn of(before: Entry, now: Time, build: impl FnOnce(&mut Patch) -> Result<T>) -> Result<Self> {
        let mut patch = Patch::new(&before, now);
        let value = build(&mut patch)?;
        let (after, report) = patch.finish()?;
        Ok(Outcome { before, after, report, value })
    }
}

/// An entry's file as it was when a write began. It may not exist.
pub struct Stored {
    lid: Lid,
    pub(super) target: PathBuf,
    pub(super) by_sync: bool,
    seen: Option<(u64, Option<SystemTime>)>,
    /// Two ledgers can link to one file, and then share no lock but its folder's.
    _folder_lock: Option<File>,
}

impl Stored {
    /// Marks the write as another machine's, which `undo` must not take back.
    pub fn by_sync(self) -> Self {
        Stored { by_sync: true, ..self }
    }
}

impl Ledger {
    /// Waits for other writers. Creates the ledger if need be.
    pub fn lock(&self) -> Result<Writer<'_>> {
        let local = self.local_dir();
        let lock = platform::create_private_dir(&local)
            .and_then(|()| platform::lock(&local.join("lock")))
            .with_context(|| format!("cannot write to the ledger {}", self.dir().display()))?;
        let writer = Writer { ledger: self, _lock: lock };
        let ignore = local.join(".gitignore");
        if !ignore.exists() {
            writer.refresh_schema()?;
            replace_file(&ignore, b"*\n", Privacy::OwnerOnly)?;
        }
        Ok(writer)
    }

    /// Takes back the last write, and returns where the version that it had made is kept.
    pub fn undo(&self, lid: &Lid) -> Result<Option<PathBuf>> {
        let history = History::of(self, lid);
        if history.is_empty() {
            self.ensure_has(lid)?;
        }
        let writer = self.lock()?;
        let stored = writer.begin(lid)?;
        history.restore(&stored.target)
    }
}

impl Writer<'_> {
    pub fn update<T>(&self, lid: &Lid, build: impl FnOnce(&mut Patch) -> Result<T>) -> Result<Outcome<T>> {
        let stored = self.begin(lid)?;
        self.save_patch(stored, self.ledger.read(lid)?, build)
    }

    /// Writes a new entry. One that exists is replaced only if `force` is set and it parses.
    pub fn create<T>(
        &self,
        lid: &Lid,
        force: bool,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<Outcome<T>> {
        let stored = self.begin(lid)?;
        self.ensure_name_is_free(lid)?;
        let mut was_private = false;
        if stored.seen.is_some() && force {
            was_private = self
                .ledger
                .read(lid)
                .context("a file that does not parse is never written over")?
                .is_private();
        } else if stored.seen.is_some() {
            bail!(
                Problem::new(format!("the entry {lid} already exists"))
                    .hint(format!("`ulc update --lid {}` changes it; --force starts it again", lid.quoted()))
            );
        }
        self.refresh_schema()?;
        self.save_patch(stored, Entry::blank(lid.clone()), |patch| {
            let built = build(patch)?;
            // Starting again is no decision to share it.
            was_private.then(|| patch.set("private", Value::of(&true))).transpose()?;
            Ok(built)
        })
    }

    pub fn ensure_name_is_free(&self, lid: &Lid) -> Result<()> {
        if lid.as_str().starts_with('-') {
            bail!(
                Problem::new(format!("the lid {lid} would be taken for a flag")).hint("leave out the dash")
            );
        }
        if marked_original(lid.as_str()).is_some() {
            bail!(
                Problem::new(format!("\"{lid}\" is how sync tools name a conflict copy"))
                    .hint("choose another lid")
            );
        }
        case_twin_problem(lid, &self.ledger.listing()?.lids).map_or(Ok(()), |twin| Err(twin.into()))
    }

    fn save_patch<T>(
        &self,
        stored: Stored,
        before: Entry,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<Outcome<T>> {
        // Read under the lock, so that ids and times are in the order of the writes.
        let outcome = Outcome::of(before, time::now(), build)?;
        if let Some(text) = &outcome.after {
            self.save(stored, &outcome.before.encoding().encode(text))?;
        }
        Ok(outcome)
    }

    /// Call before reading an entry that will be saved. Only one can be open at a time.
    pub fn begin(&self, lid: &Lid) -> Result<Stored> {
        let target = real_path(&self.ledger.path(lid))?;
        let folder_lock = target.parent().and_then(platform::lock_dir);
        Ok(Stored {
            lid: lid.clone(),
            seen: size_and_age(&target),
            target,
            by_sync: false,
            _folder_lock: folder_lock,
        })
    }

    /// Saves a whole version of an entry, which the caller has made sure parses.
    pub fn save(&self, stored: Stored, bytes: &[u8]) -> Result<()> {
        Limit::ENTRY.check(bytes.len() as u64, format_args!("with this change, {}", stored.lid))?;
        self.keeping_history(&stored, Some(bytes), || replace_file(&stored.target, bytes, Privacy::OwnerOnly))
    }

    /// Takes an entry out of the ledger. `undo` brings it back.
    pub fn remove(&self, stored: Stored) -> Result<()> {
        let path = self.ledger.path(&stored.lid);
        let remove = || fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()));
        self.keeping_history(&stored, None, remove)
    }

    fn keeping_history(
        &self,
        stored: &Stored,
        after: Option<&[u8]>,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        // Editors and sync tools take no lock.
        if size_and_age(&stored.target) != stored.seen {
            bail!(
                Problem::new(format!("another program saved {} just now", stored.lid))
                    .hint("run the command again")
            );
        }
        match stored.seen {
            Some(_) => History::of(self.ledger, &stored.lid).keep_while(stored, after, write),
            None => write(),
        }
    }

    fn refresh_schema(&self) -> Result<()> {
        let (path, schema) = (self.ledger.dir().join(model::SCHEMA_PATH), model::schema());
        match fs::read(&path) {
            Ok(current) if current == schema.as_bytes() => Ok(()),
            _ => replace_file(&path, schema.as_bytes(), Privacy::OwnerOnly),
        }
    }
}
