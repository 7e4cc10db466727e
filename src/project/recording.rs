//! Changing an entry from a directory: new records note its branch, and are checked against what is in force.

use anyhow::Result;
use foldhash::HashSet;

use super::{Recorded, Workspace};
use crate::change::{Author, Effect, Patch, Report};
use crate::model::{Lid, List, Logged, Record, RecordType, field};
use crate::rank::Resemblance;
use crate::store::{Outcome, Preview};
use crate::{Command, Problem, hint, text};

/// Each check is a pass over the decisions in force, so a large batch has only its first few checked.
const MOST_CHECKED: usize = 20;

impl Workspace {
    pub fn update<T>(
        &self,
        lid: &Lid,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<T>,
    ) -> Result<Outcome<T>> {
        let outcome = self.ledger.update(lid, author, |patch| self.built_here(patch, build))?;
        self.bring_binding_up_to_date();
        self.tell_sessions(lid, &outcome.report);
        Ok(outcome)
    }

    /// A write answers the reminder of the session that made it, and a handoff takes the place of any last words.
    fn tell_sessions(&self, lid: &Lid, report: &Report) {
        let is_handoff =
            |it: &Effect| matches!(it, Effect::Recorded { record_type: RecordType::Handoff, .. });
        let recorded = match &report.effects[..] {
            [] => return,
            effects if effects.iter().any(is_handoff) => Recorded::Handoff,
            _ => Recorded::Something,
        };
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
        self.ledger.preview(lid, author, |patch| self.built_here(patch, build))
    }

    fn built_here<T>(&self, patch: &mut Patch, build: impl FnOnce(&mut Patch) -> Result<T>) -> Result<T> {
        patch.set_branch(self.branch_here(patch.entry().lid()));
        patch.set_caller(self.caller.clone());
        let value = build(patch)?;
        for warning in possible_contradictions(patch).into_iter().chain(unseen_in_profile(patch)) {
            patch.warn(warning);
        }
        Ok(value)
    }
}

/// The session that the last new record gives as its own.
fn session_named_in(report: &Report) -> Option<String> {
    let Effect::Recorded { record, .. } = report.effects.last()? else { return None };
    Some(record.parse().ok()?.root().get(field::SESSION.name)?.as_str()?.into_owned())
}

/// Of the decisions and facts in force, the one that is most like `text`, if any is close.
pub fn most_alike<'a>(text: &str, records: impl Iterator<Item = Logged<'a>>) -> Option<Logged<'a>> {
    let resemblance = Resemblance::to(text);
    let settled = records.filter(|it| it.is_active() && it.record_type.is_some_and(RecordType::is_settled));
    let scored = settled.filter_map(|logged| Some((resemblance.of(&logged.record.text())?, logged)));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, logged)| logged)
}

fn unseen_in_profile(patch: &Patch) -> Option<Problem> {
    let joins_no_block = |effect: &Effect| match effect {
        Effect::Added(list, _) => ![List::Constraints, List::Instructions].contains(list),
        Effect::Recorded { record_type, .. } => {
            ![RecordType::Fact, RecordType::Retired].contains(record_type)
        }
        _ => false,
    };
    (patch.entry().lid().is_profile() && patch.report().effects.iter().any(joins_no_block)).then(|| {
        Problem::new(
            "of the profile, only the style, instructions, constraints and facts join a project's block",
        )
        .hint("add it as one of those, if every project should have it")
    })
}

fn possible_contradictions(patch: &Patch) -> Vec<Problem> {
    let (mut new, mut ended) = (Vec::new(), HashSet::default());
    for effect in &patch.report().effects {
        if let Effect::Recorded { record_type, record, ends, .. } = effect {
            ended.extend(ends.iter().map(|it| it.id.as_str()));
            if record_type.is_settled() && new.len() < MOST_CHECKED {
                new.extend(record.parse());
            }
        }
    }
    let mut warnings = Vec::new();
    for record in new.iter().filter_map(|document| Record::new(document.root())) {
        let staying = patch.log().newest_first().filter(|it| {
            it.record_type.is_some_and(RecordType::is_settled)
                && !ended.contains(&*it.record.id())
                && !patch.has_retired(*it)
        });
        if let Some(alike) = most_alike(&record.text(), staying) {
            let (id, [new, old]) =
                (alike.record.id(), [record, alike.record].map(|it| text::excerpt(&it.text(), 100)));
            let message = format!(
                "\"{new}\" resembles the {} {id}, which is still in force: \"{old}\"",
                alike.record.type_word()
            );
            let retire = Command::new("retire").arg(&id).on(patch.entry().lid());
            warnings.push(Problem::new(message).hint(hint!["if that no longer holds: ", retire]));
        }
    }
    warnings
}
