//! The little that is read of every record, to put a log in order and follow its links.

use super::links::LinkNumber;
use super::lookup::packed_ending;
use crate::json::{Node, NodeId};
use crate::model::time;
use crate::model::{Entry, Record, RecordId, RecordType};

pub(super) struct RecordOutline {
    pub node: NodeId,
    /// Its place in [`Entry::records`].
    pub position: u32,
    /// The time that it is ordered by.
    pub millis: i64,
    pub record_type: Option<RecordType>,
    /// The [`packed_ending`] of its id.
    pub id_ending: u64,
    pub has_links: bool,
    pub ended_by: Option<LinkNumber>,
}

/// The fields that an outline is made from. Times are in milliseconds.
#[derive(Default)]
struct OutlineFields {
    id_ending: Option<u64>,
    at: Option<i64>,
    ordered_at: Option<i64>,
    record_type: Option<RecordType>,
    has_links: bool,
}

impl RecordOutline {
    /// Records that have the same time stay in the file's order.
    pub fn all_in_time_order(entry: &Entry) -> Vec<Self> {
        let last_write =
            entry.modified_at().filter(|at| time::has_offset(at)).and_then(|at| time::parse(&at));
        let last_write = last_write.map(|time| time.timestamp_millis());
        let mut outlines = Vec::new();
        let mut latest_millis = i64::MIN;
        for (position, record) in entry.records().enumerate() {
            let fields = OutlineFields::read(record);
            // A record with no time to trust was most likely made after those above it, and before those below.
            let millis = fields.trusted_millis(record, last_write).unwrap_or(latest_millis);
            latest_millis = latest_millis.max(millis);
            outlines.push(RecordOutline {
                node: record.node().id(),
                position: position as u32,
                millis,
                record_type: fields.record_type,
                id_ending: fields.id_ending.unwrap_or_else(|| packed_ending(&record.id())),
                has_links: fields.has_links,
                ended_by: None,
            });
        }
        if !outlines.is_sorted_by_key(|outline| outline.millis) {
            outlines.sort_by_key(|outline| outline.millis);
        }
        outlines
    }
}

impl OutlineFields {
    /// This runs for every record, so it goes over the members once and does not look each field up.
    #[inline(always)]
    fn read(record: Record) -> Self {
        let mut fields = OutlineFields::default();
        for member in record.node().members() {
            if member.has_key("id") {
                fields.id_ending = member.text().map(|id| packed_ending(&id));
            } else if member.has_key("at") {
                fields.at = millis_in(member);
            } else if member.has_key("ordered_at") {
                fields.ordered_at = millis_in(member);
            } else if member.has_key("type") {
                fields.record_type = member.text().and_then(|word| RecordType::of_word(&word));
            } else if member.has_key("supersedes") || member.has_key("resolves") {
                fields.has_links = true;
            }
        }
        fields
    }

    /// `None` if the record has no time, or claims one after the entry's `last_write`, as its clock ran ahead.
    #[inline(always)]
    fn trusted_millis(&self, record: Record, last_write: Option<i64>) -> Option<i64> {
        if self.ordered_at.is_some() {
            return self.ordered_at;
        }
        let at = self.at.or_else(|| millis_by_id(record))?;
        if last_write.is_some_and(|last_write| at > last_write) {
            return None;
        }
        Some(at)
    }
}

#[inline(always)]
fn millis_in(member: Node) -> Option<i64> {
    Some(time::parse(&member.as_str()?)?.timestamp_millis())
}

/// When a record with no `at` was made, if its id tells. The id of an imported one tells only when it
/// was imported, so that record counts as older than all that have a time.
fn millis_by_id(record: Record) -> Option<i64> {
    let minute = RecordId::minute_of(&record.field("id")?)?;
    Some(if record.source().is_some() { 0 } else { minute.timestamp_millis() })
}
