//! Where a value is, in a way that means the same in every version of an entry.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::json::{Kind, Node, Path};
use crate::model::{FORGOTTEN_KEY, Field, List, NOTE_DATES_PATH, REVISION_KEY, Record};

/// A digest of the keys that lead to a value. A list's items go by their identity, since their positions differ.
#[derive(Clone, Copy)]
pub(super) struct Address(u64);

/// A digest of "this value is at this address".
pub(super) type Fact = u64;

/// How a value merges, which follows from its place in the format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MergeRule {
    Root,
    /// One of the format's own objects, such as `style`, by its name.
    Section(&'static str),
    List(List),
    Log,
    /// `modified_at` or `as_of`, which every write moves.
    Timestamp,
    /// The revision, the tombstones and the notes' dates, which are worked out afresh for the result.
    Bookkeeping,
    /// A plain value, or a field that ulc does not know.
    Other,
}

/// A value's address and rule, and its path in our version.
pub(super) struct Location {
    pub address: Address,
    pub rule: MergeRule,
    pub path: Path,
}

impl Address {
    pub const ROOT: Address = Address(0);

    pub fn key(self, key: &str) -> Self {
        Address(xxh3_64_with_seed(key.as_bytes(), self.0))
    }

    pub fn item(self, identity: u64) -> Self {
        Address(xxh3_64_with_seed(&identity.to_le_bytes(), !self.0))
    }

    /// The fact that the value here has this [fingerprint](Node::fingerprint), or that the list here has an item
    /// that does.
    pub fn holds(self, fingerprint: u128) -> Fact {
        xxh3_64_with_seed(&fingerprint.to_le_bytes(), self.0)
    }

    /// The fact that in this list, the item `later` comes straight after the item `earlier`.
    pub fn has_in_order(self, earlier: u64, later: u64) -> Fact {
        self.item(earlier).item(later).0
    }
}

impl MergeRule {
    pub fn of_member(self, key: &str) -> MergeRule {
        let dotted = match self {
            MergeRule::Root if !key.contains('.') => key.to_owned(),
            MergeRule::Section(section) => format!("{section}.{key}"),
            _ => return MergeRule::Other,
        };
        if let Some(list) = List::ALL.into_iter().find(|list| list.path() == dotted) {
            return MergeRule::List(list);
        }
        match dotted.as_str() {
            "log" => MergeRule::Log,
            "modified_at" | "last_state.as_of" => MergeRule::Timestamp,
            REVISION_KEY | NOTE_DATES_PATH | FORGOTTEN_KEY => MergeRule::Bookkeeping,
            _ => match Field::at(&dotted) {
                Some(field) if field.shape.is_object() => MergeRule::Section(field.name),
                _ => MergeRule::Other,
            },
        }
    }

    /// What an item of this list is known by. In a list that ulc does not know, that is its `id` or else all of it.
    pub fn identity_of(self, item: Node) -> u64 {
        let id = match self {
            MergeRule::List(list) => return list.key_of(&item.text().unwrap_or_default()).0,
            MergeRule::Log => Record::new(item).map(Record::id),
            _ if item.kind() == Kind::Object => item.get("id").and_then(Node::text),
            _ => None,
        };
        match id {
            Some(id) => xxh3_64(id.as_bytes()),
            None => item.fingerprint() as u64,
        }
    }
}

impl Location {
    pub fn root() -> Self {
        Location { address: Address::ROOT, rule: MergeRule::Root, path: Path::default() }
    }

    pub fn member(&self, key: &str) -> Self {
        Location { address: self.address.key(key), rule: self.rule.of_member(key), path: self.path.key(key) }
    }

    pub fn item(&self, identity: u64, our_index: usize) -> Self {
        Location {
            address: self.address.item(identity),
            rule: MergeRule::Other,
            path: self.path.item(our_index),
        }
    }
}
