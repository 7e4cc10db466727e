//! Hands out record ids that no other record of the entry has.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::model::{Entry, Record, RecordId};

pub(super) struct Ids<'a> {
    entry: &'a Entry,
    /// Built on the second question. One `add` asks only one, and a scan answers that sooner.
    stored: Option<HashSet<Cow<'a, str>>>,
    asked_before: bool,
    new: HashSet<String>,
    /// Where the last search from each starting point ended, so that a batch does not walk it again.
    reached: HashMap<RecordId, RecordId>,
}

impl<'a> Ids<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        Ids { entry, stored: None, asked_before: false, new: HashSet::default(), reached: HashMap::default() }
    }

    pub fn is_new(&self, id: &str) -> bool {
        self.new.contains(id)
    }

    /// Takes `id`, unless it is taken.
    pub fn claim(&mut self, id: &str) -> bool {
        let mut stored = self.entry.records().map(Record::id);
        let is_stored = match std::mem::replace(&mut self.asked_before, true) {
            false => stored.any(|stored| stored == id),
            true => self.stored.get_or_insert_with(|| stored.collect()).contains(id),
        };
        !is_stored && self.new.insert(id.to_owned())
    }

    pub fn first_free_from(&mut self, start: RecordId) -> String {
        let mut id = self.reached.get(&start).map_or(start, |last| last.next());
        while !self.claim(&id.to_string()) {
            id = id.next();
        }
        self.reached.insert(start, id);
        id.to_string()
    }
}
