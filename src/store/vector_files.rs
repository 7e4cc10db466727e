//! Where the cached vectors of an entry's texts are, and how `forget` reaches them.
//!
//! A vector gives away roughly what its text says. So an entry's file is named after what the entry has forgotten
//! so far, and the sweep that follows a new tombstone deletes the files with any other name.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::forget::digest_of_tombstones;
use super::paths_in;
use crate::model::{Digest, Entry};

/// `None` if the user has no cache folder.
pub fn vector_file_of(entry: &Entry) -> Option<PathBuf> {
    Some(folder_of(entry)?.join(file_name(digest_of_tombstones(entry))))
}

pub(super) fn delete_outdated_vector_files(entry: &Entry) -> Result<()> {
    let current = vector_file_of(entry);
    let Some(folder) = folder_of(entry) else { return Ok(()) };
    for path in paths_in(&folder).filter(|path| Some(path) != current.as_ref()) {
        fs::remove_file(&path)
            .with_context(|| format!("cannot delete the cached vectors in {}", path.display()))?;
    }
    Ok(())
}

/// An entry's first lid stays the same when it is renamed.
fn folder_of(entry: &Entry) -> Option<PathBuf> {
    let name = Digest::of(entry.names().first()?.as_str().as_bytes());
    Some(directories::BaseDirs::new()?.cache_dir().join("ulc").join("vectors").join(file_name(name)))
}

fn file_name(digest: Digest) -> String {
    format!("{:016x}", digest.0)
}
