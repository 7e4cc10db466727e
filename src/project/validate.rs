//! Every check that there is, of an entry and of its place in the ledger.

use super::{ProjectDir, Workspace};
use crate::model::{Entry, Findings, Level, Lid, List, time};
use crate::store::{Listing, case_twin_problem};
use crate::{Command, Place, Problem, hint, text};

/// Each costs a count of the lines above it.
const MOST_CREDENTIALS: usize = 100;

impl Workspace {
    pub fn validate(&self, lid: &Lid, listing: &Listing) -> Findings {
        let mut findings = match self.ledger.read(lid) {
            Ok(entry) => self.check(&entry),
            Err(error) => Findings(vec![(Level::Error, error.into())]),
        };
        let copies = listing.copies.iter().filter(|copy| copy.of == *lid).map(|copy| copy.warning());
        copies.chain(case_twin_problem(lid, &listing.lids)).for_each(|warning| findings.warn(warning));
        findings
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
