//! The git work tree around a directory, found without running git, which takes longer than `wake`.

use std::fs;
use std::path::{Path, PathBuf};

pub fn work_tree_around(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| dir.join(".git").exists())
}

/// A work tree's own git folder, and the one that it shares with the repository's other worktrees.
pub fn git_dirs_of(work_tree: &Path) -> Option<(PathBuf, PathBuf)> {
    let dot_git = work_tree.join(".git");
    // In a linked worktree or a submodule, `.git` is a file that says where the folder is.
    let Ok(pointer) = fs::read_to_string(&dot_git) else { return Some((dot_git.clone(), dot_git)) };
    let own = work_tree.join(pointer.strip_prefix("gitdir:")?.trim());
    let common = fs::read_to_string(own.join("commondir")).map_or(own.clone(), |path| own.join(path.trim()));
    Some((own, common))
}

/// The main checkout, if `work_tree` is a linked worktree. A submodule shares no folder, and so has none.
pub fn main_checkout_of(work_tree: &Path) -> Option<PathBuf> {
    let (own, common) = git_dirs_of(work_tree)?;
    if own == common {
        return None;
    }
    let common = dunce::canonicalize(common).ok()?;
    common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned)
}
