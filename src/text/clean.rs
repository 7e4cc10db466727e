//! Stored text stays text: it cannot drive a terminal, end a block, or carry a credential to a model.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use indexmap::IndexSet;

use super::secrets;
use crate::{Command, Problem, hint};

/// Words that ulc's own output gives a meaning to, and a harmless spelling of each.
const RESERVED: [(&str, &str); 3] = [
    ("context_block_start", "CONTEXT-BLOCK-START"),
    ("context_block_end", "CONTEXT-BLOCK-END"),
    ("ulc_update", "ulc-update"),
];

/// `text` with every kind of line break as `\n`, and other control characters spelled out.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.chars().any(needs_care) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => safe.push('\n'),
            _ if needs_care(c) => _ = write!(safe, "{}", c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe.into()
}

/// The same JSON, with the control characters that JSON allows in a string written as escapes.
pub fn json_for_terminal(json: String) -> String {
    if json.is_ascii() || !json.chars().any(needs_care) {
        return json;
    }
    let mut safe = String::with_capacity(json.len());
    json.chars()
        .for_each(|c| if needs_care(c) { _ = write!(safe, "\\u{:04x}", c as u32) } else { safe.push(c) });
    safe
}

fn needs_care(c: char) -> bool {
    let reorders_text = matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let not_in_xml = matches!(c, '\u{FFFE}' | '\u{FFFF}');
    (c.is_control() && c != '\n' && c != '\t') || reorders_text || not_in_xml
}

/// The one gate for text that is bound for a model. It remembers where it found credentials.
#[derive(Default)]
pub struct Redactor {
    show_secrets: bool,
    places: IndexSet<String>,
}

impl Redactor {
    pub fn new(show_secrets: bool) -> Self {
        Redactor { show_secrets, places: IndexSet::new() }
    }

    /// `text` as a model may see it. Clip afterwards, or half a credential would pass for a word.
    pub fn clean(&mut self, text: &str, place: impl Display) -> String {
        let mut text = for_terminal(text).into_owned();
        if !self.show_secrets
            && let Some(redacted) = secrets::redact(&text)
        {
            self.places.insert(place.to_string());
            text = redacted;
        }
        if text.contains('_') {
            let lower = text.to_ascii_lowercase();
            for (word, harmless) in RESERVED {
                for (at, _) in lower.match_indices(word) {
                    text.replace_range(at..at + word.len(), harmless);
                }
            }
        }
        text
    }

    /// The cleaned beginning of `text`, on one line of at most `max_bytes`.
    pub fn one_line(&mut self, text: &str, max_bytes: usize, place: impl Display) -> String {
        // Only what could be shown is scanned. The cut is at a space, which no credential has inside.
        let (head, tail) =
            text.split_at(text.ceil_char_boundary(max_bytes.saturating_mul(2).saturating_add(256)));
        let end = head.len() + tail.find(char::is_whitespace).unwrap_or(tail.len());
        let more = if end < text.len() { " …" } else { "" };
        super::one_line(&(self.clean(&text[..end], place) + more), max_bytes)
    }

    /// Cleans the value of a field, whose name may be all that marks it as a credential.
    pub fn clean_field(&mut self, name: &str, value: &str, place: impl Display) -> String {
        let labelled = self.clean(&format!("{name}: {value}"), &place);
        match labelled.strip_prefix(name).and_then(|rest| rest.strip_prefix(": ")) {
            Some(value) => value.to_owned(),
            None => self.clean(value, place),
        }
    }

    pub fn warning(&self) -> Option<Problem> {
        const NAMED: usize = 10;
        let places: Vec<_> = self.places.iter().take(NAMED).map(String::as_str).collect();
        let more = match self.places.len().saturating_sub(NAMED) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (!places.is_empty()).then(|| {
            Problem::new(format!("redacted what looks like a credential in {}{more}", places.join(", ")))
                .hint(hint![
                    "take it out (",
                    Command::new("edit"),
                    " opens the entry), and revoke it if it is real"
                ])
        })
    }
}
