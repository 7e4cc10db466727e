//! The copy of an entry that an editor works on, and the version that the copy started from.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::{Ledger, Privacy, paths_in, replace_file};
use crate::model::{self, Entry, Lid};
use crate::platform;
use crate::text::{self, Limit};
use crate::{Command, Problem, hint};

/// How long a draft that has no changes is left for an editor that may still have it open.
const KEPT_UNCHANGED: Duration = Duration::from_secs(24 * 60 * 60);

pub struct DraftFile {
    pub lid: Lid,
    pub path: PathBuf,
    /// A shared lock on the base, while a `ulc edit` is waiting for this draft.
    in_use: Option<File>,
}

impl DraftFile {
    pub fn begin(ledger: &Ledger, lid: &Lid) -> Result<Self> {
        let mut writer = ledger.lock()?;
        // Opening it restores what was saved over, which the person should see.
        let _transaction = writer.open(lid)?;
        let original = if lid.is_profile() && !ledger.has(lid) {
            Entry::new_profile().bytes().into_owned()
        } else {
            text::read_bytes(&ledger.path(lid), Limit::ENTRY)?
        };
        DraftFile::discard_abandoned(ledger);
        // `$schema` is relative, and the editor should find it from here too.
        replace_file(
            &drafts_dir(ledger).join(model::SCHEMA_PATH),
            model::schema().as_bytes(),
            Privacy::OwnerOnly,
        )?;
        let draft = DraftFile::unused(ledger, lid);
        replace_file(&draft.base_path(), &original, Privacy::OwnerOnly)?;
        let draft = draft.taken_into_use();
        replace_file(&draft.path, &original, Privacy::OwnerOnly)?;
        Ok(draft)
    }

    fn discard_abandoned(ledger: &Ledger) {
        for draft in DraftFile::all(ledger) {
            let age = draft.saved_at().and_then(|at| at.elapsed().ok());
            let is_old_and_unchanged = age.is_some_and(|age| age > KEPT_UNCHANGED) && !draft.is_changed();
            if (is_old_and_unchanged || !draft.path.exists()) && !draft.is_in_use() {
                draft.remove_files();
            }
        }
    }

    /// A draft with a name, of the form `LID.SERIAL.json`, that no file has yet.
    fn unused(ledger: &Ledger, lid: &Lid) -> Self {
        let mut paths = (1..).map(|serial| drafts_dir(ledger).join(format!("{lid}.{serial}.json")));
        let path = paths.find(|path| !path.exists() && !base_of(path).exists()).unwrap_or_default();
        DraftFile { lid: lid.clone(), path, in_use: None }
    }

    /// Makes the drafts of `old` those of the entry that has `names` now.
    pub(super) fn move_all(ledger: &Ledger, old: &Lid, names: &[Lid]) -> Result<()> {
        for draft in DraftFile::all(ledger) {
            if draft.lid != *old || draft.is_in_use() {
                continue;
            }
            let moved = DraftFile::unused(ledger, &names[names.len() - 1]);
            for (from, to) in [(draft.base_path(), moved.base_path()), (draft.path, moved.path)] {
                if platform::rename(&from, &to).is_ok() {
                    ledger.relabel_file(&to, names)?;
                }
            }
        }
        Ok(())
    }

    /// The drafts that have changes which no `ulc edit` is waiting to save, oldest first.
    pub fn unsaved(ledger: &Ledger) -> Vec<Self> {
        let mut drafts = DraftFile::all(ledger);
        drafts.retain(DraftFile::is_unsaved);
        drafts.sort_by_cached_key(DraftFile::saved_at);
        drafts
    }

    /// A `ulc edit` may begin or end while this looks, so the draft has to be changed both before and after it is
    /// found to be free.
    fn is_unsaved(&self) -> bool {
        self.is_changed() && !self.is_in_use() && self.is_changed()
    }

    /// Each draft of an entry, and the version that it started from.
    pub(super) fn files_of(ledger: &Ledger, lid: &Lid) -> Vec<PathBuf> {
        let drafts = DraftFile::all(ledger).into_iter().filter(|draft| draft.lid == *lid);
        drafts.flat_map(|draft| [draft.base_path(), draft.path]).collect()
    }

    /// These include the drafts that a person has deleted, whose bases are still there.
    fn all(ledger: &Ledger) -> Vec<Self> {
        let paths: BTreeSet<_> = paths_in(&drafts_dir(ledger)).filter_map(draft_path_for).collect();
        paths.into_iter().filter_map(DraftFile::at).collect()
    }

    /// `None` if the file is not named as a draft is.
    fn at(path: PathBuf) -> Option<Self> {
        let (lid, serial) = path.file_stem()?.to_str()?.rsplit_once('.')?;
        serial.parse::<u32>().ok()?;
        Some(DraftFile { lid: Lid::from_stored(lid).ok()?, path, in_use: None })
    }

    /// Shows other processes that a `ulc edit` is waiting for this draft, until it is dropped.
    pub fn taken_into_use(self) -> Self {
        let base = File::open(self.base_path()).ok();
        // This waits, since another process holds the lock for a moment whenever it asks `is_in_use`.
        DraftFile { in_use: base.filter(|base| base.lock_shared().is_ok()), ..self }
    }

    fn is_in_use(&self) -> bool {
        File::open(self.base_path())
            .is_ok_and(|base| matches!(base.try_lock(), Err(TryLockError::WouldBlock)))
    }

    pub fn warning(&self) -> Problem {
        Problem::new(format!("a draft of {} has edits that are not in the entry", self.lid))
            .hint(hint![self.command_to_resume(), format!(" saves them; or delete {}", self.path.display())])
    }

    pub fn command_to_resume(&self) -> Command {
        Command::new("edit").of(&self.lid).arg("--resume")
    }

    /// The version that the draft started from. It is missing if an editor has saved a draft that was discarded.
    pub fn base_path(&self) -> PathBuf {
        base_of(&self.path)
    }

    pub fn is_changed(&self) -> bool {
        let base = fs::read(self.base_path()).ok();
        fs::read(&self.path).is_ok_and(|draft| Some(draft) != base)
    }

    fn saved_at(&self) -> Option<SystemTime> {
        self.path.metadata().ok()?.modified().ok()
    }

    /// Leaves the draft for an editor that may still have it open. Its next save is a change from this one.
    pub fn keep_as_saved(self, saved: &Entry) -> Result<()> {
        replace_file(&self.base_path(), &saved.bytes(), Privacy::OwnerOnly)
    }

    /// This takes the ledger's lock, or a draft that is being begun could get the name while its files are going.
    pub fn discard(self, ledger: &Ledger) {
        let _writer = ledger.lock();
        self.remove_files();
    }

    fn remove_files(mut self) {
        _ = fs::remove_file(&self.path);
        self.in_use.take();
        _ = fs::remove_file(self.base_path());
    }
}

fn drafts_dir(ledger: &Ledger) -> PathBuf {
    ledger.local_dir().join("drafts")
}

fn base_of(draft: &Path) -> PathBuf {
    draft.with_extension("base")
}

/// The draft that `file` is, or is the base of.
fn draft_path_for(file: PathBuf) -> Option<PathBuf> {
    let draft = file.with_extension("json");
    (file == draft || file == base_of(&draft)).then_some(draft)
}
