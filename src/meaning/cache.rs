//! The vectors of one entry's texts, and the file that keeps them from one run to the next.
//!
//! The file is rows of one size: a digest of a text, its vector, and a checksum of both. Rows are only appended,
//! and one that fails its checksum is passed over. So no reader or writer needs a lock, and whatever happens to the
//! file costs only time.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Vector, model};
use crate::platform;

const DIGEST_BYTES: usize = 8;
const CHECKED_BYTES: usize = DIGEST_BYTES + Vector::BYTES;
const ROW_BYTES: usize = CHECKED_BYTES + 8;

type TextDigest = [u8; DIGEST_BYTES];

/// A vector's place in an [`EntryVectors`].
#[derive(Clone, Copy)]
pub struct VectorSlot(u32);

#[derive(Default)]
pub struct EntryVectors {
    file: Option<PathBuf>,
    slots: HashMap<TextDigest, VectorSlot>,
    vectors: Vec<Vector>,
    missing: Vec<Missing>,
}

/// A text whose vector is wanted and not cached.
pub struct Missing {
    pub slot: VectorSlot,
    pub text: String,
}

impl EntryVectors {
    pub fn cached_in(file: Option<PathBuf>) -> Self {
        let opened = file.as_ref().and_then(|file| File::open(file).ok());
        let mut cached = EntryVectors { file, ..EntryVectors::default() };
        if let Some(opened) = opened {
            let mut reader = BufReader::with_capacity(1 << 16, opened);
            let mut row = [0; ROW_BYTES];
            while reader.read_exact(&mut row).is_ok() {
                if let Some((digest, vector)) = read_row(&row) {
                    cached.insert(digest, vector);
                }
            }
        }
        cached
    }

    /// Where the vector of `text` is, or will be once the missing ones have been computed.
    pub fn slot_for(&mut self, text: &str) -> VectorSlot {
        let digest = digest_of(text);
        if let Some(slot) = self.slots.get(&digest) {
            return *slot;
        }
        let slot = self.insert(digest, Vector::ZERO);
        self.missing.push(Missing { slot, text: text.to_owned() });
        slot
    }

    pub fn get(&self, slot: VectorSlot) -> &Vector {
        &self.vectors[slot.0 as usize]
    }

    pub(super) fn missing_count(&self) -> usize {
        self.missing.len()
    }

    /// Returns the texts that have no vector yet, and the file to save their vectors in, if that can be made.
    pub(super) fn take_missing(&mut self) -> (Vec<Missing>, Option<PathBuf>) {
        let missing = std::mem::take(&mut self.missing);
        let is_ready = !missing.is_empty() && self.file.as_deref().is_some_and(|file| create(file).is_ok());
        (missing, if is_ready { self.file.clone() } else { None })
    }

    pub(super) fn fill(&mut self, computed: Vec<(VectorSlot, Vector)>) {
        for (slot, vector) in computed {
            self.vectors[slot.0 as usize] = vector;
        }
    }

    fn insert(&mut self, digest: TextDigest, vector: Vector) -> VectorSlot {
        let slot = VectorSlot(self.vectors.len() as u32);
        self.vectors.push(vector);
        self.slots.insert(digest, slot);
        slot
    }
}

/// This never creates the file, since `forget` may have deleted it, and these be the vectors of what was forgotten.
pub fn append<'a>(file: &Path, vectors: impl Iterator<Item = (&'a str, &'a Vector)>) -> io::Result<()> {
    let mut file = OpenOptions::new().append(true).open(file)?;
    // A row that was cut short is padded, so that the next one is in its place.
    let length = file.metadata()?.len() as usize;
    let mut bytes = vec![0; length.next_multiple_of(ROW_BYTES) - length];
    for (text, vector) in vectors {
        let checked = [&digest_of(text)[..], &vector.to_bytes()].concat();
        bytes.extend(&checked);
        bytes.extend(xxh3_64(&checked).to_le_bytes());
    }
    file.write_all(&bytes)
}

fn create(file: &Path) -> io::Result<()> {
    platform::create_private_dir(file.parent().unwrap_or(file))?;
    platform::private_file_options().append(true).create(true).open(file)?;
    Ok(())
}

fn digest_of(text: &str) -> TextDigest {
    xxh3_64_with_seed(text.as_bytes(), model::VERSION).to_le_bytes()
}

fn read_row(row: &[u8; ROW_BYTES]) -> Option<(TextDigest, Vector)> {
    let (checked, checksum) = row.split_at(CHECKED_BYTES);
    if xxh3_64(checked).to_le_bytes() != checksum {
        return None;
    }
    let (digest, vector) = checked.split_at(DIGEST_BYTES);
    Some((digest.try_into().ok()?, Vector::from_bytes(vector.try_into().ok()?)))
}
