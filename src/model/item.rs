//! Anything that can be in force, and so can end: a record, or a goal, constraint, instruction or note.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

use super::{Entry, ItemKey, List, Logged, Record, RecordType, Severity};
use crate::json::Node;

#[derive(Clone)]
pub enum Item<'a> {
    InList(ListItem<'a>),
    Record(Logged<'a>),
}

#[derive(Clone)]
pub struct ListItem<'a> {
    pub list: List,
    pub text: Cow<'a, str>,
    pub node: Node<'a>,
}

impl List {
    pub fn handle_of(self, key: ItemKey) -> String {
        handle(self.noun(), key.0)
    }
}

impl Entry {
    pub fn items_in_force(&self, list: List) -> impl Iterator<Item = ListItem<'_>> {
        let open = self.items(list).filter(move |node| !list.has_ticked_off(*node));
        open.filter_map(move |node| Some(ListItem { list, text: node.text()?, node }))
    }

    /// The goals, constraints, instructions and notes in force.
    pub(super) fn statements_in_force(&self) -> impl Iterator<Item = Item<'_>> {
        List::OF_STATEMENTS.into_iter().flat_map(|list| self.items_in_force(list)).map(Item::InList)
    }
}

impl ListItem<'_> {
    pub fn key(&self) -> ItemKey {
        self.list.key_of(&self.text)
    }
}

impl<'a> Item<'a> {
    pub fn text(&self) -> Cow<'a, str> {
        match self {
            Item::InList(item) => item.text.clone(),
            Item::Record(logged) => logged.record.text(),
        }
    }

    /// As the block shows it, so that no one ends a critical constraint unawares.
    pub fn text_with_severity(&self) -> String {
        match self {
            Item::InList(item) => Severity::join(&item.text, Severity::of(item.node)),
            Item::Record(logged) => logged.record.text().into_owned(),
        }
    }

    /// Such as "goal" or "decision".
    pub fn kind(&self) -> String {
        match self {
            Item::InList(item) => item.list.noun().to_owned(),
            Item::Record(logged) => logged.record.kind(),
        }
    }

    pub fn as_record(&self) -> Option<Logged<'a>> {
        match self {
            Item::InList(_) => None,
            Item::Record(logged) => Some(*logged),
        }
    }

    pub fn is_in_force(&self) -> bool {
        match self {
            Item::InList(_) => true,
            Item::Record(logged) => logged.is_active(),
        }
    }

    pub fn is(&self, record_type: RecordType) -> bool {
        matches!(self, Item::Record(logged) if logged.is(record_type))
    }

    /// A name that is sure to mean this item and no other.
    pub fn exact_name(&self) -> String {
        match self {
            Item::InList(_) => self.handle(),
            Item::Record(logged) => logged.record.id().into_owned(),
        }
    }

    /// A short name that comes from the item's identity, so it is the same whatever else is added or removed.
    /// A list's item keeps it once it has been retired into the log.
    pub fn handle(&self) -> String {
        match self {
            Item::InList(item) => item.list.handle_of(item.key()),
            Item::Record(logged) => handle_of_record(logged.record),
        }
    }
}

pub fn handle_of_record(record: Record) -> String {
    match record.retired_item() {
        Some((list, key)) => list.handle_of(key),
        None => handle("record", xxh3_64(record.id().as_bytes())),
    }
}

/// Letters and digits that are not mistaken for one another.
const HANDLE_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
pub(super) const HANDLE_LENGTH: usize = 6;

/// The first letter of `noun`, then digits from `digest`. Unlike ids, two handles are seldom one slip apart.
pub(super) fn handle(noun: &str, digest: u64) -> String {
    let digit = |place: usize| char::from(HANDLE_DIGITS[(digest >> (5 * place)) as usize % 32]);
    noun.chars().take(1).chain((1..HANDLE_LENGTH).map(digit)).collect()
}
