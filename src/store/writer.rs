//! The ledger's lock, which every write holds.

use std::fs;

use anyhow::{Context, Result};

use super::{Ledger, Privacy, Transaction, replace_file};
use crate::model::{self, Lid};
use crate::platform;
use crate::platform::Lock;

/// Holds the ledger's lock until it is dropped.
pub struct Writer<'a> {
    ledger: &'a Ledger,
    _lock: Lock,
}

impl Ledger {
    /// Waits for other writers. Creates the ledger if need be.
    pub fn lock(&self) -> Result<Writer<'_>> {
        let local = self.local_dir();
        let lock = platform::create_private_dir(&local)
            .and_then(|()| platform::lock(&local.join("lock")))
            .with_context(|| format!("cannot write to the ledger {}", self.dir().display()))?;
        let ignore = local.join(".gitignore");
        if !ignore.exists() {
            self.refresh_schema()?;
            replace_file(&ignore, b"*\n", Privacy::OwnerOnly)?;
        }
        Ok(Writer { ledger: self, _lock: lock })
    }

    pub(super) fn refresh_schema(&self) -> Result<()> {
        let (path, schema) = (self.dir().join(model::SCHEMA_PATH), model::schema());
        match fs::read(&path) {
            Ok(current) if current == schema.as_bytes() => Ok(()),
            _ => replace_file(&path, schema.as_bytes(), Privacy::OwnerOnly),
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn ledger(&self) -> &'a Ledger {
        self.ledger
    }

    /// Opens an entry, which need not exist, and restores any writes that were saved over.
    pub fn open(&mut self, lid: &Lid) -> Result<Transaction<'_>> {
        let mut transaction = self.open_as_it_is(lid)?;
        transaction.restore()?;
        // A sync tool or git may have brought a tombstone.
        transaction.sweep_or_warn();
        Ok(transaction)
    }

    pub(super) fn open_as_it_is(&mut self, lid: &Lid) -> Result<Transaction<'_>> {
        Transaction::begin(self.ledger, lid)
    }
}
