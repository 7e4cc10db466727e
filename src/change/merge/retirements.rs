//! What one side retired stays ended, even with no base, and even if the other side changed it meanwhile.

use foldhash::{HashMap, HashSet};

use super::Base;
use crate::model::time::{self, Time};
use crate::model::{Entry, ItemKey, List, NoteDate, Record};

/// The list items that one side has retired and the other has not heard of, with when.
pub(super) struct Retirements(HashMap<(List, ItemKey), Option<Time>>);

impl Retirements {
    pub fn by(side: &Entry, other: &Entry, base: &Base) -> Self {
        let new_records = side.records().filter(|record| !base.has_record_id(*record));
        let retirements: Vec<_> =
            new_records.filter_map(|record| Some((record.retired_item()?, record))).collect();
        let mut retired_at = HashMap::default();
        // Most merges have none, and are spared a pass over the other log.
        if retirements.is_empty() {
            return Retirements(retired_at);
        }
        let known_to_other: HashSet<_> = other.records().map(Record::id).collect();
        for (item, record) in retirements {
            if !known_to_other.contains(&record.id()) {
                retired_at.insert(item, record.at().and_then(|at| time::parse(&at)));
            }
        }
        Retirements(retired_at)
    }

    /// Whether the other side's item has to go. It stays if that side retired it too and then added it again,
    /// or if it is a note that was made after the retirement.
    pub fn end(&self, list: List, key: ItemKey, date: Option<NoteDate>, by_other_side: &Retirements) -> bool {
        let Some(retired_at) = self.0.get(&(list, key)) else { return false };
        let is_said_since = match (date, retired_at) {
            (Some(NoteDate::At(noted_at)), Some(retired_at)) => noted_at > *retired_at,
            _ => false,
        };
        !is_said_since && !by_other_side.0.contains_key(&(list, key))
    }
}
