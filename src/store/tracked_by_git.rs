//! What git knows of an entry in a team's ledger, which lies in the project's own repository.
//!
//! There, `git checkout`, `stash` and `revert` put older versions in an entry's place on purpose, and another
//! branch's writes must not be restored into them.

use super::history::History;
use super::{Ledger, work_tree_around};
use crate::git;
use crate::model::{Entry, Lid};

/// An entry's file as the repository around the ledger knows it.
pub(super) struct Tracked<'a> {
    ledger: &'a Ledger,
    lid: &'a Lid,
}

/// The versions of a file in git's index. A file in conflict has no `Staged`.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Staged = 0,
    BaseOfConflict = 1,
    OursInConflict = 2,
}

impl<'a> Tracked<'a> {
    /// `None` outside a repository, and in that of `ulc sync`, where git never writes an entry.
    pub fn of(ledger: &'a Ledger, lid: &'a Lid) -> Option<Self> {
        let is_in_repository = work_tree_around(ledger.dir()).is_some() && !ledger.has_sync_repository();
        is_in_repository.then_some(Tracked { ledger, lid })
    }

    pub fn version_at(&self, stage: Stage) -> Option<Entry> {
        let name_in_index = format!(":{}:{}", stage as u8, self.path());
        let bytes = self.ask_git(&["cat-file", "blob", &name_in_index], b"")?;
        Entry::from_bytes(self.lid, bytes, &self.path()).ok()
    }

    /// Whether it was git, and not an editor, that replaced `latest` with `file` or with what `file` was made from.
    pub fn has_replaced(&self, latest: &Entry, file: &Entry, history: &History) -> bool {
        let Some(staged) = self.version_at(Stage::Staged) else {
            return self.version_at(Stage::OursInConflict).is_some();
        };
        if staged.revision() != file.revision() {
            return false;
        }
        let staged_id = staged.version_id();
        if staged_id.is_hand_edited && !history.has(staged_id) {
            // Either someone saved and then staged it, or it is another branch's.
            return self.blob_of(latest).is_some_and(|blob| !self.is_on_this_branch(&blob));
        }
        // Git put the file there if it is just what is staged. If it has been edited since, git can only have
        // taken the latest write away if it ever had that.
        staged.root().fingerprint() == file.root().fingerprint() || self.blob_of(latest).is_some()
    }

    /// The id of `version` in git's store, if it was ever staged, committed or stashed.
    fn blob_of(&self, version: &Entry) -> Option<String> {
        let id = self.ask_git(&["hash-object", "--stdin", "--path", &self.path()], &version.bytes())?;
        let id = String::from_utf8(id).ok()?.trim().to_owned();
        self.ask_git(&["cat-file", "-e", &id], b"")?;
        Some(id)
    }

    fn is_on_this_branch(&self, blob: &str) -> bool {
        let commit = self.ask_git(
            &["log", "-1", "--format=%H", "--no-patch", "--find-object", blob, "--", &self.path()],
            b"",
        );
        commit.is_some_and(|commit| !commit.is_empty())
    }

    fn path(&self) -> String {
        format!("./{}", self.lid.file_name())
    }

    /// What git prints, or `None` if it fails.
    fn ask_git(&self, args: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        let mut command = git::command_in(self.ledger.dir());
        // A repository can name a program to run as its file monitor.
        let output = git::output(command.args(["-c", "core.fsmonitor=false"]).args(args), input).ok()?;
        output.status.success().then_some(output.stdout)
    }
}
