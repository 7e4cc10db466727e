//! The words of something that is erased, for finding it where there is no structure to go by.

use indexmap::IndexSet;
use memchr::memmem;

use crate::change::erase::BLANKED;
use crate::json::Value;
use crate::model::{Erasable, Field, field};
use crate::text::{self, Encoding};

/// A record's fields that hold someone's sentences. The others hold labels, which many records share.
pub(super) const PROSE_FIELDS: [Field; 7] = [
    field::TEXT,
    field::WHY,
    field::NEXT,
    field::ALTERNATIVES,
    field::UNCERTAINTIES,
    field::ALIGNMENT,
    field::DETAILS,
];

/// A text that is shorter than this is found by accident.
const TELLING_BYTES: usize = 6;

#[derive(Default)]
pub(super) struct Traces {
    pub texts: IndexSet<String>,
    pub credentials: IndexSet<String>,
    /// The other sentences of a record, such as its reason.
    sentences: IndexSet<String>,
}

impl Traces {
    pub fn of(thing: &Erasable) -> Self {
        let mut traces = Traces::default();
        traces.texts.insert(thing.text().into_owned());
        for (name, text) in thing.texts() {
            let credentials = text::credentials_in_field(&name, &text);
            traces.credentials.extend(credentials.into_iter().map(|span| text[span].to_owned()));
            if PROSE_FIELDS.iter().any(|field| field.name == name) {
                traces.sentences.insert(text.into_owned());
            }
        }
        traces
    }

    pub fn joined<'a>(all: impl IntoIterator<Item = &'a Traces>) -> Self {
        let mut joined = Traces::default();
        for traces in all {
            joined.texts.extend(traces.texts.iter().cloned());
            joined.credentials.extend(traces.credentials.iter().cloned());
            joined.sentences.extend(traces.sentences.iter().cloned());
        }
        joined
    }

    pub fn of_credentials(credentials: impl IntoIterator<Item = String>) -> Self {
        Traces { credentials: credentials.into_iter().collect(), ..Traces::default() }
    }

    /// Whether a file has one of the credentials or, if there were none, one of the texts.
    pub fn are_in(&self, bytes: &[u8]) -> bool {
        let sought = if self.credentials.is_empty() { &self.texts } else { &self.credentials };
        let mut telling = sought.iter().filter(|text| text.len() >= TELLING_BYTES);
        telling.any(|text| has_in_any_encoding(bytes, text) || has_in_any_encoding(bytes, &as_in_json(text)))
    }

    /// A file that does not parse, with each text and credential blanked.
    pub fn blanked_in(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        for text in self.texts.iter().chain(&self.sentences) {
            // What broke the file may be a missing closing quote, so that is required only after a short text.
            let end = if text.len() < TELLING_BYTES { "\"" } else { "" };
            for spelling in [as_in_json(text), text.clone()] {
                bytes = replaced_in_any_encoding(
                    bytes,
                    &format!("\"{spelling}{end}"),
                    &format!("\"{BLANKED}{end}"),
                );
            }
        }
        for credential in &self.credentials {
            for spelling in [as_in_json(credential), credential.clone()] {
                bytes = replaced_in_any_encoding(bytes, &spelling, BLANKED);
            }
        }
        bytes
    }
}

/// The credentials in a file that does not parse.
pub(super) fn credentials_in_bytes(bytes: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(bytes).replace('\0', "").replace("\\n", "\n");
    text::credentials(&text).into_iter().map(|span| text[span].to_owned()).collect()
}

fn as_in_json(text: &str) -> String {
    let quoted = Value::of(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn has_in_any_encoding(bytes: &[u8], text: &str) -> bool {
    Encoding::ALL.iter().any(|encoding| memmem::find(bytes, &encoding.encode_part(text)).is_some())
}

fn replaced_in_any_encoding(mut bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    for encoding in Encoding::ALL {
        let (old, new) = (encoding.encode_part(old), encoding.encode_part(new));
        let (mut result, mut done) = (Vec::new(), 0);
        for at in memmem::find_iter(&bytes, &old) {
            result.extend_from_slice(&bytes[done..at]);
            result.extend_from_slice(&new);
            done = at + old.len();
        }
        if done > 0 {
            bytes = [&result, &bytes[done..]].concat();
        }
    }
    bytes
}
