//! Small JSON files that hooks write after every turn. They are in `~/.ulc` and not in the ledger, so no sync
//! carries them off. Losing one costs a reminder at most, so a write does not wait for the disk.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::platform;

pub struct ScratchFile(pub PathBuf);

impl ScratchFile {
    /// `None` if it is missing or damaged.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    pub fn write(&self, value: &impl Serialize) -> io::Result<()> {
        let dir = self.0.parent().unwrap_or(&self.0);
        platform::create_private_dir(dir)?;
        let mut temporary = tempfile::NamedTempFile::new_in(dir)?;
        temporary.write_all(&serde_json::to_vec(value)?)?;
        // A rename onto an existing file would make ext4 go to the disk after all.
        self.remove();
        temporary.persist(&self.0)?;
        Ok(())
    }

    pub fn remove(&self) {
        _ = fs::remove_file(&self.0);
    }
}
