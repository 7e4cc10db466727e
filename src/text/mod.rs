//! Text on its way in from files, and on its way out to terminals and models.

mod encoding;
mod markup;
mod read;
mod redactor;
mod secrets;
mod shorten;
mod terminal;

use std::ops::Range;

pub use encoding::{Decoded, Encoding, decode};
pub use markup::without_markup;
pub use read::{Limit, read_bytes, read_file, read_stream};
pub use redactor::{Redactor, excerpt, redacted};
pub use secrets::{
    REDACTED, credentials, credentials_in_field, has_credential, may_name_a_credential, replaced,
};
pub use shorten::{clip, one_line};
pub use terminal::{for_terminal, json_for_terminal};

/// The candidate that `typed` most likely meant, if any is close.
pub fn near_miss<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 4).min(3);
    // The lengths rule out most candidates cheaply. One edit changes a length by four bytes at most.
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(typed.len()) <= 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.as_ref().to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "1 note", "2 notes", "3 entries".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// What sets off a line of someone's text from ulc's own.
pub const BAR: &str = "  | ";

/// `text` with every line ended, and set off with a [`BAR`].
pub fn set_off(text: &str) -> String {
    let mut quoted = String::new();
    for line in text.trim_end().lines() {
        quoted += if line.is_empty() { BAR.trim_end() } else { BAR };
        quoted += line;
        quoted.push('\n');
    }
    quoted
}

/// `word` as it must be typed in a shell, for hints that people paste.
pub fn shell_word(word: &str) -> std::borrow::Cow<'_, str> {
    // `shell_words` would quote a word for its `=`, which only means something in a command's first word.
    let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    match word.split_once('=') {
        Some((name, value)) if !name.is_empty() && name.chars().chain(value.chars()).all(is_plain) => {
            word.into()
        }
        _ => shell_words::quote(word),
    }
}

/// `spans` in order, with those that overlap or touch made one.
pub fn merged_spans(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}

/// A relative path as it is stored, the same on every platform.
pub fn with_forward_slashes(path: &std::path::Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The words of `text` in lower case, without punctuation or emoji.
pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
