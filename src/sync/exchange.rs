//! Taking in one entry that the remote changed.

use anyhow::{Result, bail};
use foldhash::HashSet;

use super::{Received, merge};
use crate::Problem;
use crate::model::{Entry, Lid};
use crate::store::{Ledger, Writer};
use crate::text::{self, Limit};

/// An entry's bytes when the two sides last agreed, and on the remote now. They differ.
pub struct Versions<'a> {
    pub base: Option<&'a [u8]>,
    pub theirs: Option<&'a [u8]>,
}

/// Our side is the file as it is now, under the lock, so a write made during the fetch is part of it.
pub fn receive(
    ledger: &Ledger,
    writer: &Writer,
    lid: &Lid,
    versions: Versions,
    warnings: &mut Vec<Problem>,
) -> Result<Option<Received>> {
    let (stored, path) = (writer.begin(lid)?.by_sync(), ledger.path(lid));
    let ours = path.symlink_metadata().is_ok().then(|| text::read_bytes(&path, Limit::ENTRY)).transpose()?;
    let (ours, Versions { base, theirs }) = (ours.as_deref(), versions);
    let parse = |bytes: &[u8], name: &str| -> Result<Entry> {
        Limit::ENTRY.check(bytes.len() as u64, name)?;
        Ok(Entry::parse(lid.clone(), text::decode(bytes.to_vec(), name)?, name)?)
    };
    let mut stays = |here: &str, there: &str| {
        let message = format!("{lid} was {here} here and {there} on another machine, so it stays");
        warnings.push(Problem::new(message).hint("delete it again if you meant to"));
    };
    let Some(their_bytes) = theirs else {
        if ours.is_some() && ours == base {
            return writer.remove(stored).map(|()| Some(Received::Deleted));
        }
        ours.inspect(|_| stays("changed", "deleted"));
        return Ok(None);
    };
    if ours == theirs {
        return Ok(None);
    }
    let theirs = parse(their_bytes, &format!("the remote's {}", lid.file_name()))?;
    let Some(our_bytes) = ours else {
        if !theirs.is_recognisable() {
            bail!(NotAnEntry);
        }
        base.inspect(|_| stays("deleted", "changed"));
        return writer.save(stored, their_bytes).map(|()| Some(Received::Added));
    };
    let ours = ensure_recognisable(parse(our_bytes, &path.to_string_lossy())?)?;
    let (theirs, had) =
        (ensure_recognisable(theirs)?, ours.records().map(|it| it.id().into_owned()).collect());
    let (result, received) = if Some(our_bytes) == base {
        (theirs, Received::Updated)
    } else {
        let mut merged = merge(base.and_then(|base| parse(base, "the base").ok()).as_ref(), ours, &theirs)?;
        warnings.append(&mut merged.warnings);
        if !merged.is_changed {
            return Ok(None);
        }
        (merged.entry, Received::Merged)
    };
    writer.save(stored, &result.bytes())?;
    warnings.extend(deletions(had, &result));
    Ok(Some(received))
}

/// An emptied file must not pass for the deletion of everything that was in it.
pub fn ensure_recognisable(entry: Entry) -> Result<Entry, Problem> {
    let hint = format!("restore it from .local/history/{}, or delete it", entry.lid());
    entry
        .is_recognisable()
        .then_some(entry)
        .ok_or_else(|| Problem::new("the file has no `lid` and no `project`").hint(hint))
}

/// Only a hand edit or a restored backup takes a record out of a log, so it is worth a word.
fn deletions(mut had: HashSet<String>, now: &Entry) -> Option<Problem> {
    now.records().for_each(|record| _ = had.remove(&*record.id()));
    let message = format!("{}: another machine deleted {}", now.lid(), text::count(had.len(), "record"));
    (!had.is_empty()).then(|| {
        Problem::new(message).hint(format!("the version that has them is in .local/history/{}", now.lid()))
    })
}

/// A JSON file on the remote that is something else, such as a `package.json`.
#[derive(Debug)]
pub struct NotAnEntry;

impl std::fmt::Display for NotAnEntry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("not an entry")
    }
}
