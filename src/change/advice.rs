//! Warnings about a new record that is accepted, but could be more useful.

use super::{Effect, Patch};
use crate::Problem;
use crate::model::{Field, NewRecord, RecordType, field};

/// How many records to search for the last handoff. Without a limit, a batch of nothing but `done` records would
/// take quadratic time.
const MOST_RECORDS_TO_LOOK_BACK: usize = 2_000;

impl Patch<'_> {
    pub(super) fn advise(&mut self, new_record: &NewRecord) {
        self.warn_of_misspelt_fields(new_record);
        if self.author.is_coding_agent(new_record) {
            self.advise_coding_agent(new_record);
        }
        if new_record.record_type() == RecordType::Handoff && new_record.get(field::NEXT).is_none() {
            self.warn(Problem::new("a handoff with no next step").hint("add --next \"What to do first\""));
        }
    }

    fn warn_of_misspelt_fields(&mut self, new_record: &NewRecord) {
        for (key, _) in new_record.others() {
            if let Some(meant) = Field::near_miss_of_record(key) {
                let warning = Problem::new(format!("`{key}` is kept, but is not a field that ulc reads"));
                self.warn(warning.hint(format!("did you mean `{meant}`?")));
            }
        }
    }

    fn advise_coding_agent(&mut self, new_record: &NewRecord) {
        match new_record.record_type() {
            RecordType::Done if !self.has_since_handoff(|it| it == RecordType::Tested) => {
                let command = self.command("add tested").arg("What you ran");
                self.warn(Problem::new("done, with nothing tested since the last handoff").hint(command));
            }
            RecordType::Handoff if !self.has_since_handoff(RecordType::is_work) => {
                let command = self.command("add progress").arg("What you did");
                self.warn(Problem::new("a handoff with no progress since the last one").hint(command));
            }
            RecordType::Changed if new_record.list(field::FILES).is_empty() => {
                self.warn(Problem::new("a change that names no file").hint("add --file PATH"));
            }
            _ => {}
        }
    }

    /// Whether a record of a wanted type came after the last handoff, in this patch or before it.
    fn has_since_handoff(&self, is_wanted: impl Fn(RecordType) -> bool) -> bool {
        let added = self.report.effects.iter().rev().filter_map(|effect| match effect {
            Effect::Recorded { record_type, .. } => Some(*record_type),
            _ => None,
        });
        let stored = self.log().newest_first().filter_map(|logged| logged.record_type);
        let newest_first = added.chain(stored).take(MOST_RECORDS_TO_LOOK_BACK);
        newest_first.take_while(|it| *it != RecordType::Handoff).any(is_wanted)
    }
}
