//! Lists merge as sets. An item is followed through its changes by its identity.

use foldhash::{HashMap, HashSet};

use super::conflict::Conflict;
use super::location::{Location, MergeRule};
use super::merger::{MergeSide, Merger};
use crate::change::Carried;
use crate::json::{Kind, Node, Value};
use crate::model::{ItemKey, List, NoteDate, Record, field};

/// An item of a list, as one side has it.
#[derive(Clone, Copy)]
pub(super) struct ItemVersion<'a> {
    pub index: usize,
    /// This stays the same when the item is changed.
    pub identity: u64,
    /// This differs if anything about the item does.
    pub fingerprint: u128,
    pub node: Node<'a>,
    /// Whether the base has it just as it is.
    pub is_unchanged: bool,
    /// Whether it counts as deleted if the other side does not have it. Otherwise it is new or changed, and stays.
    pub goes_if_missing: bool,
    /// For a note.
    pub date: Option<NoteDate>,
}

impl Merger<'_> {
    pub fn merge_lists(&mut self, location: &Location, ours: Option<Node>, theirs: Option<Node>) {
        let ours = self.read_items(location, ours, &self.ours, &self.theirs);
        let theirs = self.read_items(location, theirs, &self.theirs, &self.ours);
        if location.rule == MergeRule::List(List::Notes) {
            return self.merge_notes(location, &ours, &theirs);
        }
        let only_ours = not_in(&ours, &theirs);
        let mut only_theirs = not_in(&theirs, &ours);
        let mut seen = HashSet::default();
        only_theirs.retain(|item| seen.insert(item.fingerprint));
        if location.rule == MergeRule::Log {
            self.report_forks(&only_ours, &only_theirs);
        }
        self.merge_differing_items(location, &only_ours, &only_theirs);
    }

    /// Merges the items that the two sides do not have in just the same form.
    fn merge_differing_items(&mut self, list: &Location, ours: &[ItemVersion], theirs: &[ItemVersion]) {
        // Reversed, so that of several items with one identity the map keeps the first.
        let mut unpaired: HashMap<_, _> = ours.iter().rev().map(|item| (item.identity, item)).collect();
        let mut paired = HashSet::default();
        for their_item in theirs {
            if let Some(our_item) = unpaired.remove(&their_item.identity) {
                paired.insert(our_item.index);
                self.merge_twins(list, our_item, their_item);
            } else if !their_item.goes_if_missing {
                self.changes.push(Carried::Append(list.path.clone(), Value::of(&their_item.node)));
            }
        }
        for our_item in ours {
            if our_item.goes_if_missing && !paired.contains(&our_item.index) {
                self.changes.push(Carried::Remove(list.path.item(our_item.index)));
            }
        }
    }

    /// The items of `list`, which is `own`'s.
    fn read_items<'a>(
        &self,
        location: &Location,
        list: Option<Node<'a>>,
        own: &MergeSide,
        other: &MergeSide,
    ) -> Vec<ItemVersion<'a>> {
        let mut items = Vec::new();
        for (index, node) in list.into_iter().flat_map(Node::items).enumerate() {
            let identity = location.rule.identity_of(node);
            let fingerprint = node.fingerprint();
            let is_unchanged = self.base.has(location.address.holds(fingerprint));
            let date = match location.rule {
                MergeRule::List(List::Notes) => node.text().and_then(|note| own.note_dates.of(&note)),
                _ => None,
            };
            let is_retired = match location.rule {
                MergeRule::List(list) => {
                    other.retirements.end(list, ItemKey(identity), date, &own.retirements)
                }
                _ => false,
            };
            let goes_if_missing = is_retired || is_unchanged;
            items.push(ItemVersion {
                index,
                identity,
                fingerprint,
                node,
                is_unchanged,
                goes_if_missing,
                date,
            });
        }
        items
    }

    /// Merges one item that the two sides have in different forms.
    fn merge_twins(&mut self, list: &Location, ours: &ItemVersion, theirs: &ItemVersion) {
        let only_we_changed_it = !ours.is_unchanged && theirs.is_unchanged;
        let only_they_changed_it = ours.is_unchanged && !theirs.is_unchanged;
        if only_we_changed_it {
            return;
        }
        let location = list.item(ours.identity, ours.index);
        let ours_has_fields = ours.node.kind() == Kind::Object;
        let theirs_has_fields = theirs.node.kind() == Kind::Object;
        if ours_has_fields && theirs_has_fields {
            self.merge_objects(&location, Some(ours.node), Some(theirs.node));
        } else if only_they_changed_it || theirs_has_fields {
            // Fields win over bare text, since a constraint with a severity says more than the same one without.
            self.take(&location, theirs.node);
        }
    }

    /// Reports each record that both sides superseded, with different records.
    fn report_forks(&mut self, ours: &[ItemVersion], theirs: &[ItemVersion]) {
        let replaced: HashMap<_, _> = replacements(ours).into_iter().collect();
        for (old, their_record) in replacements(theirs) {
            if let Some(our_record) = replaced.get(&old).filter(|own| own.id() != their_record.id()) {
                self.conflicts.push(Conflict::about(format!(
                    "{} and {} each supersede {old}, and both are in force",
                    our_record.id(),
                    their_record.id()
                )));
            }
        }
    }
}

fn not_in<'a>(items: &[ItemVersion<'a>], others: &[ItemVersion]) -> Vec<ItemVersion<'a>> {
    let others: HashSet<_> = others.iter().map(|other| other.fingerprint).collect();
    items.iter().filter(|item| !others.contains(&item.fingerprint)).copied().collect()
}

/// The id of each record that a new one supersedes, with that new one.
fn replacements<'a>(items: &[ItemVersion<'a>]) -> Vec<(String, Record<'a>)> {
    let mut found = Vec::new();
    for record in items.iter().filter(|item| !item.is_unchanged).filter_map(|item| Record::new(item.node)) {
        for old in record.list(field::SUPERSEDES.name) {
            found.push((old.into_owned(), record));
        }
    }
    found
}
