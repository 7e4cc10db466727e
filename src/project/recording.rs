//! Changing an entry from a directory: new records note its branch, and are checked against what is in force.

use anyhow::Result;

use super::similar_decisions::SimilarityCheck;
use super::{Recorded, Workspace};
use crate::Problem;
use crate::change::{Author, Effect, Patch, Report};
use crate::model::{Lid, List, RecordType, field};
use crate::store::{PatchOutcome, Preview};

impl Workspace {
    pub fn update<T>(
        &self,
        lid: &Lid,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<PatchOutcome<T>> {
        let outcome = self.ledger.update(lid, author, |patch| self.build_patch_here(patch, build))?;
        self.bring_binding_up_to_date();
        self.tell_sessions(lid, &outcome.report);
        Ok(self.with_similarity_warnings(outcome))
    }

    /// A write answers the reminder of the session that made it, and a handoff takes the place of any last words.
    fn tell_sessions(&self, lid: &Lid, report: &Report) {
        if report.effects.is_empty() {
            return;
        }
        let recorded =
            if report.effects.iter().any(is_handoff) { Recorded::Handoff } else { Recorded::Something };
        if recorded == Recorded::Handoff {
            self.ledger.drop_last_words_for_handoff(lid, self.branch_here(lid).as_deref());
        }
        let callers_session = self.caller.as_ref().and_then(|caller| caller.session.clone());
        if let Some(session) = callers_session.or_else(|| session_named_in(report)) {
            self.note_recording(&session, lid, recorded);
        }
    }

    pub fn preview<T>(
        &self,
        lid: &Lid,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<Preview<T>> {
        let Preview { outcome, before, after } =
            self.ledger.preview(lid, author, |patch| self.build_patch_here(patch, build))?;
        Ok(Preview { outcome: self.with_similarity_warnings(outcome), before, after })
    }

    fn build_patch_here<T>(
        &self,
        patch: &mut Patch,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<(T, Option<SimilarityCheck>)> {
        patch.set_branch(self.branch_here(patch.entry().lid()));
        patch.set_caller(self.caller.clone());
        let value = build(patch)?;
        if let Some(warning) = unseen_in_profile(patch) {
            patch.warn(warning);
        }
        Ok((value, SimilarityCheck::of(patch)))
    }

    fn with_similarity_warnings<T>(
        &self,
        outcome: PatchOutcome<(T, Option<SimilarityCheck>)>,
    ) -> PatchOutcome<T> {
        let PatchOutcome { is_changed, mut report, value: (value, check) } = outcome;
        if let Some(check) = check {
            report.warnings.extend(check.warnings(self));
        }
        PatchOutcome { is_changed, report, value }
    }
}

fn is_handoff(effect: &Effect) -> bool {
    matches!(effect, Effect::Recorded { record_type: RecordType::Handoff, .. })
}

/// The session that the last new record gives as its own.
fn session_named_in(report: &Report) -> Option<String> {
    let Effect::Recorded { record, .. } = report.effects.last()? else { return None };
    let document = record.parse().ok()?;
    Some(document.root().get(field::SESSION.name)?.as_str()?.into_owned())
}

/// A warning, if the patch adds something to the profile that no project's block will show.
fn unseen_in_profile(patch: &Patch) -> Option<Problem> {
    if !patch.entry().lid().is_profile() || !patch.report().effects.iter().any(joins_no_block) {
        return None;
    }
    let message =
        "of the profile, only the style, instructions, constraints and facts join a project's block";
    Some(Problem::new(message).hint("add it as one of those, if every project should have it"))
}

fn joins_no_block(effect: &Effect) -> bool {
    match effect {
        Effect::Added(list, _) => ![List::Constraints, List::Instructions].contains(list),
        Effect::Recorded { record_type, .. } => {
            ![RecordType::Fact, RecordType::Retired].contains(record_type)
        }
        _ => false,
    }
}
