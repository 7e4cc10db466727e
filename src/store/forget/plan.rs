//! What a name given to `forget` means. Unlike for `retire`, it may be something that has ended or was deleted,
//! and a piece of text may be in any field.

use anyhow::{Result, bail};
use foldhash::HashSet;
use indexmap::IndexSet;

use super::candidates::{self, ForgetCandidate};
use super::traces::Traces;
use super::{Described, Forgetting};
use crate::change::erase;
use crate::model::{Lid, Mark, NameFit, time};
use crate::store::Ledger;
use crate::text::{self, Redactor};
use crate::{Command, Problem, hint};

/// Enough to choose from, in an error.
const MOST_CANDIDATES: usize = 8;

impl Ledger {
    pub fn plan_forgetting(&self, lid: &Lid, names: &[String]) -> Result<Forgetting> {
        let entry = self.read(lid)?;
        let current = candidates::in_entry(&entry, names);
        let former = candidates::in_kept_files(self, &entry, names);
        let mut chosen = Vec::new();
        for (name_index, name) in names.iter().enumerate() {
            let mut found = best_fits(&current, name_index);
            if found.is_empty() {
                found = best_fits(&former, name_index);
            }
            ensure_one_thing(&found, name, lid)?;
            chosen.extend(found);
        }
        let elsewhere = only_in_kept_files(&chosen, &current, &former);

        let all = || chosen.iter().chain(&elsewhere);
        let traces = Traces::joined(all().map(|candidate| &candidate.traces));
        let mut marks: IndexSet<_> = all().map(|candidate| candidate.mark).collect();
        marks.extend(traces.credentials.iter().map(|it| Mark::of_credential(it)));
        let marks = Vec::from_iter(marks);

        let erased = erase::forget(&entry, &marks, time::now())?;
        let mut in_entry: Vec<_> = erased.gone.iter().map(Described::of).collect();
        // `gone` has only items, and so lacks the credentials that are in comments.
        for candidate in &current {
            if matches!(candidate.mark, Mark::Credential(_)) && marks.contains(&candidate.mark) {
                in_entry.push(candidate.shown.clone());
            }
        }
        Ok(Forgetting {
            lid: lid.clone(),
            traces,
            in_entry,
            elsewhere: elsewhere.iter().map(|candidate| candidate.shown.clone()).collect(),
            kept_ended: erased.kept_ended.into_iter().map(Described::of_record).collect(),
            marks,
        })
    }
}

/// The former things that the entry no longer has, and that were chosen or are earlier wordings of what was.
fn only_in_kept_files<'a>(
    chosen: &[&ForgetCandidate],
    current: &[ForgetCandidate],
    former: &'a [ForgetCandidate],
) -> Vec<&'a ForgetCandidate> {
    let current_marks: HashSet<_> = current.iter().map(|candidate| candidate.mark).collect();
    let chosen_marks: HashSet<_> = chosen.iter().map(|candidate| candidate.mark).collect();
    let chosen_traces = Traces::joined(chosen.iter().map(|candidate| &candidate.traces));
    former
        .iter()
        .filter(|it| !current_marks.contains(&it.mark))
        .filter(|it| chosen_marks.contains(&it.mark) || it.is_earlier_wording(&chosen_traces))
        .collect()
}

/// How well a name fits a candidate. The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FitRank {
    fit: NameFit,
    /// Where a goal has the project's name for its text, that text means the goal and not the name.
    is_whole_text_of_a_value: bool,
}

/// The candidates that one of the names fits best.
fn best_fits(candidates: &[ForgetCandidate], name_index: usize) -> Vec<&ForgetCandidate> {
    let rank = |candidate: &ForgetCandidate| {
        let fit = candidate.fits[name_index]?;
        let is_value = matches!(candidate.mark, Mark::Value(_));
        Some(FitRank { fit, is_whole_text_of_a_value: fit == NameFit::WholeText && is_value })
    };
    let Some(best) = candidates.iter().filter_map(rank).min() else { return Vec::new() };
    candidates.iter().filter(|it| rank(it).as_ref() == Some(&best)).collect()
}

/// Several things with one text are one thing that was said more than once.
fn ensure_one_thing(found: &[&ForgetCandidate], name: &str, lid: &Lid) -> Result<()> {
    let name = text::excerpt(name, 80);
    let Some(first) = found.first() else {
        let message = format!("nothing in {lid}, or in its earlier versions, goes by \"{name}\"");
        let hint = hint![Command::new("recall WORDS").on(lid), " finds things by their words"];
        bail!(Problem::new(message).hint(hint));
    };
    let first_text = Mark::of_value(&first.shown.text);
    if found.iter().any(|it| Mark::of_value(&it.shown.text) != first_text) {
        bail!(ambiguous(found, &name, lid));
    }
    Ok(())
}

fn ambiguous(found: &[&ForgetCandidate], name: &str, lid: &Lid) -> Problem {
    let mut message = format!("\"{name}\" fits {} in {lid}:", text::count(found.len(), "thing"));
    for ForgetCandidate { shown, .. } in found.iter().take(MOST_CANDIDATES) {
        let excerpt = shown.excerpt(&mut Redactor::default(), 80);
        message += &format!("\n  [{}] {}: {excerpt}", shown.handle, shown.kind);
    }
    let mut hint = hint!["give more of it, or its handle"];
    if found.len() <= MOST_CANDIDATES {
        let handles: IndexSet<_> = found.iter().map(|it| &it.shown.handle).collect();
        let forget_all = handles.into_iter().fold(Command::new("forget"), Command::arg).on(lid);
        hint = hint![hint, "; for all of them: ", forget_all];
    }
    Problem::new(message).hint(hint)
}
