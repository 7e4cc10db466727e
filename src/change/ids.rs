//! Hands out record ids that no other record of the entry has.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::model::{Entry, Record, RecordId};

pub(super) struct IdPool<'a> {
    entry: &'a Entry,
    stored: StoredIds<'a>,
    /// The ids that this patch has claimed.
    claimed: HashSet<String>,
    /// Where the last search from each starting point ended, so that a batch does not walk it again.
    reached: HashMap<RecordId, RecordId>,
}

/// One `add` looks up only one id, and for that a scan of the log is quicker than building a set.
enum StoredIds<'a> {
    NotScanned,
    ScannedOnce,
    Collected(HashSet<Cow<'a, str>>),
}

impl<'a> IdPool<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        IdPool {
            entry,
            stored: StoredIds::NotScanned,
            claimed: HashSet::default(),
            reached: HashMap::default(),
        }
    }

    /// Whether this patch has claimed `id`.
    pub fn is_new(&self, id: &str) -> bool {
        self.claimed.contains(id)
    }

    /// Takes `id` if it is free, and says whether it was.
    pub fn claim(&mut self, id: &str) -> bool {
        !self.is_stored(id) && self.claimed.insert(id.to_owned())
    }

    pub fn claim_first_free_from(&mut self, start: RecordId) -> String {
        let mut id = self.reached.get(&start).map_or(start, |last| last.next());
        while !self.claim(&id.to_string()) {
            id = id.next();
        }
        self.reached.insert(start, id);
        id.to_string()
    }

    fn is_stored(&mut self, id: &str) -> bool {
        match &self.stored {
            StoredIds::NotScanned => {
                self.stored = StoredIds::ScannedOnce;
                self.entry.records().any(|record| record.id() == id)
            }
            StoredIds::ScannedOnce => {
                let ids: HashSet<_> = self.entry.records().map(Record::id).collect();
                let is_stored = ids.contains(id);
                self.stored = StoredIds::Collected(ids);
                is_stored
            }
            StoredIds::Collected(ids) => ids.contains(id),
        }
    }
}
