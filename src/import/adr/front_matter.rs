//! The YAML or TOML between two rules at the top of a file, as lines of the form `label: value`.

use indexmap::IndexMap;
use serde_json::Value;

use super::line::{Line, LineKind};
use super::outline::body_lines;

/// The lines, and where the rest of the file starts.
pub fn read(markdown: &str) -> (Vec<Line>, usize) {
    let Some((source, end)) = between_rules(markdown) else { return (Vec::new(), 0) };
    let fields: Vec<String> = match serde_saphyr::from_str::<IndexMap<String, Value>>(source) {
        Ok(fields) => fields.iter().map(|(key, value)| format!("{key}: {}", as_text(value))).collect(),
        // Hugo's `key = "value"`, or something like `title: ADR-5: Queues`, which is common and is not YAML.
        Err(_) => source
            .lines()
            .filter(|line| !line.starts_with([' ', '\t']))
            .filter_map(|line| line.split_once([':', '=']))
            .map(|(key, value)| format!("{key}: {}", value.trim().trim_matches(['"', '\''])))
            .collect(),
    };
    let as_line = |text: String| {
        // A value is plain text, unless it has a link.
        let with_links = if text.contains("](") { body_lines(&text).into_iter().next() } else { None };
        let line = with_links.unwrap_or(Line { text, ..Line::default() });
        Line { kind: LineKind::FrontMatter, span: 0..end, ..line }
    };
    (fields.into_iter().map(as_line).collect(), end)
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// The text between the rules, and where the second rule ends.
fn between_rules(markdown: &str) -> Option<(&str, usize)> {
    let after_rule = ["---", "+++"].iter().find_map(|rule| markdown.trim_start().strip_prefix(rule))?;
    let rest = after_rule.trim_start_matches([' ', '\t']).strip_prefix('\n')?;
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "..." | "+++") {
            return Some((&rest[..length], markdown.len() - rest.len() + length + line.len()));
        }
        length += line.len();
    }
    None
}
