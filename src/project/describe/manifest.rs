//! The description in a package's manifest.

use std::path::Path;

use super::{Summary, read};
use crate::json::{Document, Path as JsonPath};
use crate::model::is_placeholder;
use crate::{Place, Problem, text};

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

pub fn description_in(dir: &Path, warnings: &mut Vec<Problem>) -> Option<Summary> {
    for (name, keys) in MANIFESTS {
        let Some(file) = read(dir, name, warnings) else { continue };
        let found =
            if name.ends_with(".json") { in_json(file, name, keys) } else { in_toml(&file, name, keys) };
        match found {
            Ok(Some(description)) => {
                let text = text::one_line(&description, usize::MAX);
                if says_something(&text) {
                    return Some(Summary { text, source: name.to_owned() });
                }
            }
            Ok(None) => {}
            Err(problem) => warnings.push(problem.about("passed over")),
        }
    }
    None
}

fn in_json(file: String, name: &str, keys: &[&str]) -> Result<Option<String>, Problem> {
    let document = Document::parse(file, name)?;
    let text_at = |dotted: &&str| JsonPath::dotted(dotted).find(document.root())?.as_str();
    Ok(keys.iter().find_map(text_at).map(String::from))
}

fn in_toml(file: &str, name: &str, keys: &[&str]) -> Result<Option<String>, Problem> {
    let explain = |error: toml::de::Error| {
        Problem::new(error.message()).at(Place::new(name, file, error.span().unwrap_or_default()))
    };
    let root = toml::Value::Table(file.parse().map_err(explain)?);
    let text_at = |dotted: &&str| dotted.split('.').try_fold(&root, |value, key| value.get(key))?.as_str();
    Ok(keys.iter().find_map(text_at).map(String::from))
}

/// `npm init` takes the README's first line for a description, even if that is a badge or a heading.
fn says_something(text: &str) -> bool {
    let is_markup = text.starts_with(['<', '#', '!', '[', '>']);
    let is_generated = GENERATED.iter().any(|start| text.to_lowercase().starts_with(start));
    let is_one_word = text.is_ascii() && !text.contains(' ');
    !(is_markup || is_generated || is_one_word || is_placeholder(text))
}
