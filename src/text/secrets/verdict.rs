//! Whether the value that a secret-sounding name is given is a secret.
//!
//! The name, the syntax and the value are each evidence. Where the name is plainly secret and the syntax is that of
//! a setting, almost any value counts. Where they say less, the value itself has to look like a credential.

use chrono::NaiveDate;

use super::names::{SecretName, has_secret_word};
use super::rules::{CODE_ROOTS, NOT_SECRETS, PLACEHOLDER_WORDS, REFERENCE_PREFIXES, Secrecy, is_among};
use super::spelling::{is_prose, is_sentence, is_term, looks_generated, parts};
use super::value::PossibleSecret;
use super::{NEAR, REDACTED, first_bytes, first_line, leading};

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// Such as `DB_PASSWORD=x` or `"password": "x"`, which no one writes but to give a value.
    Setting,
    /// Such as `Password: x` or `the token is x`, which may as well begin a remark.
    Sentence,
}

pub fn is_secret(name: &SecretName, value: &PossibleSecret, syntax: Syntax) -> bool {
    let text = value.text;
    if text.len() < 4 || stands_for_a_secret(value) {
        return false;
    }
    let is_setting = syntax == Syntax::Setting && name.is_unqualified;
    let is_phrase = text.contains(' ') && is_sentence(text);
    match name.secrecy {
        Secrecy::Possible => text.len() >= 16 && !text.contains(' ') && looks_generated(text),
        Secrecy::Key if syntax == Syntax::Sentence => !text.contains(' ') && looks_generated(text),
        Secrecy::Key if text.len() < 8 || is_phrase => false,
        // `secret: shop-tls` names a secret, and `token: identifier` is a parser's.
        Secrecy::Key => {
            let takes_words = name.is_variable() || (name.is_identifier && value.is_quoted);
            (is_setting && takes_words) || !is_prose(text)
        }
        // A label such as "Your password", or the name of an algorithm.
        Secrecy::Password if is_prose(text) && (is_label(text) || is_term(text)) => false,
        Secrecy::Password if is_setting => true,
        Secrecy::Password => {
            text.len() >= 6 && !is_phrase && (!is_prose(text) || is_made_of_run_on_words(text))
        }
    }
}

fn is_label(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text.contains(char::is_lowercase)
        && text.split(' ').any(|word| parts(word).count() == 1 && has_secret_word(word))
}

/// Like `correcthorsebattery`, or `correct-horse-battery-staple`.
fn is_made_of_run_on_words(text: &str) -> bool {
    let is_ascii_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let words: Vec<_> = text.split('-').collect();
    words.iter().all(|word| is_ascii_word(word))
        && (words.len() >= 4 || words.iter().any(|word| word.len() >= 16))
        && !is_sentence(&words.join(" "))
}

/// Whether the value is written in the place of a secret: a reference, a blank to fill in, a hash, a date, or a
/// word about the secret.
pub fn stands_for_a_secret(value: &PossibleSecret) -> bool {
    let text = value.text;
    let onwards = first_line(first_bytes(value.onwards, NEAR));
    let is_masked = text.chars().all(|c| "*xX•.…-_?#".contains(c));
    // Whoever wrote `dGVzdC1h...` has left the rest out already.
    let is_elided = text.len() <= 40
        && ["...", "…"].iter().any(|dots| text.ends_with(dots) || value.rest_of_line().starts_with(dots));
    is_masked
        || is_elided
        || onwards.starts_with(REDACTED)
        || is_among(text, NOT_SECRETS)
        || REFERENCE_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
        || (is_prose(text) && parts(text).any(|part| is_among(part, PLACEHOLDER_WORDS)))
        || is_in_template_brackets(if value.is_quoted { text } else { onwards }, text.len())
        || is_variable(text)
        || is_location(text)
        || begins_with_date(text)
        || (!value.is_quoted && is_code(onwards))
}

fn begins_with_date(text: &str) -> bool {
    // The parser would take a year of any length.
    text.find('-') == Some(4) && NaiveDate::parse_and_remainder(text, "%F").is_ok()
}

/// Such as `${DB_PASSWORD}`, `{{ vault.pw }}`, `$(cat file)` or `<your key>`.
fn is_in_template_brackets(onwards: &str, value_length: usize) -> bool {
    let opened = onwards.trim_start_matches(['$', '#', '%']);
    let closer = match opened.chars().next() {
        Some('{') => '}',
        Some('(') => ')',
        Some('[') => ']',
        Some('<') => '>',
        _ => return false,
    };
    let Some((inside, after)) = opened.split_once(closer) else { return false };
    let first_word = parts(inside).next().unwrap_or_default();
    let is_expansion = onwards.starts_with("${") || onwards.starts_with("$(");
    let has_words = is_identifier(inside.trim_start_matches(['{', '(', '[', '<'])) || inside.contains(' ');
    let spans_the_value = onwards.len() - after.len() + 2 >= value_length;
    is_prose(first_word) && ((is_expansion && first_word.len() >= 2) || (has_words && spans_the_value))
}

/// Such as `$DB_PASSWORD`, `%TOKEN%`, `$1`, or the `:password` of a query.
fn is_variable(text: &str) -> bool {
    match text.split_at_checked(1) {
        Some(("$" | "%", name)) => is_identifier(name.trim_end_matches('%')),
        Some((":" | "@" | "*" | "&", name)) => {
            is_identifier(name) && (has_secret_word(name) || is_among(name, NOT_SECRETS))
        }
        _ => false,
    }
}

/// Words as code joins them. Digits are taken for a password's, except in `snake_case` and `UPPER_CASE`.
pub fn is_identifier(text: &str) -> bool {
    if !text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:/".contains(c)) {
        return false;
    }
    let is_in_one_case = !(text.contains(char::is_lowercase) && text.contains(char::is_uppercase));
    if is_in_one_case && text.contains('_') {
        parts(text).all(|part| is_prose(part) || part.bytes().all(|byte| byte.is_ascii_digit()))
    } else {
        is_prose(text)
    }
}

/// A path or an address. A password inside an address has a rule of its own.
fn is_location(text: &str) -> bool {
    let scheme = leading(text, |c| c.is_ascii_lowercase() || c == '+');
    let is_address = scheme.len() >= 2 && text[scheme.len()..].starts_with("://");
    let is_path = ["/", "./", "../", "~/", "C:\\"].iter().any(|start| text.starts_with(start))
        && text.chars().all(|c| c.is_alphanumeric() || "/\\.-_~:".contains(c))
        && text.len() >= 12
        && !looks_generated(&text.replace('\\', "/"));
    is_address || is_path
}

/// Code that fetches or computes the value, such as `process.env.KEY`, `getpass()` or `ENV["KEY"]`.
fn is_code(onwards: &str) -> bool {
    let written = leading(onwards, |c| c.is_ascii_alphanumeric() || "_.:$&".contains(c));
    let name = written.trim_start_matches(['$', '&']).trim_end_matches('.');
    if name.len() < 3 || !is_identifier(name) {
        return false;
    }
    let is_member =
        name.split_once('.').is_some_and(|(root, _)| is_among(root, CODE_ROOTS) || has_secret_word(name));
    is_member || begins_with_arguments(&onwards[written.len()..])
}

/// Whether `text` begins as the brackets of a call, a macro, an index or a generic type do.
fn begins_with_arguments(text: &str) -> bool {
    let Some(arguments) = text.trim_prefix('!').strip_prefix(['(', '[', '<']) else { return false };
    let first = leading(arguments, |c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let can_follow = if first.is_empty() { ")]\"'\\\n" } else { ")]>,( " };
    is_identifier(first) && arguments[first.len()..].chars().next().is_none_or(|c| can_follow.contains(c))
}
