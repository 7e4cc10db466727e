//! Tokens that name their issuer.

use super::rules::{ISSUED_MARKS, ISSUED_PREFIXES};
use super::spelling::{is_prose, looks_generated};
use super::{NEAR, SHORTEST_TOKEN, Word, first_bytes, is_word_char, last_bytes, leading};

/// A token at the start of `word`, or of one of its parts.
pub fn token_in(word: Word<'_>) -> Option<&str> {
    let is_cut_short = word.after().starts_with(['~', '+', '/']) || word.after().starts_with(":AA");
    if word.text.len() < SHORTEST_TOKEN && !is_cut_short {
        return None;
    }
    // Any prefix turns up somewhere in an encoded image.
    if word.before().ends_with(['+', '/']) && is_encoded(last_bytes(word.before(), 40)) {
        return None;
    }
    let bytes = word.text.as_bytes();
    // A pasted log may have a colour code, which ends like `32m`, right before the token.
    let begins_part = |at: &usize| {
        matches!(bytes[..*at], [] | [.., b'_' | b'-' | b'.'] | [.., b'0'..=b'9', b'm'] | [b'b', b'o', b't'])
    };
    let mut starts = (0..bytes.len()).filter(begins_part).map(|at| &word.onwards()[at..]);
    let by_prefix = starts.find(|text| has_prefix(text));
    by_prefix.or_else(|| has_mark(word.onwards()).then(|| word.onwards())).map(token_at)
}

fn is_encoded(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte)) && looks_generated(text)
}

fn has_prefix(text: &str) -> bool {
    let mut rows = ISSUED_PREFIXES.iter().filter(|(prefix, _)| prefix.as_bytes()[0] == text.as_bytes()[0]);
    text.starts_with(char::is_alphabetic)
        && rows.any(|(prefix, least)| text.strip_prefix(prefix).is_some_and(|body| is_body(body, *least)))
}

fn has_mark(text: &str) -> bool {
    let head = leading(first_bytes(text, 32), |c| is_token_char(c) || c == ':');
    if head.len() < 32 {
        return false;
    }
    ISSUED_MARKS
        .iter()
        .any(|(mark, least)| head.find(mark).is_some_and(|at| is_body(&text[at + mark.len()..], *least)))
}

/// No issuer generates words, as in `sk-learn-pipeline-notes` or `npm_package_config_port`.
fn is_body(text: &str, least: usize) -> bool {
    let body = leading(first_bytes(text, NEAR), is_token_char).trim_end_matches('.');
    body.len() >= least && (looks_generated(body) || (body.len() <= 16 && !is_prose(body)))
}

fn token_at(text: &str) -> &str {
    let mut end = leading(text, is_token_char).len();
    if text[end..].starts_with(":AA") {
        end += 1 + leading(&text[end + 1..], is_token_char).len();
    }
    text[..end].trim_end_matches('.')
}

fn is_token_char(c: char) -> bool {
    is_word_char(c) || "~+/=".contains(c)
}
