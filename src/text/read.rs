//! Bytes to text and back, within stated limits.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::string::FromUtf8Error;

use anyhow::{Context, Result, bail};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::{Place, Problem};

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

/// How a file was saved, so that it can be saved the same way again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// One for each way in which text becomes bytes.
    pub const ALL: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be];

    /// `text` as it stands in the middle of a file, with no byte order mark.
    pub fn encode_part(self, text: &str) -> Vec<u8> {
        self.encode(text)[self.encode("").len()..].to_vec()
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let utf16 = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Encoding::Utf8 => text.as_bytes().into(),
            Encoding::Utf8WithBom => ["\u{FEFF}", text].concat().into_bytes().into(),
            Encoding::Utf16Le => utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
}

pub fn decode(bytes: Vec<u8>, name: &str) -> Result<Decoded> {
    // Nearly always the bytes are the text already, and a large entry should not be copied.
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{FEFF}') => return Ok(Decoded { text, encoding: Encoding::Utf8 }),
        marked => marked.map_or_else(FromUtf8Error::into_bytes, String::into_bytes),
    };
    let (text, used, malformed) = UTF_8.decode(&bytes);
    if malformed {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        bail!(
            Problem::new("these bytes are not UTF-8 text")
                .at(Place::new(name, &text, at..at + 1))
                .hint("save the file as UTF-8")
        );
    }
    let encoding = match used {
        _ if used == UTF_16LE => Encoding::Utf16Le,
        _ if used == UTF_16BE => Encoding::Utf16Be,
        _ => Encoding::Utf8WithBom,
    };
    Ok(Decoded { text: text.into_owned(), encoding })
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
