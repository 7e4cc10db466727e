//! Credentials in JSON. Each string is read as the text that it holds, and as the value of its key.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Lexer, Token, unescape};
use super::{Kind, Value};
use crate::text::Redactor;

/// Where each key or value with a credential is, and what to write there instead.
pub fn credentials<'a>(
    json: &'a str,
    redactor: &'a mut Redactor,
) -> impl Iterator<Item = (Range<usize>, Value)> + 'a {
    let (mut lexer, mut key) = (Lexer::new(json, 0), Cow::Borrowed(""));
    std::iter::from_fn(move || {
        loop {
            let (token, span) = (lexer.next(), lexer.span());
            let source = json.get(span.clone())?;
            let text = match token {
                Token::EscapedString => unescape(source),
                Token::Value(Kind::String) => source[1..source.len() - 1].into(),
                Token::Value(Kind::Number) => source.into(),
                Token::End | Token::Invalid => return None,
                _ => continue,
            };
            let is_key = json[span.end..].trim_start().starts_with(':');
            let redacted = match redactor.redact_field(if is_key { "" } else { &key }, &text, "a value") {
                Cow::Owned(redacted) => Some(Value::of(&redacted)),
                Cow::Borrowed(_) => None,
            };
            if is_key {
                key = text;
            }
            if let Some(redacted) = redacted {
                return Some((span, redacted));
            }
        }
    })
}

/// The same JSON, with its credentials replaced.
pub fn redacted(json: String, redactor: &mut Redactor) -> String {
    if redactor.shows_secrets() {
        return json;
    }
    let (mut redacted, mut done) = (String::new(), 0);
    for (span, value) in credentials(&json, redactor) {
        redacted.extend([&json[done..span.start], value.as_json()]);
        done = span.end;
    }
    if done == 0 { json } else { redacted + &json[done..] }
}
