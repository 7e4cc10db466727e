//! What `integrate --remove` needs in order to leave each file just as it was.
//!
//! Removal alone cannot tell that a file was there but empty, or had a `"hooks": {}` of its own. When adding to a
//! file would lose such a detail, the original is kept in `~/.ulc/originals`, under a digest of the file's path and
//! of what removal would leave. Most files need no such copy.
//! An empty file there says that a folder or a grant is the user's, and is not for ulc to remove.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use crate::store::{Privacy, replace_file};

/// Stands for a folder itself, where a grant would be named by its word.
pub(super) const FOLDER: &str = "";

pub(super) struct Backups {
    dir: PathBuf,
    /// What to keep, or with `None` forget, once the files are written.
    pending: Vec<(PathBuf, Option<String>)>,
}

impl Backups {
    pub fn new(config_dir: &Path) -> Self {
        Backups { dir: config_dir.join("originals"), pending: Vec::new() }
    }

    /// Keeps `original` if removal would not give it back. For either text, `None` stands for no file.
    pub fn note(&mut self, file: &Path, original: Option<&str>, after_removal: Option<&str>) {
        let kept = if original == after_removal { None } else { original.map(str::to_owned) };
        self.pending.push((self.path(file, after_removal), kept));
    }

    /// The original that was kept for this result of a removal, or else that result. The copy is used up.
    pub fn restore(&mut self, file: &Path, after_removal: Option<String>) -> Option<String> {
        let path = self.path(file, after_removal.as_deref());
        let original = match self.pending.iter().rfind(|(pending, _)| *pending == path) {
            Some((_, kept)) => kept.clone(),
            None => fs::read_to_string(&path).ok(),
        };
        self.pending.push((path, None));
        original.or(after_removal)
    }

    /// `what` is the word of a grant in `file`, or [`FOLDER`] if `file` is a folder.
    pub fn note_as_users(&mut self, file: &Path, what: &str) {
        self.pending.push((self.path_of_users(file, what), Some(String::new())));
    }

    pub fn is_users(&self, file: &Path, what: &str) -> bool {
        let path = self.path_of_users(file, what);
        path.exists() || self.pending.iter().any(|(pending, kept)| *pending == path && kept.is_some())
    }

    pub fn forget_as_users(&mut self, file: &Path, what: &str) {
        self.pending.push((self.path_of_users(file, what), None));
    }

    pub fn save(&self) -> Result<()> {
        for (path, original) in &self.pending {
            match original {
                Some(original) => replace_file(path, original.as_bytes(), Privacy::OwnerOnly)?,
                None => _ = fs::remove_file(path),
            }
        }
        _ = fs::remove_dir(&self.dir);
        Ok(())
    }

    fn path_of_users(&self, file: &Path, what: &str) -> PathBuf {
        self.path(file, Some(what)).with_extension("users")
    }

    fn path(&self, file: &Path, after_removal: Option<&str>) -> PathBuf {
        let key =
            [file.as_os_str().as_encoded_bytes(), after_removal.unwrap_or_default().as_bytes()].join(&0);
        self.dir.join(format!("{:032x}", xxh3_128(&key)))
    }
}
