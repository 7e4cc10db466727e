//! Erasing what an entry has forgotten from every file that ulc keeps of it.

use anyhow::Result;

use super::kept_files::{KeptFile, kept_files};
use super::traces::{Traces, credentials_in_bytes};
use crate::change::erase;
use crate::model::{Digest, Entry, Mark, VersionId};
use crate::store::Transaction;
use crate::store::history::History;
use crate::store::vector_files::delete_outdated_vector_files;
use crate::{Problem, json};

pub fn digest_of_tombstones(entry: &Entry) -> Digest {
    Digest::of(json::Value::of(&Vec::from_iter(entry.tombstones())).as_json().as_bytes())
}

impl Transaction<'_> {
    /// Costs nothing unless a tombstone, or a version from elsewhere, has arrived since the last sweep.
    pub(in crate::store) fn sweep(&mut self) -> Result<()> {
        let Some(entry) = self.on_disk.entry() else { return Ok(()) };
        let Some(last_forgotten_at) = entry.tombstones().map(|tombstone| tombstone.at).max() else {
            return Ok(());
        };
        let digest = digest_of_tombstones(entry);
        if self.history.is_swept_for(digest) {
            return Ok(());
        }
        self.ledger.drop_last_words_before(&self.lid, last_forgotten_at);
        let files = kept_files(self.ledger, &self.history, &self.lid);
        erase_from(files, entry, &mut self.history)?;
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

fn erase_from(files: Vec<KeptFile>, entry: &Entry, history: &mut History) -> Result<()> {
    let mut traces = Vec::new();
    let mut unparsable = Vec::new();
    for file in files {
        let Ok(bytes) = file.read() else { continue };
        let Ok(version) = Entry::from_bytes(entry.lid(), bytes, "") else {
            unparsable.push(file);
            continue;
        };
        // In a conflict copy, a record with a forgotten id and other words may be another machine's own.
        if let Some(erased) = erase::catch_up(&version, entry, &|_| !file.is_conflict_copy())? {
            traces.extend(erased.gone.iter().map(Traces::of));
            file.replace(history, &erased.entry.bytes(), erased.entry.version_id())?;
        }
    }
    // A tombstone holds no text, so the words to blank are known only from the files that did parse.
    let traces = Traces::joined(&traces);
    for file in unparsable {
        blank_in(&file, &traces, entry, history)?;
    }
    Ok(())
}

/// Blanks `traces`, and each credential that `entry` has forgotten, in a file that does not parse.
fn blank_in(file: &KeptFile, traces: &Traces, entry: &Entry, history: &mut History) -> Result<()> {
    let bytes = file.read()?;
    let forgotten: Vec<_> = entry.tombstones().map(|tombstone| tombstone.mark).collect();
    let mut credentials = credentials_in_bytes(&bytes);
    credentials.retain(|it| forgotten.contains(&Mark::of_credential(it)));
    let blanked = traces.blanked_in(bytes.clone());
    let blanked = Traces::of_credentials(credentials).blanked_in(blanked);
    if blanked != bytes {
        file.replace(history, &blanked, VersionId::without_revision(&blanked))?;
    }
    Ok(())
}
