//! `$revision`: which writes a version of an entry includes. It travels in the file, so that it
//! is still there after an editor, a sync tool or git has carried the file somewhere.
//!
//! `k3f9a2.14 b71x0c.3 +5c1d9e02 =9f3a2b1c` reads: this is write 14 of the line `k3f9a2`; it includes the
//! line `b71x0c` up to its write 3, and the hand edit `5c1d9e02`; and as ulc wrote it, its text had the
//! seal `9f3a2b1c`.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::Entry;
use super::id::base36;

pub const REVISION_KEY: &str = "$revision";

/// The newest are kept. To forget one can only make a merge keep more than it had to.
const MOST_LINES: usize = 8;
const MOST_HAND_EDITS: usize = 3;

const LINE_DIGITS: u32 = 6;
const BLANK_SEAL: &str = "00000000";

/// One write. A line is a run of writes by one machine, each made from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteId {
    line: u32,
    number: u64,
}

/// A digest of a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub u64);

/// One version of an entry, as other versions refer to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VersionId {
    /// The last write that it includes. `None` in a file that has no revision.
    pub write: Option<WriteId>,
    pub digest: Digest,
    /// Whether it differs from what that write left, which is so for every file that has no revision.
    pub is_hand_edited: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    /// The last write of each line, newest first.
    writes: Vec<WriteId>,
    /// The low half of the digest of each, newest first.
    hand_edits: Vec<u32>,
}

impl WriteId {
    /// The first write of a line whose name no other is likely to have.
    pub fn of_new_line() -> Self {
        WriteId { line: fastrand::u32(..36u32.pow(LINE_DIGITS)), number: 1 }
    }

    pub fn is_on_line_of(self, other: WriteId) -> bool {
        self.line == other.line
    }

    /// The write that comes after both this one and all that `revision` has of its line.
    pub fn next(self, revision: &Revision) -> Self {
        let last = revision.last_on_line_of(self).map_or(self.number, |it| it.number.max(self.number));
        WriteId { number: last.saturating_add(1), ..self }
    }
}

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Digest(xxh3_64(bytes))
    }
}

impl VersionId {
    pub fn without_revision(bytes: &[u8]) -> Self {
        VersionId { write: None, digest: Digest::of(bytes), is_hand_edited: true }
    }
}

impl Revision {
    pub fn last_write(&self) -> Option<WriteId> {
        self.writes.first().copied()
    }

    pub fn has_write(&self, write: WriteId) -> bool {
        self.last_on_line_of(write).is_some_and(|last| last.number >= write.number)
    }

    /// Whether `write` is missing for certain, and not because its line has been forgotten.
    pub fn lacks_write(&self, write: WriteId) -> bool {
        match self.last_on_line_of(write) {
            Some(last) => last.number < write.number,
            None => self.writes.len() < MOST_LINES,
        }
    }

    /// Whether a file with this revision is known to have been made from `version`.
    pub fn descends_from(&self, version: VersionId) -> bool {
        match version.write {
            Some(write) if !version.is_hand_edited => self.has_write(write),
            _ => self.hand_edits.contains(&(version.digest.0 as u32)),
        }
    }

    /// False for an entry that a command made, and that only commands have changed.
    pub fn may_begin_by_hand(&self) -> bool {
        self.writes.is_empty() || !self.hand_edits.is_empty()
    }

    pub fn has_hand_edits_beyond(&self, ancestor: &Revision) -> bool {
        self.hand_edits.iter().any(|own| !ancestor.hand_edits.contains(own))
    }

    /// The last write of each line that both have.
    pub fn writes_shared_with(&self, other: &Revision) -> Vec<WriteId> {
        let shared = |own: &WriteId| {
            Some(WriteId { number: other.last_on_line_of(*own)?.number.min(own.number), ..*own })
        };
        self.writes.iter().filter_map(shared).collect()
    }

    pub fn include_write(&mut self, write: WriteId) {
        match self.writes.iter_mut().find(|own| own.is_on_line_of(write)) {
            Some(own) => own.number = own.number.max(write.number),
            None => self.writes.push(write),
        }
    }

    /// Takes in `version`, and all that its `revision` says it was made from.
    pub fn include(&mut self, version: VersionId, revision: &Revision) {
        for write in &revision.writes {
            self.include_write(*write);
        }
        if version.is_hand_edited {
            self.hand_edits.retain(|own| *own != version.digest.0 as u32);
            self.hand_edits.insert(0, version.digest.0 as u32);
        }
        for hand_edit in &revision.hand_edits {
            if !self.hand_edits.contains(hand_edit) {
                self.hand_edits.push(*hand_edit);
            }
        }
    }

    /// The revision of what `write` makes of this one.
    pub fn followed_by(mut self, write: WriteId) -> Self {
        self.writes.retain(|own| !own.is_on_line_of(write));
        self.writes.insert(0, write);
        self.writes.truncate(MOST_LINES);
        self.hand_edits.truncate(MOST_HAND_EDITS);
        self
    }

    fn last_on_line_of(&self, write: WriteId) -> Option<WriteId> {
        self.writes.iter().copied().find(|own| own.is_on_line_of(write))
    }
}

impl Entry {
    /// Empty for a file that has no revision, or one that cannot be read.
    pub fn revision(&self) -> Revision {
        self.text(REVISION_KEY).and_then(|text| text.parse().ok()).unwrap_or_default()
    }

    pub fn version_id(&self) -> VersionId {
        let write = self.revision().last_write();
        let is_as_written = write.is_some()
            && self.seal_span().is_some_and(|span| self.document.text()[span.clone()] == self.seal_for(span));
        VersionId { write, digest: Digest::of(&self.bytes()), is_hand_edited: !is_as_written }
    }

    /// Fills in the seal, which a [`Revision`] leaves blank since it depends on the finished text.
    pub fn seal(&mut self) {
        if let Some(span) = self.seal_span() {
            let seal = self.seal_for(span.clone());
            self.document.overwrite_letters(span, &seal);
        }
    }

    /// For a change to `original` that is no new write, and must not look like a hand edit either.
    pub fn sealed_like(mut self, original: &Entry) -> Self {
        if !original.version_id().is_hand_edited {
            self.seal();
        }
        self
    }

    fn seal_span(&self) -> Option<Range<usize>> {
        let node = self.get(REVISION_KEY)?;
        let (_, seal) = node.source().strip_suffix('"')?.rsplit_once('=')?;
        let end = node.span().end - 1;
        (seal.len() == BLANK_SEAL.len() && seal.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then(|| end - seal.len()..end)
    }

    fn seal_for(&self, span: Range<usize>) -> String {
        let (text, mut hasher) = (self.document.text().as_bytes(), Xxh3Default::new());
        hasher.update(&text[..span.start]);
        hasher.update(&text[span.end..]);
        format!("{:08x}", hasher.digest() as u32)
    }
}

/// Text that is not in the form that ulc writes.
#[derive(Debug)]
pub struct Unreadable;

impl fmt::Display for WriteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", base36(self.line.into(), LINE_DIGITS).to_lowercase(), self.number)
    }
}

impl FromStr for WriteId {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let (line, number) = text.split_once('.').ok_or(Unreadable)?;
        match (u32::from_str_radix(line, 36), number.parse()) {
            (Ok(line), Ok(number)) => Ok(WriteId { line, number }),
            _ => Err(Unreadable),
        }
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.writes.iter().try_for_each(|write| write!(f, "{write} "))?;
        self.hand_edits.iter().try_for_each(|hand_edit| write!(f, "+{hand_edit:08x} "))?;
        write!(f, "={BLANK_SEAL}")
    }
}

impl FromStr for Revision {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let mut revision = Revision::default();
        let words = text.split_whitespace().take(MOST_LINES + MOST_HAND_EDITS);
        for word in words.filter(|word| !word.starts_with('=')) {
            match word.strip_prefix('+') {
                Some(digits) => {
                    revision.hand_edits.push(u32::from_str_radix(digits, 16).map_err(|_| Unreadable)?)
                }
                None => revision.writes.push(word.parse()?),
            }
        }
        Ok(revision)
    }
}
