//! Rewrites reStructuredText and AsciiDoc as Markdown, so that one reader serves all three.
//!
//! Only the markup that gives a record its shape is rewritten: headings, fields, tables, notices, links
//! and code. All else stays as the author typed it.

mod asciidoc;
mod rst;

use crate::model::Markup;

pub fn as_markdown(file: &str, text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match Markup::of_file(file) {
        Some(Markup::ReStructuredText) => rst::as_markdown(&text),
        Some(Markup::AsciiDoc) => asciidoc::as_markdown(&text),
        Some(Markup::Markdown) | None => text,
    }
}

/// Both languages write a field as `:name: value`.
fn field(line: &str) -> Option<String> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    (value.is_empty() || value.starts_with(' ')).then(|| format!("- {name}:{value}"))
}

/// A table's row as an item of a list, with its first cell as the label.
fn row<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let cells: Vec<_> = cells.map(str::trim).filter(|cell| !cell.is_empty()).collect();
    match cells.split_first() {
        Some((label, rest)) if !rest.is_empty() => {
            format!("- {}: {}", label.trim_end_matches(':'), rest.join("; "))
        }
        Some((only, _)) => format!("- {only}"),
        None => String::new(),
    }
}

/// A line that a reader of the rendered page does not see.
fn hidden(line: &str) -> String {
    format!("<!-- {} -->", line.trim().replace("-->", "-- >"))
}

/// Whether `line` is `shortest` or more of one punctuation mark.
fn is_rule(line: &str, shortest: usize) -> bool {
    let is_repeated = |mark: char| mark.is_ascii_punctuation() && line.chars().all(|c| c == mark);
    line.len() >= shortest && line.chars().next().is_some_and(is_repeated)
}
