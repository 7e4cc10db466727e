//! Listing a folder that need not be there.

use std::path::{Path, PathBuf};

/// The paths of what is in `dir`, in no order. A folder that is missing or cannot be read counts as empty.
pub fn paths_in(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = dir.read_dir().into_iter().flatten();
    files.filter_map(Result::ok).map(|file| file.path())
}
