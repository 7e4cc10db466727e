//! New text that stands for something its writer was not shown, or that was erased on purpose.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashSet;

use super::{Operation, Patch};
use crate::model::{Digest, Draft, Identified, List, Mark, Wording, field};
use crate::text::{self, REDACTED};
use crate::{Command, Problem, hint, json};

/// What a patch has found out about its entry. Each is worked out when an operation first needs it.
#[derive(Default)]
pub(super) struct Withheld {
    has_credential: OnceCell<bool>,
    forgotten: OnceCell<Forgotten>,
}

#[derive(Default)]
struct Forgotten {
    marks: HashSet<Mark>,
    wordings: HashSet<Wording>,
    sources: HashSet<Digest>,
}

impl Patch<'_> {
    /// `[redacted]` is what a reader got in place of a credential. Stored, it would pass for the real thing.
    pub(super) fn check_for_redacted_text(&mut self, operation: &Operation) -> Result<(), Problem> {
        let Some(text) = texts_of(operation).into_iter().find(|text| text.contains(REDACTED)) else {
            return Ok(());
        };
        let subject = format!("\"{}\" has {REDACTED}", text::excerpt(&text, 80));
        let has_credential = || json::has_credential(self.entry.document().text());
        if self.author.may_have_read_redacted_text()
            && *self.withheld.has_credential.get_or_init(has_credential)
        {
            let message = format!(
                "{subject}, which stands for a credential that the entry has; say it without that part"
            );
            return Err(
                Problem::new(message).hint("leave that part out, or read the entry with --show-secrets")
            );
        }
        let hint = hint!["if it was copied from redacted output, ", self.command("undo"), " takes it back"];
        self.warn(
            Problem::new(format!("{subject}, which is stored as it is and is not the real thing")).hint(hint),
        );
        Ok(())
    }

    /// Whether `operation` is to be passed over, because it would bring back something that was forgotten.
    pub(super) fn holds_back(&mut self, operation: &Operation) -> bool {
        let forgotten = self.forgotten();
        let (noun, was_forgotten) = match operation {
            _ if forgotten.marks.is_empty() => return false,
            Operation::Add { list, item } => (list.noun(), self.has_forgotten_item(*list, &item.text)),
            Operation::Record(draft) | Operation::Import(draft) => {
                ("record", self.has_forgotten_record(draft))
            }
            Operation::Set { .. } => (
                "value",
                texts_of(operation).iter().any(|text| forgotten.marks.contains(&Mark::of_value(text))),
            ),
            _ => return false,
        };
        if !was_forgotten {
            return false;
        }
        let is_held_back = !self.author.may_add_what_was_forgotten();
        let warning = if is_held_back {
            Problem::new(format!("a {noun} that was forgotten is passed over")).hint(hint![
                "to have it again, add it by itself with ",
                Command::new("add"),
                " or ",
                Command::new("update")
            ])
        } else {
            Problem::new(format!("this brings back a {noun} that was forgotten"))
        };
        self.warn(warning);
        is_held_back
    }

    pub fn has_forgotten_item(&self, list: List, text: &str) -> bool {
        self.forgotten().marks.contains(&Mark::InList(list, list.key_of(text)))
    }

    pub fn has_forgotten_record(&self, draft: &Draft) -> bool {
        let wordings = &self.forgotten().wordings;
        let retired_from = List::OF_STATEMENTS
            .into_iter()
            .find(|it| draft.get(field::RETIRED_KIND).as_deref() == Some(it.noun()));
        (!wordings.is_empty() && wordings.contains(&draft.wording()))
            || retired_from.is_some_and(|list| self.has_forgotten_item(list, &draft.text()))
    }

    /// Whether a record that was imported from `source` was forgotten.
    pub fn has_forgotten_source(&self, source: &str) -> bool {
        self.forgotten().sources.contains(&Digest::of(source.as_bytes()))
    }

    fn forgotten(&self) -> &Forgotten {
        self.withheld.forgotten.get_or_init(|| {
            let mut forgotten = Forgotten::default();
            for mark in self.entry.tombstones().map(|tombstone| tombstone.mark) {
                forgotten.marks.insert(mark);
                if let Mark::Record { wording, source, .. } = mark {
                    forgotten.wordings.insert(wording);
                    forgotten.sources.extend(source);
                }
            }
            forgotten
        })
    }

    /// `handle` names what holds the text, for `forget`.
    pub(super) fn warn_of_credential(&mut self, place: &str, handle: &str) {
        let forget = Command::new("forget").arg(handle).on(self.entry.lid());
        self.warn(
            Problem::new(format!("{place} has what looks like a credential; models will see {REDACTED}"))
                .hint(hint![
                    "it is stored as plain text; if it is real, revoke it, and erase it with: ",
                    forget
                ]),
        );
    }
}

/// The texts that someone wrote into an operation.
fn texts_of(operation: &Operation) -> Vec<Cow<'_, str>> {
    match operation {
        Operation::Begin { project, summary } => vec![project.into(), summary.into()],
        Operation::Set { value, .. } => {
            Vec::from_iter(value.parse().ok().and_then(|it| Some(it.root().text()?.into_owned().into())))
        }
        Operation::Add { item, .. } => vec![item.text.as_str().into()],
        Operation::Record(draft) => {
            let names_of_others = [field::SUPERSEDES, field::RESOLVES].map(|field| draft.list(field));
            let own = draft
                .texts()
                .filter(|text| !names_of_others.iter().any(|names| names.iter().any(|it| it == text)));
            own.chain(draft.others().map(|(_, value)| value.as_json())).map(Cow::from).collect()
        }
        _ => Vec::new(),
    }
}
