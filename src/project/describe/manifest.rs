//! The description in a package's manifest.

use std::path::Path;

use super::{Summary, read};
use crate::json::{Document, Path as JsonPath};
use crate::model::is_placeholder;
use crate::text;

/// Each manifest, and the keys under which it may have a description.
const MANIFESTS: [(&str, &[&str]); 3] = [
    ("Cargo.toml", &["package.description", "workspace.package.description"]),
    ("package.json", &["description"]),
    ("pyproject.toml", &["project.description", "tool.poetry.description"]),
];

/// How the descriptions begin that generators write, and that say nothing of the project.
const GENERATED: [&str; 6] = [
    "add your description",
    "add a short description",
    "default template for",
    "a new project",
    "my webpack project",
    "this project was",
];

pub fn description_in(dir: &Path) -> Option<Summary> {
    MANIFESTS.iter().find_map(|(name, keys)| {
        let file = read(dir, name)?;
        let text = keys.iter().find_map(|key| {
            if name.ends_with(".json") { in_json(&file, key) } else { in_toml(&file, key) }
        })?;
        let text = text::one_line(&text, usize::MAX);
        says_something(&text).then(|| Summary { text, source: (*name).to_owned() })
    })
}

fn in_json(file: &str, key: &str) -> Option<String> {
    let document = Document::parse(file.to_owned(), "").ok()?;
    Some(JsonPath::dotted(key).find(document.root())?.as_str()?.into_owned())
}

fn in_toml(file: &str, dotted: &str) -> Option<String> {
    let root = toml::Value::Table(file.parse().ok()?);
    Some(dotted.split('.').try_fold(&root, |value, key| value.get(key))?.as_str()?.to_owned())
}

/// `npm init` takes the README's first line for a description, even if that is a badge or a heading.
fn says_something(text: &str) -> bool {
    let is_markup = text.starts_with(['<', '#', '!', '[', '>']);
    let is_generated = GENERATED.iter().any(|start| text.to_lowercase().starts_with(start));
    let is_one_word = text.is_ascii() && !text.contains(' ');
    !(is_markup || is_generated || is_one_word || is_placeholder(text))
}
