//! The copy of an entry that an editor works on, and the version that the copy started from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Ledger, Privacy, replace_file};
use crate::model::{self, Lid};
use crate::text::{self, Limit};

pub struct DraftFile {
    pub path: PathBuf,
}

impl DraftFile {
    pub fn begin(ledger: &Ledger, lid: &Lid) -> Result<Self> {
        let _lock = ledger.lock()?;
        let (dir, original) =
            (ledger.local_dir().join("drafts"), text::read_bytes(&ledger.path(lid), Limit::ENTRY)?);
        // `$schema` is relative, and the editor should find it from here too.
        replace_file(&dir.join(model::SCHEMA_PATH), model::schema().as_bytes(), Privacy::OwnerOnly)?;
        let free = (1..).map(|serial| dir.join(format!("{lid}.{serial}.json"))).find(|path| !path.exists());
        let draft = DraftFile { path: free.unwrap_or_default() };
        [&draft.base_path(), &draft.path]
            .iter()
            .try_for_each(|path| replace_file(path, &original, Privacy::OwnerOnly))?;
        Ok(draft)
    }

    /// The newest draft of an entry that was never saved.
    pub fn kept(ledger: &Ledger, lid: &Lid) -> Option<Self> {
        let is_own = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "json")
                && Path::new(path.file_stem().unwrap_or_default())
                    .file_stem()
                    .is_some_and(|it| it == lid.as_str())
        };
        let files = ledger.local_dir().join("drafts").read_dir().ok()?.flatten().map(|file| file.path());
        files
            .filter(is_own)
            .max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok())
            .map(|path| DraftFile { path })
    }

    pub fn base_path(&self) -> PathBuf {
        self.path.with_extension("base")
    }

    pub fn is_changed(&self) -> bool {
        fs::read(&self.path).ok() != fs::read(self.base_path()).ok()
    }

    pub fn discard(self) {
        _ = fs::remove_file(self.base_path());
        _ = fs::remove_file(self.path);
    }
}
