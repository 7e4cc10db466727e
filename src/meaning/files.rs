//! The model's files, and how to tell that they are the right ones.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::Xxh3Default;

use super::model::WEIGHTS_FILE;
use super::tokenizer;

pub struct ModelFile {
    pub name: &'static str,
    /// Its folder in the repository, with a slash.
    pub folder: &'static str,
    pub bytes: u64,
    /// Checked when it is installed.
    sha256: &'static str,
    /// Checked each time that it is loaded, for which SHA-256 is too slow.
    xxh3: u64,
}

/// In the order in which they are written.
pub const FILES: [ModelFile; 2] = [
    ModelFile {
        name: tokenizer::FILE,
        folder: "",
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        xxh3: 0x9a86_f184_b224_2391,
    },
    ModelFile {
        name: WEIGHTS_FILE,
        folder: "onnx/",
        bytes: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        xxh3: 0x8e4a_37a2_f194_8698,
    },
];

/// Damaged weights often still load. They would then give wrong vectors, and the cache would keep those.
pub fn check_for_damage(model_dir: &Path) -> Result<()> {
    for file in &FILES {
        let opened = File::open(model_dir.join(file.name)).context(file.name)?;
        let mut checksum = Xxh3Default::new();
        io::copy(&mut BufReader::with_capacity(1 << 16, opened), &mut checksum).context(file.name)?;
        if checksum.digest() != file.xxh3 {
            bail!("{} is damaged", file.name);
        }
    }
    Ok(())
}

impl ModelFile {
    pub fn read_from(&self, folder: &Path) -> Result<Vec<u8>> {
        let nested = folder.join(self.folder).join(self.name);
        let path = if nested.exists() { nested } else { folder.join(self.name) };
        let name = || path.display().to_string();
        self.checked(File::open(&path).with_context(name)?).with_context(name)
    }

    /// All the bytes of `source`, if they are this file's.
    pub fn checked(&self, source: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        source.take(self.bytes + 1).read_to_end(&mut bytes)?;
        if (bytes.len() as u64) < self.bytes {
            bail!("it has {} bytes, and should have {}", bytes.len(), self.bytes);
        }
        let sha256: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        if sha256 != self.sha256 {
            bail!("its checksum is not the one that ulc expects");
        }
        Ok(bytes)
    }
}
