//! Whether a name says that its value is secret.

use super::keywords::may_have_keyword;
use super::rules::{
    ACTIONS_ON_PASSWORDS, HARMLESS_AFTER, HARMLESS_BEFORE, SECRET_ENDINGS, SECRET_KINDS_OF_KEY, SECRET_WORDS,
    Secrecy, is_among,
};
use super::spelling::parts;
use super::{NEAR, is_blank, last_bytes, span_in};

/// A name that has a secret word in it, such as `DB_PASSWORD` or `apiKey`.
pub struct SecretName<'a> {
    pub text: &'a str,
    pub secrecy: Secrecy,
    /// Such as `db_password` or `apiKey`, as opposed to a word that a sentence could have.
    pub is_identifier: bool,
    /// False for `API_KEY_STRIPE`, whose ending may mean anything, and for `forgotPassword`.
    pub is_unqualified: bool,
}

impl<'a> SecretName<'a> {
    /// `before` is the text before the name, since "API key" and "foreign key" are written as two words.
    pub fn read(text: &'a str, before: &str) -> Option<Self> {
        if text.len() > NEAR || !may_have_keyword(text) {
            return None;
        }
        let parts: Vec<_> = parts(text).filter(|part| !part.starts_with(char::is_numeric)).collect();
        let (at, secrecy) = last_secret_word(&parts)?;
        let (secret_word, ending) = (parts[at], &parts[at + 1..]);
        if is_part_of_an_id(text, secret_word) {
            return None;
        }
        let qualifier = if at > 0 { parts[at - 1] } else { last_word_of(before) };
        let is_about_a_secret = ending.iter().any(|part| is_among(part, HARMLESS_AFTER));
        let can_be_something_else = secrecy != Secrecy::Password || secret_word.eq_ignore_ascii_case("pass");
        if is_about_a_secret || (can_be_something_else && is_among(qualifier, HARMLESS_BEFORE)) {
            return None;
        }
        let is_secret_key =
            secret_word.eq_ignore_ascii_case("key") && is_among(qualifier, SECRET_KINDS_OF_KEY);
        let is_in_capitals = !text.contains(char::is_lowercase);
        Some(SecretName {
            text,
            secrecy: if is_secret_key { Secrecy::Key } else { secrecy },
            is_identifier: parts.len() > 1 || is_in_capitals || text.starts_with(['-', '_']),
            is_unqualified: ending.is_empty() && !is_among(qualifier, ACTIONS_ON_PASSWORDS),
        })
    }

    /// Like `DB_PASSWORD`.
    pub fn is_variable(&self) -> bool {
        !self.text.contains(char::is_lowercase)
    }
}

pub fn has_secret_word(text: &str) -> bool {
    parts(text).any(|part| secrecy_of(part).is_some())
}

/// The index of the last of `parts` that is a secret word, and how much that word says.
fn last_secret_word(parts: &[&str]) -> Option<(usize, Secrecy)> {
    parts.iter().enumerate().rev().find_map(|(at, part)| Some((at, secrecy_of(part)?)))
}

/// An id or a handle can spell a short secret word by chance, as `20270109-1630-1KEY` does.
fn is_part_of_an_id(name: &str, secret_word: &str) -> bool {
    let before = &name[..span_in(name, secret_word).start];
    secret_word.len() <= 4 && before.trim_end_matches('-').ends_with(|c: char| c.is_ascii_digit())
}

fn secrecy_of(part: &str) -> Option<Secrecy> {
    let has_ending = |ending: &str| {
        part.as_bytes()[part.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
    };
    let by_ending = SECRET_ENDINGS.iter().find(|(ending, _)| has_ending(ending));
    let row = by_ending.or_else(|| SECRET_WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(part)));
    row.map(|(_, secrecy)| *secrecy)
}

fn last_word_of(before: &str) -> &str {
    let Some(before) = last_bytes(before, 32).strip_suffix(is_blank) else { return "" };
    before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}
