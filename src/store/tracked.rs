//! A team's ledger lies in the project's own repository. There, `git checkout`, `stash` and `revert` put older
//! versions in an entry's place on purpose, and another branch's writes must not be restored into them.

use super::{Ledger, work_tree_around};
use crate::git;
use crate::model::Entry;

/// Whether it was git, and not an editor, that replaced `latest` with `file` or with what `file` was made from.
pub(super) fn was_put_there_by_git(ledger: &Ledger, file: &Entry, latest: &Entry) -> bool {
    // In the repository of `ulc sync`, git never writes an entry.
    if work_tree_around(ledger.dir()).is_none() || ledger.sync_lock_path().exists() {
        return false;
    }
    let ask_git = |args: &[&str], input: &[u8]| {
        // A repository can name a program to run as its file monitor.
        let mut command = git::command_in(ledger.dir());
        let output = git::output(command.args(["-c", "core.fsmonitor=false"]).args(args), input).ok()?;
        output.status.success().then_some(output.stdout)
    };
    let name = format!("./{}", file.lid().file_name());
    let Some(staged) = ask_git(&["cat-file", "blob", &format!(":0:{name}")], b"") else {
        let is_in_conflict = ask_git(&["cat-file", "-e", &format!(":2:{name}")], b"").is_some();
        return is_in_conflict;
    };
    let Ok(staged) = Entry::from_bytes(file.lid(), staged, &name) else { return false };
    if staged.root().fingerprint() == file.root().fingerprint() {
        return true;
    }
    // Edited since. If the latest write was never committed or stashed, it was not git that took it away.
    let git_has_latest = || {
        let id = ask_git(&["hash-object", "--stdin", "--path", &name], &latest.bytes())?;
        ask_git(&["cat-file", "-e", str::from_utf8(&id).ok()?.trim()], b"")
    };
    staged.revision() == file.revision() && git_has_latest().is_some()
}
