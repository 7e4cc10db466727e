//! What a name given to `forget` means. Unlike for `retire`, it may be something that has ended or was deleted,
//! and a piece of text may be in any field.

use anyhow::{Result, bail};
use foldhash::HashSet;
use indexmap::IndexSet;

use super::Forgetting;
use super::sweep::kept_files;
use super::traces::{PROSE_FIELDS, Traces, credentials_in_bytes};
use crate::change::erase;
use crate::json::{self, Holder};
use crate::model::{
    Entry, Erasable, Field, Fit, Lid, Mark, Record, field, handle_of_record, handle_of_value, time,
};
use crate::store::Ledger;
use crate::store::history::History;
use crate::text::{self, Redactor};
use crate::{Command, Problem, hint};

/// The kind of a credential that is in no item.
const CREDENTIAL: &str = "credential";
/// Enough to choose from, in an error.
const MOST_CANDIDATES: usize = 8;
/// A text that is shorter than this is inside others by accident.
const TELLING_BYTES: usize = 12;

/// Something that is erased, as a person knows it.
#[derive(Clone)]
pub struct Described {
    pub kind: String,
    pub handle: String,
    pub text: String,
    /// A record's reason and the like, each with the name of its field.
    pub details: Vec<(&'static str, String)>,
}

/// An [`Erasable`] that outlives its version, since all versions together may not fit in memory.
struct Candidate {
    shown: Described,
    mark: Mark,
    traces: Traces,
    /// How well each of the names fits it.
    fits: Vec<Option<Fit>>,
}

impl Ledger {
    pub fn plan_forgetting(&self, lid: &Lid, names: &[String]) -> Result<Forgetting> {
        let entry = self.read(lid)?;
        let mut current: Vec<_> = entry.erasables().map(|thing| Candidate::of(&thing, names)).collect();
        current.extend(Candidate::of_comments(&entry, names));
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

        let traces = Traces::joined(chosen.iter().chain(&elsewhere).map(|candidate| &candidate.traces));
        let marks = chosen.iter().chain(&elsewhere).map(|candidate| candidate.mark);
        let marks: IndexSet<_> =
            marks.chain(traces.credentials.iter().map(|it| Mark::of_credential(it))).collect();
        let comments =
            current.iter().filter(|it| matches!(it.mark, Mark::Credential(_)) && marks.contains(&it.mark));
        let comments: Vec<_> = comments.map(|candidate| candidate.shown.clone()).collect();
        let marks = Vec::from_iter(marks);
        let erased = erase::forget(&entry, &marks, time::now())?;
        Ok(Forgetting {
            lid: lid.clone(),
            traces,
            in_entry: erased.gone.iter().map(Described::of).chain(comments).collect(),
            elsewhere: elsewhere.iter().map(|candidate| candidate.shown.clone()).collect(),
            kept_ended: erased.kept_ended.into_iter().map(Described::of_record).collect(),
            marks,
        })
    }

    /// What the kept files have, and `entry` does not have in the same form.
    fn former_things(&self, entry: &Entry, names: &[String]) -> Vec<Candidate> {
        let form = |thing: &Erasable| (thing.mark, thing.node.fingerprint());
        let mut seen: HashSet<_> = entry.erasables().map(|thing| form(&thing)).collect();
        let mut former = Vec::new();
        for file in kept_files(self, &History::of(self, entry.lid()), entry.lid()) {
            let bytes = file.read().unwrap_or_default();
            let loose: Vec<_> = match Entry::from_bytes(entry.lid(), bytes.clone(), "") {
                Ok(version) => {
                    let unseen = version.erasables().filter(|thing| seen.insert(form(thing)));
                    former.extend(unseen.map(|thing| Candidate::of(&thing, names)));
                    Candidate::of_comments(&version, names)
                }
                Err(_) => credentials_in_bytes(&bytes)
                    .iter()
                    .map(|it| Candidate::of_credential(it, it, names))
                    .collect(),
            };
            former.extend(loose.into_iter().filter(|candidate| seen.insert((candidate.mark, 0))));
        }
        former
    }
}

impl Candidate {
    fn of(thing: &Erasable, names: &[String]) -> Self {
        let fits = names.iter().map(|name| thing.fit(name)).collect();
        Candidate { shown: Described::of(thing), mark: thing.mark, traces: Traces::of(thing), fits }
    }

    /// A comment is no item, and stays. The credentials in it can go.
    fn of_comments(version: &Entry, names: &[String]) -> Vec<Self> {
        let mut found = Vec::new();
        for (_, comment) in version.document().comments() {
            for Holder { text, credentials, .. } in json::holders_of_credentials(comment) {
                found.extend(
                    credentials.into_iter().map(|span| Candidate::of_credential(&text[span], &text, names)),
                );
            }
        }
        found
    }

    fn of_credential(credential: &str, around: &str, names: &[String]) -> Self {
        let handle = handle_of_value(around);
        let fit = |name: &String| match name.trim() {
            name if name == handle => Some(Fit::IdOrHandle),
            name => (name.len() >= 4 && around.contains(name)).then_some(Fit::Piece),
        };
        Candidate {
            fits: names.iter().map(fit).collect(),
            shown: Described {
                kind: CREDENTIAL.into(),
                handle,
                text: credential.to_owned(),
                details: Vec::new(),
            },
            mark: Mark::of_credential(credential),
            traces: Traces::of_credentials([credential.to_owned()]),
        }
    }

    /// Whether this is what one of the chosen things was before someone reworded it.
    fn is_earlier_wording(&self, chosen: &Traces) -> bool {
        let text = &self.shown.text;
        let overlaps = |other: &String| {
            other.len().min(text.len()) >= TELLING_BYTES && (other.contains(text) || text.contains(other))
        };
        self.fits.contains(&Some(Fit::Piece))
            || self.traces.credentials.iter().any(|it| chosen.credentials.contains(it))
            // Where a credential was the reason, a wording without it does no harm.
            || (chosen.credentials.is_empty() && chosen.texts.iter().any(overlaps))
    }
}

impl Described {
    pub(super) fn of(thing: &Erasable) -> Self {
        let detail = |field: &Field| Some((field.name, thing.record?.field(field.name)?.into_owned()));
        let details =
            PROSE_FIELDS.iter().filter(|it| it.name != field::TEXT.name).filter_map(detail).collect();
        Described { kind: thing.kind(), handle: thing.handle(), text: thing.text().into_owned(), details }
    }

    fn of_record(record: Record) -> Self {
        let (handle, text) = (handle_of_record(record), record.text().into_owned());
        Described { kind: record.kind(), handle, text, details: Vec::new() }
    }

    /// The beginning of its text. The kind of a value is its field, which may be all that marks a credential.
    pub fn excerpt(&self, redactor: &mut Redactor, max_bytes: usize) -> String {
        let name = if self.kind == CREDENTIAL { "password" } else { &self.kind };
        let text = redactor.redact_field(name, &self.text, &self.kind);
        text::one_line(&text, max_bytes)
    }
}

/// Those that the name at `at` fits best. A goal with the project's name for its text is not the project's name.
fn best_fits(candidates: &[Candidate], at: usize) -> Vec<&Candidate> {
    let rank = |it: &Candidate| {
        let fit = it.fits[at]?;
        Some((fit, fit == Fit::WholeText && matches!(it.mark, Mark::Value(_))))
    };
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
        format!(
            "\n  [{}] {}: {}",
            it.shown.handle,
            it.shown.kind,
            it.shown.excerpt(&mut Redactor::default(), 80)
        )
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
