//! Reading the ledger. Nothing here creates a file, so all of it works on a read-only folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;

use super::history::{History, Keeper, mark_of_folder};
use super::overwritten::{Restored, restored};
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

    /// The profile always passes, since its file is made on its first use.
    pub fn ensure_has(&self, lid: &Lid) -> Result<(), Problem> {
        if self.has(lid) || lid.is_profile() { Ok(()) } else { Err(self.no_such_entry(lid)) }
    }

    /// The entry, with any writes that an editor has saved over. A copy of another entry is refused.
    pub fn read(&self, lid: &Lid) -> Result<Entry> {
        if lid.is_profile() && !self.has(lid) {
            return Ok(Entry::new_profile());
        }
        loop {
            // The history is listed before the file is read, so a write in between is not taken for a lost one.
            let history = History::of(self, lid);
            let file = self.read_as_saved(lid)?;
            let Some(Restored { merged, .. }) = restored(self, &history, &file)? else { return Ok(file) };
            // A reader holds no lock, so it starts again if the history has changed meanwhile.
            if History::of(self, lid).latest() != history.latest() {
                continue;
            }
            if merged.has_news {
                self.notice(lid, [saved_from_an_older_version(lid)]);
            }
            return Ok(merged.entry);
        }
    }

    fn read_as_saved(&self, lid: &Lid) -> Result<Entry> {
        let file = self.read_file(lid);
        // A link that leads nowhere is still listed, so for that the real cause is the better message.
        if file.is_err() && !self.path(lid).is_symlink() {
            self.ensure_has(lid)?;
        }
        let file = file?;
        self.refuse_copy(&file)?;
        Ok(file)
    }

    /// The entry's file as it is. Nothing is restored, and a copy is not refused.
    pub(super) fn read_file(&self, lid: &Lid) -> Result<Entry> {
        self.read_at(lid, &self.path(lid))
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

    /// Adds to what was noticed about an entry before.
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

    /// The file that `ulc sync` locks while it runs. It stays, and so shows that sync is in use.
    pub fn sync_lock_path(&self) -> PathBuf {
        self.local_dir().join("sync.lock")
    }

    pub fn has_sync_repository(&self) -> bool {
        self.sync_lock_path().exists() && self.dir.join(".git").exists()
    }

    /// A number that tells this machine from others which share the ledger's folder.
    pub(super) fn machine(&self) -> u32 {
        *self.machine.get_or_init(|| mark_of_folder(&self.home))
    }

    pub(super) fn keeper(&self) -> Keeper {
        Keeper { machine: self.machine(), folder: mark_of_folder(&self.local_dir()) }
    }
}

fn saved_from_an_older_version(lid: &Lid) -> Problem {
    let message = format!(
        "{lid} was saved from an older version, and lacks later writes; they are read from its history"
    );
    let hint = hint![
        "the next write restores them and keeps your edits, and so does ",
        Command::new("merge").on(lid)
    ];
    Problem::new(message).hint(hint)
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
