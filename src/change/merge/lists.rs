//! Lists merge as sets. An item is followed through its changes by its identity.

use foldhash::{HashMap, HashSet};

use super::spot::{Role, Spot};
use super::values::{Conflict, Merger, Side};
use crate::change::Carried;
use crate::json::{Kind, Node, Value};
use crate::model::{ItemKey, List, NoteDate, Record, field};

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub index: usize,
    pub identity: u64,
    pub fingerprint: u128,
    pub node: Node<'a>,
    /// Whether the base has it just as it is.
    pub is_unchanged: bool,
    /// Whether the other side's not having it means that it should go.
    pub goes_if_missing: bool,
    /// For a note.
    pub date: Option<NoteDate>,
}

impl Merger<'_> {
    pub fn lists(&mut self, spot: &Spot, ours: Option<Node>, theirs: Option<Node>) {
        let [ours, theirs] = [self.items(spot, ours, Side::Ours), self.items(spot, theirs, Side::Theirs)];
        if spot.role == Role::List(List::Notes) {
            return self.notes_in_order(spot, &ours, &theirs);
        }
        let only_ours = not_in(&ours, &theirs);
        let mut only_theirs = not_in(&theirs, &ours);
        let mut seen = HashSet::default();
        only_theirs.retain(|item| seen.insert(item.fingerprint));
        if spot.role == Role::Log {
            self.note_forks(&only_ours, &only_theirs);
        }

        let mut twins: HashMap<_, _> = only_ours.iter().rev().map(|item| (item.identity, item)).collect();
        let mut followed = HashSet::default();
        for their_item in &only_theirs {
            match twins.remove(&their_item.identity) {
                Some(our_item) => {
                    followed.insert(our_item.index);
                    self.twins(spot, our_item, their_item);
                }
                // We deleted it.
                None if their_item.goes_if_missing => {}
                None => self.changes.push(Carried::Append(spot.path.clone(), Value::of(&their_item.node))),
            }
        }
        for deleted in only_ours.iter().filter(|item| item.goes_if_missing && !followed.contains(&item.index))
        {
            self.changes.push(Carried::Remove(spot.path.item(deleted.index)));
        }
    }

    fn items<'a>(&self, spot: &Spot, list: Option<Node<'a>>, side: Side) -> Vec<Item<'a>> {
        let item = |(index, node): (usize, Node<'a>)| {
            let fingerprint = node.fingerprint();
            let is_unchanged = self.base.has(spot.address.holds(fingerprint));
            let identity = spot.role.identity_of(node);
            let (own, other) = (side as usize, 1 - side as usize);
            let (date, is_retired) = match spot.role {
                Role::List(list) => {
                    let date = if list == List::Notes {
                        node.text().and_then(|it| self.note_dates[own].of(&it))
                    } else {
                        None
                    };
                    (date, self.retired[other].ends(list, ItemKey(identity), date, &self.retired[own]))
                }
                _ => (None, false),
            };
            Item {
                index,
                identity,
                fingerprint,
                node,
                is_unchanged,
                goes_if_missing: is_retired || is_unchanged,
                date,
            }
        };
        list.into_iter().flat_map(Node::items).enumerate().map(item).collect()
    }

    /// One item that the two sides have in different forms.
    fn twins(&mut self, list: &Spot, ours: &Item, theirs: &Item) {
        let spot = list.item(ours.identity, ours.index);
        let [ours_has_fields, theirs_has_fields] = [ours, theirs].map(|it| it.node.kind() == Kind::Object);
        match (ours.is_unchanged, theirs.is_unchanged) {
            (false, true) => {}
            _ if ours_has_fields && theirs_has_fields => {
                self.objects(&spot, Some(ours.node), Some(theirs.node))
            }
            (true, false) => self.take(&spot, theirs.node),
            // A constraint with a severity says more than the same one without.
            _ if theirs_has_fields => self.take(&spot, theirs.node),
            _ => {}
        }
    }

    /// Each side replaced the same record, with something else.
    fn note_forks(&mut self, ours: &[Item], theirs: &[Item]) {
        let replaced: HashMap<_, _> = replacements(ours).collect();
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

fn not_in<'a>(items: &[Item<'a>], others: &[Item]) -> Vec<Item<'a>> {
    let others: HashSet<_> = others.iter().map(|other| other.fingerprint).collect();
    items.iter().filter(|item| !others.contains(&item.fingerprint)).copied().collect()
}

/// The id of each record that a new one supersedes, with that new one.
fn replacements<'a>(items: &[Item<'a>]) -> impl Iterator<Item = (String, Record<'a>)> {
    let records = items.iter().filter(|item| !item.is_unchanged).filter_map(|item| Record::new(item.node));
    records.flat_map(|record| record.list(field::SUPERSEDES.name).map(move |old| (old.into_owned(), record)))
}
