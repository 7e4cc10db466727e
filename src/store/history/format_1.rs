//! The history that release 1.0.0 kept, which the first write brings into today's form.
//!
//! Each of its files is the entry as it was before a write, named `SERIAL-DIGEST.json` or, for a write
//! by `sync`, `SERIAL-DIGEST.sync.json`. The digest is of what that write made.

use std::fs;

use anyhow::Result;

use super::{History, Origin};
use crate::model::{Digest, Entry, VersionId};
use crate::text::{self, Limit};

/// Where 1.0.0 left what its last `undo` took back.
const UNDONE: &str = "undone.json";

struct OldWrite {
    file_name: String,
    serial: u64,
    /// The digest of the version that the write made. The file holds the version before that.
    made: Digest,
    origin: Origin,
}

impl OldWrite {
    fn named(file_name: &str) -> Option<Self> {
        let (serial, rest) = file_name.strip_suffix(".json")?.split_once('-')?;
        let (digest, origin) = match rest.strip_suffix(".sync") {
            Some(digest) => (digest, Origin::Taken),
            None => (rest, Origin::Written),
        };
        let made = Digest(u64::from_str_radix(digest, 16).ok()?);
        Some(OldWrite { file_name: file_name.to_owned(), serial: serial.parse().ok()?, made, origin })
    }
}

impl History<'_> {
    pub(super) fn has_format_1_writes(&self) -> bool {
        self.old_writes().iter().any(|write| write.origin == Origin::Written)
    }

    /// `current` is the entry, if it is there and parses.
    pub fn migrate(&mut self, current: Option<&Entry>) -> Result<()> {
        let writes = self.old_writes();
        if writes.is_empty() {
            return Ok(());
        }
        // Once there is a history in today's form, an old file can only be from another machine's 1.0.0.
        let is_own = self.versions.iter().all(|version| version.id.write.is_none());
        for (at, write) in writes.iter().enumerate() {
            let path = self.dir.join(&write.file_name);
            let bytes = text::read_bytes(&path, Limit::ENTRY).unwrap_or_default();
            let unparsed = VersionId::without_revision(&bytes);
            let entry = Entry::from_bytes(&self.lid, bytes, &write.file_name).ok();
            let id = entry.as_ref().map_or(unparsed, Entry::version_id);
            let origin = if is_own { origin_of(id, writes[..at].last()) } else { Origin::Seen };
            let version = self.adopt(&path, id, origin)?;
            if let Some(entry) = entry {
                self.keep_outline(version, &entry);
            }
        }
        if is_own && let Some(entry) = current {
            self.keep(entry, entry.version_id(), origin_of(entry.version_id(), writes.last()))?;
        }
        self.other_names.retain(|name| writes.iter().all(|write| write.file_name != *name));
        Ok(())
    }

    /// Deletes what the last `undo` of release 1.0.0 took back, which that release keeps until the next `undo`.
    pub fn drop_format_1_undone(&self) {
        _ = fs::remove_file(self.dir.join(UNDONE));
    }

    /// Oldest first.
    fn old_writes(&self) -> Vec<OldWrite> {
        let mut writes: Vec<_> = self.other_names.iter().filter_map(|name| OldWrite::named(name)).collect();
        writes.sort_by_key(|write| write.serial);
        writes
    }
}

/// A version came from the write before it, unless that made something else. Then it is a hand edit.
fn origin_of(id: VersionId, write_before: Option<&OldWrite>) -> Origin {
    match write_before {
        Some(write) if write.made == id.digest => write.origin,
        _ => Origin::Found,
    }
}
