//! Finding credentials in text. Talk about credentials, references to them and hashes are left alone.
//!
//! [`rules`] has the tables. Each other file knows one way in which a credential gives itself away, or helps
//! to judge a value. This runs on every block, so it is one pass over the words with nothing to compile first.

mod addresses;
mod arguments;
mod assignments;
mod flags;
mod issued;
mod key_blocks;
mod keywords;
mod kubernetes;
mod names;
mod nearby;
mod rules;
mod spelling;
mod value;
mod verdict;

use std::borrow::Cow;
use std::ops::Range;

use self::names::SecretName;

/// What stands in for a credential.
pub const REDACTED: &str = "[redacted]";

/// A run of the characters that names and tokens are made of, and the text on each side of it.
#[derive(Clone, Copy)]
struct Word<'a> {
    source: &'a str,
    start: usize,
    text: &'a str,
}

/// Where the credentials in `text` are, in order.
pub fn credentials(text: &str) -> Vec<Range<usize>> {
    if text.len() < SHORTEST_TEXT || is_timestamp_or_id(text) {
        return Vec::new();
    }
    let text = &*with_plain_line_ends(text);
    let mut found = kubernetes::secret_data(text);
    found.extend(key_blocks::all_in(text));
    found.extend(assignments::after_names_in_other_scripts(text));
    let mut spans: Vec<_> = found.into_iter().map(|part| span_in(text, part)).collect();
    let mut at = 0;
    while let Some(word) = Word::first_from(text, at) {
        at = word.end();
        if let Some(span) = credential_at(word).map(|part| span_in(text, part)) {
            at = at.max(span.end);
            spans.push(span);
        }
    }
    super::merged_spans(spans)
}

/// Every record has both, and their parts would each be tried as a token and as an address.
fn is_timestamp_or_id(text: &str) -> bool {
    let time = match text.as_bytes() {
        [time @ .., b'-', _, _, _, _] if time.len() == "20270304-1812".len() => time,
        whole => whole,
    };
    time.len() <= 35 && time.iter().all(|byte| byte.is_ascii_digit() || b"-:+.TZ".contains(byte))
}

/// Whether a field with this name could be a credential by its name alone.
pub fn may_name_a_credential(name: &str) -> bool {
    SecretName::read(name, "").is_some()
}

/// Every line end as `\n`, with every position kept.
fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() && (text.is_ascii() || !text.contains('\u{2028}')) {
        return text.into();
    }
    text.replace("\r\n", " \n").replace('\r', "\n").replace('\u{2028}', "  \n").into()
}

/// The same for the value of a field, whose name may be all that marks it as a credential.
pub fn credentials_in_field(name: &str, value: &str) -> Vec<Range<usize>> {
    let is_secret =
        |name| verdict::is_secret(&name, &value::PossibleSecret::whole(value), verdict::Syntax::Setting);
    if SecretName::read(name, "").is_some_and(is_secret) {
        return std::iter::once(0..value.len()).collect();
    }
    credentials(value)
}

pub fn has_credential(text: &str) -> bool {
    !credentials(text).is_empty()
}

/// `text` with `marker` in place of each of `spans`, which are in order.
pub fn replaced(text: &str, spans: &[Range<usize>], marker: &str) -> String {
    let (mut redacted, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans {
        redacted.extend([&text[done..span.start], marker]);
        done = span.end;
    }
    redacted + &text[done..]
}

/// The credential that `word` is, or announces. Those that could have another inside them are tried first.
fn credential_at(word: Word<'_>) -> Option<&str> {
    let has_keyword = keywords::may_have_keyword(word.text);
    let goes_on =
        matches!(word.source.as_bytes().get(word.end()), Some(b':' | b'/' | b'(' | b'=' | b'+' | b'~'));
    if !(has_keyword || goes_on || word.text.len() >= SHORTEST_TOKEN || word.text.starts_with('-')) {
        return None;
    }
    let announced_by_keyword = || {
        if !has_keyword {
            return None;
        }
        nearby::password_of_login(word).or_else(|| assignments::value_after(word))
    };
    addresses::credential_at(word)
        .or_else(|| flags::password_after(word))
        .or_else(|| issued::token_in(word))
        .or_else(announced_by_keyword)
        .or_else(|| arguments::credential_after(word))
        .or_else(|| nearby::generated_key(word))
}

impl<'a> Word<'a> {
    fn first_from(source: &'a str, from: usize) -> Option<Self> {
        let start = from + source.as_bytes()[from..].iter().position(|byte| is_word_byte(*byte))?;
        let length = source.as_bytes()[start..].iter().take_while(|byte| is_word_byte(**byte)).count();
        Some(Word { source, start, text: &source[start..start + length] })
    }

    fn end(self) -> usize {
        self.start + self.text.len()
    }

    fn before(self) -> &'a str {
        &self.source[..self.start]
    }

    fn after(self) -> &'a str {
        &self.source[self.end()..]
    }

    /// From the word's own start to the end of the text.
    fn onwards(self) -> &'a str {
        &self.source[self.start..]
    }

    /// What is before the word on its line, as far back as is worth looking.
    fn line_before(self) -> &'a str {
        let near = last_bytes(self.before(), NEAR);
        near.rsplit('\n').next().unwrap_or(near)
    }
}

/// How far a rule looks before it has found anything, so that a text of nothing but `key=` is not read whole for each.
const NEAR: usize = 256;

/// No token that gives itself away is shorter.
const SHORTEST_TOKEN: usize = 15;
/// Nor is any text with a credential in it shorter than `pw=abcd`.
const SHORTEST_TEXT: usize = 7;

fn is_word_byte(byte: u8) -> bool {
    // This is asked of every byte of an entry, and one look-up is quicker than six comparisons.
    const ANSWERS: [bool; 256] = {
        let (mut answers, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            answers[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
            byte += 1;
        }
        answers
    };
    ANSWERS[usize::from(byte)]
}

fn is_word_char(c: char) -> bool {
    c.is_ascii() && is_word_byte(c as u8)
}

/// A space of any kind that does not end the line.
fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// The beginning of `text`, for as long as `belongs` holds.
fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

fn first_bytes(text: &str, count: usize) -> &str {
    &text[..text.floor_char_boundary(count)]
}

fn last_bytes(text: &str, count: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(count))..]
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

/// Where `part`, which is a slice of `text`, lies in it.
fn span_in(text: &str, part: &str) -> Range<usize> {
    text.substr_range(part).expect("the part is a slice of the text").into()
}
