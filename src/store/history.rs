//! Earlier versions of an entry, for `undo`.
//!
//! Each is the whole file as it was before a write, named by a serial number and a digest of
//! what that write produced. If the entry no longer has that digest, someone edited it by hand.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::replace::{remove_temporary_files, size_and_age};
use super::{Ledger, Privacy, Stored, replace_file};
use crate::model::Lid;
use crate::text::{self, Limit};
use crate::{Problem, platform};

const DEPTH: usize = 20;
const BY_SYNC: &str = ".sync";

pub(super) struct History<'a> {
    lid: &'a Lid,
    dir: PathBuf,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    serial: u64,
    replaced_by: u64,
    /// Whether that write brought in another machine's changes.
    by_sync: bool,
}

/// An entry that is not there has a digest too.
fn digest(bytes: Option<&[u8]>) -> u64 {
    bytes.map_or(0, xxh3_64)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    size_and_age(a) == size_and_age(b) && fs::read(a).ok() == fs::read(b).ok()
}

impl<'a> History<'a> {
    pub fn of(ledger: &Ledger, lid: &'a Lid) -> Self {
        History { lid, dir: ledger.local_dir().join("history").join(lid.as_str()) }
    }

    /// Keeps the file at `target`, then lets `write` turn it into `after`.
    pub fn keep_while(
        &self,
        stored: &Stored,
        after: Option<&[u8]>,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut versions = self.versions();
        if let Some(stale) = versions.pop_if(|last| is_same_file(&self.path(last), &stored.target)) {
            // The last write was killed before it replaced the entry.
            if let Some((_, Some(began))) = size_and_age(&self.dir) {
                remove_temporary_files(&stored.target, began);
            }
            _ = fs::remove_file(self.path(&stale));
        }
        let serial = versions.last().map_or(1, |last| last.serial + 1);
        let kept = self.path(&Version {
            serial,
            replaced_by: digest(after),
            by_sync: stored.by_sync && after.is_some(),
        });
        self.keep(&stored.target, &kept)?;
        // What cannot be tidied away costs disk space and nothing else.
        write().inspect_err(|_| _ = fs::remove_file(&kept))?;
        for old in versions.iter().rev().skip(DEPTH - 1) {
            _ = fs::remove_file(self.path(old));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.versions().is_empty()
    }

    pub fn restore(&self, target: &Path) -> Result<Option<PathBuf>> {
        let read = |path: &Path| text::read_bytes(path, Limit::ENTRY);
        let current = target.exists().then(|| read(target)).transpose()?;
        let lid = self.lid;
        for version in self.versions().iter().rev() {
            let path = self.path(version);
            let earlier = read(&path)?;
            // A write that was cut short left a version and changed nothing.
            if Some(&earlier) == current.as_ref() {
                fs::remove_file(&path)?;
                continue;
            }
            if version.replaced_by != digest(current.as_deref()) {
                bail!(
                    Problem::new(format!(
                        "{lid} was edited by hand after ulc last wrote it, and undo would lose that"
                    ))
                    .hint(format!("the version before that write is {}", path.display()))
                );
            }
            if version.by_sync {
                bail!(
                    Problem::new(format!(
                        "the last write to {lid} came from a sync, \
                        and undoing it would delete another machine's work everywhere"
                    ))
                    .hint(format!("use `ulc edit`; the version before that sync is {}", path.display()))
                );
            }
            let undone = self.dir.join("undone.json");
            if current.is_some() {
                _ = fs::remove_file(&undone);
                self.keep(target, &undone)?;
            }
            replace_file(target, &earlier, Privacy::OwnerOnly)?;
            fs::remove_file(&path)?;
            return Ok(current.map(|_| undone));
        }
        bail!(
            Problem::new(format!("nothing to undo: no earlier version of {lid} is kept"))
                .hint(format!("to be rid of the entry, delete {}", target.display()))
        )
    }

    /// A write replaces the file rather than change it, so a second name keeps the old bytes for free.
    fn keep(&self, target: &Path, kept: &Path) -> Result<()> {
        platform::create_private_dir(&self.dir)
            .with_context(|| format!("cannot create {}", self.dir.display()))?;
        // Links cannot cross file systems, and some have none.
        fs::hard_link(target, kept).or_else(|_| replace_file(kept, &fs::read(target)?, Privacy::OwnerOnly))
    }

    fn path(&self, version: &Version) -> PathBuf {
        self.dir.join(format!(
            "{:06}-{:016x}{}.json",
            version.serial,
            version.replaced_by,
            if version.by_sync { BY_SYNC } else { "" }
        ))
    }

    /// Oldest first.
    fn versions(&self) -> Vec<Version> {
        let parse = |file: fs::DirEntry| {
            let name = file.file_name();
            let (serial, digest) = name.to_str()?.strip_suffix(".json")?.split_once('-')?;
            Some(Version {
                serial: serial.parse().ok()?,
                replaced_by: u64::from_str_radix(digest.trim_end_matches(BY_SYNC), 16).ok()?,
                by_sync: digest.ends_with(BY_SYNC),
            })
        };
        let mut versions: Vec<_> =
            self.dir.read_dir().into_iter().flatten().flatten().filter_map(parse).collect();
        versions.sort_unstable();
        versions
    }
}
