//! Reading the ledger. Nothing here creates a file, so all of it works on a read-only folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;

use super::history::{History, Keeper, mark_of_folder};
use super::overwritten::restored;
use crate::model::{Entry, Lid, SCHEMA_PATH};
use crate::text::{self, Limit};
use crate::{Command, Problem, hint};

const LOCAL_DIR: &str = ".local";

#[derive(Clone)]
pub struct Ledger {
    dir: PathBuf,
    /// The user's home folder, which stands for the machine.
    home: PathBuf,
    machine: OnceLock<u32>,
    /// What reading or opening each entry brought to light. Clones share it.
    notices: Arc<Mutex<BTreeMap<Lid, Vec<Problem>>>>,
}

impl Ledger {
    pub fn new(dir: PathBuf, home: PathBuf) -> Self {
        Ledger { dir, home, machine: OnceLock::new(), notices: Arc::default() }
    }

    /// Another ledger of the same user. What is noticed in either is told together.
    pub fn at(&self, dir: PathBuf) -> Self {
        Ledger { dir, ..self.clone() }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// What is not for git: locks, earlier versions, drafts and the schema.
    pub fn local_dir(&self) -> PathBuf {
        self.dir.join(LOCAL_DIR)
    }

    pub(super) fn history_dir(&self) -> PathBuf {
        self.local_dir().join("history")
    }

    /// What this machine knows of agents' sessions, whichever ledger they write to.
    pub fn sessions_dir(&self) -> PathBuf {
        config_dir(&self.home).join("sessions")
    }

    /// Where a conflict copy goes once it is merged.
    pub fn merged_dir(&self) -> PathBuf {
        self.local_dir().join("merged")
    }

    pub fn path(&self, lid: &Lid) -> PathBuf {
        self.dir.join(lid.file_name())
    }

    pub fn has(&self, lid: &Lid) -> bool {
        self.path(lid).exists()
    }

    /// The profile is there from its first use.
    pub fn ensure_has(&self, lid: &Lid) -> Result<(), Problem> {
        if self.has(lid) || lid.is_profile() { Ok(()) } else { Err(self.no_such_entry(lid)) }
    }

    /// The entry, with any writes that an editor has saved over. A copy of another entry is refused.
    pub fn read(&self, lid: &Lid) -> Result<Entry> {
        if lid.is_profile() && !self.has(lid) {
            return Ok(Entry::new_profile());
        }
        loop {
            // Before the file, so that a write which lands in between is not taken for a lost one.
            let history = History::of(self, lid);
            let file = self.read_as_saved(lid)?;
            let Some(merged) = restored(self, &history, &file)?.map(|it| it.merged) else { return Ok(file) };
            if History::of(self, lid).latest() != history.latest() {
                continue;
            }
            if merged.has_news {
                let message = format!(
                    "{lid} was saved from an older version, and lacks later writes; they are read from its history"
                );
                let hint = hint![
                    "the next write restores them and keeps your edits, and so does ",
                    Command::new("merge").on(lid)
                ];
                self.notice(lid, [Problem::new(message).hint(hint)]);
            }
            return Ok(merged.entry);
        }
    }

    fn read_as_saved(&self, lid: &Lid) -> Result<Entry> {
        let file = self.read_at(lid, &self.path(lid)).or_else(|error| {
            // A link that leads nowhere is still listed, so the real cause is the better message.
            if !self.path(lid).is_symlink() {
                self.ensure_has(lid)?;
            }
            Err(error)
        })?;
        self.refuse_copy(&file)?;
        Ok(file)
    }

    /// Reads another version of an entry, such as a draft or a conflict copy.
    pub fn read_at(&self, lid: &Lid, path: &Path) -> Result<Entry> {
        Ok(Entry::parse(lid.clone(), text::read_file(path, Limit::ENTRY)?, &path.to_string_lossy())?)
    }

    /// Replaces what was noticed about an entry before.
    pub(super) fn notice(&self, lid: &Lid, warnings: impl IntoIterator<Item = Problem>) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        notices.insert(lid.clone(), Vec::from_iter(warnings));
    }

    pub(super) fn notice_too(&self, lid: &Lid, warning: Problem) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        let known = notices.entry(lid.clone()).or_default();
        if !known.contains(&warning) {
            known.push(warning);
        }
    }

    /// The warnings that reading and opening entries have given rise to, by entry. A front end shows them once.
    pub fn take_notices(&self) -> BTreeMap<Lid, Vec<Problem>> {
        std::mem::take(&mut self.notices.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// There once `ulc sync` has run, and held while it does.
    pub fn sync_lock_path(&self) -> PathBuf {
        self.local_dir().join("sync.lock")
    }

    pub fn has_sync_repository(&self) -> bool {
        self.sync_lock_path().exists() && self.dir.join(".git").exists()
    }

    pub(super) fn machine(&self) -> u32 {
        *self.machine.get_or_init(|| mark_of_folder(&self.home))
    }

    pub(super) fn keeper(&self) -> Keeper {
        Keeper { machine: self.machine(), folder: mark_of_folder(&self.local_dir()) }
    }
}

pub fn config_dir(home: &Path) -> PathBuf {
    home.join(".ulc")
}

/// Whether a path is an entry, or among the local files, of any folder that ulc has written to as a ledger.
pub fn is_part_of_a_ledger(path: &Path) -> bool {
    let is_in_ledger = |it: &Path| it.parent().is_some_and(|dir| dir.join(SCHEMA_PATH).is_file());
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    (is_json && is_in_ledger(path)) || path.ancestors().any(|it| it.ends_with(LOCAL_DIR) && is_in_ledger(it))
}
