//! A value on its way into a document. Numbers keep the spelling they came with.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Document, Kind, Node};
use crate::Problem;

#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Value(Arc<RawValue>);

impl Value {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Value(serde_json::value::to_raw_value(value).expect("ulc's own types have string keys").into())
    }

    /// The value as a document, to read from.
    pub fn parse(&self) -> Result<Document, Problem> {
        Document::parse(self.to_string(), "the new value")
    }

    pub fn as_json(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.as_json() == other.as_json()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_json())
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind() {
            Kind::Object => serializer.collect_map(self.members().map(|member| (member.key(), member))),
            Kind::Array => serializer.collect_seq(self.items()),
            Kind::String => self.as_str().serialize(serializer),
            Kind::Null | Kind::Bool | Kind::Number => serde_json::from_str::<&RawValue>(self.source())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl Node<'_> {
    /// A digest that is equal for equal values, whatever their layout, comments and key order.
    pub fn fingerprint(self) -> u128 {
        use xxhash_rust::xxh3::xxh3_128_with_seed;
        let hash = |bytes: &[u8]| xxh3_128_with_seed(bytes, self.kind() as u64);
        let pair = |a: u128, b: u128| hash([a.to_le_bytes(), b.to_le_bytes()].as_flattened());
        match self.kind() {
            Kind::Object => self.members().fold(hash(b""), |sum, member| {
                sum.wrapping_add(pair(hash(member.key().as_bytes()), member.fingerprint()))
            }),
            Kind::Array => self.items().fold(hash(b""), |sum, item| pair(sum, item.fingerprint())),
            _ => hash(self.as_str().unwrap_or(self.source().into()).as_bytes()),
        }
    }
}
