//! An entry in a team's repository that git left with conflict markers.

use anyhow::Result;

use crate::model::{Entry, Lid};
use crate::store::{Ledger, Received};
use crate::text::{self, Decoded, Limit};

/// Merges the two sides of the markers and saves the result. `None` if the entry has no markers.
pub fn resolve_markers(ledger: &Ledger, lid: &Lid, dry_run: bool) -> Result<Option<Received>> {
    let mut writer = (!dry_run).then(|| ledger.lock()).transpose()?;
    let transaction = writer.as_mut().map(|writer| writer.open(lid)).transpose()?;
    let Decoded { text, encoding } = text::read_file(&ledger.path(lid), Limit::ENTRY)?;
    let Some([ours, base, theirs]) = split(&text) else { return Ok(None) };
    let parse =
        |text, side| Entry::parse(lid.clone(), Decoded { text, encoding }, &format!("{side} side of {lid}"));
    // Only the diff3 style of conflict shows the base.
    let base = text.contains("\n|||||||").then(|| parse(base, "the base").ok()).flatten();
    let (ours, theirs) = (parse(ours, "our")?, parse(theirs, "their")?);
    match transaction {
        Some(mut transaction) => transaction.save_both(&ours, &theirs, base).map(Some),
        None => Ok(Some(Received::default())),
    }
}

/// Our side, the base and their side, each with the lines that were not in conflict.
fn split(text: &str) -> Option<[String; 3]> {
    let mut sides = [const { String::new() }; 3];
    let (mut within, mut has_markers) = (0..3, false);
    for line in text.split_inclusive('\n') {
        within = match line.get(..7) {
            Some("<<<<<<<") => 0..1,
            Some("|||||||") => 1..2,
            Some("=======") => 2..3,
            Some(">>>>>>>") => 0..3,
            _ => {
                sides[within.clone()].iter_mut().for_each(|side| side.push_str(line));
                continue;
            }
        };
        has_markers = true;
    }
    has_markers.then_some(sides)
}
