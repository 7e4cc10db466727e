//! Operations that would bring back something that was erased on purpose.

use foldhash::HashSet;

use super::{Operation, Patch};
use crate::model::{Digest, Entry, Identified, List, Mark, NewRecord, Wording, field};
use crate::{Command, Problem, hint};

/// An entry's tombstones, by each thing that new text is compared with.
#[derive(Default)]
pub(super) struct Forgotten {
    marks: HashSet<Mark>,
    wordings: HashSet<Wording>,
    sources: HashSet<Digest>,
}

impl Forgotten {
    fn by(entry: &Entry) -> Self {
        let mut forgotten = Forgotten::default();
        for mark in entry.tombstones().map(|tombstone| tombstone.mark) {
            forgotten.marks.insert(mark);
            if let Mark::Record { wording, source, .. } = mark {
                forgotten.wordings.insert(wording);
                forgotten.sources.extend(source);
            }
        }
        forgotten
    }
}

impl Patch<'_> {
    /// Warns if `operation` would bring back something that was forgotten, and says whether to leave it out.
    pub(super) fn passes_over_as_forgotten(&mut self, operation: &Operation) -> bool {
        let Some(noun) = self.forgotten_thing_in(operation) else { return false };
        if self.author.may_add_what_was_forgotten() {
            self.warn(Problem::new(format!("this brings back a {noun} that was forgotten")));
            return false;
        }
        let hint = hint![
            "to have it again, add it by itself with ",
            Command::new("add"),
            " or ",
            Command::new("update")
        ];
        self.warn(Problem::new(format!("a {noun} that was forgotten is passed over")).hint(hint));
        true
    }

    /// The noun for the forgotten thing that `operation` adds, if it adds one.
    fn forgotten_thing_in(&self, operation: &Operation) -> Option<&'static str> {
        let marks = &self.forgotten().marks;
        if marks.is_empty() {
            return None;
        }
        match operation {
            Operation::Add { list, item } if self.has_forgotten_item(*list, &item.text) => Some(list.noun()),
            Operation::Record(new_record) | Operation::Import(new_record)
                if self.has_forgotten_record(new_record) =>
            {
                Some("record")
            }
            Operation::Set { .. } => {
                let texts = operation.written_texts();
                texts.iter().any(|text| marks.contains(&Mark::of_value(text))).then_some("value")
            }
            _ => None,
        }
    }

    pub fn has_forgotten_item(&self, list: List, text: &str) -> bool {
        self.forgotten().marks.contains(&Mark::InList(list, list.key_of(text)))
    }

    pub fn has_forgotten_record(&self, new_record: &NewRecord) -> bool {
        let wordings = &self.forgotten().wordings;
        if !wordings.is_empty() && wordings.contains(&new_record.wording()) {
            return true;
        }
        // The record into which a list's item was retired is forgotten along with that item.
        let retired_from =
            new_record.get(field::RETIRED_KIND).and_then(|kind| List::of_statements_called(&kind));
        retired_from.is_some_and(|list| self.has_forgotten_item(list, &new_record.text()))
    }

    /// Whether a record that was imported from `source` was forgotten.
    pub fn has_forgotten_source(&self, source: &str) -> bool {
        self.forgotten().sources.contains(&Digest::of(source.as_bytes()))
    }

    fn forgotten(&self) -> &Forgotten {
        self.forgotten.get_or_init(|| Forgotten::by(self.entry))
    }
}
