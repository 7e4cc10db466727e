//! The entries that a command may look at. The rule for private entries is here and nowhere else.

use anyhow::{Result, bail};

use crate::model::{Entry, Lid};
use crate::store::Ledger;
use crate::{Command, Problem, hint, in_parallel};

pub struct VisibleEntries<'a> {
    ledger: &'a Ledger,
    lids: Vec<Lid>,
    /// The entry that the command line or a binding chose, which is reached even if it is private.
    chosen: Option<Lid>,
    /// Conflict copies that are passed over.
    pub warnings: Vec<Problem>,
}

impl<'a> VisibleEntries<'a> {
    pub fn only(ledger: &'a Ledger, chosen: Lid) -> Result<Self> {
        ledger.ensure_has(&chosen)?;
        Ok(VisibleEntries::all_of(ledger, vec![chosen.clone()], Some(chosen)))
    }

    pub fn all(ledger: &'a Ledger, chosen: Option<Lid>) -> Result<Self> {
        let listing = ledger.listing_by_name()?;
        let warnings = listing.copies.iter().map(|copy| copy.warning()).collect();
        Ok(VisibleEntries { ledger, lids: listing.lids, chosen, warnings })
    }

    /// Reaches only `lids`. A private entry among them is left out, unless it is `chosen`.
    pub fn all_of(ledger: &'a Ledger, lids: Vec<Lid>, chosen: Option<Lid>) -> Self {
        VisibleEntries { ledger, lids, chosen, warnings: Vec::new() }
    }

    pub fn lids(&self) -> &[Lid] {
        &self.lids
    }

    pub fn is_chosen(&self, lid: &Lid) -> bool {
        self.chosen.as_ref() == Some(lid)
    }

    /// `None` for an entry that is private, and is not the chosen one.
    pub fn open(&self, lid: &Lid) -> Result<Option<Entry>> {
        let entry = self.read(lid)?;
        Ok(self.may_show(&entry).then_some(entry))
    }

    /// Reads an entry even if its text may not be shown. An error quotes nothing from such an entry.
    pub fn read(&self, lid: &Lid) -> Result<Entry, Problem> {
        self.ledger.read(lid).map_err(|error| self.discreet(lid, error.into()))
    }

    pub fn may_show(&self, entry: &Entry) -> bool {
        self.is_chosen(entry.lid()) || !entry.is_private()
    }

    /// A problem with an entry's file, without the line that it quotes if that is not to be shown.
    pub fn discreet(&self, lid: &Lid, problem: Problem) -> Problem {
        if self.is_chosen(lid) { problem } else { self.ledger.without_private_text(lid, problem) }
    }

    /// The entry in which to look for the record whose id has this `ending`: the chosen one, unless only another
    /// has it.
    pub fn entry_with_record(&self, ending: &str) -> Result<Entry> {
        let mut problem_in_chosen = None;
        if let Some(lid) = &self.chosen
            && self.lids.contains(lid)
        {
            let chosen = self.ledger.read(lid)?;
            if self.lids.len() == 1 {
                return Ok(chosen);
            }
            problem_in_chosen = chosen.log().find(ending).err();
            if problem_in_chosen.is_none() {
                return Ok(chosen);
            }
        }
        let mut found = self.others_with_record(ending);
        if found.len() > 1 {
            let lids: Vec<_> = found.iter().map(|entry| entry.lid().as_str()).collect();
            bail!(
                Problem::new(format!("\"{ending}\" names a record in each of {}", lids.join(", ")))
                    .hint("give the lid too")
            );
        }
        match (found.pop(), problem_in_chosen) {
            (Some(entry), _) => Ok(entry),
            (None, Some(problem)) => bail!(problem),
            (None, None) => bail!(
                Problem::new(format!("no record has an id that ends in \"{ending}\""))
                    .hint(hint![Command::new("log --all"), " shows the ids"])
            ),
        }
    }

    /// An entry that cannot be read is passed over.
    fn others_with_record(&self, ending: &str) -> Vec<Entry> {
        let open_if_it_has_it = |lid: &Lid| {
            if self.is_chosen(lid) {
                return None;
            }
            let Ok(Some(entry)) = self.open(lid) else { return None };
            let has_it = entry.log().find(ending).is_ok();
            has_it.then_some(entry)
        };
        in_parallel(&self.lids, open_if_it_has_it).into_iter().flatten().collect()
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
