//! Entries that a sync could not merge, usually because one side does not parse.
//!
//! The other entries move on without them. Each keeps the version that both sides last shared, so that
//! once it is repaired it is merged from there, and does not undo what arrived meanwhile.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::git::Oid;
use crate::store::{Ledger, Privacy, replace_file};

/// The version that both sides last shared, by file name. It is `None` if the two sides never shared the entry.
pub type Unmerged = BTreeMap<String, Option<Oid>>;

fn path(ledger: &Ledger) -> PathBuf {
    ledger.local_dir().join("sync-held.json")
}

pub fn load(ledger: &Ledger) -> Result<Unmerged> {
    let path = path(ledger);
    if !path.exists() {
        return Ok(Unmerged::new());
    }
    serde_json::from_slice(&fs::read(&path)?).with_context(|| format!("cannot read {}", path.display()))
}

pub fn save(ledger: &Ledger, unmerged: &Unmerged) -> Result<()> {
    let path = path(ledger);
    if unmerged.is_empty() && !path.exists() {
        return Ok(());
    }
    replace_file(&path, &serde_json::to_vec(unmerged)?, Privacy::OwnerOnly)
}
