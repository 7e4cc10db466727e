//! The files other than the entry that hold a version of it, and so may hold what it has forgotten.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::{Lid, VersionId};
use crate::store::history::{History, Version};
use crate::store::{DraftFile, Ledger, Privacy, replace_file};
use crate::text::{self, Limit};

pub(super) struct KeptFile {
    path: PathBuf,
    kept_as: KeptAs,
}

#[derive(Clone, Copy, PartialEq)]
enum KeptAs {
    InHistory(Version),
    /// A draft, a copy that was merged, or what a killed write left.
    SetAside,
    /// It has another machine's work, which no one has seen here yet.
    ConflictCopy,
}

pub(super) fn kept_files(ledger: &Ledger, history: &History, lid: &Lid) -> Vec<KeptFile> {
    let mut files = Vec::new();
    for version in history.all() {
        files.push(KeptFile { path: history.path(version), kept_as: KeptAs::InHistory(version) });
    }
    for path in
        history.loose_files().chain(DraftFile::files_of(ledger, lid)).chain(ledger.merged_copies_of(lid))
    {
        files.push(KeptFile { path, kept_as: KeptAs::SetAside });
    }
    for copy in ledger.listing().unwrap_or_default().copies {
        if copy.of == *lid {
            files.push(KeptFile { path: copy.path, kept_as: KeptAs::ConflictCopy });
        }
    }
    files
}

impl KeptFile {
    pub fn is_conflict_copy(&self) -> bool {
        self.kept_as == KeptAs::ConflictCopy
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        text::read_bytes(&self.path, Limit::ENTRY)
    }

    pub fn replace(&self, history: &mut History, bytes: &[u8], id: VersionId) -> Result<()> {
        match self.kept_as {
            KeptAs::InHistory(version) => history.rewrite(version, bytes, id),
            KeptAs::SetAside | KeptAs::ConflictCopy => replace_file(&self.path, bytes, Privacy::OwnerOnly),
        }
    }
}
