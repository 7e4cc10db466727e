//! Folding in the conflict copies that Dropbox, Syncthing and the like leave.

use std::fs;

use anyhow::{Context, Result};

use super::merge;
use crate::store::{ConflictCopy, Ledger};
use crate::{Problem, platform};

/// Merges `copy` into its entry, then moves it out of sight. Returns the merge's warnings.
pub fn fold_in(ledger: &Ledger, copy: &ConflictCopy) -> Result<Vec<Problem>> {
    let writer = ledger.lock()?;
    let stored = writer.begin(&copy.of)?;
    let theirs = ledger.read_at(&copy.of, &copy.path)?;
    let mut warnings = Vec::new();
    if ledger.has(&copy.of) {
        let merged = merge(None, ledger.read(&copy.of)?, &theirs)?;
        if merged.is_changed {
            writer.save(stored, &merged.entry.bytes())?;
        }
        warnings = merged.warnings;
    } else {
        writer.ensure_name_is_free(&copy.of)?;
        writer.save(stored, &theirs.bytes())?;
    }
    // Kept, because `undo` takes the merge back, and then this is the only place that has its words.
    let dir = ledger.local_dir().join("merged");
    let name = copy.path.file_name().unwrap_or_default().to_string_lossy();
    let kept = (1..)
        .map(|serial| dir.join(format!("{serial}-{name}")))
        .find(|path| !path.exists())
        .unwrap_or_default();
    platform::create_private_dir(&dir)
        .and_then(|()| fs::rename(&copy.path, &kept))
        .with_context(|| format!("cannot move {}", copy.path.display()))?;
    Ok(warnings)
}
