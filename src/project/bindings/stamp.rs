//! A random word in a repository's git folder, which tells it from another at the same path and stays with it
//! when it moves. Git neither commits nor clones it, and it means nothing without the user's own bindings.

use std::fs;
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
    of(work_tree).or_else(|| {
        let stamp = format!("{:032x}", fastrand::u128(..));
        fs::File::create_new(path_in(work_tree)?)
            .and_then(|mut it| std::io::Write::write_all(&mut it, stamp.as_bytes()))
            .ok()?;
        Some(stamp)
    })
}

/// False if `.git` merely points at some other repository's folder.
pub fn is_its_own(work_tree: &Path) -> bool {
    let is_folder = work_tree.join(".git").symlink_metadata().is_ok_and(|it| it.is_dir());
    is_folder
        || main_checkout_of(work_tree).is_some()
        || superproject_of(work_tree).is_some_and(|outer| holds(outer, work_tree))
}

fn holds(outer: &Path, submodule: &Path) -> bool {
    let real_dir = |work_tree| dunce::canonicalize(git_dirs_of(work_tree)?.0).ok();
    real_dir(submodule)
        .zip(real_dir(outer))
        .is_some_and(|(inner, outer)| inner.starts_with(outer.join("modules")))
}

fn path_in(work_tree: &Path) -> Option<PathBuf> {
    Some(git_dirs_of(work_tree)?.0.join("ulc-stamp"))
}
