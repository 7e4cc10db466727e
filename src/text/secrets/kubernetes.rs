//! In a Kubernetes Secret every value is secret, whatever it is called.

use super::spelling::{is_prose, looks_generated, parts};
use super::value::{PossibleSecret, indented_lines};
use super::verdict::stands_for_a_secret;
use super::{is_blank, leading, span_in};

const DATA_KEYS: [&str; 2] = ["data", "stringData"];
const LITERAL_FLAG: &str = "--from-literal";

/// The values of each Secret in YAML or indented JSON, and those given to `kubectl create secret`.
pub fn secret_data(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    // One search rules out nearly every text.
    if !text.contains(['\n', '=']) {
        return found;
    }
    if text.contains("create secret") {
        found.extend(text.split(LITERAL_FLAG).skip(1).filter_map(literal_value));
    }
    if text.contains("Secret") || text.contains("stringData") {
        for document in text.split("\n---") {
            found.extend(values_in(document));
        }
    }
    found.retain(|value| !stands_for_a_secret(&PossibleSecret::whole(value)));
    found
}

/// From `=name=value`, or ` 'name=value'`.
fn literal_value(after_flag: &str) -> Option<&str> {
    let argument = after_flag.strip_prefix(['=', ' '])?;
    let pair = PossibleSecret::at(argument, None);
    let (name, _) = pair.text.split_once('=')?;
    let value = if pair.is_quoted {
        pair.to_its_end().get(name.len() + 1..)?
    } else {
        PossibleSecret::at(&argument[name.len() + 1..], None).to_its_end()
    };
    Some(value)
}

/// The mapping under one of the [`DATA_KEYS`].
#[derive(Clone, Copy)]
struct DataSection {
    /// How far its own key is indented.
    indent: usize,
    is_base64: bool,
}

fn values_in(document: &str) -> Vec<&str> {
    let is_secret = document.lines().filter_map(key_and_value).any(|pair| pair == ("kind", "Secret"));
    let mut found = Vec::new();
    let mut section: Option<DataSection> = None;
    let mut end_of_block = 0;
    for line in document.lines().filter(|line| !line.trim().is_empty()) {
        let (indent, span) = (leading(line, is_blank).len(), span_in(document, line));
        if span.start < end_of_block {
            continue;
        }
        let Some((key, value)) = key_and_value(line) else { continue };
        let Some(around) = section.filter(|section| indent > section.indent) else {
            // A ConfigMap has `data` too, but only a Secret has `stringData`.
            let begins_section = DATA_KEYS.contains(&key) && (is_secret || key == "stringData");
            section = begins_section.then_some(DataSection { indent, is_base64: key == "data" });
            continue;
        };
        let begins_block = value.starts_with(['|', '>']) && value.len() <= 2;
        if begins_block {
            let block = indented_lines(&document[span.end..], indent);
            end_of_block = span_in(document, block).end;
            found.push(block);
        } else if !(around.is_base64 && is_illustration(value)) {
            found.push(value);
        }
    }
    found
}

/// Real `data` is Base64. Plain words there are an example in a document, and are judged by their name alone.
fn is_illustration(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_:.".contains(c))
        && parts(value).all(|part| part.len() <= 4 || is_prose(part))
        && !looks_generated(value)
}

/// `None` for a comment, and for a line that has no key.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let (key, rest) = (key.trim_matches([' ', '"', '-']), rest.trim());
    if key.starts_with('#') {
        return None;
    }
    let value = PossibleSecret::at(rest, None);
    Some((key, if value.is_quoted { value.to_its_end() } else { rest }))
}
