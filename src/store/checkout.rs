//! The git work tree around a directory, found without running git, which takes longer than `wake`.

use std::fs;
use std::path::{Path, PathBuf};

pub fn work_tree_around(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| dir.join(".git").exists())
}

/// The main checkout, if `work_tree` is a linked worktree. A submodule has no `commondir`, and so has none.
pub fn main_checkout_of(work_tree: &Path) -> Option<PathBuf> {
    let pointer = fs::read_to_string(work_tree.join(".git")).ok()?;
    let git_dir = work_tree.join(pointer.strip_prefix("gitdir:")?.trim());
    let common =
        dunce::canonicalize(git_dir.join(fs::read_to_string(git_dir.join("commondir")).ok()?.trim())).ok()?;
    common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned)
}
