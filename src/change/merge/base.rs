//! What two versions started from, as a set of digests.
//!
//! A merge only ever asks whether a value that it holds was there before, so a base needs no text.
//! That lets several ancestors be added together, and an old one be kept without keeping its words.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::spot::{Address, Fact, Role};
use crate::json::{Kind, Node};
use crate::model::{Entry, List, Record};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Base {
    facts: HashSet<Fact>,
    /// Apart from the facts, since two versions can have an id in common by accident.
    #[serde(skip)]
    record_ids: HashSet<u64>,
}

impl Base {
    pub fn of(entry: &Entry) -> Self {
        let mut base = Base::without_log(entry);
        if let Some(log) = entry.get("log") {
            base.add_items(Address::ROOT.key("log"), Role::Log, log);
        }
        base.facts.extend(entry.document().comments().map(|(_, comment)| comment_fact(comment)));
        base
    }

    /// All that commands replace or remove. It is small however long the log is.
    pub fn without_log(entry: &Entry) -> Self {
        let mut base = Base::default();
        base.add_members(Address::ROOT, Role::Root, entry.root());
        base
    }

    pub fn add(&mut self, other: &Base) {
        self.facts.extend(&other.facts);
        self.record_ids.extend(&other.record_ids);
    }

    /// Adds what both have. A version that one side may never have seen can be used in this way:
    /// nothing is then taken to be deleted by that side.
    pub fn add_shared(&mut self, a: &Base, b: &Base) {
        self.facts.extend(a.facts.intersection(&b.facts));
    }

    /// How many facts are in one and not in the other.
    pub fn distance_to(&self, other: &Base) -> usize {
        self.facts.symmetric_difference(&other.facts).count()
    }

    /// Equal for equal bases.
    pub fn digest(&self) -> u64 {
        self.facts.iter().fold(0, |sum, fact| sum.wrapping_add(*fact))
    }

    pub(super) fn has(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    pub(super) fn has_comment(&self, comment: &str) -> bool {
        self.has(comment_fact(comment))
    }

    pub(super) fn has_record_id(&self, record: Record) -> bool {
        self.record_ids.contains(&Role::Log.identity_of(record.node()))
    }

    /// Whether a record with this id had this text.
    pub(super) fn has_record_text(&self, record: Record) -> bool {
        let address = Address::ROOT.key("log").item(Role::Log.identity_of(record.node())).key("text");
        record.node().get("text").is_some_and(|text| self.has(address.holds(text.fingerprint())))
    }

    fn add_members(&mut self, address: Address, role: Role, object: Node) {
        for member in object.members() {
            let (address, role) = (address.key(&member.key()), role.of_member(&member.key()));
            match role {
                Role::Log | Role::Timestamp | Role::Bookkeeping => {}
                Role::List(_) => self.add_items(address, role, member),
                Role::Section(_) if member.kind() == Kind::Object => self.add_members(address, role, member),
                _ => {
                    self.facts.insert(address.holds(member.fingerprint()));
                    match member.kind() {
                        Kind::Object => self.add_members(address, Role::Other, member),
                        Kind::Array => self.add_items(address, Role::Other, member),
                        _ => {}
                    }
                }
            }
        }
    }

    fn add_items(&mut self, address: Address, role: Role, list: Node) {
        let mut previous = None;
        for item in list.items() {
            let identity = role.identity_of(item);
            self.facts.insert(address.holds(item.fingerprint()));
            self.add_members(address.item(identity), Role::Other, item);
            match (role, previous) {
                (Role::Log, _) => _ = self.record_ids.insert(identity),
                (Role::List(List::Notes), Some(previous)) => {
                    self.facts.insert(address.has_in_order(previous, identity));
                }
                _ => {}
            }
            previous = Some(identity);
        }
    }
}

fn comment_fact(comment: &str) -> Fact {
    xxh3_64(comment.trim().as_bytes())
}
