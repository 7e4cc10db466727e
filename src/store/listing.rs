//! Which files in the ledger are entries, and which are copies that a sync tool left behind.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Ledger;
use crate::Problem;
use crate::model::Lid;

#[derive(Default)]
pub struct Listing {
    /// Sorted.
    pub lids: Vec<Lid>,
    pub copies: Vec<ConflictCopy>,
}

pub struct ConflictCopy {
    pub of: Lid,
    pub path: PathBuf,
}

impl ConflictCopy {
    pub fn warning(&self) -> Problem {
        let name = self.path.file_name().unwrap_or_default().display();
        Problem::new(format!("\"{name}\" is a conflict copy of {}, and is not read", self.of))
            .hint("`ulc merge` folds it in")
    }
}

impl Lid {
    /// The entry that a file is, going by its name alone.
    pub fn of_entry_file(name: &str) -> Option<Lid> {
        name.strip_suffix(".json").filter(|stem| marked_original(stem).is_none())?.parse().ok()
    }
}

/// Why `lid` cannot be added beside `others`, if one of them differs from it only in case.
pub fn case_twin_problem(lid: &Lid, others: &[Lid]) -> Option<Problem> {
    fn folded(lid: &Lid) -> impl Iterator<Item = char> {
        lid.as_str().chars().flat_map(char::to_lowercase)
    }
    let twin = others.iter().find(|other| *other != lid && folded(other).eq(folded(lid)))?;
    let problem = Problem::new(format!("{lid} differs from the entry {twin} only in case"));
    Some(problem.hint("rename one of them: on macOS and Windows the two would be one file"))
}

impl Ledger {
    pub fn listing(&self) -> Result<Listing> {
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
            match marked_original(stem).or_else(|| self.numbered_original(stem)) {
                Some(of) => listing.copies.push(ConflictCopy { of, path: file.path() }),
                None if file.file_type().is_ok_and(|kind| kind.is_dir()) => {}
                None => listing.lids.extend(stem.parse()),
            }
        }
        listing.lids.sort_unstable();
        listing.copies.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(listing)
    }

    /// iCloud's `shop 2` and Google Drive's `shop (1)` are names that people choose too,
    /// so they count as copies only if the file still says that it is `shop`.
    fn numbered_original(&self, stem: &str) -> Option<Lid> {
        let (original, number) = stem.rsplit_once(' ')?;
        number.trim_matches(['(', ')']).parse::<u8>().ok()?;
        let original: Lid = original.parse().ok().filter(|lid| self.has(lid))?;
        let copy = self.read_at(&original, &self.dir().join(format!("{stem}.json"))).ok()?;
        (copy.get("lid")?.text()? == original.as_str()).then_some(original)
    }
}

/// The entry that a name like `shop (conflicted copy)` or `shop.sync-conflict-…` is a copy of.
pub(super) fn marked_original(stem: &str) -> Option<Lid> {
    if !stem.contains(['(', '.', '_']) {
        return None;
    }
    let lower = stem.to_ascii_lowercase();
    let in_brackets = ["conflicted copy", "case conflict", "sfconflict", "conflict 2"]
        .iter()
        .filter_map(|mark| lower[..lower.find(mark)?].rfind('('))
        .min();
    let end = in_brackets.or_else(|| lower.find(".sync-conflict-")).or_else(|| lower.find("_conflict-2"))?;
    stem[..end].trim_end().parse().ok()
}
