//! Finds the update objects in whatever was copied from a chat page.

use super::KEY;
use super::repair::{self, OPENING_QUOTES, is_padding};

/// An update object in a paste.
pub struct UpdateObject<'a> {
    /// The object, repaired. One that is cut short stays unfinished.
    pub json: String,
    /// What follows it, up to the next one.
    pub after: &'a str,
}

/// Every update object in `pasted`, in order.
pub fn objects(pasted: &str) -> impl Iterator<Item = UpdateObject<'_>> {
    let mut starts =
        pasted.match_indices(KEY_HEAD).filter_map(|(at, _)| start_of_object(pasted, at)).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()?;
        let next_start = starts.peek().copied().unwrap_or(pasted.len());
        let (json, after) = repair::first_object(&pasted[start..next_start]);
        Some(UpdateObject { json, after })
    })
}

/// The two halves of the key. Pages that copy as Markdown escape the underscore between them.
const KEY_HEAD: &str = KEY.split_at(3).0;
const KEY_TAIL: &str = KEY.split_at(3).1;

/// Where the brace is, if the key of an update object is at `at`.
fn start_of_object(pasted: &str, at: usize) -> Option<usize> {
    let after = pasted[at + KEY_HEAD.len()..].trim_start_matches('\\').strip_prefix(KEY_TAIL)?;
    let body = after.strip_prefix(OPENING_QUOTES)?.trim_start_matches(is_padding).strip_prefix(':')?;
    // Prose may quote the object's form.
    let content = body.trim_start_matches(|c| is_padding(c) || c == '{');
    if content.starts_with("...") || content.starts_with('…') {
        return None;
    }
    // Digits before the key are a line number that was copied along.
    let before = pasted[..at]
        .strip_suffix(OPENING_QUOTES)?
        .trim_end_matches(|c: char| is_padding(c) || c.is_ascii_digit());
    Some(before.strip_suffix('{')?.len())
}
