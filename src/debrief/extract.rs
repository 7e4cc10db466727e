//! Finds the update object in whatever was copied from a chat page, and undoes what the page did to it.

use std::iter::Peekable;
use std::str::CharIndices;

use super::KEY;

const OPENING_QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// An update object in a paste.
pub struct Found<'a> {
    /// An object that is cut short is left as it is.
    pub json: String,
    /// What follows it, up to the next one.
    pub after: &'a str,
}

/// Every update object in `pasted`, in order.
pub fn objects(pasted: &str) -> impl Iterator<Item = Found<'_>> {
    let mut starts =
        pasted.match_indices(KEY_HEAD).filter_map(|(at, _)| start_of_object(pasted, at)).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()?;
        Some(Repair::of(&pasted[start..starts.peek().copied().unwrap_or(pasted.len())]))
    })
}

/// The two halves of the key. Pages that copy as Markdown escape the underscore between them.
const KEY_HEAD: &str = KEY.split_at(3).0;
const KEY_TAIL: &str = KEY.split_at(3).1;

/// Where the brace is, if the key of an update object is at `at`.
fn start_of_object(pasted: &str, at: usize) -> Option<usize> {
    let after = pasted[at + KEY_HEAD.len()..].trim_start_matches('\\').strip_prefix(KEY_TAIL)?;
    let body = after.strip_prefix(OPENING_QUOTES)?.trim_start_matches(is_padding).strip_prefix(':')?;
    // Prose may quote the object's form.
    let content = body.trim_start_matches(|c| is_padding(c) || c == '{');
    if content.starts_with("...") || content.starts_with('…') {
        return None;
    }
    let before = pasted[..at]
        .strip_suffix(OPENING_QUOTES)?
        .trim_end_matches(|c: char| is_padding(c) || c.is_ascii_digit());
    Some(before.strip_suffix('{')?.len())
}

/// Spaces of every kind, invisible characters, and the marks of a quotation.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '>' | '│')
}

struct Repair<'a> {
    source: &'a str,
    chars: Peekable<CharIndices<'a>>,
    json: String,
    /// A page that did this to the indentation did it to the text too.
    has_hard_spaces: bool,
}

impl<'a> Repair<'a> {
    fn of(source: &'a str) -> Found<'a> {
        let mut repair = Repair {
            source,
            chars: source.char_indices().peekable(),
            json: String::new(),
            has_hard_spaces: false,
        };
        let mut depth = 0usize;
        while let Some((at, c)) = repair.chars.next() {
            match c {
                _ if OPENING_QUOTES.contains(&c) => repair.string(c),
                '/' if source[at..].starts_with("//") => repair.skip_to(at, "\n"),
                '/' if source[at..].starts_with("/*") => repair.skip_to(at + 2, "*/"),
                '\n' => repair.new_line(),
                '`' if source[at..].starts_with("```") => {
                    return Found { json: repair.json, after: &source[at..] };
                }
                '\\' => {}
                _ if is_padding(c) => {
                    repair.has_hard_spaces |= c == '\u{A0}';
                    repair.json.push(' ');
                }
                _ => {
                    repair.json.push(c);
                    depth = (depth + usize::from(matches!(c, '{' | '[')))
                        .saturating_sub(usize::from(matches!(c, '}' | ']')));
                    if depth == 0 {
                        return Found { json: repair.json, after: &source[at + 1..] };
                    }
                }
            }
        }
        Found { json: repair.json, after: "" }
    }

    fn skip_to(&mut self, from: usize, end: &str) {
        let stop =
            self.source[from..].find(end).map_or(self.source.len(), |at| from + at + end.trim_end().len());
        while self.chars.next_if(|(at, _)| *at < stop).is_some() {}
    }

    /// Drops the line number that some code views copy along. No value of a reply is a number at the start of a line.
    fn new_line(&mut self) {
        self.json.push('\n');
        while self.chars.next_if(|(_, c)| c.is_ascii_digit()).is_some() {}
    }

    fn string(&mut self, opened_with: char) {
        self.json.push('"');
        while let Some((at, c)) = self.chars.next() {
            let rest = &self.source[at + c.len_utf8()..];
            // Where the page curled the quotes, one that ends a string looks like one inside it.
            let ends_value = || {
                rest.trim_start_matches(is_padding).starts_with([',', ':', ']', '}'])
                    && !continues_prose(rest)
            };
            match c {
                '"' if opened_with == '"' => return self.json.push('"'),
                _ if opened_with != '"' && OPENING_QUOTES.contains(&c) && ends_value() => {
                    return self.json.push('"');
                }
                '"' => self.json.push_str("\\\""),
                '\\' => match self.chars.next() {
                    Some((_, escaped @ ('"' | '\\' | '/' | 'b' | 'f' | 'n' | 'r' | 't' | 'u'))) => {
                        self.json.extend(['\\', escaped])
                    }
                    Some((_, escaped)) if "_*[]#“”".contains(escaped) => self.json.push(escaped),
                    other => self.json.extend(['\\'].into_iter().chain(other.map(|(_, c)| c))),
                },
                '\n' => self.json.push_str("\\n"),
                '\t' => self.json.push_str("\\t"),
                '\r' => {}
                '\u{A0}' if self.has_hard_spaces => self.json.push(' '),
                _ => self.json.push(c),
            }
        }
    }
}

/// Whether `rest` is like `, and so on`, which no JSON is.
fn continues_prose(rest: &str) -> bool {
    let after =
        rest.trim_start_matches(is_padding).get(1..).unwrap_or_default().trim_start_matches(is_padding);
    after.starts_with(char::is_alphabetic)
        && rest.starts_with([',', ':'])
        && !["true", "false", "null"].iter().any(|it| after.starts_with(it))
}
