//! Stored text stays text: it cannot drive a terminal.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` with every kind of line break as `\n`, and other control characters spelled out.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.chars().any(is_unsafe_to_print) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => safe.push('\n'),
            _ if is_unsafe_to_print(c) => _ = write!(safe, "{}", c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe.into()
}

/// The same JSON, with the control characters that JSON allows in a string written as escapes.
pub fn json_for_terminal(json: String) -> String {
    if json.is_ascii() || !json.chars().any(is_unsafe_to_print) {
        return json;
    }
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if is_unsafe_to_print(c) {
            _ = write!(safe, "\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    safe
}

fn is_unsafe_to_print(c: char) -> bool {
    let reorders_text = matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let not_in_xml = matches!(c, '\u{FFFE}' | '\u{FFFF}');
    (c.is_control() && c != '\n' && c != '\t') || reorders_text || not_in_xml
}
