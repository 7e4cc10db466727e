//! Taking in one entry that the remote changed.

use anyhow::{Result, bail};

use super::Arrival;
use crate::Problem;
use crate::model::{Entry, Lid};
use crate::store::{Writer, mentions_privacy};

/// An entry's bytes when the two sides last agreed, and on the remote now. `None` stands for no file.
pub struct RemoteChange {
    pub base: Option<Vec<u8>>,
    pub theirs: Option<Vec<u8>>,
}

/// Returns what happened to the entry here, if anything did.
/// Our side is the file as it is now, under the lock, so a write made during the fetch is part of it.
pub fn receive(
    writer: &mut Writer,
    lid: &Lid,
    change: &RemoteChange,
    warnings: &mut Vec<Problem>,
) -> Result<Option<Arrival>> {
    let mut transaction = writer.open(lid)?;
    let (base, theirs) = (change.base.as_deref(), change.theirs.as_deref());
    let ours = transaction.entry()?;
    let is_ours = |bytes: Option<&[u8]>| ours.map(Entry::bytes).as_deref() == bytes;
    let was_only_renamed = base == theirs && ours.is_some();
    if is_ours(theirs) || was_only_renamed {
        return Ok(None);
    }
    let Some(theirs) = theirs else {
        if is_ours(base) {
            transaction.remove()?;
            return Ok(Some(Arrival::Deleted));
        }
        warnings.push(kept_despite_deletion(lid, "changed", "deleted"));
        return Ok(None);
    };
    let theirs = parse_remote(lid, theirs)?;
    let Some(ours) = ours else {
        if !theirs.is_recognisable() {
            bail!(NotAnEntry);
        }
        if base.is_some() {
            warnings.push(kept_despite_deletion(lid, "deleted", "changed"));
        }
        transaction.take(theirs)?;
        return Ok(Some(Arrival::Added));
    };
    ensure_recognisable(ours)?;
    ensure_recognisable(&theirs)?;
    if is_ours(base) {
        warnings.extend(transaction.take(theirs)?.warnings);
        return Ok(Some(Arrival::Updated));
    }
    let base = base.and_then(|base| Entry::from_bytes(lid, base.to_vec(), "the base").ok());
    let received = transaction.merge_in(theirs, base.as_ref())?;
    warnings.extend(received.warnings);
    Ok(received.has_news.then_some(Arrival::Merged))
}

fn kept_despite_deletion(lid: &Lid, here: &str, there: &str) -> Problem {
    let message = format!("{lid} was {here} here and {there} on another machine, so it stays");
    Problem::new(message).hint("delete it again if you meant to")
}

fn parse_remote(lid: &Lid, bytes: &[u8]) -> Result<Entry, Problem> {
    Entry::from_bytes(lid, bytes.to_vec(), &format!("the remote's {}", lid.file_name())).map_err(|error| {
        let problem = Problem::from(error);
        if mentions_privacy(bytes) { problem.without_quotations() } else { problem }
    })
}

/// An emptied file must not pass for the deletion of everything that was in it.
pub fn ensure_recognisable(entry: &Entry) -> Result<(), Problem> {
    if entry.is_recognisable() {
        return Ok(());
    }
    let hint = format!("restore it from .local/history/{}, or delete it", entry.lid());
    Err(Problem::new("the file has no `lid` and no `project`").hint(hint))
}

/// A JSON file on the remote that is something else, such as a `package.json`.
#[derive(Debug)]
pub struct NotAnEntry;

impl std::fmt::Display for NotAnEntry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("not an entry")
    }
}
