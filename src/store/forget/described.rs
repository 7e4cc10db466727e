//! How `forget` shows a person the things that it erases.

use super::traces::PROSE_FIELDS;
use crate::model::{Erasable, Record, field, handle_of_record};
use crate::text::{self, Redactor};

/// The kind of a credential that is in no item.
const CREDENTIAL: &str = "credential";

/// Something that is erased, as a person knows it.
#[derive(Clone)]
pub struct Described {
    pub kind: String,
    pub handle: String,
    pub text: String,
    /// A record's reason and the like, each with the name of its field.
    pub details: Vec<(&'static str, String)>,
}

impl Described {
    pub(super) fn of(thing: &Erasable) -> Self {
        let mut details = Vec::new();
        if let Some(record) = thing.record {
            for name in PROSE_FIELDS.map(|field| field.name) {
                if name != field::TEXT.name
                    && let Some(value) = record.field(name)
                {
                    details.push((name, value.into_owned()));
                }
            }
        }
        Described { kind: thing.kind(), handle: thing.handle(), text: thing.text().into_owned(), details }
    }

    pub(super) fn of_credential(credential: &str, handle: String) -> Self {
        Described { kind: CREDENTIAL.into(), handle, text: credential.to_owned(), details: Vec::new() }
    }

    pub(super) fn of_record(record: Record) -> Self {
        let (handle, text) = (handle_of_record(record), record.text().into_owned());
        Described { kind: record.kind(), handle, text, details: Vec::new() }
    }

    /// The beginning of its text. The kind of a value is its field, which may be all that marks a credential.
    pub fn excerpt(&self, redactor: &mut Redactor, max_bytes: usize) -> String {
        let name = if self.kind == CREDENTIAL { "password" } else { &self.kind };
        let text = redactor.redact_field(name, &self.text, &self.kind);
        text::one_line(&text, max_bytes)
    }
}
