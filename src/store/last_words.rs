//! An agent's last answer, kept in case its session stops without a handoff. There is one for each branch of an
//! entry, as there is one handoff.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Ledger, ScratchFile, paths_in, real_path};
use crate::model::Lid;
use crate::model::time::Time;
use crate::platform;
use crate::text::Redactor;

#[derive(Serialize, Deserialize)]
pub struct LastWords {
    pub agent: String,
    pub session: String,
    pub at: Time,
    pub answer: LastAnswer,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LastAnswer {
    /// Its beginning, already redacted.
    Text(String),
    /// Copilot gives a hook no answer, and writes it to its transcript only after the hook has begun.
    InTranscript { path: PathBuf, size_then: u64 },
}

impl LastAnswer {
    pub fn beginning_of(text: &str) -> Self {
        LastAnswer::Text(Redactor::default().one_line(text, LastWords::MOST_BYTES, "an answer"))
    }
}

impl LastWords {
    pub const MOST_BYTES: usize = 700;
}

impl Ledger {
    pub fn last_words(&self, lid: &Lid, branch: Option<&str>) -> Option<LastWords> {
        self.last_words_file(lid, branch).read()
    }

    pub fn keep_last_words(&self, lid: &Lid, branch: Option<&str>, words: &LastWords) {
        _ = self.last_words_file(lid, branch).write(words);
    }

    /// A handoff that was made on no branch counts on all of them.
    pub fn drop_last_words_for_handoff(&self, lid: &Lid, branch: Option<&str>) {
        match branch {
            Some(_) => self.last_words_file(lid, branch).remove(),
            None => self.drop_all_last_words(lid),
        }
    }

    pub(super) fn drop_all_last_words(&self, lid: &Lid) {
        _ = fs::remove_dir_all(self.last_words_dir(lid));
    }

    /// An answer can repeat what was forgotten in any wording, so every answer from before that time is deleted.
    pub(super) fn drop_last_words_before(&self, lid: &Lid, forgotten_at: Time) {
        for file in paths_in(&self.last_words_dir(lid)).map(ScratchFile) {
            if file.read::<LastWords>().is_none_or(|words| words.at <= forgotten_at) {
                file.remove();
            }
        }
    }

    pub(super) fn move_last_words(&self, old: &Lid, new: &Lid) {
        let (from, to) = (self.last_words_dir(old), self.last_words_dir(new));
        if from.exists() {
            self.drop_all_last_words(new);
            _ = platform::rename(from, to);
        }
    }

    fn last_words_file(&self, lid: &Lid, branch: Option<&str>) -> ScratchFile {
        let name = format!("{:016x}.json", xxh3_64(branch.unwrap_or_default().as_bytes()));
        ScratchFile(self.last_words_dir(lid).join(name))
    }

    fn last_words_dir(&self, lid: &Lid) -> PathBuf {
        let entry = real_path(self.dir()).unwrap_or_else(|_| self.dir().to_owned()).join(lid.file_name());
        let name = format!("{:016x}", xxh3_64(entry.as_os_str().as_encoded_bytes()));
        self.sessions_dir().join("last-words").join(name)
    }
}
