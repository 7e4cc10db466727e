//! Replacing a file so that a crash leaves the old one or the new one, whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;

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

/// Writes through symbolic links, and returns once the bytes are on disk.
pub fn replace_file(path: &Path, bytes: &[u8], privacy: Privacy) -> Result<()> {
    let target = real_path(path)?;
    let replace = || -> io::Result<()> {
        let dir = target.parent().unwrap_or(&target);
        let mut file = match privacy {
            Privacy::OwnerOnly => {
                platform::create_private_dir(dir).and_then(|()| platform::begin_private_replace(&target))
            }
            Privacy::Ordinary => fs::create_dir_all(dir).and_then(|()| AtomicWriteFile::open(&target)),
        }?;
        file.write_all(bytes)?;
        file.commit()
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Removes what a [`replace_file`] that `began` then, and was killed, left beside `target`: a dot, its name,
/// a dot and six letters. The time keeps a person's own `.shop.json.backup` safe.
pub(super) fn remove_temporary_files(target: &Path, began: SystemTime) {
    let (Some(dir), Some(name)) = (target.parent(), target.file_name()) else { return };
    let start = format!(".{}.", name.display());
    let is_of_that_write = |file: &fs::DirEntry| {
        let age = file.metadata().ok()?.modified().ok()?.duration_since(began).ok()?;
        Some(age.as_secs() < 2 && file.file_name().to_str()?.strip_prefix(&start)?.len() == 6)
    };
    for file in
        dir.read_dir().into_iter().flatten().flatten().filter(|file| is_of_that_write(file) == Some(true))
    {
        _ = fs::remove_file(file.path());
    }
}

/// Enough to tell whether a file has been saved again. `None` if it is not there.
pub(super) fn size_and_age(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
