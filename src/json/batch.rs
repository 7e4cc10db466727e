//! Many values in one text: a JSON array, or JSON Lines.

use super::{Document, Node};
use crate::{Place, Problem};

/// Calls `visit` with the line of each value and the value, or with why that line could not be read.
///
/// A bad line costs only itself. An array has no such seams, so it must parse as a whole.
pub fn for_each_in_batch(
    text: &str,
    name: &str,
    mut visit: impl FnMut(usize, Result<Node, Problem>),
) -> Result<(), Problem> {
    let mut lines = LineCounter { text, at: 0, line: 1 };
    let (mut at, mut is_first_value) = (0, true);
    loop {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}' || c == ',');
        at = text.len() - rest.len();
        let first_line = || rest.split(['\n', '\r']).next().unwrap_or_default();
        match Document::parse_prefix(rest, name) {
            _ if rest.is_empty() => return Ok(()),
            Ok(document) => {
                for item in document.root().items() {
                    visit(lines.line_of(at + item.span().start), Ok(item));
                }
                at += document.text().len();
                is_first_value = false;
            }
            Err(_) if rest.starts_with("//") => at += first_line().len(),
            Err(_) if is_first_value && rest.starts_with('[') => {
                return Document::parse(text.to_owned(), name).map(drop);
            }
            Err(fault) => {
                let (problem, span) = fault.describe(rest);
                // A value that is spread over lines ends where the next one begins in the first column.
                let length = match first_line().trim_end() {
                    "{" => rest.find("\n{").unwrap_or(rest.len()),
                    _ => first_line().len(),
                };
                let mut place =
                    Place::new(name, &rest[..length], span.start.min(length)..span.end.min(length));
                let line = lines.line_of(at);
                place.line += line - 1;
                visit(line, Err(problem.at(place)));
                at += length;
                is_first_value = false;
            }
        }
    }
}

/// Line numbers for offsets that only grow.
struct LineCounter<'a> {
    text: &'a str,
    at: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn line_of(&mut self, at: usize) -> usize {
        self.line += memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.at..at]).count();
        self.at = at;
        self.line
    }
}
