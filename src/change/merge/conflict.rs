//! What a merge cannot settle by itself, and leaves to a person.

use crate::change::Operation;
use crate::model::{Entry, List, NewRecord, RecordType};
use crate::{Command, Problem, hint, text};

pub(super) struct Conflict {
    /// It names fields and ids, and has none of the entry's text.
    description: String,
    /// The value that lost.
    other_value: Option<String>,
}

impl Conflict {
    pub fn about(what: String) -> Self {
        Conflict { description: format!("Merge conflict: {what}"), other_value: None }
    }

    pub fn with_other_value(self, value: String) -> Self {
        Conflict { other_value: Some(value), ..self }
    }

    /// The operation that keeps this in `entry`: a note, or a record if the entry can take no note.
    pub fn to_operation(&self, entry: &Entry) -> Operation {
        if entry.has_room_for_notes() {
            Operation::add(List::Notes, &self.note())
        } else {
            Operation::Record(NewRecord::new(RecordType::Status, self.note()))
        }
    }

    pub fn to_warning(&self, entry: &Entry) -> Problem {
        // A sync merges every entry, whichever project it is run from, so it must not quote a private one.
        let told =
            if entry.is_private() { self.description.clone() } else { text::excerpt(&self.note(), 200) };
        let lid = entry.lid();
        let hint = hint!["this is kept as a note; ", Command::new("edit").of(lid), " to settle it"];
        Problem::new(format!("{lid}: {told}")).hint(hint)
    }

    fn note(&self) -> String {
        match &self.other_value {
            Some(value) => format!("{}, and the other value was: {value}", self.description),
            None => self.description.clone(),
        }
    }
}
