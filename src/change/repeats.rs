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
    Digest, Identified, Item, ItemKey, List, Log, Logged, Named, NewRecord, NoteDate, RecordType, Standing,
};

/// To say a note again after this long is to say that it still holds, which gives it a new date.
const NOTE_IS_FRESH_FOR: TimeDelta = TimeDelta::hours(12);

/// Of many records with one text, only the newest few are compared, so that a batch of them is not quadratic.
const MOST_TWINS: usize = 20;

/// The decisions, facts, blockers and the like that are in force.
#[derive(Default)]
pub(super) struct LastingRecords<'a> {
    /// Those in the log, by their text and newest first.
    stored: OnceCell<HashMap<ItemKey, Vec<Logged<'a>>>>,
    /// The ids of those that this patch adds, by a digest of each as it was given.
    added: HashMap<u64, String>,
    /// The ids that this patch's records supersede or resolve.
    ended_ids: HashSet<String>,
}

impl<'a> LastingRecords<'a> {
    /// What recognises `new_record` if the same patch is given it again. `None` for a type that does not last.
    pub fn digest_of(new_record: &NewRecord) -> Option<u64> {
        if !new_record.record_type().lasts() {
            return None;
        }
        Some(Digest::of(Value::of(new_record).as_json().as_bytes()).0)
    }

    /// Takes account of a record that the patch adds, which may end others even if it does not last itself.
    pub fn remember(&mut self, digest: Option<u64>, id: &str, ends: &[Ended]) {
        if let Some(digest) = digest {
            self.added.insert(digest, id.to_owned());
        }
        self.ended_ids.extend(ends.iter().map(|ended| ended.id.clone()));
    }

    /// The stored records that `new_record` would only repeat.
    fn twins_of(&self, log: &Log<'a>, new_record: &NewRecord) -> impl Iterator<Item = &Logged<'a>> {
        let stored = self.stored.get_or_init(|| lasting_by_text(log));
        let with_same_text = stored.get(&new_record.text_key()).into_iter().flatten();
        with_same_text.take(MOST_TWINS).filter(|logged| is_twin(log, new_record, logged))
    }
}

fn lasting_by_text<'a>(log: &Log<'a>) -> HashMap<ItemKey, Vec<Logged<'a>>> {
    let mut by_text: HashMap<_, Vec<_>> = HashMap::default();
    for logged in log.newest_first() {
        if logged.is_active() && logged.record_type.is_some_and(RecordType::lasts) {
            by_text.entry(logged.record.text_key()).or_default().push(logged);
        }
    }
    by_text
}

impl Patch<'_> {
    /// The positions of the operations that would add nothing.
    pub(super) fn repeats_among(&self, operations: &[Operation]) -> HashSet<usize> {
        let mut repeats = HashSet::default();
        if self.author.may_repeat_itself_by_accident() {
            let void_endings = self.void_endings(operations);
            repeats.extend(self.repeated_records(operations, &void_endings));
            repeats.extend(void_endings);
        }
        let notes = GivenNotes::among(operations);
        // Notes that come with a new record are added again, which gives them its date. Otherwise they would
        // seem older than the log the next time that they were given.
        if !has_new_record(operations, &repeats) {
            repeats.extend(self.repeated_notes(&notes));
        }
        repeats.extend(notes.given_again_later);
        repeats
    }

    /// The id of the record in force that says all that `new_record` does, for a `new_record` of a type that lasts.
    pub(super) fn id_of_twin(&self, new_record: &NewRecord, digest: u64) -> Option<String> {
        let is_in_force = |id: &str| !self.lasting.ended_ids.contains(id);
        if let Some(id) = self.lasting.added.get(&digest)
            && is_in_force(id)
        {
            return Some(id.clone());
        }
        if self.author.may_repeat_itself_by_accident() {
            // `repeats_among` has compared it with the log already, with all of the operations in view.
            return None;
        }
        let mut stored_ids = self.lasting.twins_of(self.log(), new_record).map(|twin| twin.record.id());
        stored_ids.find(|id| is_in_force(id)).map(String::from)
    }

    /// The positions of the operations that end something which another of them adds. That thing stays, or
    /// giving the same operations a second time would change the entry again.
    fn void_endings(&self, operations: &[Operation]) -> HashSet<usize> {
        let added = self.handles_added_by(operations);
        let positions = 0..operations.len();
        positions.filter(|position| self.ends_only(&operations[*position], &added)).collect()
    }

    fn handles_added_by(&self, operations: &[Operation]) -> HashSet<String> {
        let mut handles = HashSet::default();
        for operation in operations {
            match operation {
                Operation::Add { list, item } => {
                    handles.insert(list.handle_of(list.key_of(&item.text)));
                }
                Operation::Record(new_record) => {
                    let twins = self.lasting.twins_of(self.log(), new_record);
                    handles.extend(twins.map(|twin| Item::Record(*twin).handle()));
                }
                _ => {}
            }
        }
        handles
    }

    /// Whether `operation` removes or retires something, and all that it names is among `handles`.
    fn ends_only(&self, operation: &Operation, handles: &HashSet<String>) -> bool {
        match operation {
            Operation::Remove { list, text } => {
                list.handles_named_by(text).any(|handle| handles.contains(&handle))
            }
            Operation::Retire(retirement) => match self.find(&retirement.name) {
                Ok(Named::InForce(items)) => items.iter().all(|item| handles.contains(&item.handle())),
                _ => false,
            },
            _ => false,
        }
    }

    /// The positions of the notes that the entry's own end with already, while those are still the latest news.
    fn repeated_notes(&self, given: &GivenNotes) -> Vec<usize> {
        if given.notes.is_empty() {
            return Vec::new();
        }
        let stored: Vec<_> = self.entry.texts(List::Notes).collect();
        let Some(last) = stored.last() else { return Vec::new() };
        if !given.keys.contains(&List::Notes.key_of(last)) || !self.is_still_the_news(last) {
            return Vec::new();
        }
        let newest_first = stored.iter().rev().map(|text| List::Notes.key_of(text));
        let last_said: Vec<_> =
            newest_first.take(given.notes.len()).take_while(|key| given.keys.contains(key)).collect();
        already_said(&given.notes, &last_said, |given, stored| given == stored)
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

    /// The positions of the records that are in force already, or that the log ends with already.
    fn repeated_records(&self, operations: &[Operation], void_endings: &HashSet<usize>) -> Vec<usize> {
        let mut new_records = Vec::new();
        for (position, operation) in operations.iter().enumerate() {
            if let Operation::Record(new_record) = operation {
                new_records.push((position, new_record));
            }
        }
        if new_records.is_empty() {
            return Vec::new();
        }
        let log = self.log();
        let last_said = last_records_like(log, &new_records);
        // A twin that these same operations end does not count as in force.
        let ended = self.exact_names_ended_by(operations, void_endings);
        let mut repeats = Vec::new();
        let mut without_twin = Vec::new();
        for (position, new_record) in new_records {
            if self.lasting.twins_of(log, new_record).any(|twin| !ended.contains(&*twin.record.id())) {
                repeats.push(position);
            } else {
                without_twin.push((position, new_record));
            }
        }
        repeats.extend(already_said(&without_twin, &last_said, |new_record, logged| {
            is_twin(log, new_record, logged)
        }));
        repeats
    }

    /// The [exact names](Item::exact_name) of all that `operations` supersede, resolve or retire.
    fn exact_names_ended_by(
        &self,
        operations: &[Operation],
        void_endings: &HashSet<usize>,
    ) -> HashSet<String> {
        let mut names = Vec::new();
        for (position, operation) in operations.iter().enumerate() {
            match operation {
                Operation::Record(new_record) => names.extend(linked_names(new_record)),
                Operation::Retire(retirement) if !void_endings.contains(&position) => {
                    names.push(&retirement.name)
                }
                _ => {}
            }
        }
        let mut ended = HashSet::default();
        for name in names {
            if let Ok(Named::InForce(items)) = self.find(name) {
                ended.extend(items.iter().map(Item::exact_name));
            }
        }
        ended
    }
}

/// The notes that some operations add. Of a note that is given twice, it is the later one that counts.
#[derive(Default)]
struct GivenNotes {
    /// Those that count, in order, each with the position of its operation.
    notes: Vec<(usize, ItemKey)>,
    keys: HashSet<ItemKey>,
    /// The positions of those that do not count.
    given_again_later: Vec<usize>,
}

impl GivenNotes {
    fn among(operations: &[Operation]) -> Self {
        let mut given = GivenNotes::default();
        for (position, operation) in operations.iter().enumerate().rev() {
            let Operation::Add { list: List::Notes, item } = operation else { continue };
            let key = List::Notes.key_of(&item.text);
            if given.keys.insert(key) {
                given.notes.push((position, key));
            } else {
                given.given_again_later.push(position);
            }
        }
        given.notes.reverse();
        given
    }
}

fn has_new_record(operations: &[Operation], repeats: &HashSet<usize>) -> bool {
    let mut numbered = operations.iter().enumerate();
    numbered.any(|(position, operation)| {
        matches!(operation, Operation::Record(_)) && !repeats.contains(&position)
    })
}

/// The records at the end of the file, last first, for as long as each has the text of one of `new_records`.
fn last_records_like<'a>(log: &Log<'a>, new_records: &[(usize, &NewRecord)]) -> Vec<Logged<'a>> {
    let texts: HashSet<_> = new_records.iter().map(|(_, new_record)| new_record.text_key()).collect();
    log.last_appended_first()
        .filter(|logged| !logged.is(RecordType::Retired))
        .take(new_records.len())
        .take_while(|logged| logged.is_active() && texts.contains(&logged.record.text_key()))
        .collect()
}

/// Whether `logged` says all that `new_record` does, and has ended all that `new_record` would.
fn is_twin(log: &Log, new_record: &NewRecord, logged: &Logged) -> bool {
    let has_ended =
        |name: &String| log.ended_by_links_of(logged.index).any(|it| Item::Record(it).answers_to(name));
    logged.record.says_all_of(new_record) && linked_names(new_record).all(has_ended)
}

/// The names in a record's `resolves` and `supersedes`.
fn linked_names(new_record: &NewRecord) -> impl Iterator<Item = &String> {
    Standing::LINKS.into_iter().flat_map(|(field, _)| new_record.list(field))
}

/// The positions of the longest beginning of `given` that `last_said` has in the same order, perhaps with others
/// in between. `given` is oldest first, and `last_said` is newest first.
fn already_said<Given, Stored>(
    given: &[(usize, Given)],
    last_said: &[Stored],
    is_twin: impl Fn(&Given, &Stored) -> bool,
) -> Vec<usize> {
    let mut positions = Vec::new();
    let mut unmatched = last_said.iter().rev();
    for (position, item) in given {
        // This moves `unmatched` past the twin, so the next item can only match something later.
        if !unmatched.any(|stored| is_twin(item, stored)) {
            break;
        }
        positions.push(*position);
    }
    positions
}
