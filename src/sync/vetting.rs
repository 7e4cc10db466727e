//! Whether a remote is a ledger's. A sync pushes every entry, so a project's own repository must never pass for one.

use std::collections::BTreeMap;

use anyhow::Result;

use super::git::{Git, Oid};
use crate::model::{Entry, Lid};
use crate::{Command, Hint, Problem, hint, text};

/// What a host puts in a new repository, with any extension.
const BOILERPLATE: [&str; 7] =
    ["readme", "license", "licence", "copying", ".gitignore", ".gitattributes", ".gitkeep"];

/// What one commit has at its top level, apart from boilerplate.
struct TopLevel {
    has_entries: bool,
    other_names: Vec<String>,
}

/// Why the remote is refused, if it is. Files that someone has added to a ledger since do not count against it.
pub fn refusal(git: &Git, branches: &BTreeMap<String, Oid>) -> Result<Option<Problem>> {
    for (branch, tip) in branches {
        let TopLevel { has_entries, other_names } = TopLevel::of(git, tip)?;
        if other_names.is_empty() {
            continue;
        }
        // It is a ledger's if it had entries already when the first of the other files came.
        if has_entries {
            let first_with_others = git.first_commit_with(tip, &other_names)?;
            if TopLevel::of(git, &first_with_others)?.has_entries {
                continue;
            }
        }
        let names = text::excerpt(&other_names.join(", "), 100);
        let message = format!(
            "the remote holds something other than a ledger, so nothing was sent: {branch} has {names}"
        );
        return Ok(Some(Problem::new(message).hint(hint_at_new_remote())));
    }
    Ok(None)
}

pub fn hint_at_new_remote() -> Hint {
    hint!["make an empty private repository, then run: ", Command::new("sync --remote URL")]
}

impl TopLevel {
    fn of(git: &Git, commit: &str) -> Result<Self> {
        let tree = git.tree(Some(commit))?;
        let json_files = tree.iter().filter(|(name, item)| name.ends_with(".json") && item.is_file());
        let blobs = git.blobs(&json_files.map(|(_, item)| &item.oid).collect::<Vec<_>>())?;
        let mut top_level = TopLevel { has_entries: false, other_names: Vec::new() };
        for (name, item) in &tree {
            if blobs.get(&item.oid).is_some_and(|bytes| is_entry(name, bytes)) {
                top_level.has_entries = true;
            } else if !(item.is_file() && is_boilerplate(name)) {
                top_level.other_names.push(name.clone());
            }
        }
        Ok(top_level)
    }
}

/// The test is stricter than for a file in a ledger, since other tools' settings have a `project` too.
fn is_entry(name: &str, bytes: &[u8]) -> bool {
    let Some(Ok(lid)) = name.strip_suffix(".json").map(Lid::from_stored) else { return false };
    match Entry::from_bytes(&lid, bytes.to_vec(), name) {
        Ok(entry) => {
            entry.stated_lid().is_some() || (!entry.project().is_empty() && !entry.summary().is_empty())
        }
        Err(_) => memchr::memmem::find(bytes, b"\"lid\"").is_some(),
    }
}

fn is_boilerplate(name: &str) -> bool {
    let stem = std::path::Path::new(name).file_stem().unwrap_or_default();
    BOILERPLATE.iter().any(|known| stem.eq_ignore_ascii_case(known))
}
