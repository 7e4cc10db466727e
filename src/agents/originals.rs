//! What removal alone cannot tell: that a file was there but empty, or had a `"hooks": {}` of its own.
//!
//! When adding to a file would lose such a detail, the original is kept in `~/.ulc/originals`, under
//! a digest of the file's path and of what removal would leave. Most files need no such copy.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use crate::store::{Privacy, replace_file};

pub(super) struct Originals {
    dir: PathBuf,
    /// What to keep, or with `None` forget, once the files are written.
    pending: Vec<(PathBuf, Option<String>)>,
}

impl Originals {
    pub fn new(config_dir: &Path) -> Self {
        Originals { dir: config_dir.join("originals"), pending: Vec::new() }
    }

    /// `None` stands for no file.
    pub fn note(&mut self, file: &Path, original: Option<&str>, after_removal: Option<&str>) {
        let original = original.filter(|_| original != after_removal).map(str::to_owned);
        self.pending.push((self.path(file, after_removal), original));
    }

    pub fn restore(&mut self, file: &Path, after_removal: Option<String>) -> Option<String> {
        let path = self.path(file, after_removal.as_deref());
        let original = fs::read_to_string(&path).ok();
        self.pending.push((path, None));
        original.or(after_removal)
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

    fn path(&self, file: &Path, after_removal: Option<&str>) -> PathBuf {
        let key =
            [file.as_os_str().as_encoded_bytes(), after_removal.unwrap_or_default().as_bytes()].join(&0);
        self.dir.join(format!("{:032x}", xxh3_128(&key)))
    }
}
