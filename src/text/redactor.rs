//! The one gate for stored text on its way to a model, a pipe or a message.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use indexmap::IndexSet;

use super::{for_terminal, one_line, secrets};
use crate::{Command, Problem, hint};

/// Words that ulc's own output gives a meaning to, and a harmless spelling of each.
const RESERVED: [(&str, &str); 3] = [
    ("context_block_start", "CONTEXT-BLOCK-START"),
    ("context_block_end", "CONTEXT-BLOCK-END"),
    ("ulc_update", "ulc-update"),
];

/// How much is scanned beyond what could be shown. The word that gives a credential away can come after it. Also,
/// redacting a key block shortens the text, which brings later text into view.
const SCANNED_BEYOND: usize = 16 * 1024;

/// Redacts, and remembers where it found credentials. Cut or reshape a text only after it has been through
/// here, since half a credential passes for a word.
#[derive(Default)]
pub struct Redactor {
    show_secrets: bool,
    places: IndexSet<String>,
}

/// The beginning of someone's text, to quote in a message.
pub fn excerpt(text: &str, max_bytes: usize) -> String {
    Redactor::default().short(text, max_bytes, "")
}

/// `text` with its credentials replaced.
pub fn redacted(text: &str) -> Cow<'_, str> {
    Redactor::default().redact(text, "")
}

impl Redactor {
    pub fn new(show_secrets: bool) -> Self {
        Redactor { show_secrets, places: IndexSet::new() }
    }

    pub fn shows_secrets(&self) -> bool {
        self.show_secrets
    }

    pub fn has_redacted(&self) -> bool {
        !self.places.is_empty()
    }

    /// `text` with its credentials replaced, and nothing else changed.
    pub fn redact<'a>(&mut self, text: &'a str, place: impl Display) -> Cow<'a, str> {
        self.replace(text, secrets::credentials, place)
    }

    /// The same for the value of a field, whose name may be all that marks it as a credential.
    pub fn redact_field<'a>(&mut self, name: &str, value: &'a str, place: impl Display) -> Cow<'a, str> {
        self.replace(value, |value| secrets::credentials_in_field(name, value), place)
    }

    /// Enough of `text` to show `max_bytes` of it, redacted. It ends in an ellipsis if there was more.
    pub fn redact_beginning<'a>(
        &mut self,
        text: &'a str,
        max_bytes: usize,
        place: impl Display,
    ) -> Cow<'a, str> {
        let (head, tail) = text.split_at(text.ceil_char_boundary(max_bytes.saturating_add(SCANNED_BEYOND)));
        let end = head.len() + tail.find(char::is_whitespace).unwrap_or(tail.len());
        let beginning = self.redact(&text[..end], place);
        if end < text.len() { beginning + " …" } else { beginning }
    }

    /// The redacted beginning of `text`, on one line of at most `max_bytes`.
    pub fn short(&mut self, text: &str, max_bytes: usize, place: impl Display) -> String {
        one_line(&self.redact_beginning(text, max_bytes, place), max_bytes)
    }

    /// `text` as a model may see it: redacted, and unable to drive a terminal or to end a block.
    pub fn clean(&mut self, text: &str, place: impl Display) -> String {
        harmless(&self.redact(text, place))
    }

    pub fn clean_field(&mut self, name: &str, value: &str, place: impl Display) -> String {
        harmless(&self.redact_field(name, value, place))
    }

    /// The cleaned beginning of `text`, on one line of at most `max_bytes`.
    pub fn one_line(&mut self, text: &str, max_bytes: usize, place: impl Display) -> String {
        one_line(&harmless(&self.redact_beginning(text, max_bytes, place)), max_bytes)
    }

    fn replace<'a>(
        &mut self,
        text: &'a str,
        find: impl FnOnce(&str) -> Vec<Range<usize>>,
        place: impl Display,
    ) -> Cow<'a, str> {
        let spans = if self.show_secrets { Vec::new() } else { find(text) };
        if spans.is_empty() {
            return text.into();
        }
        self.note_place(place);
        secrets::replaced(text, &spans, secrets::REDACTED).into()
    }

    /// Remembers that a credential was redacted there.
    pub fn note_place(&mut self, place: impl Display) {
        self.places.insert(place.to_string());
    }

    /// Says where credentials were redacted, if any were. Its hint suits text that comes from an entry.
    pub fn warning(&self) -> Option<Problem> {
        const NAMED: usize = 10;
        if !self.has_redacted() {
            return None;
        }
        // A place is named by a record's id or a file's name, which are stored text too.
        let name = |place: &String| Redactor::default().one_line(place, 120, "");
        let places: Vec<_> = self.places.iter().take(NAMED).map(name).collect();
        let more = match self.places.len().saturating_sub(NAMED) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let hint = hint![
            "if it is real, revoke it; ",
            Command::new("forget ITEM"),
            " erases what holds it, and ",
            Command::new("validate"),
            " names each item"
        ];
        Some(
            Problem::new(format!("redacted what looks like a credential in {}{more}", places.join(", ")))
                .hint(hint),
        )
    }
}

/// `text` with its control characters spelled out, and its [reserved](RESERVED) words respelled.
fn harmless(text: &str) -> String {
    let mut text = for_terminal(text).into_owned();
    if text.contains('_') {
        let lower = text.to_ascii_lowercase();
        for (word, respelled) in RESERVED {
            for (at, _) in lower.match_indices(word) {
                text.replace_range(at..at + word.len(), respelled);
            }
        }
    }
    text
}
