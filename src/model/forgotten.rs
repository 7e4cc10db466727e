//! `$forgotten`: a tombstone for each thing that was erased. It holds digests and no text, and travels in the
//! file, so that the same thing can be erased from any other version of the entry.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Digest, Entry, Identified, ItemKey, List, Record, Wording, time};
use crate::json::Node;

pub const FORGOTTEN_KEY: &str = "$forgotten";

/// What a thing is known by once its text is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// An item of a list, and any record into which it was retired.
    InList(List, ItemKey),
    Record {
        wording: Wording,
        id: Digest,
        source: Option<Digest>,
    },
    /// The text of any other field, such as the summary.
    Value(ItemKey),
    /// A credential that was in one of those, wherever else a version has it. The digest is short, so that it
    /// cannot confirm a guess at a password.
    Credential(u16),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tombstone {
    /// To the microsecond, since a thing can be added again and forgotten again.
    pub at: time::Time,
    pub mark: Mark,
}

const CREDENTIAL: &str = "credential";
const RECORD: &str = "record";
pub(super) const VALUE: &str = "value";

impl Mark {
    pub fn of_record(record: Record) -> Self {
        match record.retired_item() {
            Some((list, key)) => Mark::InList(list, key),
            None => Mark::Record {
                wording: record.wording(),
                id: Digest::of(record.id().as_bytes()),
                source: record.source().map(|source| Digest::of(source.as_bytes())),
            },
        }
    }

    pub fn of_credential(credential: &str) -> Self {
        Mark::Credential(Digest::of(credential.as_bytes()).0 as u16)
    }

    pub fn of_value(text: &str) -> Self {
        Mark::Value(List::Notes.key_of(text))
    }
}

impl Entry {
    /// Oldest first. One that a hand edit has made unreadable is left out.
    pub fn tombstones(&self) -> impl Iterator<Item = Tombstone> {
        self.root().get(FORGOTTEN_KEY).into_iter().flat_map(Node::items).filter_map(Tombstone::read)
    }
}

impl Tombstone {
    fn read(node: Node) -> Option<Self> {
        let digest = |key| u64::from_str_radix(&node.get(key)?.text()?, 16).ok();
        let text = digest("text")?;
        let mark = match &*node.get("kind")?.text()? {
            RECORD => Mark::Record {
                wording: Wording(text),
                id: Digest(digest("id")?),
                source: digest("source").map(Digest),
            },
            CREDENTIAL => Mark::Credential(text.try_into().ok()?),
            VALUE => Mark::Value(ItemKey(text)),
            noun => Mark::InList(List::of_statements_called(noun)?, ItemKey(text)),
        };
        Some(Tombstone { at: time::parse(&node.get("at")?.text()?)?, mark })
    }
}

impl Serialize for Tombstone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, text) = match self.mark {
            Mark::InList(list, key) => (list.noun(), key.0),
            Mark::Record { wording, .. } => (RECORD, wording.0),
            Mark::Credential(digest) => (CREDENTIAL, digest.into()),
            Mark::Value(key) => (VALUE, key.0),
        };
        let hex = |digest: u64| format!("{digest:016x}");
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("at", &self.at.to_rfc3339())?;
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("text", &hex(text))?;
        if let Mark::Record { id, source, .. } = self.mark {
            map.serialize_entry("id", &hex(id.0))?;
            if let Some(source) = source {
                map.serialize_entry("source", &hex(source.0))?;
            }
        }
        map.end()
    }
}
