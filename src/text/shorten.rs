//! Long text made short enough for a line or a budget.

use std::borrow::Cow;

const ELLIPSIS: &str = "…";
/// A cut moves back to the end of a word only if that is fewer than this many bytes away.
const NEAR_THE_LIMIT: usize = 24;

/// The beginning of `text` on one line, in at most `max_bytes`, ending in an ellipsis if cut.
pub fn one_line(text: &str, max_bytes: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(&word[..word.ceil_char_boundary(max_bytes.saturating_add(1))]);
        if line.len() > max_bytes {
            break;
        }
    }
    clip(&line, max_bytes).into_owned()
}

/// `text` in at most `max_bytes`, cut between words where one ends near the limit.
pub fn clip(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let Some(room) = max_bytes.checked_sub(ELLIPSIS.len()) else { return "".into() };
    let head = &text[..text.floor_char_boundary(room)];
    let end = match head.rfind(' ') {
        Some(space) if space + NEAR_THE_LIMIT > room && space > room / 2 => space,
        _ => head.len(),
    };
    [head[..end].trim_end(), ELLIPSIS].concat().into()
}
