//! Taking in one entry that the remote changed.

use anyhow::Result;

use super::{Received, merge};
use crate::Problem;
use crate::entry::{Entry, Lid};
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
    let (stored, path) = (writer.begin(lid)?, ledger.path(lid));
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
    match ours {
        None => {
            base.inspect(|_| stays("deleted", "changed"));
            writer.save(stored, their_bytes).map(|()| Some(Received::Added))
        }
        Some(_) if ours == base => writer.save(stored, their_bytes).map(|()| Some(Received::Updated)),
        Some(ours) => {
            let base = base.and_then(|base| parse(base, "the base").ok());
            let mut merged = merge(base.as_ref(), parse(ours, &path.to_string_lossy())?, &theirs)?;
            warnings.append(&mut merged.warnings);
            merged
                .is_changed
                .then(|| writer.save(stored, &merged.entry.bytes()).map(|()| Received::Merged))
                .transpose()
        }
    }
}
