//! Where a value ends. A password can have any character in it, so in doubt the value goes on.

use super::spelling::is_prose;
use super::{NEAR, first_bytes, first_line, is_blank, leading};

/// What can open a quotation, and what closes it. The last is a quote as it stands inside a JSON string.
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

/// A piece of text that may be a credential.
#[derive(Clone, Copy)]
pub struct PossibleSecret<'a> {
    /// As much as it takes to judge the value. [`Value::to_its_end`] has all of it.
    pub text: &'a str,
    pub is_quoted: bool,
    /// From the value's start to the end of the text.
    pub onwards: &'a str,
    end: ValueEnd,
}

/// What ends a value.
#[derive(Clone, Copy)]
enum ValueEnd {
    Quote(&'static str),
    /// A space, or this character where another `name=` follows it, as `&` in a query.
    Space(Option<char>),
    EndOfText,
}

impl<'a> PossibleSecret<'a> {
    /// The value that `rest` begins with. `separator` is what parts it from the next pair, if it is one of several.
    pub fn at(rest: &'a str, separator: Option<char>) -> Self {
        let quote = QUOTES.iter().find(|(opener, _)| rest.starts_with(opener));
        let (onwards, end) = match quote {
            Some((opener, closer)) => (&rest[opener.len()..], ValueEnd::Quote(closer)),
            None => (rest, ValueEnd::Space(separator)),
        };
        PossibleSecret { text: end.cut(first_bytes(onwards, NEAR)), is_quoted: quote.is_some(), onwards, end }
    }

    /// All of `text`, for a value whose bounds are known already.
    pub fn whole(text: &'a str) -> Self {
        PossibleSecret {
            text: first_bytes(text, NEAR),
            is_quoted: true,
            onwards: text,
            end: ValueEnd::EndOfText,
        }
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

impl ValueEnd {
    fn cut(self, text: &str) -> &str {
        match self {
            // Only a value in triple quotes can have several lines.
            ValueEnd::Quote(closer @ ("\"\"\"" | "'''")) => text.split(closer).next().unwrap_or(text),
            ValueEnd::Quote(closer) => before_closing_quote(text, closer),
            ValueEnd::Space(separator) => before_space(text, separator),
            ValueEnd::EndOfText => text,
        }
    }
}

/// People paste a password between quotes without escaping those in it, so a quote ends the value only where
/// what follows could follow a value.
fn before_closing_quote<'a>(text: &'a str, closer: &str) -> &'a str {
    let mut last_quote = None;
    for (at, c) in text.char_indices() {
        if c == '\n' {
            return unclosed(&text[..at], last_quote);
        }
        if let Some(after) = text[at..].strip_prefix(closer) {
            let is_escaped = text[..at].ends_with('\\') && !text[..at].ends_with("\\\\");
            if !is_escaped && can_follow_value(after) {
                return &text[..at];
            }
            last_quote = Some(at);
        }
    }
    unclosed(text, last_quote)
}

/// The value on a `line` where no quote closes it. The opening quote may have been the password's own first
/// character, so the value runs to the end of the word that has the last quote, or else to the end of the line.
fn unclosed(line: &str, last_quote: Option<usize>) -> &str {
    match last_quote {
        Some(at) => &line[..at + before_space(&line[at..], None).len()],
        None => line,
    }
}

/// Whether `after` is what comes after a closing quote: the end of a word, or punctuation and then the next pair.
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
    /// Where a value ends in more [`CLOSERS`] than this, some of them are the password's own.
    const MOST_CLOSERS: usize = 4;
    let mut value = text;
    for (at, c) in text.char_indices() {
        if ends_unquoted_value(c, &text[at + c.len_utf8()..], separator) {
            value = &text[..at];
            break;
        }
    }
    let trimmed = value.trim_end_matches(CLOSERS);
    if value.len() - trimmed.len() <= MOST_CLOSERS { trimmed } else { value }
}

/// Whether `c` is a space, a separator before the next pair, or the start of a closing tag.
fn ends_unquoted_value(c: char, after: &str, separator: Option<char>) -> bool {
    let after = first_bytes(after, 64);
    !is_in_value(c)
        || (Some(c) == separator && begins_with_pair(after, "="))
        || (c == '<' && after.strip_prefix('/').is_some_and(|tag| begins_with_pair(tag, ">")))
}

/// Whether `text` begins with a name, and one of `signs` after it.
fn begins_with_pair(text: &str, signs: &str) -> bool {
    let name = leading(text, |c| c.is_ascii_alphabetic() || "_- ".contains(c));
    name.len() >= 2 && text[name.len()..].starts_with(|c| signs.contains(c)) && is_prose(name)
}

/// The lines at the start of `text` that are indented by more than `indent`, less the space around them.
pub fn indented_lines(text: &str, indent: usize) -> &str {
    let is_inside = |line: &&str| line.trim().is_empty() || leading(line, is_blank).len() > indent;
    let length = text.split_inclusive('\n').take_while(is_inside).map(str::len).sum();
    text[..length].trim()
}
