//! A random word in a repository's git folder, which tells it from another at the same path and stays with it
//! when it moves. Git neither commits nor clones it, and it means nothing without the user's own bindings.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::store::{git_dirs_of, main_checkout_of, superproject_of};

pub fn of(work_tree: &Path) -> Option<String> {
    let path = path_in(work_tree)?;
    // An archive could bring a link to another repository's, or a pipe.
    if !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

/// `None` in a repository that cannot be written to, whose binding then goes by its path alone.
pub fn ensure(work_tree: &Path) -> Option<String> {
    if let Some(stamp) = of(work_tree) {
        return Some(stamp);
    }
    let stamp = format!("{:032x}", fastrand::u128(..));
    let mut file = File::create_new(path_in(work_tree)?).ok()?;
    file.write_all(stamp.as_bytes()).ok()?;
    Some(stamp)
}

/// False if `.git` merely points at some other repository's folder.
pub fn is_its_own(work_tree: &Path) -> bool {
    let is_folder = work_tree.join(".git").symlink_metadata().is_ok_and(|it| it.is_dir());
    is_folder
        || main_checkout_of(work_tree).is_some()
        || superproject_of(work_tree).is_some_and(|outer| keeps_git_dir_of(outer, work_tree))
}

fn keeps_git_dir_of(superproject: &Path, submodule: &Path) -> bool {
    let real_git_dir = |work_tree| dunce::canonicalize(own_git_dir(work_tree)?).ok();
    match (real_git_dir(superproject), real_git_dir(submodule)) {
        (Some(outer), Some(inner)) => inner.starts_with(outer.join("modules")),
        _ => false,
    }
}

fn path_in(work_tree: &Path) -> Option<PathBuf> {
    Some(own_git_dir(work_tree)?.join("ulc-stamp"))
}

fn own_git_dir(work_tree: &Path) -> Option<PathBuf> {
    let (own, _common) = git_dirs_of(work_tree)?;
    Some(own)
}
