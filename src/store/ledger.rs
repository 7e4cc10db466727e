//! Reading the ledger. Nothing here creates a file, so all of it works on a read-only folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Outcome;
use crate::change::Patch;
use crate::model::{Entry, Lid, time};
use crate::text::{self, Limit};
use crate::{Command, Problem, hint};

#[derive(Clone)]
pub struct Ledger {
    dir: PathBuf,
}

impl Ledger {
    pub fn new(dir: PathBuf) -> Self {
        Ledger { dir }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// What belongs to this machine alone: locks, earlier versions, drafts and the schema.
    pub fn local_dir(&self) -> PathBuf {
        self.dir.join(".local")
    }

    pub fn path(&self, lid: &Lid) -> PathBuf {
        self.dir.join(lid.file_name())
    }

    pub fn has(&self, lid: &Lid) -> bool {
        self.path(lid).exists()
    }

    pub fn ensure_has(&self, lid: &Lid) -> Result<(), Problem> {
        if self.has(lid) { Ok(()) } else { Err(self.no_such_entry(lid)) }
    }

    pub fn read(&self, lid: &Lid) -> Result<Entry> {
        self.read_at(lid, &self.path(lid)).or_else(|error| {
            // A link that leads nowhere is still listed, so the real cause is the better message.
            if !self.path(lid).is_symlink() {
                self.ensure_has(lid)?;
            }
            Err(error)
        })
    }

    /// Reads another version of an entry, such as a draft or a conflict copy.
    pub fn read_at(&self, lid: &Lid, path: &Path) -> Result<Entry> {
        Ok(Entry::parse(lid.clone(), text::read_file(path, Limit::ENTRY)?, &path.to_string_lossy())?)
    }

    /// Builds a patch on the entry as it is now, and saves it before anyone else can write.
    pub fn update<T>(&self, lid: &Lid, build: impl FnOnce(&mut Patch) -> Result<T>) -> Result<Outcome<T>> {
        self.ensure_has(lid)?;
        self.lock()?.update(lid, build)
    }

    /// What [`Self::update`] would do.
    pub fn preview<T>(&self, lid: &Lid, build: impl FnOnce(&mut Patch) -> Result<T>) -> Result<Outcome<T>> {
        Outcome::of(self.read(lid)?, time::now(), build)
    }

    /// What to suggest to someone who has no entry yet.
    pub fn first_init() -> Command {
        Command::new("init --lid my-project").flag("--project", "My project")
    }

    fn no_such_entry(&self, lid: &Lid) -> Problem {
        let lids = self.listing().map(|listing| listing.lids).unwrap_or_default();
        let hint = match text::near_miss(lid.as_str().trim_end_matches(".json"), &lids) {
            Some(meant) => {
                hint![format!("did you mean {}? ", meant.quoted()), Command::new("list"), " shows them all"]
            }
            None if lids.is_empty() => Command::new("init").on(lid).flag("--project", "Its name").into(),
            None => hint![Command::new("list"), " shows the entries"],
        };
        Problem::new(format!("no entry named \"{lid}\" in {}", self.dir.display())).hint(hint)
    }
}
