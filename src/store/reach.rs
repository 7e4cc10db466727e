//! The entries that a command may look at. The rule for private entries is here and nowhere else.

use anyhow::Result;
use rayon::prelude::*;

use super::Ledger;
use crate::Problem;
use crate::entry::{Entry, Lid};

pub struct Reach<'a> {
    ledger: &'a Ledger,
    lids: Vec<Lid>,
    /// The entry that the command line or a binding chose, which is reached even if it is private.
    chosen: Option<Lid>,
    /// Conflict copies that are passed over.
    pub warnings: Vec<Problem>,
}

impl<'a> Reach<'a> {
    pub fn only(ledger: &'a Ledger, chosen: Lid) -> Result<Self> {
        ledger.ensure_has(&chosen)?;
        Ok(Reach { ledger, lids: vec![chosen.clone()], chosen: Some(chosen), warnings: Vec::new() })
    }

    pub fn all(ledger: &'a Ledger, chosen: Option<Lid>) -> Result<Self> {
        let listing = ledger.listing()?;
        let warnings = listing.copies.iter().map(|copy| copy.warning()).collect();
        Ok(Reach { ledger, lids: listing.lids, chosen, warnings })
    }

    /// Keeps one entry at most, and reaches nothing that was out of reach before.
    pub fn narrowed_to(mut self, lid: &Lid) -> Self {
        self.lids.retain(|own| own == lid);
        self
    }

    pub fn lids(&self) -> &[Lid] {
        &self.lids
    }

    pub fn is_chosen(&self, lid: &Lid) -> bool {
        self.chosen.as_ref() == Some(lid)
    }

    /// `None` for an entry that is private, and someone else's.
    pub fn open(&self, lid: &Lid) -> Result<Option<Entry>> {
        Ok(Some(self.ledger.read(lid)?).filter(|entry| self.is_chosen(lid) || !entry.is_private()))
    }

    /// Every entry within reach, and what kept each broken one from being read.
    pub fn open_all(&self) -> (Vec<Entry>, Vec<Problem>) {
        let (mut entries, mut broken) = (Vec::new(), Vec::new());
        for opened in in_parallel(&self.lids, |lid| self.open(lid)) {
            match opened {
                Ok(entry) => entries.extend(entry),
                Err(error) => broken.push(error.into()),
            }
        }
        (entries, broken)
    }
}

/// Maps `items` on all cores, in order. Starting the threads costs more than reading a few entries.
pub fn in_parallel<I: Sync, T: Send>(items: &[I], map: impl Fn(&I) -> T + Sync + Send) -> Vec<T> {
    match items.len() {
        0..4 => items.iter().map(map).collect(),
        _ => items.par_iter().map(map).collect(),
    }
}
