//! Where a value ends. A password can have any character in it, so in doubt the value goes on.

use super::spelling::is_prose;
use super::{NEAR, first_bytes, first_line, is_blank, leading};

/// What can open a quotation, and what closes it. The last two are as they stand inside a JSON string.
const QUOTES: [(&str, &str); 9] = [
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
    ("\\\"", "\\\""),
];

/// What code or a sentence puts straight after a value.
const CLOSERS: [char; 14] = ['.', ',', ';', ':', ')', ']', '}', '"', '\'', '`', '”', '’', '\\', '*'];

#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// As much as it takes to judge the value. [`Value::to_its_end`] has all of it.
    pub text: &'a str,
    pub is_quoted: bool,
    /// From the value's start to the end of the text.
    pub onwards: &'a str,
    end: End,
}

#[derive(Clone, Copy)]
enum End {
    Quote(&'static str),
    /// A space, or this character where another `name=` follows it, as `&` in a query.
    Space(Option<char>),
    Text,
}

impl<'a> Value<'a> {
    /// The value that `rest` begins with. `separator` is what parts it from the next pair, if it is one of several.
    pub fn at(rest: &'a str, separator: Option<char>) -> Self {
        let quote = QUOTES.iter().find(|(opener, _)| rest.starts_with(opener));
        let (onwards, end) = match quote {
            Some((opener, closer)) => (&rest[opener.len()..], End::Quote(closer)),
            None => (rest, End::Space(separator)),
        };
        Value { text: end.cut(first_bytes(onwards, NEAR)), is_quoted: quote.is_some(), onwards, end }
    }

    pub fn whole(text: &'a str) -> Self {
        Value { text: first_bytes(text, NEAR), is_quoted: true, onwards: text, end: End::Text }
    }

    pub fn to_its_end(self) -> &'a str {
        self.end.cut(self.onwards)
    }

    /// What follows the value on its line, if that is near.
    pub fn rest_of_line(&self) -> &'a str {
        first_line(first_bytes(&self.onwards[self.text.len()..], NEAR))
    }
}

pub fn begins_with_quote(text: &str) -> bool {
    QUOTES.iter().any(|(opener, _)| text.starts_with(opener))
}

impl End {
    fn cut(self, text: &str) -> &str {
        match self {
            End::Quote(closer) if closer.len() == 3 && closer.is_ascii() => {
                text.split(closer).next().unwrap_or(text)
            }
            End::Quote(closer) => before_closing_quote(text, closer),
            End::Space(separator) => before_space(text, separator),
            End::Text => text,
        }
    }
}

/// People paste a password between quotes without escaping those in it, so a quote ends the value only where
/// what follows could follow a value.
fn before_closing_quote<'a>(text: &'a str, closer: &str) -> &'a str {
    let mut last = None;
    for (at, c) in text.char_indices() {
        if c == '\n' {
            return unclosed(&text[..at], last);
        }
        if let Some(after) = text[at..].strip_prefix(closer) {
            let is_escaped = text[..at].ends_with('\\') && !text[..at].ends_with("\\\\");
            if !is_escaped && can_follow_value(after) {
                return &text[..at];
            }
            last = Some(at);
        }
    }
    unclosed(text, last)
}

/// The opening quote may have been the password's own first character, and so may the `last` one on the line.
fn unclosed(line: &str, last: Option<usize>) -> &str {
    last.map_or(line, |at| &line[..at + before_space(&line[at..], None).len()])
}

fn can_follow_value(after: &str) -> bool {
    let after = first_bytes(after, 64);
    let rest = after.trim_start_matches(['.', ',', ';', ':', ')', ']', '}', '>', '/', '`', '*', '?', '!']);
    let has_closers = rest.len() < after.len();
    let next_key = rest.trim_start_matches(['{', '\\']).strip_prefix('"').unwrap_or(rest);
    rest.chars().next().is_none_or(|c| !is_in_value(c))
        || rest.starts_with("\\n")
        || (has_closers && (begins_with_pair(next_key, "\\\"=(") || rest == "\""))
}

/// Chinese and Japanese put no space after a value.
fn is_in_value(c: char) -> bool {
    !c.is_whitespace() && c < '\u{2E80}'
}

fn before_space(text: &str, separator: Option<char>) -> &str {
    let ends_here = |(at, c): &(usize, char)| {
        let after = first_bytes(&text[at + c.len_utf8()..], 64);
        !is_in_value(*c)
            || (Some(*c) == separator && begins_with_pair(after, "="))
            || (*c == '<' && after.strip_prefix('/').is_some_and(|tag| begins_with_pair(tag, ">")))
    };
    let value = &text[..text.char_indices().find(ends_here).map_or(text.len(), |(at, _)| at)];
    // Of many such characters, some are the password's own.
    let trimmed = value.trim_end_matches(CLOSERS);
    if value.len() - trimmed.len() <= 4 { trimmed } else { value }
}

/// Whether `text` begins with a name, and one of `signs` after it.
fn begins_with_pair(text: &str, signs: &str) -> bool {
    let name = leading(text, |c| c.is_ascii_alphabetic() || "_- ".contains(c));
    name.len() >= 2 && text[name.len()..].starts_with(|c| signs.contains(c)) && is_prose(name)
}

/// The lines at the start of `text` that are indented by more than `indent`, less the space around them.
pub fn indented_lines(text: &str, indent: usize) -> &str {
    let is_inside = |line: &&str| line.trim().is_empty() || leading(line, is_blank).len() > indent;
    text[..text.split_inclusive('\n').take_while(is_inside).map(str::len).sum()].trim()
}
