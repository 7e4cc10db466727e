//! Reading what stands between a name and its value.

use super::Assignment;
use crate::text::secrets::names::SecretName;
use crate::text::secrets::rules::{LINKING_WORDS, VALUE_LABELS, is_among};
use crate::text::secrets::{NEAR, Word, first_bytes, first_line, is_blank, is_word_char, leading, span_in};

/// What comes between a name and its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Equals,
    Colon,
    /// The `>` of `<password>`.
    EndOfTag,
    /// A bracket or a comma in a call, or a bar in a table.
    Punctuation,
    /// Such as "is", or "for the database is".
    Words,
    Space,
}

/// Where one begins another, the longer comes first.
#[rustfmt::skip]
const SIGNS: &[(&str, Sign)] = &[
    (":=", Sign::Equals), ("=>", Sign::Equals), ("?=", Sign::Equals), ("||=", Sign::Equals), (":-", Sign::Equals),
    ("<- ", Sign::Equals), ("== ", Sign::Punctuation), ("=== ", Sign::Punctuation), ("=", Sign::Equals),
    (":", Sign::Colon), ("：", Sign::Colon), (">", Sign::EndOfTag), ("(", Sign::Punctuation),
    (",", Sign::Punctuation), ("| ", Sign::Punctuation), ("-> ", Sign::Words), ("→", Sign::Words),
    ("- ", Sign::Words), ("– ", Sign::Words), ("— ", Sign::Words), ("は", Sign::Words), ("是", Sign::Words),
];

impl<'a> Assignment<'a> {
    /// `None` if nothing after the name could give it a value.
    pub fn read(word: Word<'a>, name: SecretName<'a>) -> Option<Self> {
        let after = word.after();
        if word.text.ends_with('.') || after.starts_with("::") || after.starts_with("://") {
            return None;
        }
        // These close the quotes, brackets or emphasis that the name is in.
        let closers = leading(first_bytes(after, 8), |c| "\"'`*[]\\”’)".contains(c));
        let after_label = after_value_label(after);
        let (sign, after_sign) = split_off_sign(after_label.unwrap_or(&after[closers.len()..]))?;
        if matches!(sign, Sign::Space | Sign::Words) && !can_stand_without_sign(word, &name) {
            return None;
        }
        // `**Password:** x` closes its emphasis after the sign.
        let after_sign = after_sign.trim_prefix("** ");
        let rest = after_sign.trim_start_matches(is_blank);
        Some(Assignment {
            word,
            name,
            sign,
            is_name_quoted: closers.contains(['"', '\'']),
            is_labelled: after_label.is_some(),
            is_spaced: rest.len() < after_sign.len(),
            rest,
        })
    }
}

/// The sign that `text` begins with, and what follows that.
fn split_off_sign(text: &str) -> Option<(Sign, &str)> {
    let trimmed = text.trim_start_matches(is_blank);
    let has_space = trimmed.len() < text.len();
    // After a space, these are no signs, but the first character of a password.
    let begins_password = has_space && trimmed.starts_with(['(', ',', '>']);
    if !begins_password && let Some((spelling, sign)) = SIGNS.iter().find(|(it, _)| trimmed.starts_with(it)) {
        return Some((*sign, &trimmed[spelling.trim_end().len()..]));
    }
    if !has_space {
        return None;
    }
    match after_linking_words(trimmed) {
        Some(rest) => Some((Sign::Words, rest)),
        None => Some((Sign::Space, text)),
    }
}

/// In a sentence, "pass" is a verb, `/etc/passwd` a file, and "password-protected" no name at all.
fn can_stand_without_sign(word: Word, name: &SecretName) -> bool {
    let is_verb =
        !name.is_identifier && word.text.eq_ignore_ascii_case("pass") && !word.line_before().contains("user");
    let is_adjective = !name.is_unqualified && !word.text.starts_with('-') && word.text.contains('-');
    !is_verb && !is_adjective && !word.before().ends_with("etc/")
}

/// What follows `value` in pairs such as `name: DB_PASSWORD`, `value: x` or `key="Password" value="x"`.
fn after_value_label(after_name: &str) -> Option<&str> {
    let gap = leading(first_bytes(after_name, 64), |c| c.is_whitespace() || "\"'\\,{-".contains(c));
    let label = leading(first_bytes(&after_name[gap.len()..], 16), is_word_char);
    let rest = after_name[gap.len() + label.len()..].trim_start_matches(['"', '\'', '\\']);
    let is_labelled = gap.ends_with("--") || rest.trim_start_matches(is_blank).starts_with([':', '=']);
    (!gap.is_empty() && is_among(label, VALUE_LABELS) && is_labelled).then_some(rest)
}

/// What follows "is", "was changed to", or "for the staging database:".
fn after_linking_words(text: &str) -> Option<&str> {
    const MOST_WORDS: usize = 7;
    let mut words = first_line(first_bytes(text, NEAR)).split_whitespace().take(MOST_WORDS).peekable();
    let is_link = |word: &&str| is_among(word.trim_end_matches(':'), LINKING_WORDS) || *word == "=";
    let mut last = words.next()?;
    if is_among(last, &["for", "of", "on"]) {
        last = words.find(|word| is_link(word) || word.ends_with(':'))?;
    } else if !is_link(&last) {
        return None;
    }
    while let Some(next) = words.next_if(is_link) {
        last = next;
    }
    Some(&text[span_in(text, last).end..])
}
