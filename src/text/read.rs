//! Reading files and streams, within stated limits.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{Decoded, decode};
use crate::Problem;

/// How much of something ulc will read.
#[derive(Clone, Copy)]
pub struct Limit {
    mebibytes: u64,
    of: &'static str,
}

impl Limit {
    pub const ENTRY: Limit = Limit { mebibytes: 64, of: "an entry" };
    pub const INPUT: Limit = Limit { mebibytes: 16, of: "input" };
    pub const GROUNDING_DOC: Limit = Limit { mebibytes: 1, of: "a grounding doc" };
    pub const TEMPLATE: Limit = Limit { mebibytes: 1, of: "a template" };
    pub const BLOCK: Limit = Limit { mebibytes: 128, of: "a block" };
    /// Files that other programs own: decision records, settings and instructions.
    pub const FOREIGN_FILE: Limit = Limit { mebibytes: 64, of: "a file" };

    pub fn bytes(self) -> u64 {
        self.mebibytes << 20
    }

    pub fn check(self, size: u64, name: impl std::fmt::Display) -> Result<(), Problem> {
        if size <= self.bytes() {
            return Ok(());
        }
        Err(Problem::new(format!("{name} is over the limit of {} MiB for {}", self.mebibytes, self.of))
            .hint("split it into smaller parts"))
    }

    /// The size of the regular file at `path`, if it is within the limit.
    pub fn check_file(self, path: &Path) -> Result<u64> {
        let metadata = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        // Opening a named pipe would wait for ever.
        if !metadata.is_file() {
            bail!(Problem::new(format!("{} is not a regular file", path.display())).hint("check the path"));
        }
        self.check(metadata.len(), path.display())?;
        Ok(metadata.len())
    }
}

pub fn read_file(path: &Path, limit: Limit) -> Result<Decoded> {
    decode(read_bytes(path, limit)?, &path.to_string_lossy())
}

pub fn read_bytes(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let size = limit.check_file(path)?;
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    read_into(Vec::with_capacity(size as usize + 1), file, &path.to_string_lossy(), limit)
}

pub fn read_stream(stream: impl Read, name: &str, limit: Limit) -> Result<String> {
    Ok(decode(read_into(Vec::new(), stream, name, limit)?, name)?.text)
}

fn read_into(mut bytes: Vec<u8>, stream: impl Read, name: &str, limit: Limit) -> Result<Vec<u8>> {
    stream.take(limit.bytes() + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    limit.check(bytes.len() as u64, name)?;
    Ok(bytes)
}
