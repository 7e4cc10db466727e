//! Telling what is said twice from what is true twice.
//!
//! "CI is red" after "CI is red" is a repeat. After "CI is green" it is news. So a note or a routine record is
//! a repeat only while it is the last thing said, and a decision, blocker or alert while it is in force.

use foldhash::{HashMap, HashSet};

use super::{Operation, Patch};
use crate::model::{Draft, Identified, List, Log, Logged, Standing, Wording};

impl Patch<'_> {
    /// The positions of the operations that would add nothing.
    pub(super) fn repeats_among(&self, operations: &[Operation]) -> HashSet<usize> {
        let mut repeats = self.repeated_notes(operations);
        if self.author.may_repeat_itself_by_accident() {
            repeats.extend(repeated_records(self.log(), operations));
        }
        repeats
    }

    fn repeated_notes(&self, operations: &[Operation]) -> HashSet<usize> {
        let (mut repeats, mut notes, mut keys) = (HashSet::default(), Vec::new(), HashSet::default());
        // From the end, since of a note that is given twice it is the later one that counts.
        for (position, operation) in operations.iter().enumerate().rev() {
            if let Operation::Add { list: List::Notes, item } = operation {
                let key = List::Notes.key_of(&item.text);
                if keys.insert(key) {
                    notes.push((position, key));
                } else {
                    repeats.insert(position);
                }
            }
        }
        if notes.is_empty() {
            return repeats;
        }
        notes.reverse();
        let stored: Vec<_> = self.entry.texts(List::Notes).collect();
        let newest_first = stored.iter().rev().map(|text| List::Notes.key_of(text));
        let last_said = newest_first.take(notes.len()).take_while(|key| keys.contains(key)).collect();
        repeats.extend(already_said(&notes, last_said, |given, stored| given == stored));
        repeats
    }
}

fn repeated_records(log: &Log, operations: &[Operation]) -> Vec<usize> {
    let mut drafts = Vec::new();
    for (position, operation) in operations.iter().enumerate() {
        if let Operation::Record(draft) = operation {
            drafts.push((position, draft));
        }
    }
    if drafts.is_empty() {
        return Vec::new();
    }
    // What these operations end themselves is not in force for them.
    let ended: HashSet<_> = drafts.iter().flat_map(|(_, draft)| targets(log, draft)).flatten().collect();
    let mut in_force: HashMap<Wording, Vec<Logged>> =
        drafts.iter().map(|(_, draft)| (draft.wording(), Vec::new())).collect();
    for logged in log.newest_first() {
        if logged.is_active()
            && logged.record_type.is_some_and(|it| it.lasts())
            && !ended.contains(&logged.index)
            && let Some(twins) = in_force.get_mut(&logged.record.wording())
        {
            twins.push(logged);
        }
    }

    let is_twin = |draft: &&Draft, logged: &Logged| {
        let links: Vec<_> = log.ended_by_links_of(logged.index).map(|it| Some(it.index)).collect();
        logged.record.says_the_same_as(*draft) && targets(log, draft).all(|target| links.contains(&target))
    };
    let last_said = log
        .last_appended_first()
        .take(drafts.len())
        .take_while(|logged| logged.is_active() && in_force.contains_key(&logged.record.wording()))
        .collect();
    let (standing, passing): (Vec<_>, Vec<_>) = drafts
        .into_iter()
        .partition(|(_, draft)| in_force[&draft.wording()].iter().any(|logged| is_twin(draft, logged)));
    let mut repeats = already_said(&passing, last_said, is_twin);
    repeats.extend(standing.iter().map(|(position, _)| position));
    repeats
}

/// The place in the log of each record that `draft` names, if it is there.
fn targets(log: &Log, draft: &Draft) -> impl Iterator<Item = Option<usize>> {
    let ids = Standing::LINKS.into_iter().flat_map(|(field, _)| draft.list(field));
    ids.map(|id| log.named(id).map(|target| target.index))
}

/// The positions of as many of `given`, from the first, as `last_said` has in the same order.
/// `last_said` is newest first.
fn already_said<G, S>(
    given: &[(usize, G)],
    last_said: Vec<S>,
    is_twin: impl Fn(&G, &S) -> bool,
) -> Vec<usize> {
    let mut oldest_first = last_said.iter().rev();
    let said = given.iter().take_while(|(_, item)| oldest_first.any(|stored| is_twin(item, stored)));
    said.map(|(position, _)| *position).collect()
}
