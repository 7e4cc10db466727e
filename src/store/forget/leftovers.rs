//! Where the words of something that was erased can still be found.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use walkdir::WalkDir;

use super::Described;
use super::traces::Traces;
use crate::model::{Entry, Lid};
use crate::store::{Ledger, work_tree_around};
use crate::text::{self, Limit};

pub enum Leftover {
    /// Something else in the same entry.
    Thing(Described),
    /// Another entry, or its history.
    Entry(Lid),
    /// A file that ulc did not make, such as an editor's backup, or one that has the words in a comment.
    File(PathBuf),
}

/// A repository whose old commits may have what was erased.
pub enum GitHistory {
    OfSync,
    Around(PathBuf),
}

impl Ledger {
    pub fn git_history(&self) -> Option<GitHistory> {
        if self.has_sync_repository() {
            return Some(GitHistory::OfSync);
        }
        work_tree_around(self.dir()).map(|top| GitHistory::Around(top.to_owned()))
    }
}

pub(super) fn find(ledger: &Ledger, lid: &Lid, entry: Option<&Entry>, traces: &Traces) -> Vec<Leftover> {
    let mut leftovers = Vec::new();
    for thing in entry.into_iter().flat_map(Entry::erasables) {
        if traces.are_in(thing.node.source().as_bytes()) {
            leftovers.push(Leftover::Thing(Described::of(&thing)));
        }
    }
    // If the entry still has the words, its own file and its history have them too, and need no mention.
    let is_still_in_entry = !leftovers.is_empty();
    let mut other_entries = IndexSet::new();
    for path in files_with(traces, ledger.dir()) {
        match entry_of(ledger, &path) {
            Some(own) if own == *lid && is_still_in_entry => {}
            Some(other) if other != *lid && ledger.has(&other) => {
                other_entries.insert(other);
            }
            _ => leftovers.push(Leftover::File(path)),
        }
    }
    leftovers.extend(other_entries.into_iter().map(Leftover::Entry));
    leftovers
}

/// The files below `dir`, apart from git's own, that have `traces` in them.
fn files_with(traces: &Traces, dir: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(dir).sort_by_file_name().into_iter().filter_entry(|it| it.file_name() != ".git");
    let paths = walk.filter_map(Result::ok).map(|file| file.into_path());
    paths.filter(|path| text::read_bytes(path, Limit::ENTRY).is_ok_and(|bytes| traces.are_in(&bytes)))
}

/// The entry that a file is, or is in the history of.
fn entry_of(ledger: &Ledger, path: &Path) -> Option<Lid> {
    let folder = path.parent()?;
    if folder == ledger.dir() {
        return Lid::of_entry_file(path.file_name()?.to_str()?);
    }
    let name = folder.strip_prefix(ledger.history_dir()).ok()?;
    Lid::from_stored(name.to_str()?).ok()
}
