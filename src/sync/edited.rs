//! Saving what a person edited, together with any write that landed while the editor was open.

use anyhow::Result;

use super::merge;
use crate::Problem;
use crate::model::Entry;
use crate::store::{DraftFile, Ledger};
use crate::text::{self, Limit};

/// `edited` is the draft, parsed. Returns the merge's warnings if there had to be one.
pub fn save_edited(ledger: &Ledger, draft: &DraftFile, edited: Entry) -> Result<Option<Vec<Problem>>> {
    let lid = edited.lid().clone();
    let writer = ledger.lock()?;
    let stored = writer.begin(&lid)?;
    let bytes = |path| text::read_bytes(path, Limit::ENTRY).ok();
    if !ledger.has(&lid) || bytes(&ledger.path(&lid)) == bytes(&draft.base_path()) {
        return writer.save(stored, &edited.bytes()).map(|()| None);
    }
    let base = ledger.read_at(&lid, &draft.base_path()).ok();
    let merged = merge(base.as_ref(), edited, &ledger.read(&lid)?)?;
    writer.save(stored, &merged.entry.bytes())?;
    Ok(Some(merged.warnings))
}
