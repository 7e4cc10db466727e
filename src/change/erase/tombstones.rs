//! Recognising what some tombstones stand for, although ids differ from one version to another.

use foldhash::HashMap;

use super::{BLANKED, IsEdited};
use crate::model::time::Time;
use crate::model::{Digest, Mark, Record, Tombstone, Wording};

/// When each thing was forgotten, by each way in which it can be recognised.
#[derive(Default)]
pub(super) struct TombstoneIndex {
    by_mark: HashMap<Mark, Time>,
    by_record_id: HashMap<Digest, Time>,
    /// An undated record gets another id on each machine that imports it, so it goes by its wording and source.
    by_import: HashMap<(Wording, Digest), Time>,
}

impl TombstoneIndex {
    pub fn of(tombstones: &[Tombstone]) -> Self {
        let mut index = TombstoneIndex::default();
        for &Tombstone { at, mark } in tombstones {
            index.by_mark.insert(mark, at);
            if let Mark::Record { wording, id, source } = mark {
                index.by_record_id.insert(id, at);
                if let Some(source) = source {
                    index.by_import.insert((wording, source), at);
                }
            }
        }
        index
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.by_mark.contains_key(&mark)
    }

    pub fn has_any_credential(&self) -> bool {
        self.by_mark.keys().any(|mark| matches!(mark, Mark::Credential(_)))
    }

    /// When `record`, whose mark is `mark`, was forgotten. `None` if it was not.
    pub fn time_of(&self, record: Record, mark: Mark, is_edited: IsEdited) -> Option<Time> {
        if let Some(time) = self.by_mark.get(&mark) {
            return Some(*time);
        }
        let Mark::Record { wording, id, source } = mark else { return None };
        // A merge may have lengthened the id, here or where the record was forgotten.
        for other_id in [record.shorter_id(), Some(record.longer_id())].into_iter().flatten() {
            let other_mark = Mark::Record { wording, id: Digest::of(other_id.as_bytes()), source };
            if let Some(time) = self.by_mark.get(&other_mark) {
                return Some(*time);
            }
        }
        if let Some(source) = source
            && let Some(time) = self.by_import.get(&(wording, source))
        {
            return Some(*time);
        }
        // Only the id is left to go by, and that may be the same by accident.
        let time = self.by_record_id.get(&id)?;
        let is_same_record = record.text() == BLANKED || is_edited(record);
        is_same_record.then_some(*time)
    }
}
