//! Notes merge as a sequence. The last one is taken for the newest, and a note that is true again moves to the end.

use foldhash::{HashMap, HashSet};

use super::lists::ItemVersion;
use super::location::Location;
use super::merger::{Merger, Winner};
use crate::change::Carried;
use crate::json::Value;

/// One side's notes: those that the other side has too, and those that are new.
struct NoteSequence<'a> {
    shared: Vec<&'a ItemVersion<'a>>,
    /// By the identity of the shared note that they follow, if any.
    new_after: HashMap<Option<u64>, Vec<&'a ItemVersion<'a>>>,
}

impl<'a> NoteSequence<'a> {
    fn of(items: &'a [ItemVersion<'a>], others: &[ItemVersion]) -> Self {
        let others: HashSet<_> = others.iter().map(|other| other.identity).collect();
        let mut notes = NoteSequence { shared: Vec::new(), new_after: HashMap::default() };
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

    fn take_new_after(&mut self, shared: Option<u64>) -> Vec<&'a ItemVersion<'a>> {
        self.new_after.remove(&shared).unwrap_or_default()
    }
}

impl Merger<'_> {
    pub fn merge_notes(&mut self, location: &Location, ours: &[ItemVersion], theirs: &[ItemVersion]) {
        let merged = self.merged_notes(location, ours, theirs);
        // Each of ours stays in place if it is the next one wanted. The rest are removed, and appended
        // again if they are wanted later.
        let mut wanted = merged.into_iter().peekable();
        for item in ours {
            if wanted.next_if(|next| next.fingerprint == item.fingerprint).is_none() {
                self.changes.push(Carried::Remove(location.path.item(item.index)));
            }
        }
        self.changes.extend(wanted.map(|item| Carried::Append(location.path.clone(), Value::of(&item.node))));
    }

    fn merged_notes<'a>(
        &self,
        location: &Location,
        ours: &'a [ItemVersion<'a>],
        theirs: &'a [ItemVersion<'a>],
    ) -> Vec<&'a ItemVersion<'a>> {
        let (ours, theirs) = (NoteSequence::of(ours, theirs), NoteSequence::of(theirs, ours));
        let (mut loser, mut winner) = match self.winner {
            Winner::Ours => (theirs, ours),
            Winner::Theirs => (ours, theirs),
        };
        let shared = self.shared_in_order(location, &winner.shared, &loser.shared);

        let mut merged = interleaved(loser.take_new_after(None), winner.take_new_after(None));
        for note in shared {
            merged.push(note);
            let after = Some(note.identity);
            merged.extend(interleaved(loser.take_new_after(after), winner.take_new_after(after)));
        }
        merged
    }

    /// The notes that both sides have, in the order of the side that moved any, and each in its changed form.
    fn shared_in_order<'a>(
        &self,
        location: &Location,
        winners: &[&'a ItemVersion<'a>],
        losers: &[&'a ItemVersion<'a>],
    ) -> Vec<&'a ItemVersion<'a>> {
        let loser_moved_more =
            self.count_new_neighbours(location, losers) > self.count_new_neighbours(location, winners);
        let (leading, other) = if loser_moved_more { (losers, winners) } else { (winners, losers) };
        let twins: HashMap<_, _> = other.iter().map(|&note| (note.identity, note)).collect();
        let mut shared = Vec::new();
        for &note in leading {
            let twin = twins[&note.identity];
            shared.push(if note.is_unchanged && !twin.is_unchanged { twin } else { note });
        }
        shared
    }

    /// How many of `notes` follow a note that they did not follow in the base.
    fn count_new_neighbours(&self, location: &Location, notes: &[&ItemVersion]) -> usize {
        let facts = notes.array_windows().map(|[a, b]| location.address.has_in_order(a.identity, b.identity));
        facts.filter(|fact| !self.base.has(*fact)).count()
    }
}

/// Two sides' new notes by their dates. Each side's own order holds, whatever its clock did.
fn interleaved<'a>(
    first: Vec<&'a ItemVersion<'a>>,
    second: Vec<&'a ItemVersion<'a>>,
) -> Vec<&'a ItemVersion<'a>> {
    let mut both = Vec::new();
    let mut second = second.into_iter().peekable();
    for note in first {
        while let Some(older) = second.next_if(|other| is_known_to_be_older(other, note)) {
            both.push(older);
        }
        both.push(note);
    }
    both.extend(second);
    both
}

fn is_known_to_be_older(note: &ItemVersion, other: &ItemVersion) -> bool {
    match (note.date, other.date) {
        (Some(date), Some(other_date)) => date.time() < other_date.time(),
        _ => false,
    }
}
