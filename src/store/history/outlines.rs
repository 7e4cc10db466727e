//! What is left of a version once it is too old to be kept whole: digests of all but its log.
//!
//! A laptop can be away, or an editor open, for far more than twenty writes. An outline still tells who
//! removed a goal or changed the summary, and holds none of the text. Most writes only append a record,
//! and leave no new outline.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ancestry::{Ancestor, dates_of};
use super::{History, Version, names_in, write_unsynced};
use crate::change::merge::Base;
use crate::model::Entry;

const MOST_OUTLINES: usize = 100;

/// What the name of an outline's file says.
pub(super) struct Outline {
    pub version: Version,
    digest: u64,
}

impl Outline {
    fn named(name: &str) -> Option<Self> {
        let (version, digest) = name.rsplit_once('_')?;
        Some(Outline { version: Version::named(version)?, digest: u64::from_str_radix(digest, 16).ok()? })
    }
}

/// What an outline's file holds.
#[derive(Serialize, Deserialize)]
struct OutlineFile {
    revision: String,
    dates: u64,
    base: Base,
}

impl History<'_> {
    /// Newest first.
    pub(super) fn outlines(&self) -> Vec<Outline> {
        let mut outlines: Vec<_> =
            names_in(&self.dir.join("outlines")).filter_map(|name| Outline::named(&name)).collect();
        outlines.sort_by_key(|outline| std::cmp::Reverse(outline.version.serial));
        outlines
    }

    pub(super) fn read_outline(&self, outline: &Outline) -> Option<Ancestor> {
        let bytes = fs::read(self.outline_path(outline)).ok()?;
        let OutlineFile { revision, dates, base } = serde_json::from_slice(&bytes).ok()?;
        Some(Ancestor { id: outline.version.id, revision: revision.parse().ok()?, dates, base })
    }

    /// Never fails: without an outline, a merge only keeps more than it had to.
    pub fn keep_outline(&self, version: Version, entry: &Entry) {
        let (base, dates) = (Base::without_log(entry), dates_of(entry));
        let mut digest = base.digest();
        // A file that has no revision is known by its dates, so each of those needs an outline of its own.
        if version.id.write.is_none() {
            digest ^= dates;
        }
        let (revision, outlines) = (entry.revision(), self.outlines());
        let stands_for_it = |last: &Outline| last.digest == digest && revision.descends_from(last.version.id);
        if outlines.first().is_some_and(stands_for_it) {
            return;
        }
        if let Ok(bytes) = serde_json::to_vec(&OutlineFile { revision: revision.to_string(), dates, base }) {
            _ = write_unsynced(&self.outline_path(&Outline { version, digest }), &bytes);
        }
        for old in outlines.iter().skip(MOST_OUTLINES - 1) {
            _ = fs::remove_file(self.outline_path(old));
        }
    }

    fn outline_path(&self, outline: &Outline) -> PathBuf {
        self.dir.join("outlines").join(format!("{}_{:016x}", outline.version.name(), outline.digest))
    }
}
