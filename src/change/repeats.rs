//! Telling what is said twice from what is true twice.
//!
//! "CI is red" after "CI is red" is a repeat. After "CI is green" it is news. So a note or a routine record is
//! a repeat only while it is the last thing said, and a decision, blocker or alert while it is in force.

use std::cell::OnceCell;

use chrono::TimeDelta;
use foldhash::{HashMap, HashSet};

use super::{Ended, Operation, Patch};
use crate::json::Value;
use crate::model::{
    Digest, Draft, Identified, Item, ItemKey, List, Log, Logged, Named, NoteDate, RecordType, Standing,
};

/// To say a note again after this long is to say that it still holds, which gives it a new date.
const NOTE_IS_FRESH_FOR: TimeDelta = TimeDelta::hours(12);

/// The decisions, facts, blockers and the like that are in force.
#[derive(Default)]
pub(super) struct Lasting<'a> {
    stored: OnceCell<HashMap<ItemKey, Vec<Logged<'a>>>>,
    /// The ids of those that this patch adds, by a digest of each as it was given.
    added: HashMap<u64, String>,
    ended_ids: HashSet<String>,
}

impl<'a> Lasting<'a> {
    pub fn digest_of(draft: &Draft) -> u64 {
        Digest::of(Value::of(draft).as_json().as_bytes()).0
    }

    pub fn note_record(&mut self, digest: Option<u64>, id: &str, ends: &[Ended]) {
        self.added.extend(digest.map(|digest| (digest, id.to_owned())));
        self.ended_ids.extend(ends.iter().map(|ended| ended.id.clone()));
    }

    fn twins_of(&self, log: &Log<'a>, draft: &Draft) -> impl Iterator<Item = &Logged<'a>> {
        let stored = self.stored.get_or_init(|| {
            let mut by_text: HashMap<_, Vec<_>> = HashMap::default();
            for logged in log
                .newest_first()
                .filter(|it| it.is_active() && it.record_type.is_some_and(RecordType::lasts))
            {
                by_text.entry(logged.record.text_key()).or_default().push(logged);
            }
            by_text
        });
        stored
            .get(&draft.text_key())
            .into_iter()
            .flatten()
            .take(MOST_TWINS)
            .filter(|it| is_twin(log, draft, it))
    }
}

/// Of many records with one text, only the newest few are compared, so that a batch of them is not quadratic.
const MOST_TWINS: usize = 20;

impl Patch<'_> {
    /// The positions of the operations that would add nothing.
    pub(super) fn repeats_among(&self, operations: &[Operation]) -> HashSet<usize> {
        let mut repeats = HashSet::default();
        if self.author.may_repeat_itself_by_accident() {
            repeats.extend(self.ended_and_added_again(operations));
            repeats.extend(self.repeated_records(operations, &repeats));
        }
        let is_new_record = |(position, it): (usize, &Operation)| {
            matches!(it, Operation::Record(_)) && !repeats.contains(&position)
        };
        let comes_with_news = operations.iter().enumerate().any(is_new_record);
        repeats.extend(self.repeated_notes(operations, comes_with_news));
        repeats
    }

    /// The id of the record in force that says all that `draft` does, for a `draft` of a type that lasts.
    pub(super) fn id_of_twin(&self, draft: &Draft, digest: u64) -> Option<String> {
        let mut ids = Vec::from_iter(self.lasting.added.get(&digest).cloned());
        // Otherwise `repeats_among` has judged the log already, with all of the operations in view.
        if !self.author.may_repeat_itself_by_accident() {
            ids.extend(self.lasting.twins_of(self.log(), draft).map(|twin| twin.record.id().into_owned()));
        }
        ids.into_iter().find(|id| !self.lasting.ended_ids.contains(id))
    }

    /// What is both ended and added stays, or giving the same operations again would change the entry again.
    fn ended_and_added_again(&self, operations: &[Operation]) -> Vec<usize> {
        let mut added = HashSet::default();
        for operation in operations {
            match operation {
                Operation::Add { list, item } => _ = added.insert(list.handle_of(list.key_of(&item.text))),
                Operation::Record(draft) => added.extend(
                    self.lasting.twins_of(self.log(), draft).map(|twin| Item::Record(*twin).handle()),
                ),
                _ => {}
            }
        }
        let is_void = |operation: &Operation| match operation {
            Operation::Remove { list, text } => {
                list.handles_named_by(text).any(|handle| added.contains(&handle))
            }
            Operation::Retire(it) => {
                matches!(self.find(&it.name), Ok(Named::InForce(items)) if items.iter().all(|item| added.contains(&item.handle())))
            }
            _ => false,
        };
        (0..operations.len()).filter(|position| is_void(&operations[*position])).collect()
    }

    /// Whether a note was made just now, and nothing has been recorded since.
    fn is_still_the_news(&self, note: &str) -> bool {
        let Some(NoteDate::At(at)) = self.note_dates().of(note) else { return false };
        let has_later_record = self
            .entry
            .record_times_after(at)
            .any(|(record, time)| time <= self.now && record.record_type() != Some(RecordType::Retired));
        self.now - at < NOTE_IS_FRESH_FOR && !has_later_record
    }

    /// A note that `comes_with_news` gets that news's date, or the next time it would seem older than the log.
    fn repeated_notes(&self, operations: &[Operation], comes_with_news: bool) -> HashSet<usize> {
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
        if notes.is_empty() || comes_with_news {
            return repeats;
        }
        notes.reverse();
        let stored: Vec<_> = self.entry.texts(List::Notes).collect();
        if stored
            .last()
            .is_none_or(|last| !keys.contains(&List::Notes.key_of(last)) || !self.is_still_the_news(last))
        {
            return repeats;
        }
        let newest_first = stored.iter().rev().map(|text| List::Notes.key_of(text));
        let last_said = newest_first.take(notes.len()).take_while(|key| keys.contains(key)).collect();
        repeats.extend(already_said(&notes, last_said, |given, stored| given == stored));
        repeats
    }

    fn repeated_records(&self, operations: &[Operation], void: &HashSet<usize>) -> Vec<usize> {
        let (mut drafts, mut names_ended) = (Vec::new(), Vec::new());
        for (position, operation) in operations.iter().enumerate() {
            match operation {
                Operation::Record(draft) => {
                    drafts.push((position, draft));
                    names_ended.extend(names_in(draft));
                }
                Operation::Retire(retirement) if !void.contains(&position) => {
                    names_ended.push(&retirement.name)
                }
                _ => {}
            }
        }
        if drafts.is_empty() {
            return Vec::new();
        }
        // What these operations end themselves is not in force for them.
        let mut ended = HashSet::default();
        for name in names_ended {
            if let Ok(Named::InForce(items)) = self.find(name) {
                ended.extend(items.iter().map(Item::exact_name));
            }
        }
        let log = self.log();
        let texts: HashSet<_> = drafts.iter().map(|(_, draft)| draft.text_key()).collect();
        let last_said = log
            .last_appended_first()
            .filter(|logged| !logged.is(RecordType::Retired))
            .take(drafts.len())
            .take_while(|logged| logged.is_active() && texts.contains(&logged.record.text_key()))
            .collect();
        let (standing, passing): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|(_, draft)| {
            self.lasting.twins_of(log, draft).any(|twin| !ended.contains(&*twin.record.id()))
        });
        let mut repeats = already_said(&passing, last_said, |draft, logged| is_twin(log, draft, logged));
        repeats.extend(standing.iter().map(|(position, _)| position));
        repeats
    }
}

/// Whether `logged` says all that `draft` does, and has ended all that it names.
fn is_twin(log: &Log, draft: &Draft, logged: &Logged) -> bool {
    let has_ended =
        |name: &String| log.ended_by_links_of(logged.index).any(|it| Item::Record(it).answers_to(name));
    logged.record.says_all_of(draft) && names_in(draft).all(has_ended)
}

fn names_in(draft: &Draft) -> impl Iterator<Item = &String> {
    Standing::LINKS.into_iter().flat_map(|(field, _)| draft.list(field))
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
