//! What one side retired stays ended, even with no base, and even if the other side changed it meanwhile.

use foldhash::{HashMap, HashSet};

use super::Base;
use crate::model::time::{self, Time};
use crate::model::{Entry, ItemKey, List, NoteDate};

/// The list items that one side has retired and the other has not heard of, with when.
pub(super) struct Retired(HashMap<(List, ItemKey), Option<Time>>);

impl Retired {
    pub fn by(side: &Entry, other: &Entry, base: &Base) -> Self {
        let retirements = side.records().filter(|record| !base.has_record_id(*record));
        let mut retirements =
            retirements.filter_map(|record| Some((record.retired_item()?, record))).peekable();
        if retirements.peek().is_none() {
            return Retired(HashMap::default());
        }
        let known: HashSet<_> = other.records().map(|record| record.id()).collect();
        let news = retirements.filter(|(_, record)| !known.contains(&record.id()));
        Retired(news.map(|(item, record)| (item, record.at().and_then(|at| time::parse(&at)))).collect())
    }

    /// Whether the other side's item has to go. It stays if that side retired it too and then added it again,
    /// or if it is a note that was made after the retirement.
    pub fn ends(&self, list: List, key: ItemKey, date: Option<NoteDate>, by_other_side: &Retired) -> bool {
        let Some(retired_at) = self.0.get(&(list, key)) else { return false };
        let is_said_since =
            matches!((date, retired_at), (Some(NoteDate::At(noted)), Some(retired)) if noted > *retired);
        !is_said_since && !by_other_side.0.contains_key(&(list, key))
    }
}
