//! Every check that there is, of an entry and of its place in the ledger.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use anyhow::Result;

use super::{ProjectDir, VisibleEntries, Workspace};
use crate::json::{self, Holder};
use crate::model::{Entry, Findings, Level, Lid, List, REVISION_KEY, handle_of_value, time};
use crate::store::{CaseTwins, DraftFile};
use crate::{Command, Problem, hint, in_parallel, side_by_side, text};

/// Each costs a search of the entry for the thing that holds it.
const MOST_CREDENTIALS: usize = 100;

const RECORDS_PER_PIECE: usize = 500;

pub struct Validation {
    /// How many were checked.
    pub entries: usize,
    pub by_entry: BTreeMap<Lid, Findings>,
}

impl Workspace {
    /// Checks one entry, or with `None` all of them. Of a private entry that is not `chosen`, no text is quoted.
    pub fn validate(&self, only: Option<&Lid>, chosen: Option<Lid>) -> Result<Validation> {
        let reach = VisibleEntries::all_of(&self.ledger, Vec::new(), chosen);
        let listing = self.ledger.listing()?;
        let lids = only.map_or(&listing.lids[..], std::slice::from_ref);
        let twins = CaseTwins::among(&listing.lids);
        let check = |lid: &Lid| {
            let mut findings = match reach.read(lid) {
                // An archived entry gets no warnings, unless it is the one that was named.
                Ok(entry) if entry.is_archived() && only.is_none() => errors_of(&entry),
                Ok(entry) if reach.may_show(&entry) => self.check(&entry),
                Ok(entry) => self.check_without_quoting(&entry),
                Err(problem) => Findings(vec![(Level::Error, problem)]),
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
            for notice in notices {
                warn(&lid, notice);
            }
        }
        for copy in &listing.copies {
            warn(&copy.of, copy.warning());
        }
        for draft in DraftFile::unsaved(&self.ledger) {
            warn(&draft.lid, draft.warning());
        }
        Ok(Validation { entries: lids.len(), by_entry })
    }

    fn check(&self, entry: &Entry) -> Findings {
        let mut findings = entry.check_for_wake(time::now());
        self.check_contents(entry, &mut findings);
        findings
    }

    fn check_without_quoting(&self, entry: &Entry) -> Findings {
        let of_fields = entry.check_for_wake(time::now()).0.into_iter();
        let mut findings = Findings(of_fields.map(|(level, it)| (level, it.without_quotations())).collect());
        // These name ids and files in their messages, so they are only counted.
        let (lid, mut others) = (entry.lid(), Findings::default());
        self.check_contents(entry, &mut others);
        if !others.0.is_empty() {
            let message = format!(
                "{lid} is private, and has {} about what is in it",
                text::count(others.0.len(), "warning")
            );
            findings.warn(Problem::new(message).hint(hint![Command::new("validate").on(lid), " says more"]));
        }
        findings
    }

    /// The log, the grounding docs and any credentials.
    fn check_contents(&self, entry: &Entry, findings: &mut Findings) {
        let project = self.project_dir(entry.lid()).unwrap_or_else(|error| {
            findings.warn(error.into());
            None
        });
        let ((), credentials) = side_by_side(
            entry.document().text().len(),
            || entry.check_log(project.as_ref().map(ProjectDir::path), findings),
            || holders_of_credentials(entry),
        );
        check_docs(entry, project.as_ref(), findings);
        warn_of_credentials(entry, credentials, findings);
    }
}

fn check_docs(entry: &Entry, project: Option<&ProjectDir>, findings: &mut Findings) {
    for doc in entry.texts(List::Grounding) {
        let Some(project) = project else { return findings.warn(ProjectDir::missing_for(entry.lid())) };
        if let Err(error) = project.read(&doc) {
            findings.warn(error.into());
        }
    }
}

fn errors_of(entry: &Entry) -> Findings {
    let errors = entry.check_fields().0.into_iter().filter(|(level, _)| *level == Level::Error);
    Findings(errors.map(|(level, problem)| (level, problem.without_quotations())).collect())
}

/// Most of the time of a check goes here, so the file is cut between records and searched on all cores.
fn holders_of_credentials(entry: &Entry) -> Vec<Holder<'_>> {
    let text = entry.document().text();
    let cuts = entry.records().step_by(RECORDS_PER_PIECE).skip(1).map(|record| record.node().span().start);
    let bounds: Vec<_> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    let pieces: Vec<_> = bounds.array_windows().map(|[start, end]| *start..*end).collect();
    let holders = in_parallel(&pieces, |piece| {
        let holders = json::holders_of_credentials(&text[piece.clone()]);
        Vec::from_iter(holders.map(|holder| {
            let span = piece.start + holder.span.start..piece.start + holder.span.end;
            Holder { span, ..holder }
        }))
    });
    // A revision has random letters, which may spell a word such as "token".
    let revision = entry.root().get(REVISION_KEY).map_or(0..0, |node| node.member_span());
    holders
        .into_iter()
        .flatten()
        .filter(|it| !revision.contains(&it.span.start))
        .take(MOST_CREDENTIALS)
        .collect()
}

fn warn_of_credentials(entry: &Entry, holders: Vec<Holder>, findings: &mut Findings) {
    let (document, lid) = (entry.document(), entry.lid());
    let things = OnceCell::new();
    for Holder { span, text, .. } in holders {
        let things: &Vec<_> = things.get_or_init(|| entry.erasables().collect());
        let holder = things.iter().find(|thing| thing.node.member_span().contains(&span.start));
        let handle = holder.map_or_else(|| handle_of_value(&text), |thing| thing.handle());
        let hint = hint![
            "if it is real, revoke it, and erase it with: ",
            Command::new("forget").arg(handle).on(lid)
        ];
        // No excerpt, since a JSON string may hide what marks the credential from a reader of the bare line.
        let place = document.place(span).without_excerpt();
        let warning = Problem::new("this looks like a credential").at(place);
        findings.warn(warning.hint(hint));
    }
}
