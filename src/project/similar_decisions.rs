//! The check that a new decision or fact does not repeat or contradict one that is still in force.

use std::path::PathBuf;

use foldhash::HashSet;

use super::Workspace;
use crate::change::{Effect, Patch};
use crate::model::{Entry, Lid, Logged, Record, RecordType};
use crate::store::vector_file_of;
use crate::{Command, Problem, hint, rank, text};

/// Each check is a pass over the decisions in force, so a large batch has only its first few checked.
const MOST_CHECKED: usize = 20;

/// What the check needs of a patch. It runs after the write, so that no other writer waits for the model.
pub(super) struct SimilarityCheck {
    lid: Lid,
    vector_file: Option<PathBuf>,
    /// The texts of the decisions and facts that the patch adds.
    new: Vec<String>,
    staying: Vec<StandingDecision>,
}

/// A decision or fact that is in force, and that the patch does not end.
struct StandingDecision {
    id: String,
    record_type: RecordType,
    text: String,
}

impl SimilarityCheck {
    /// `None` if the patch adds no decision or fact.
    pub fn of(patch: &Patch) -> Option<Self> {
        let new = texts_added_by(patch);
        if new.is_empty() {
            return None;
        }
        let entry = patch.entry();
        let staying = left_standing_by(patch);
        Some(SimilarityCheck { lid: entry.lid().clone(), vector_file: vector_file_of(entry), new, staying })
    }

    pub fn warnings(self, workspace: &Workspace) -> Vec<Problem> {
        let new: Vec<_> = self.new.iter().map(String::as_str).collect();
        let old: Vec<_> = self.staying.iter().map(|it| it.text.as_str()).collect();
        let most_alike = rank::most_alike(&new, &old, workspace.meaning().as_ref(), self.vector_file);
        let mut warnings = Vec::new();
        for (text, index) in new.iter().zip(most_alike) {
            let Some(index) = index else { continue };
            let StandingDecision { id, record_type, text: old } = &self.staying[index];
            let message = format!(
                "\"{}\" resembles the {} {id}, which is still in force: \"{}\"",
                text::excerpt(text, 100),
                record_type.word(),
                text::excerpt(old, 100)
            );
            let retire = Command::new("retire").arg(id).on(&self.lid);
            warnings.push(Problem::new(message).hint(hint!["if that no longer holds: ", retire]));
        }
        warnings
    }
}

impl Workspace {
    /// Of the entry's decisions and facts in force, the one that is most like `text`, if any is close.
    pub fn most_alike<'a>(&self, entry: &'a Entry, text: &str) -> Option<Logged<'a>> {
        let settled: Vec<_> = entry.log().newest_first().filter(is_settled_and_in_force).collect();
        let texts: Vec<_> = settled.iter().map(|logged| logged.record.text()).collect();
        let old: Vec<_> = texts.iter().map(|text| &**text).collect();
        let most_alike = rank::most_alike(&[text], &old, self.meaning().as_ref(), vector_file_of(entry));
        Some(settled[most_alike[0]?])
    }
}

fn texts_added_by(patch: &Patch) -> Vec<String> {
    let mut texts = Vec::new();
    for effect in &patch.report().effects {
        if let Effect::Recorded { record_type, record, .. } = effect
            && record_type.is_settled()
            && texts.len() < MOST_CHECKED
            && let Ok(document) = record.parse()
            && let Some(record) = Record::new(document.root())
        {
            texts.push(record.text().into_owned());
        }
    }
    texts
}

fn left_standing_by(patch: &Patch) -> Vec<StandingDecision> {
    let mut ended = HashSet::default();
    for effect in &patch.report().effects {
        if let Effect::Recorded { ends, .. } = effect {
            ended.extend(ends.iter().map(|it| it.id.as_str()));
        }
    }
    let mut standing = Vec::new();
    for logged in patch.log().newest_first().filter(is_settled_and_in_force) {
        let (id, text) = (logged.record.id(), logged.record.text());
        if let Some(record_type) = logged.record_type
            && !ended.contains(&*id)
            && !patch.has_retired(logged)
        {
            standing.push(StandingDecision { id: id.into(), record_type, text: text.into() });
        }
    }
    standing
}

fn is_settled_and_in_force(logged: &Logged) -> bool {
    logged.is_active() && logged.record_type.is_some_and(RecordType::is_settled)
}
