//! A document's habits of indentation and line ends, and new values written in them.

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;

use super::{Document, MAX_DEPTH, Value};
use crate::Problem;

pub(super) const BLANKS: [char; 2] = [' ', '\t'];
pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(super) struct Layout<'a> {
    text: &'a str,
    pub newline: &'static str,
    /// One level of indentation, or `None` in a document that keeps its keys on one line.
    pub unit: Option<&'a str>,
    /// What follows a colon, and a comma within a line.
    pub space: &'static str,
}

impl<'a> Layout<'a> {
    pub fn of(document: &'a Document) -> Self {
        let text = document.text();
        let newline = match text.find(LINE_ENDS).map(|at| &text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        let mut layout = Layout { text, newline, unit: Some("  "), space: " " };
        if let Some(first) = document.root().members().next() {
            layout.unit =
                document.root().members().find_map(|it| layout.own_line_indent(it.member_span().start));
            layout.space = if text[..first.span().start].ends_with(':') { "" } else { " " };
        }
        layout
    }

    /// The indentation before `at`, if nothing else precedes it on its line.
    pub fn own_line_indent(&self, at: usize) -> Option<&'a str> {
        let before = self.text[..at].trim_end_matches(BLANKS);
        before.ends_with(LINE_ENDS).then(|| &self.text[before.len()..at])
    }

    /// The indentation of the line that holds `at`, or `None` in a document on one line.
    pub fn line_indent(&self, at: usize) -> Option<&'a str> {
        self.unit?;
        let line = &self.text[self.text[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1)..at];
        Some(&line[..line.len() - line.trim_start_matches(BLANKS).len()])
    }

    /// `value` spread over lines from `indent` on, or on one line if there is no `indent`.
    pub fn write(&self, value: &Value, indent: Option<&str>, depth: usize) -> Result<String> {
        let parsed = value.parse()?;
        if depth + parsed.depth > MAX_DEPTH {
            bail!(too_deep());
        }
        if parsed.depth == 0 || (indent.is_none() && self.space.is_empty()) {
            return Ok(value.to_string());
        }
        let unit = indent.and(self.unit.or(Some("  "))).unwrap_or_default();
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(unit.as_bytes());
        parsed.root().serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
        // Strings spell their line breaks as escapes, so each real one is layout.
        let pretty = String::from_utf8(bytes)?;
        Ok(match indent {
            Some(indent) => pretty.replace('\n', &[self.newline, indent].concat()),
            None => pretty.replace(",\n", ", ").replace('\n', ""),
        })
    }
}

pub(super) fn too_deep() -> Problem {
    Problem::new(format!("the change would take nesting over the limit of {MAX_DEPTH}"))
        .hint("flatten the value")
}
