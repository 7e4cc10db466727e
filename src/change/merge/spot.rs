//! Where a value is, in a way that means the same in every version of an entry.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::json::{Kind, Node, Path};
use crate::model::{FORGOTTEN_KEY, Field, List, NOTE_DATES_PATH, REVISION_KEY, Record};

/// A digest of the keys that lead to a value. A list's items go by their identity, since their positions differ.
#[derive(Clone, Copy)]
pub(super) struct Address(u64);

/// A digest of "this value is at this address".
pub(super) type Fact = u64;

/// What the format makes of a value, which decides how it merges.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Root,
    /// One of the format's own objects, such as `style`, by its name.
    Section(&'static str),
    List(List),
    Log,
    /// `modified_at` or `as_of`, which every write moves.
    Timestamp,
    /// The revision, the tombstones and the notes' dates, which are worked out afresh for the result.
    Bookkeeping,
    Other,
}

/// A value's address and role, and its path in our version.
pub(super) struct Spot {
    pub address: Address,
    pub role: Role,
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

    /// That this is, or as a list holds, the value with this [fingerprint](Node::fingerprint).
    pub fn holds(self, fingerprint: u128) -> Fact {
        xxh3_64_with_seed(&fingerprint.to_le_bytes(), self.0)
    }

    /// That in this list, the item `later` comes straight after the item `earlier`.
    pub fn has_in_order(self, earlier: u64, later: u64) -> Fact {
        self.item(earlier).item(later).0
    }
}

impl Role {
    pub fn of_member(self, key: &str) -> Role {
        let dotted = match self {
            Role::Root if !key.contains('.') => key.to_owned(),
            Role::Section(section) => format!("{section}.{key}"),
            _ => return Role::Other,
        };
        if let Some(list) = List::ALL.into_iter().find(|list| list.path() == dotted) {
            return Role::List(list);
        }
        match (dotted.as_str(), Field::at(&dotted)) {
            ("log", _) => Role::Log,
            ("modified_at" | "last_state.as_of", _) => Role::Timestamp,
            (REVISION_KEY | NOTE_DATES_PATH | FORGOTTEN_KEY, _) => Role::Bookkeeping,
            (_, Some(field)) if field.shape.is_object() => Role::Section(field.name),
            _ => Role::Other,
        }
    }

    /// What an item of this list is known by. In a list of someone's own, that is its `id`, or else all of it.
    pub fn identity_of(self, item: Node) -> u64 {
        let id = match (self, Record::new(item)) {
            (Role::List(list), _) => return list.key_of(&item.text().unwrap_or_default()).0,
            (Role::Log, Some(record)) => Some(record.id()),
            _ if item.kind() == Kind::Object => item.get("id").and_then(Node::text),
            _ => None,
        };
        id.map_or_else(|| item.fingerprint() as u64, |id| xxh3_64(id.as_bytes()))
    }
}

impl Spot {
    pub fn root() -> Self {
        Spot { address: Address::ROOT, role: Role::Root, path: Path::default() }
    }

    pub fn member(&self, key: &str) -> Self {
        Spot { address: self.address.key(key), role: self.role.of_member(key), path: self.path.key(key) }
    }

    pub fn item(&self, identity: u64, our_index: usize) -> Self {
        Spot { address: self.address.item(identity), role: Role::Other, path: self.path.item(our_index) }
    }
}
