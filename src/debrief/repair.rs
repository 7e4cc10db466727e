//! Undoes what a chat page does to JSON: curled quotes, Markdown escapes, line numbers, comments and odd spaces.

use std::iter::Peekable;
use std::str::CharIndices;

pub const OPENING_QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// Spaces of every kind, invisible characters, and the marks of a quotation.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '>' | '│')
}

/// The object at the start of `source` as plain JSON, and the text after it.
pub fn first_object(source: &str) -> (String, &str) {
    let mut repair = Repair {
        source,
        chars: source.char_indices().peekable(),
        json: String::new(),
        has_hard_spaces: false,
    };
    let end = repair.copy_object();
    (repair.json, &source[end..])
}

struct Repair<'a> {
    source: &'a str,
    chars: Peekable<CharIndices<'a>>,
    json: String,
    /// Whether the indentation has no-break spaces. A page that put them there put them in the text too.
    has_hard_spaces: bool,
}

impl Repair<'_> {
    /// Returns where the object ends: at its closing brace, or else at a code fence or the end of the source.
    fn copy_object(&mut self) -> usize {
        let mut depth = 0usize;
        while let Some((at, c)) = self.chars.next() {
            let rest = &self.source[at..];
            match c {
                _ if OPENING_QUOTES.contains(&c) => self.copy_string(c),
                '/' if rest.starts_with("//") => self.skip_line_comment(),
                '/' if rest.starts_with("/*") => self.skip_block_comment(at),
                '\n' => self.new_line(),
                '`' if rest.starts_with("```") => return at,
                // Outside a string, a backslash can only be Markdown's escape of a bracket.
                '\\' => {}
                _ if is_padding(c) => {
                    self.has_hard_spaces |= c == '\u{A0}';
                    self.json.push(' ');
                }
                '{' | '[' => {
                    self.json.push(c);
                    depth += 1;
                }
                '}' | ']' => {
                    self.json.push(c);
                    depth = depth.saturating_sub(1);
                    if depth == 0 {
                        return at + 1;
                    }
                }
                _ => self.json.push(c),
            }
        }
        self.source.len()
    }

    fn skip_line_comment(&mut self) {
        while self.chars.next_if(|(_, c)| *c != '\n').is_some() {}
    }

    fn skip_block_comment(&mut self, start: usize) {
        let inside = start + "/*".len();
        let end = match self.source[inside..].find("*/") {
            Some(length) => inside + length + "*/".len(),
            None => self.source.len(),
        };
        while self.chars.next_if(|(at, _)| *at < end).is_some() {}
    }

    /// Drops the line number that some code views copy along. No value of a reply is a number at the start of a line.
    fn new_line(&mut self) {
        self.json.push('\n');
        while self.chars.next_if(|(_, c)| c.is_ascii_digit()).is_some() {}
    }

    fn copy_string(&mut self, opened_with: char) {
        self.json.push('"');
        while let Some((at, c)) = self.chars.next() {
            let is_closing_quote = if opened_with == '"' {
                c == '"'
            } else {
                // Where the page curled the quotes, one that ends a string looks like one inside it.
                OPENING_QUOTES.contains(&c) && can_follow_string(&self.source[at + c.len_utf8()..])
            };
            if is_closing_quote {
                self.json.push('"');
                return;
            }
            match c {
                '"' => self.json.push_str("\\\""),
                '\\' => self.copy_escape(),
                '\n' => self.json.push_str("\\n"),
                '\t' => self.json.push_str("\\t"),
                '\r' => {}
                '\u{A0}' if self.has_hard_spaces => self.json.push(' '),
                _ => self.json.push(c),
            }
        }
    }

    /// Copies what follows a backslash. The backslash is dropped if it is the page's, and not JSON's.
    fn copy_escape(&mut self) {
        match self.chars.next() {
            Some((_, escaped)) if "_*[]#“”".contains(escaped) => self.json.push(escaped),
            Some((_, escaped)) => self.json.extend(['\\', escaped]),
            None => self.json.push('\\'),
        }
    }
}

fn can_follow_string(rest: &str) -> bool {
    rest.trim_start_matches(is_padding).starts_with([',', ':', ']', '}']) && !continues_prose(rest)
}

/// Whether `rest` is like `, and so on`, which no JSON is.
fn continues_prose(rest: &str) -> bool {
    let Some(after_mark) = rest.strip_prefix([',', ':']) else { return false };
    let next = after_mark.trim_start_matches(is_padding);
    let is_json_word = ["true", "false", "null"].iter().any(|word| next.starts_with(word));
    next.starts_with(char::is_alphabetic) && !is_json_word
}
