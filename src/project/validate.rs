//! Every check that there is, of an entry and of its place in the ledger.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{ProjectDir, Workspace};
use crate::model::{Entry, Findings, Level, Lid, List, time};
use crate::store::{CaseTwins, DraftFile};
use crate::{Command, Place, Problem, hint, in_parallel, text};

/// Each costs a count of the lines above it.
const MOST_CREDENTIALS: usize = 100;

pub struct Validation {
    /// How many were checked.
    pub entries: usize,
    pub by_entry: BTreeMap<Lid, Findings>,
}

impl Workspace {
    /// Checks one entry, or with `None` all of them.
    pub fn validate(&self, only: Option<&Lid>) -> Result<Validation> {
        let listing = self.ledger.listing()?;
        let lids = only.map_or(&listing.lids[..], std::slice::from_ref);
        let twins = CaseTwins::among(&listing.lids);
        let check = |lid: &Lid| {
            let mut findings = match self.ledger.read(lid) {
                Ok(entry) => self.check(&entry),
                Err(error) => Findings(vec![(Level::Error, error.into())]),
            };
            findings.0.extend(twins.problem_with(lid).map(|twin| (Level::Warning, twin)));
            (lid.clone(), findings)
        };
        let mut by_entry: BTreeMap<_, _> = in_parallel(lids, check).into_iter().collect();
        let mut warn = |lid: &Lid, warning| {
            if only.is_none_or(|only| only == lid) {
                by_entry.entry(lid.clone()).or_default().warn(warning);
            }
        };
        for (lid, notices) in self.ledger.take_notices() {
            notices.into_iter().for_each(|notice| warn(&lid, notice));
        }
        listing.copies.iter().for_each(|copy| warn(&copy.of, copy.warning()));
        DraftFile::unsaved(&self.ledger).iter().for_each(|draft| warn(&draft.lid, draft.warning()));
        Ok(Validation { entries: lids.len(), by_entry })
    }

    fn check(&self, entry: &Entry) -> Findings {
        let mut findings = entry.check_for_wake(time::now());
        let project =
            self.project_dir(entry.lid()).map_err(|error| findings.warn(error.into())).ok().flatten();
        entry.check_log(project.as_ref().map(ProjectDir::path), &mut findings);
        let mut docs = entry.texts(List::Grounding);
        match &project {
            Some(project) => {
                docs.filter_map(|doc| project.read(&doc).err()).for_each(|error| findings.warn(error.into()))
            }
            None => docs.next().into_iter().for_each(|_| findings.warn(ProjectDir::missing_for(entry.lid()))),
        }
        for span in text::credentials(entry.document().text()).take(MOST_CREDENTIALS) {
            // The rest of the line may hold another.
            let place = Place {
                before: String::new(),
                marked: "[redacted]".into(),
                after: String::new(),
                ..entry.document().place(span)
            };
            let hint = hint![
                "take it out with ",
                Command::new("edit").arg(entry.lid()),
                ", and revoke it if it is real"
            ];
            findings.warn(Problem::new("this looks like a credential").at(place).hint(hint));
        }
        findings
    }
}
