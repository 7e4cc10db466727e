//! What a project's folder already says about itself, so that `init` need not ask.

mod html;
mod manifest;
mod paragraph;
mod readme;

use std::path::Path;

use super::ProjectDir;
use crate::Problem;
use crate::text::{self, Limit};

/// Where decision records are usually kept.
#[rustfmt::skip]
const DECISION_FOLDERS: [&str; 9] = [
    "docs/adr", "doc/adr", "adr", "docs/adrs", "docs/decisions", "decisions", "docs/architecture/decisions",
    "doc/architecture/decisions", "docs/architecture/adr",
];

const DECISION_LOGS: [&str; 3] = ["DECISIONS.md", "docs/DECISIONS.md", "docs/decisions.md"];

/// What people and agents have written down for agents.
#[rustfmt::skip]
const AGENT_NOTES: [&str; 9] = [
    "AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules", ".cursor/rules",
    ".clinerules", ".windsurfrules", "memory-bank",
];

pub struct Summary {
    pub text: String,
    /// The name of the file that it is from.
    pub source: String,
}

/// The manifest's description, or else the README's first sentence. A file that cannot be read gets a warning.
pub fn summary_of(dir: &Path, warnings: &mut Vec<Problem>) -> Option<Summary> {
    manifest::description_in(dir, warnings).or_else(|| readme::first_sentence_in(dir, warnings))
}

/// The folder of the project's decision records, or the one file that has them all.
pub fn decisions_in(dir: &Path) -> Option<&'static str> {
    let has_files = |name: &&str| dir.join(name).read_dir().is_ok_and(|mut files| files.next().is_some());
    let log = || DECISION_LOGS.into_iter().find(|name| dir.join(name).is_file());
    DECISION_FOLDERS.into_iter().find(has_files).or_else(log)
}

pub fn agent_notes_in(dir: &Path) -> Vec<&'static str> {
    AGENT_NOTES.into_iter().filter(|name| dir.join(name).exists()).collect()
}

/// A file of the project. A link in a repository from someone else must not bring in a file from outside it.
fn read(dir: &Path, name: &str, warnings: &mut Vec<Problem>) -> Option<String> {
    let path = dir.join(name);
    if !path.is_file() || !ProjectDir::new(dir.to_owned()).holds(name) {
        return None;
    }
    match text::read_file(&path, Limit::INPUT) {
        Ok(file) => Some(file.text),
        Err(error) => {
            warnings.push(Problem::from(error).about("passed over"));
            None
        }
    }
}
