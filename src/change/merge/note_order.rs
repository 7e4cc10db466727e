//! Notes merge as a sequence, because the last one is taken for the newest, and one that is true again moves there.

use foldhash::{HashMap, HashSet};

use super::lists::Item;
use super::spot::Spot;
use super::values::Merger;
use crate::change::Carried;
use crate::json::Value;

/// One side's notes: those that the other side has too, and those that are new.
struct Notes<'a> {
    shared: Vec<&'a Item<'a>>,
    /// By the identity of the shared note that they follow, if any.
    new_after: HashMap<Option<u64>, Vec<&'a Item<'a>>>,
}

impl<'a> Notes<'a> {
    fn of(items: &'a [Item<'a>], others: &[Item]) -> Self {
        let others: HashSet<_> = others.iter().map(|other| other.identity).collect();
        let mut notes = Notes { shared: Vec::new(), new_after: HashMap::default() };
        for item in items {
            if others.contains(&item.identity) {
                notes.shared.push(item);
            } else if !item.goes_if_missing {
                let follows = notes.shared.last().map(|shared| shared.identity);
                notes.new_after.entry(follows).or_default().push(item);
            }
        }
        notes
    }
}

impl Merger<'_> {
    pub fn notes_in_order(&mut self, spot: &Spot, ours: &[Item], theirs: &[Item]) {
        let merged = self.merged_notes(spot, ours, theirs);
        // Ours stay where they are for as long as they are in the right order.
        let mut wanted = merged.into_iter().peekable();
        for item in ours {
            if wanted.next_if(|next| next.fingerprint == item.fingerprint).is_none() {
                self.changes.push(Carried::Remove(spot.path.item(item.index)));
            }
        }
        self.changes.extend(wanted.map(|item| Carried::Append(spot.path.clone(), Value::of(&item.node))));
    }

    fn merged_notes<'a>(
        &self,
        spot: &Spot,
        ours: &'a [Item<'a>],
        theirs: &'a [Item<'a>],
    ) -> Vec<&'a Item<'a>> {
        let (ours, theirs) = (Notes::of(ours, theirs), Notes::of(theirs, ours));
        let (mut earlier, mut later) = if self.theirs_wins { (ours, theirs) } else { (theirs, ours) };
        // The side with more neighbours that were not neighbours before is the one that moved a note.
        let new_order = |notes: &Notes| {
            let pairs = notes.shared.windows(2);
            pairs
                .filter(|it| !self.base.has(spot.address.has_in_order(it[0].identity, it[1].identity)))
                .count()
        };
        let (leading, other) = if new_order(&earlier) > new_order(&later) {
            (earlier.shared, later.shared)
        } else {
            (later.shared, earlier.shared)
        };
        let twins: HashMap<_, _> = other.into_iter().map(|note| (note.identity, note)).collect();

        let mut new_after = |shared: Option<u64>| {
            let [earlier, later] = [&mut earlier.new_after, &mut later.new_after]
                .map(|side| side.remove(&shared).unwrap_or_default());
            interleaved(earlier, later)
        };
        let mut merged = new_after(None);
        for note in leading {
            let twin = twins[&note.identity];
            merged.push(if note.is_unchanged && !twin.is_unchanged { twin } else { note });
            merged.extend(new_after(Some(note.identity)));
        }
        merged
    }
}

/// Two sides' new notes by their dates. Each side's own order holds, whatever its clock did.
fn interleaved<'a>(first: Vec<&'a Item<'a>>, second: Vec<&'a Item<'a>>) -> Vec<&'a Item<'a>> {
    let (mut both, mut second) = (Vec::new(), second.into_iter().peekable());
    for note in first {
        let is_older =
            |other: &&Item| other.date.zip(note.date).is_some_and(|(other, own)| other.time() < own.time());
        both.extend(std::iter::from_fn(|| second.next_if(is_older)));
        both.push(note);
    }
    both.extend(second);
    both
}
