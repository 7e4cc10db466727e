//! The copy of an entry that an editor works on, and the version that the copy started from.
//!
//! A draft is `LID.SERIAL.json`. Beside it, `.base` is that version, and `.lock` is held while `ulc edit` waits for
//! it. The lock has a file of its own, since `forget` replaces the other two.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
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

const BASE: &str = "base";
const LOCK: &str = "lock";

pub struct DraftFile {
    pub lid: Lid,
    pub path: PathBuf,
    /// Held by the `ulc edit` that is waiting for this draft.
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
        let draft = DraftFile::with_free_name(ledger, lid).taken_into_use();
        for path in [&draft.base_path(), &draft.path] {
            replace_file(path, &original, Privacy::OwnerOnly)?;
        }
        Ok(draft)
    }

    fn discard_abandoned(ledger: &Ledger) {
        for draft in DraftFile::all(ledger) {
            let age = draft.saved_at().and_then(|at| at.elapsed().ok());
            let is_old_and_unchanged = age.is_some_and(|age| age > KEPT_UNCHANGED) && !draft.is_changed();
            let is_deleted = matches!(draft.path.try_exists(), Ok(false));
            if (is_old_and_unchanged || is_deleted) && !draft.is_in_use() {
                draft.remove_files();
            }
        }
    }

    fn with_free_name(ledger: &Ledger, lid: &Lid) -> Self {
        let mut paths = (1..).map(|serial| drafts_dir(ledger).join(format!("{lid}.{serial}.json")));
        let path = paths.find(|path| !files_of_draft(path).iter().any(|file| file.exists()));
        DraftFile { lid: lid.clone(), path: path.unwrap_or_default(), in_use: None }
    }

    /// Makes the drafts of `old` those of the entry that has `names` now. One that an editor has open stays
    /// until the editor is closed, and then [follows](Self::follow_renaming).
    pub(super) fn move_all(ledger: &Ledger, old: &Lid, names: &[Lid]) -> Result<()> {
        for mut draft in DraftFile::all(ledger) {
            if draft.lid == *old && !draft.is_in_use() {
                draft.move_to(ledger, names)?;
            }
        }
        Ok(())
    }

    /// Catches up with an entry that was renamed while this draft was being edited.
    pub fn follow_renaming(&mut self, ledger: &Ledger) -> Result<()> {
        let lid = ledger.lid_now(self.lid.clone());
        if lid == self.lid {
            return Ok(());
        }
        let _writer = ledger.lock()?;
        self.move_to(ledger, &ledger.read(&lid)?.names())
    }

    fn move_to(&mut self, ledger: &Ledger, names: &[Lid]) -> Result<()> {
        let moved = DraftFile::with_free_name(ledger, &names[names.len() - 1]);
        let moved = if self.in_use.is_some() { moved.taken_into_use() } else { moved };
        for (from, to) in [(self.base_path(), moved.base_path()), (self.path.clone(), moved.path.clone())] {
            if platform::rename(&from, &to).is_ok() {
                ledger.relabel_file(&to, names)?;
            }
        }
        _ = fs::remove_file(self.lock_path());
        *self = moved;
        Ok(())
    }

    /// The drafts that have changes which no `ulc edit` is waiting to save, oldest first.
    pub fn unsaved(ledger: &Ledger) -> Vec<Self> {
        let mut drafts = DraftFile::all(ledger);
        drafts.retain(DraftFile::is_unsaved);
        drafts.sort_by_cached_key(DraftFile::saved_at);
        drafts
    }

    /// It compares twice, since a `ulc edit` may save and delete the draft just before the lock is tried.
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
        let file =
            platform::private_file_options().append(true).read(true).create(true).open(self.lock_path());
        DraftFile { in_use: file.ok().filter(|file| file.lock().is_ok()), ..self }
    }

    fn is_in_use(&self) -> bool {
        File::open(self.lock_path())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn lock_path(&self) -> PathBuf {
        self.path.with_extension(LOCK)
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
        self.path.with_extension(BASE)
    }

    /// A draft that cannot be read may have changes, and so counts as changed.
    pub fn is_changed(&self) -> bool {
        let base = fs::read(self.base_path()).ok();
        match fs::read(&self.path) {
            Ok(draft) => Some(draft) != base,
            Err(error) => error.kind() != ErrorKind::NotFound,
        }
    }

    fn saved_at(&self) -> Option<SystemTime> {
        self.path.metadata().ok()?.modified().ok()
    }

    /// Leaves the draft for an editor that may still have it open. Its next save is a change from this one.
    pub fn keep_as_saved(self, saved: &Entry) -> Result<()> {
        replace_file(&self.base_path(), &saved.bytes(), Privacy::OwnerOnly)
    }

    /// It takes the ledger's lock, so that a new draft cannot get the name before all of these files are gone.
    pub fn discard(self, ledger: &Ledger) {
        let _writer = ledger.lock();
        self.remove_files();
    }

    fn remove_files(self) {
        for file in files_of_draft(&self.path) {
            _ = fs::remove_file(file);
        }
    }
}

fn drafts_dir(ledger: &Ledger) -> PathBuf {
    ledger.local_dir().join("drafts")
}

/// The draft itself comes first.
fn files_of_draft(draft: &Path) -> [PathBuf; 3] {
    [draft.to_owned(), draft.with_extension(BASE), draft.with_extension(LOCK)]
}

/// The draft that `file` is, or belongs to.
fn draft_path_for(file: PathBuf) -> Option<PathBuf> {
    let draft = file.with_extension("json");
    files_of_draft(&draft).contains(&file).then_some(draft)
}
