//! Which files in the ledger are entries, and which names a new one may have.

use std::io::ErrorKind;

use anyhow::{Context, Result, bail};
use foldhash::HashMap;

use super::conflict_copies::original_by_name;
use super::{ConflictCopy, Ledger};
use crate::model::Lid;
use crate::{Problem, in_parallel};

#[derive(Default)]
pub struct Listing {
    /// Sorted.
    pub lids: Vec<Lid>,
    pub copies: Vec<ConflictCopy>,
}

/// Lids by their letters in one case and one Unicode form. On macOS, two that differ only in those would be one file.
#[derive(Default)]
pub struct CaseTwins(HashMap<String, Vec<Lid>>);

impl CaseTwins {
    pub fn among(lids: &[Lid]) -> Self {
        let mut twins = CaseTwins::default();
        for lid in lids {
            twins.add(lid);
        }
        twins
    }

    pub fn add(&mut self, lid: &Lid) {
        self.0.entry(lid.folded()).or_default().push(lid.clone());
    }

    pub fn problem_with(&self, lid: &Lid) -> Option<Problem> {
        let twin = self.0.get(&lid.folded())?.iter().find(|other| *other != lid)?;
        let is_by_form = lid.as_str().to_lowercase() != twin.as_str().to_lowercase();
        let difference = if is_by_form { "Unicode form" } else { "case" };
        let problem = Problem::new(format!("{lid} differs from the entry {twin} only in {difference}"));
        Some(problem.hint("rename one of them: on macOS and Windows the two would be one file"))
    }
}

impl Lid {
    /// The entry that a file is, going by its name alone.
    pub fn of_entry_file(name: &str) -> Option<Lid> {
        let stem = name.strip_suffix(".json")?;
        if original_by_name(stem).is_some() {
            return None;
        }
        Lid::from_stored(stem).ok()
    }
}

impl Ledger {
    /// The entries and the copies. It looks inside each file.
    pub fn listing(&self) -> Result<Listing> {
        Ok(self.with_copies_found(self.listing_by_name()?))
    }

    /// The same going by names alone, so some of the lids may be copies. It suits a caller that will
    /// [read](Self::read) each file anyway, since reading refuses a copy.
    pub fn listing_by_name(&self) -> Result<Listing> {
        let cannot_list = || format!("cannot read the ledger {}", self.dir().display());
        let files = match self.dir().read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Listing::default()),
            files => files.with_context(cannot_list)?,
        };
        let mut listing = Listing::default();
        for file in files {
            let file = file.with_context(cannot_list)?;
            let name = file.file_name();
            let Some(stem) = name.to_str().and_then(|name| name.strip_suffix(".json")) else { continue };
            if let Some(of) = original_by_name(stem) {
                listing.copies.push(ConflictCopy { of, path: file.path(), own_lid: None });
            } else if !file.file_type().is_ok_and(|kind| kind.is_dir())
                && let Ok(lid) = Lid::from_stored(stem)
            {
                listing.lids.push(lid);
            }
        }
        listing.lids.sort_unstable();
        listing.copies.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(listing)
    }

    /// The copies of one entry that have its lid in their names, as those made by a program do.
    pub fn copies_named_after(&self, lid: &Lid) -> Vec<ConflictCopy> {
        let mut listing = self.listing_by_name().unwrap_or_default();
        listing.lids.retain(|other| other != lid && other.as_str().contains(lid.as_str()));
        self.with_copies_found(listing).copies.into_iter().filter(|copy| copy.of == *lid).collect()
    }

    /// Looks inside each file, and moves those that are copies from the lids to the copies.
    fn with_copies_found(&self, by_name: Listing) -> Listing {
        let mut listing = Listing { lids: Vec::new(), copies: by_name.copies };
        let copies = in_parallel(&by_name.lids, |lid| self.copy_named(lid));
        for (lid, copy) in by_name.lids.into_iter().zip(copies) {
            match copy {
                Some(copy) => listing.copies.push(copy),
                None => listing.lids.push(lid),
            }
        }
        listing
    }

    pub fn ensure_name_is_free(&self, lid: &Lid) -> Result<()> {
        self.ensure_name_is_free_of_others(lid, None)
    }

    /// `own` is the name that the entry is giving up.
    pub(super) fn ensure_name_is_free_of_others(&self, lid: &Lid, own: Option<&Lid>) -> Result<()> {
        if lid.as_str().starts_with('-') {
            bail!(
                Problem::new(format!("the lid {lid} would be taken for a flag")).hint("leave out the dash")
            );
        }
        if original_by_name(lid.as_str()).is_some() {
            bail!(
                Problem::new(format!("\"{lid}\" is how sync tools name a conflict copy"))
                    .hint("choose another lid")
            );
        }
        let mut others = self.listing_by_name()?.lids;
        others.retain(|other| Some(other) != own);
        match CaseTwins::among(&others).problem_with(lid) {
            Some(twin) => bail!(twin),
            None => Ok(()),
        }
    }
}
