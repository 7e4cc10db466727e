//! What a name given to `forget` means. Unlike for `retire`, it may be something that has ended or was deleted,
//! and a piece of text may be in any field.

use anyhow::{Result, bail};
use foldhash::HashSet;
use indexmap::IndexSet;

use super::Forgetting;
use super::sweep::kept_files;
use super::traces::Traces;
use crate::change::erase;
use crate::model::{Entry, Erasable, Fit, Lid, Mark, Record, time};
use crate::store::Ledger;
use crate::store::history::History;
use crate::{Command, Problem, hint, text};

/// Enough to choose from, in an error.
const MOST_CANDIDATES: usize = 8;
/// A text that is shorter than this is inside others by accident.
const TELLING_BYTES: usize = 12;

/// Something that is erased, as a person knows it.
#[derive(Clone)]
pub struct Shown {
    pub kind: String,
    pub handle: String,
    pub text: String,
}

/// An [`Erasable`] that outlives its version, since all versions together may not fit in memory.
struct Candidate {
    shown: Shown,
    mark: Mark,
    traces: Traces,
    /// How well each of the names fits it.
    fits: Vec<Option<Fit>>,
}

impl Ledger {
    pub fn plan_forgetting(&self, lid: &Lid, names: &[String]) -> Result<Forgetting> {
        let entry = self.read(lid)?;
        let current: Vec<_> = entry.erasables().map(|thing| Candidate::of(&thing, names)).collect();
        let former = self.former_things(&entry, names);
        let mut chosen = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let in_entry = best_fits(&current, at);
            let found = if in_entry.is_empty() { best_fits(&former, at) } else { in_entry };
            ensure_one_thing(&found, name, lid)?;
            chosen.extend(found);
        }
        let marks_in_entry: HashSet<_> = current.iter().map(|candidate| candidate.mark).collect();
        let named: HashSet<_> = chosen.iter().map(|candidate| candidate.mark).collect();
        let traces = Traces::joined(chosen.iter().map(|candidate| &candidate.traces));
        let elsewhere: Vec<_> = former
            .iter()
            .filter(|it| !marks_in_entry.contains(&it.mark))
            .filter(|it| named.contains(&it.mark) || it.is_earlier_wording(&traces))
            .collect();

        let marks: IndexSet<_> = chosen.iter().chain(&elsewhere).map(|candidate| candidate.mark).collect();
        let marks = Vec::from_iter(marks);
        let erased = erase::forget(&entry, &marks, time::now())?;
        Ok(Forgetting {
            lid: lid.clone(),
            traces: Traces::joined(chosen.iter().chain(&elsewhere).map(|candidate| &candidate.traces)),
            in_entry: erased.gone.iter().map(Shown::of).collect(),
            elsewhere: elsewhere.iter().map(|candidate| candidate.shown.clone()).collect(),
            kept_ended: erased.kept_ended.into_iter().map(Shown::of_record).collect(),
            marks,
        })
    }

    /// What the kept files have, and `entry` does not have in the same form.
    fn former_things(&self, entry: &Entry, names: &[String]) -> Vec<Candidate> {
        let form = |thing: &Erasable| (thing.mark, thing.node.fingerprint());
        let mut seen: HashSet<_> = entry.erasables().map(|thing| form(&thing)).collect();
        let mut former = Vec::new();
        for file in kept_files(self, &History::of(self, entry.lid()), entry.lid()) {
            if let Ok(version) = self.read_at(entry.lid(), &file.path) {
                let unseen = version.erasables().filter(|thing| seen.insert(form(thing)));
                former.extend(unseen.map(|thing| Candidate::of(&thing, names)));
            }
        }
        former
    }
}

impl Candidate {
    fn of(thing: &Erasable, names: &[String]) -> Self {
        let fits = names.iter().map(|name| thing.fit(name)).collect();
        Candidate { shown: Shown::of(thing), mark: thing.mark, traces: Traces::of(thing), fits }
    }

    /// Whether this is what one of the chosen things was before someone reworded it.
    fn is_earlier_wording(&self, chosen: &Traces) -> bool {
        let text = &self.shown.text;
        let overlaps = |other: &String| {
            other.len().min(text.len()) >= TELLING_BYTES && (other.contains(text) || text.contains(other))
        };
        self.fits.contains(&Some(Fit::Piece))
            || self.traces.credentials.iter().any(|it| chosen.credentials.contains(it))
            || chosen.texts.iter().any(overlaps)
    }
}

impl Shown {
    pub(super) fn of(thing: &Erasable) -> Self {
        Shown { kind: thing.kind(), handle: thing.handle(), text: thing.text().into_owned() }
    }

    fn of_record(record: Record) -> Self {
        Shown { kind: record.kind(), handle: record.id().into_owned(), text: record.text().into_owned() }
    }
}

/// Those that the name at `at` fits best. The summary and the like count only if no item fits as well.
fn best_fits(candidates: &[Candidate], at: usize) -> Vec<&Candidate> {
    let rank = |it: &Candidate| Some((it.fits[at]?, matches!(it.mark, Mark::Value(_))));
    let Some(best) = candidates.iter().filter_map(rank).min() else { return Vec::new() };
    candidates.iter().filter(|it| rank(it) == Some(best)).collect()
}

/// Several things with one text are one thing that was said more than once.
fn ensure_one_thing(found: &[&Candidate], name: &str, lid: &Lid) -> Result<()> {
    let name = text::excerpt(name, 80);
    let Some(first) = found.first() else {
        let message = format!("nothing in {lid}, or in its earlier versions, goes by \"{name}\"");
        bail!(
            Problem::new(message)
                .hint(hint![Command::new("recall WORDS").on(lid), " finds things by their words"])
        );
    };
    if found.iter().all(|it| Mark::of_value(&it.shown.text) == Mark::of_value(&first.shown.text)) {
        return Ok(());
    }
    let line = |it: &&Candidate| {
        format!("\n  [{}] {}: {}", it.shown.handle, it.shown.kind, text::excerpt(&it.shown.text, 80))
    };
    let lines: String = found.iter().take(MOST_CANDIDATES).map(line).collect();
    let mut hint = hint!["give more of it, or its handle"];
    if found.len() <= MOST_CANDIDATES {
        let handles: IndexSet<_> = found.iter().map(|it| &it.shown.handle).collect();
        hint = hint![
            hint,
            "; for all of them: ",
            handles.into_iter().fold(Command::new("forget"), Command::arg).on(lid)
        ];
    }
    bail!(
        Problem::new(format!("\"{name}\" fits {} in {lid}:{lines}", text::count(found.len(), "thing")))
            .hint(hint)
    )
}
