//! The git work tree around a directory, found without running git, which takes longer than `wake`.
//!
//! A folder that was unpacked from an archive can have a `.git` that says anything. So its claim to belong to another
//! checkout counts only if that checkout's own files agree.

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
    let common = match fs::read_to_string(own.join("commondir")) {
        Ok(path) => own.join(path.trim()),
        Err(_) => own.clone(),
    };
    Some((own, common))
}

/// The main checkout, if `work_tree` is a linked worktree. A submodule shares no folder, and so has none.
pub fn main_checkout_of(work_tree: &Path) -> Option<PathBuf> {
    let (own, common) = git_dirs_of(work_tree)?;
    if own == common {
        return None;
    }
    let (own, common) = (dunce::canonicalize(own).ok()?, dunce::canonicalize(common).ok()?);
    if !own.starts_with(common.join("worktrees")) || !common.ends_with(".git") {
        return None;
    }
    // Git notes where each worktree is. If nothing is there, this one was moved from there by hand.
    let noted = fs::read_to_string(own.join("gitdir")).ok()?;
    if let Ok(noted) = dunce::canonicalize(own.join(noted.trim()))
        && noted != work_tree.join(".git")
    {
        return None;
    }
    common.parent().map(Path::to_owned)
}

/// The work tree that lists `work_tree` as its submodule.
pub fn superproject_of(work_tree: &Path) -> Option<&Path> {
    let outer = work_tree_around(work_tree.parent()?)?;
    let relative = work_tree.strip_prefix(outer).ok()?;
    let modules = fs::read_to_string(outer.join(".gitmodules")).ok()?;
    let is_listed = modules.lines().filter_map(submodule_path_in).any(|path| path == relative);
    is_listed.then_some(outer)
}

/// The value of a line such as `path = vendor/lib`.
fn submodule_path_in(line: &str) -> Option<&Path> {
    let (key, value) = line.split_once('=')?;
    (key.trim() == "path").then(|| Path::new(value.trim().trim_matches('"')))
}
