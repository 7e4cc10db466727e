//! Tokens that name their issuer.

use super::rules::{ISSUED_MARKS, ISSUED_PREFIXES};
use super::spelling::{is_prose, looks_generated};
use super::{NEAR, SHORTEST_TOKEN, Word, first_bytes, is_word_char, last_bytes, leading};

/// A token at the start of `word`, or of one of its parts.
pub fn token_in(word: Word<'_>) -> Option<&str> {
    // A token can have characters that end a word.
    let may_go_on = word.after().starts_with(['~', '+', '/']) || word.after().starts_with(":AA");
    if word.text.len() < SHORTEST_TOKEN && !may_go_on {
        return None;
    }
    // Any prefix turns up somewhere in an encoded image.
    if word.before().ends_with(['+', '/']) && is_encoded(last_bytes(word.before(), 40)) {
        return None;
    }
    let (bytes, onwards) = (word.text.as_bytes(), word.onwards());
    for at in 0..bytes.len() {
        if can_precede_token(&bytes[..at]) && has_prefix(&onwards[at..]) {
            return Some(token_at(&onwards[at..]));
        }
    }
    has_mark(onwards).then(|| token_at(onwards))
}

/// Whether a token can begin after this beginning of a word.
fn can_precede_token(beginning: &[u8]) -> bool {
    match beginning {
        [] | [.., b'_' | b'-' | b'.'] => true,
        // A pasted log may have a colour code, which ends like `32m`, right before the token.
        [.., b'0'..=b'9', b'm'] => true,
        b"bot" => true,
        _ => false,
    }
}

fn is_encoded(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte)) && looks_generated(text)
}

fn has_prefix(text: &str) -> bool {
    if !text.starts_with(char::is_alphabetic) {
        return false;
    }
    // Comparing one byte rules out most rows cheaply.
    let mut rows = ISSUED_PREFIXES.iter().filter(|(prefix, _)| prefix.as_bytes()[0] == text.as_bytes()[0]);
    rows.any(|(prefix, least)| text.strip_prefix(prefix).is_some_and(|body| is_body(body, *least)))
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

/// Whether `text` begins with at least `least` characters of a token. No issuer generates words, so `sk-learn-
/// pipeline-notes` and `npm_package_config_port` are no tokens.
fn is_body(text: &str, least: usize) -> bool {
    let body = leading(first_bytes(text, NEAR), is_token_char).trim_end_matches('.');
    body.len() >= least && (looks_generated(body) || (body.len() <= 16 && !is_prose(body)))
}

fn token_at(text: &str) -> &str {
    let mut end = leading(text, is_token_char).len();
    // A Telegram bot's token has a colon in it.
    if text[end..].starts_with(":AA") {
        end += 1 + leading(&text[end + 1..], is_token_char).len();
    }
    text[..end].trim_end_matches('.')
}

fn is_token_char(c: char) -> bool {
    is_word_char(c) || "~+/=".contains(c)
}
