//! The git work tree around a directory, found without running git, which takes longer than `wake`.
//!
//! An archive can bring a `.git` that says anything, so a relation to another checkout counts only if that one agrees.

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
    let (own, common) = (dunce::canonicalize(own).ok()?, dunce::canonicalize(common).ok()?);
    // Git notes where each worktree is. If nothing is there, this one was moved from there by hand.
    let noted = dunce::canonicalize(own.join(fs::read_to_string(own.join("gitdir")).ok()?.trim()));
    let is_its_worktree =
        own.starts_with(common.join("worktrees")) && noted.ok().is_none_or(|it| it == work_tree.join(".git"));
    if is_its_worktree && common.ends_with(".git") { common.parent().map(Path::to_owned) } else { None }
}

/// The work tree that lists `work_tree` as its submodule.
pub fn superproject_of(work_tree: &Path) -> Option<&Path> {
    let outer = work_tree_around(work_tree.parent()?)?;
    let relative = work_tree.strip_prefix(outer).ok()?;
    let names_it = |line: &str| {
        line.split_once('=').is_some_and(|(key, path)| {
            key.trim() == "path" && Path::new(path.trim().trim_matches('"')) == relative
        })
    };
    fs::read_to_string(outer.join(".gitmodules")).ok()?.lines().any(names_it).then_some(outer)
}
