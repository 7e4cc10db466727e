//! Replacing a file so that a crash leaves the old one or the new one, whole.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use tempfile::TempPath;

use crate::platform;

/// Who may read a file or folder that has to be created. An existing one keeps its mode.
#[derive(Clone, Copy)]
pub enum Privacy {
    OwnerOnly,
    /// Whatever the user's umask gives, for files in a project.
    Ordinary,
}

/// Where `path` leads once every link is followed, even if nothing is there yet.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if let Ok(real) = dunce::canonicalize(&target) {
            return Ok(real);
        }
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else { return Ok(target) };
        match fs::read_link(&target) {
            Ok(link) => target = parent.join(link),
            Err(_) => return Ok(real_path(parent)?.join(name)),
        }
    }
    bail!("{} is a loop of symbolic links", path.display())
}

/// Writes through symbolic links, and returns once the bytes are as safely on the disk as it allows.
pub fn replace_file(path: &Path, bytes: &[u8], privacy: Privacy) -> Result<()> {
    Replacement::stage(path, bytes, privacy)?.put_in_place()
}

/// A file's new contents, safely on the disk under a temporary name. Dropping it deletes them.
pub(super) struct Replacement<'a> {
    /// The file as the caller named it, and with every link followed.
    path: &'a Path,
    target: PathBuf,
    temporary: TempPath,
}

impl<'a> Replacement<'a> {
    pub fn stage(path: &'a Path, bytes: &[u8], privacy: Privacy) -> Result<Self> {
        let target = real_path(path)?;
        let temporary = write_beside(&target, bytes, privacy).with_context(|| cannot_write(path))?;
        Ok(Replacement { path, target, temporary })
    }

    pub fn put_in_place(mut self) -> Result<()> {
        platform::rename(&self.temporary, &self.target).with_context(|| cannot_write(self.path))?;
        self.temporary.disable_cleanup(true);
        platform::sync_dir(folder_of(&self.target)).with_context(|| cannot_write(self.path))
    }
}

fn write_beside(target: &Path, bytes: &[u8], privacy: Privacy) -> io::Result<TempPath> {
    let dir = folder_of(target);
    let mut options = match privacy {
        Privacy::OwnerOnly => {
            platform::create_private_dir(dir)?;
            platform::private_file_options()
        }
        Privacy::Ordinary => {
            fs::create_dir_all(dir)?;
            OpenOptions::new()
        }
    };
    let mut temporary = tempfile::Builder::new()
        .prefix(&temporary_prefix(target))
        .rand_bytes(TEMPORARY_LETTERS)
        .make_in(dir, |path| options.write(true).create_new(true).open(path))?;
    if let Ok(replaced) = fs::metadata(target) {
        platform::copy_mode_and_owner(&replaced, temporary.as_file())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    platform::sync_file(temporary.as_file())?;
    Ok(temporary.into_temp_path())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

const TEMPORARY_LETTERS: usize = 6;

fn temporary_prefix(target: &Path) -> String {
    format!(".{}.", target.file_name().unwrap_or_default().display())
}

/// Removes what a [`replace_file`] that `began` then, and was killed, left beside `target`.
/// The time keeps a person's own `.shop.json.backup` safe.
pub(super) fn remove_temporary_files(target: &Path, began: SystemTime) {
    let Some(dir) = target.parent() else { return };
    let prefix = temporary_prefix(target);
    for file in dir.read_dir().into_iter().flatten().flatten() {
        let name = file.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(&prefix));
        if letters.is_none_or(|letters| letters.len() != TEMPORARY_LETTERS) {
            continue;
        }
        let Ok(modified) = file.metadata().and_then(|metadata| metadata.modified()) else { continue };
        let apart = modified.duration_since(began).unwrap_or_else(|earlier| earlier.duration());
        if apart.as_secs() < 2 {
            _ = fs::remove_file(file.path());
        }
    }
}

/// Enough to tell whether a file has been saved again. `None` if it is not there.
pub(super) fn size_and_age(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
