//! Changing the versions that are kept, which forgetting and renaming do.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{History, Version, write_unsynced};
use crate::change::relabel::relabelled;
use crate::model::{Digest, Lid, VersionId};
use crate::platform;

impl History<'_> {
    /// Every machine's versions, newest first.
    pub fn all(&self) -> impl Iterator<Item = Version> {
        self.versions.iter().rev().copied()
    }

    /// What a killed write, or release 1.0.0, has left beside the versions.
    pub fn loose_files(&self) -> impl Iterator<Item = PathBuf> {
        let names =
            self.other_names.iter().filter(|name| name.ends_with(".json") || name.starts_with("pending"));
        names.map(|name| self.dir.join(name))
    }

    /// Gives `version` other bytes, and keeps its place among the rest.
    pub fn rewrite(&mut self, version: Version, bytes: &[u8], id: VersionId) -> Result<()> {
        let rewritten = Version { id, ..version };
        let pending = self.prepare(bytes)?;
        // In this order, the old bytes are gone even if only the first step happens.
        platform::rename(&pending.0, self.path(version))
            .and_then(|()| platform::rename(self.path(version), self.path(rewritten)))
            .with_context(|| format!("cannot write to {}", self.dir.display()))?;
        for kept in &mut self.versions {
            if *kept == version {
                *kept = rewritten;
            }
        }
        Ok(())
    }

    /// Gives each version the names that the entry has now, so that `undo` never brings back an old lid.
    pub fn relabel(&mut self, names: &[Lid]) -> Result<()> {
        for version in self.versions.clone() {
            if let Some(entry) = self.read(version)
                && let Some(relabelled) = relabelled(&entry, names)?
            {
                self.rewrite(version, &relabelled.bytes(), relabelled.version_id())?;
            }
        }
        Ok(())
    }

    /// Whether the kept files have been swept for these tombstones, going by an empty file that marks that.
    /// `tombstones` is a digest of all that the entry has.
    pub fn is_swept_for(&self, tombstones: Digest) -> bool {
        self.other_names.contains(&self.marker_for(tombstones))
    }

    /// If this fails, the next write sweeps again.
    pub fn mark_swept_for(&mut self, tombstones: Digest) {
        self.mark_unswept();
        let marker = self.marker_for(tombstones);
        if write_unsynced(&self.dir.join(&marker), b"").is_ok() {
            self.other_names.push(marker);
        }
    }

    pub fn mark_unswept(&mut self) {
        let prefix = self.marker_prefix();
        for marker in self.other_names.extract_if(.., |name| name.starts_with(&prefix)) {
            _ = fs::remove_file(self.dir.join(marker));
        }
    }

    fn marker_for(&self, tombstones: Digest) -> String {
        format!("{}{:016x}", self.marker_prefix(), tombstones.0)
    }

    fn marker_prefix(&self) -> String {
        format!("swept_{:08x}_", self.ledger.machine())
    }
}
