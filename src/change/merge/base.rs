//! What two versions started from, as a set of digests.
//!
//! A merge only ever asks whether a value that it holds was there before, so a base needs no text.
//! That lets several ancestors be added together, and an old one be kept without keeping its words.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::location::{Address, Fact, MergeRule};
use crate::json::{Kind, Node};
use crate::model::{Entry, List, Record};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Base {
    facts: HashSet<Fact>,
    /// These are kept apart from the facts, since two versions can have an id in common by accident.
    #[serde(skip)]
    record_ids: HashSet<u64>,
}

impl Base {
    pub fn of(entry: &Entry) -> Self {
        let mut base = Base::without_log(entry);
        if let Some(log) = entry.get("log") {
            base.add_items(Address::ROOT.key("log"), MergeRule::Log, log);
        }
        base.facts.extend(entry.document().comments().map(|(_, comment)| comment_fact(comment)));
        base
    }

    /// A base of only what commands can replace or remove. It is small however long the log is.
    pub fn without_log(entry: &Entry) -> Self {
        let mut base = Base::default();
        base.add_members(Address::ROOT, MergeRule::Root, entry.root());
        base
    }

    pub fn add(&mut self, other: &Base) {
        self.facts.extend(&other.facts);
        self.record_ids.extend(&other.record_ids);
    }

    /// Adds what `a` and `b` both have. This is how to use a version that one side may never have seen: what that
    /// side lacks is left out, and so is not taken to have been deleted by it.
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
        self.record_ids.contains(&MergeRule::Log.identity_of(record.node()))
    }

    /// Whether a record with this id had this text.
    pub(super) fn has_record_text(&self, record: Record) -> bool {
        let address = Address::ROOT.key("log").item(MergeRule::Log.identity_of(record.node())).key("text");
        record.node().get("text").is_some_and(|text| self.has(address.holds(text.fingerprint())))
    }

    fn add_members(&mut self, address: Address, rule: MergeRule, object: Node) {
        for member in object.members() {
            let key = member.key();
            let address = address.key(&key);
            let rule = rule.of_member(&key);
            match rule {
                MergeRule::Log | MergeRule::Timestamp | MergeRule::Bookkeeping => {}
                MergeRule::List(_) => self.add_items(address, rule, member),
                MergeRule::Section(_) if member.kind() == Kind::Object => {
                    self.add_members(address, rule, member)
                }
                _ => self.add_plain_value(address, member),
            }
        }
    }

    /// Adds the value as a whole and also its parts, since a merge may ask about either.
    fn add_plain_value(&mut self, address: Address, value: Node) {
        self.facts.insert(address.holds(value.fingerprint()));
        match value.kind() {
            Kind::Object => self.add_members(address, MergeRule::Other, value),
            Kind::Array => self.add_items(address, MergeRule::Other, value),
            _ => {}
        }
    }

    fn add_items(&mut self, address: Address, rule: MergeRule, list: Node) {
        let mut previous = None;
        for item in list.items() {
            let identity = rule.identity_of(item);
            self.facts.insert(address.holds(item.fingerprint()));
            self.add_members(address.item(identity), MergeRule::Other, item);
            if rule == MergeRule::Log {
                self.record_ids.insert(identity);
            }
            if rule == MergeRule::List(List::Notes)
                && let Some(previous) = previous
            {
                self.facts.insert(address.has_in_order(previous, identity));
            }
            previous = Some(identity);
        }
    }
}

fn comment_fact(comment: &str) -> Fact {
    xxh3_64(comment.trim().as_bytes())
}
