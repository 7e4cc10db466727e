//! Bringing every file that ulc keeps of an entry up to that entry's tombstones.

use std::path::PathBuf;

use anyhow::Result;

use super::traces::{Traces, credentials_in_bytes};
use crate::change::erase;
use crate::model::{Digest, Entry, Lid, Mark, VersionId};
use crate::store::history::{History, Version};
use crate::store::vector_files::delete_outdated_vector_files;
use crate::store::{DraftFile, Ledger, Privacy, Transaction, replace_file};
use crate::text::{self, Limit};
use crate::{Problem, json};

/// A file other than the entry that holds a version of it.
pub(super) struct KeptFile {
    pub path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    InHistory(Version),
    /// A draft, a copy that was merged, or what a killed write left.
    SetAside,
    /// It has another machine's work, which no one has seen here yet.
    ConflictCopy,
}

pub(super) fn kept_files(ledger: &Ledger, history: &History, lid: &Lid) -> Vec<KeptFile> {
    let in_history = history.all().map(|version| (history.path(version), Kind::InHistory(version)));
    let set_aside =
        history.loose_files().chain(DraftFile::files_of(ledger, lid)).chain(ledger.merged_copies_of(lid));
    let copies = ledger.listing().unwrap_or_default().copies.into_iter().filter(|copy| copy.of == *lid);
    in_history
        .chain(set_aside.map(|path| (path, Kind::SetAside)))
        .chain(copies.map(|copy| (copy.path, Kind::ConflictCopy)))
        .map(|(path, kind)| KeptFile { path, kind })
        .collect()
}

pub fn digest_of_tombstones(entry: &Entry) -> Digest {
    Digest::of(json::Value::of(&Vec::from_iter(entry.tombstones())).as_json().as_bytes())
}

impl Transaction<'_> {
    /// Costs nothing unless a tombstone, or a version from elsewhere, has arrived since the last sweep.
    pub(in crate::store) fn sweep(&mut self) -> Result<()> {
        let Some(entry) = self.on_disk.entry() else { return Ok(()) };
        let tombstones: Vec<_> = entry.tombstones().collect();
        let digest = digest_of_tombstones(entry);
        if tombstones.is_empty() || self.history.is_swept_for(digest) {
            return Ok(());
        }
        if let Some(latest) = tombstones.iter().map(|tombstone| tombstone.at).max() {
            self.ledger.drop_last_words_before(&self.lid, latest);
        }
        let (mut traces, mut unparsable) = (Vec::new(), Vec::new());
        for file in kept_files(self.ledger, &self.history, &self.lid) {
            let Ok(bytes) = file.read() else { continue };
            let Ok(version) = Entry::from_bytes(&self.lid, bytes, "") else {
                unparsable.push(file);
                continue;
            };
            if let Some(erased) = erase::catch_up(&version, entry, &|_| file.kind != Kind::ConflictCopy)? {
                traces.extend(erased.gone.iter().map(Traces::of));
                file.replace(&mut self.history, &erased.entry.bytes(), erased.entry.version_id())?;
            }
        }
        let traces = Traces::joined(&traces);
        let is_forgotten =
            |it: &String| tombstones.iter().any(|tombstone| tombstone.mark == Mark::of_credential(it));
        for file in unparsable {
            let bytes = file.read()?;
            let own = Traces::of_credentials(credentials_in_bytes(&bytes).into_iter().filter(is_forgotten));
            let blanked = own.blanked_in(traces.blanked_in(bytes.clone()));
            if blanked != bytes {
                file.replace(&mut self.history, &blanked, VersionId::without_revision(&blanked))?;
            }
        }
        delete_outdated_vector_files(entry)?;
        self.history.mark_swept_for(digest);
        Ok(())
    }

    /// For a command whose own work has been saved, and must not seem to have failed.
    pub fn sweep_or_warn(&mut self) {
        if let Err(error) = self.sweep() {
            self.ledger.notice_too(&self.lid, self.unfinished_sweep(error));
        }
    }

    pub(super) fn unfinished_sweep(&self, error: anyhow::Error) -> Problem {
        Problem::from(error)
            .about(format_args!(
                "what {} forgot is gone from the entry, but is not erased everywhere",
                self.lid
            ))
            .hint("once that is mended, the next write to the entry erases the rest")
    }

    /// For when a file has been set aside outside the history.
    pub fn sweep_again(&mut self) {
        self.history.mark_unswept();
        self.sweep_or_warn();
    }
}

impl KeptFile {
    pub fn read(&self) -> Result<Vec<u8>> {
        text::read_bytes(&self.path, Limit::ENTRY)
    }

    fn replace(&self, history: &mut History, bytes: &[u8], id: VersionId) -> Result<()> {
        match self.kind {
            Kind::InHistory(version) => history.rewrite(version, bytes, id),
            Kind::SetAside | Kind::ConflictCopy => replace_file(&self.path, bytes, Privacy::OwnerOnly),
        }
    }
}
