//! Folding in the conflict copies that Dropbox, Syncthing and the like leave.

use anyhow::{Context, Result};

use crate::store::{ConflictCopy, Ledger};
use crate::{Problem, platform};

/// Merges `copy` into its entry, then moves it out of sight. Returns the merge's warnings.
pub fn fold_in(ledger: &Ledger, copy: &ConflictCopy) -> Result<Vec<Problem>> {
    let mut writer = ledger.lock()?;
    if !ledger.has(&copy.of) {
        ledger.ensure_name_is_free(&copy.of)?;
    }
    let mut transaction = writer.open(&copy.of)?;
    let received = transaction.merge_in(ledger.read_at(&copy.of, &copy.path)?, None)?;
    // The copy is not deleted, since it may have something that the entry had removed and the merge left out.
    let dir = ledger.merged_dir();
    let name = copy.path.file_name().unwrap_or_default().to_string_lossy();
    let kept = (1..)
        .map(|serial| dir.join(format!("{serial}-{name}")))
        .find(|path| !path.exists())
        .unwrap_or_default();
    platform::create_private_dir(&dir)
        .and_then(|()| platform::rename(&copy.path, &kept))
        .with_context(|| format!("cannot move {}", copy.path.display()))?;
    transaction.sweep_again();
    Ok(received.warnings)
}
