//! An entry in a team's repository that git left with conflict markers.

use anyhow::Result;

use crate::model::{Entry, Lid};
use crate::store::{Ledger, Received};
use crate::text::{self, Decoded, Limit};

/// The whole file as each side had it: that side's lines in the conflicts, and all the lines outside them.
#[derive(Default)]
struct ConflictSides {
    ours: String,
    base: String,
    theirs: String,
}

/// Whose a line is, by the last marker above it.
enum LineOwner {
    Everyone,
    Ours,
    Base,
    Theirs,
}

/// Merges the two sides of the markers and saves the result. `None` if the entry has no markers.
pub fn resolve_markers(ledger: &Ledger, lid: &Lid, dry_run: bool) -> Result<Option<Received>> {
    let mut writer = if dry_run { None } else { Some(ledger.lock()?) };
    let transaction = match &mut writer {
        Some(writer) => Some(writer.open(lid)?),
        None => None,
    };
    let Decoded { text, encoding } = text::read_file(&ledger.path(lid), Limit::ENTRY)?;
    let Some(sides) = split(&text) else { return Ok(None) };
    let parse =
        |text, side| Entry::parse(lid.clone(), Decoded { text, encoding }, &format!("{side} side of {lid}"));
    // Only the diff3 style of conflict shows the base.
    let base = if text.contains("\n|||||||") { parse(sides.base, "the base").ok() } else { None };
    let ours = parse(sides.ours, "our")?;
    let theirs = parse(sides.theirs, "their")?;
    match transaction {
        Some(mut transaction) => Ok(Some(transaction.save_both(&ours, &theirs, base)?)),
        None => Ok(Some(Received::default())),
    }
}

/// `None` if `text` has no markers.
fn split(text: &str) -> Option<ConflictSides> {
    let mut sides = ConflictSides::default();
    let mut owner = LineOwner::Everyone;
    let mut has_markers = false;
    for line in text.split_inclusive('\n') {
        if let Some(next_owner) = owner_after_marker(line) {
            owner = next_owner;
            has_markers = true;
            continue;
        }
        match owner {
            LineOwner::Ours => sides.ours += line,
            LineOwner::Base => sides.base += line,
            LineOwner::Theirs => sides.theirs += line,
            LineOwner::Everyone => {
                sides.ours += line;
                sides.base += line;
                sides.theirs += line;
            }
        }
    }
    has_markers.then_some(sides)
}

fn owner_after_marker(line: &str) -> Option<LineOwner> {
    match line.get(..7)? {
        "<<<<<<<" => Some(LineOwner::Ours),
        "|||||||" => Some(LineOwner::Base),
        "=======" => Some(LineOwner::Theirs),
        ">>>>>>>" => Some(LineOwner::Everyone),
        _ => None,
    }
}
