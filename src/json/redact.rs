//! Credentials in JSON. Each string is read as the text that it holds, and as the value of its key.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashSet;

use super::lexer::{Lexer, Token, unescape};
use super::{Kind, Value};
use crate::text::{self, REDACTED, Redactor};

/// A key, a value or a comment that has credentials in it.
pub struct Holder<'a> {
    /// Where it is in the JSON. For a comment, that is without its delimiters.
    pub span: Range<usize>,
    pub text: Cow<'a, str>,
    /// Where they are in `text`.
    pub credentials: Vec<Range<usize>>,
    pub is_comment: bool,
}

/// In order, as far as `json` can be read.
pub fn holders_of_credentials(json: &str) -> impl Iterator<Item = Holder<'_>> {
    let mut lexer = Lexer::new(json, 0);
    // The last key, if its name could mark its value as a credential.
    let mut sensitive_key: Option<Cow<str>> = None;
    // Each record repeats the same few keys, which need to be judged only once.
    let mut harmless_keys = HashSet::default();
    std::iter::from_fn(move || {
        loop {
            let (token, mut span) = (lexer.next_or_comment(), lexer.span());
            let source = json.get(span.clone())?;
            let text = match token {
                Token::EscapedString => unescape(source),
                Token::Value(Kind::String) => source[1..source.len() - 1].into(),
                Token::Value(Kind::Number) => source.into(),
                Token::Comment => {
                    span = span.start + 2..if source.starts_with("/*") { span.end - 2 } else { span.end };
                    json[span.clone()].into()
                }
                Token::End | Token::Invalid => return None,
                _ => continue,
            };
            let is_comment = token == Token::Comment;
            let is_key = !is_comment && json[span.end..].trim_ascii_start().starts_with(':');
            if is_key && harmless_keys.contains(source) {
                sensitive_key = None;
                continue;
            }
            let credentials = match &sensitive_key {
                Some(key) if !is_key && !is_comment => text::credentials_in_field(key, &text),
                _ => text::credentials(&text),
            };
            if is_key {
                sensitive_key = text::may_name_a_credential(&text).then(|| text.clone());
                if credentials.is_empty() && sensitive_key.is_none() {
                    harmless_keys.insert(source);
                }
            }
            if !credentials.is_empty() {
                return Some(Holder { span, text, credentials, is_comment });
            }
        }
    })
}

pub fn has_credential(json: &str) -> bool {
    holders_of_credentials(json).next().is_some()
}

/// `json` with `marker` in place of each credential that `is_wanted`. `None` if there is no such credential.
pub fn without_credentials(
    json: &str,
    marker: &str,
    is_wanted: impl Fn(&Holder, &str) -> bool,
) -> Option<String> {
    let (mut result, mut done) = (String::new(), 0);
    for holder in holders_of_credentials(json) {
        let mut spans = holder.credentials.clone();
        spans.retain(|span| is_wanted(&holder, &holder.text[span.clone()]));
        if !spans.is_empty() {
            let text = text::replaced(&holder.text, &spans, marker);
            let written = if holder.is_comment { text } else { Value::of(&text).to_string() };
            result.extend([&json[done..holder.span.start], &written]);
            done = holder.span.end;
        }
    }
    (done > 0).then(|| result + &json[done..])
}

/// The same JSON, as `redactor` lets it be seen.
pub fn redacted(json: String, redactor: &mut Redactor) -> String {
    if redactor.shows_secrets() {
        return json;
    }
    let Some(redacted) = without_credentials(&json, REDACTED, |_, _| true) else { return json };
    redactor.note_place("the output");
    redacted
}
