//! What to show of a record or a hit in a small space: for a model, and for `recall`'s list.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Focus, Hit, Statement, Subject};
use crate::model::{Logged, Record, Standing};
use crate::rank::{self, Ranker};
use crate::text::Redactor;

/// What a model is told of a record besides its text, whether or not it matched.
const USUAL_FIELDS: [&str; 7] =
    ["why", "next", "alternatives", "uncertainties", "alignment", "files", "tags"];
/// A field is left out rather than cut to less than this.
const LEAST_ROOM: usize = 40;
const LABEL_BYTES: usize = 80;

/// Fields are shown in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FieldRank {
    Reason,
    MatchesByMeaningAndWords,
    MatchesByMeaning,
    MatchesByWords,
    Usual,
}

/// The names and values of the fields, besides the text, that are among `usual` or that match the `focus`.
/// `why` comes first, and then those that match.
pub fn telling_fields<'a>(
    record: Record<'a>,
    usual: &[&str],
    focus: Option<&Focus>,
    redactor: &mut Redactor,
) -> Vec<(Cow<'a, str>, Cow<'a, str>)> {
    let is_wanted =
        |name: &str| usual.contains(&name) || (focus.is_some() && name != "text" && rank::is_searched(name));
    let mut fields = Vec::new();
    for (name, value) in record.fields().filter(|(name, _)| is_wanted(name)) {
        let is_closest = focus.is_some_and(|focus| focus.has_closest_piece_in(&value));
        // With a focus, any part of a long field may be the one that is shown.
        let enough = if focus.is_some() { value.len() } else { 1_000 };
        let value = if record.has_markdown_in(&name) {
            record.gist(&name, enough, redactor).unwrap_or(value)
        } else {
            value
        };
        let has_words = focus.is_some_and(|focus| focus.has_words_in(&value));
        if !(is_closest || has_words || usual.contains(&&*name)) {
            continue;
        }
        let rank = if name == "why" {
            FieldRank::Reason
        } else if is_closest && has_words {
            FieldRank::MatchesByMeaningAndWords
        } else if is_closest {
            FieldRank::MatchesByMeaning
        } else if has_words {
            FieldRank::MatchesByWords
        } else {
            FieldRank::Usual
        };
        fields.push((rank, (name, value)));
    }
    fields.sort_by_key(|(rank, _)| *rank);
    fields.into_iter().map(|(_, field)| field).collect()
}

/// Plain text for a model, within `max_bytes` for each record.
pub struct Excerpts<'a> {
    pub max_bytes: usize,
    pub redactor: &'a mut Redactor,
}

impl Excerpts<'_> {
    /// A heading with the id, then a line for the text and for each field that there is room for.
    pub fn record(&mut self, logged: &Logged, project: Option<&str>) -> String {
        self.focused_record(logged, project, None)
    }

    fn focused_record(&mut self, logged: &Logged, project: Option<&str>, focus: Option<&Focus>) -> String {
        let (record, id) = (logged.record, logged.record.id());
        let labels = [
            Some(record.described()),
            record.label().map(String::from),
            record.date(),
            record.agent().map(|agent| format!("by {agent}")),
            logged.ending(),
        ];
        let mut excerpt = self.heading(&id, labels.into_iter().flatten(), project);
        let mut parts = [("text".into(), record.text())]
            .into_iter()
            .chain(telling_fields(record, &USUAL_FIELDS, focus, self.redactor))
            .peekable();
        while let Some((name, value)) = parts.next() {
            let name = self.redactor.one_line(&name, LABEL_BYTES, &id);
            let room = self.max_bytes.saturating_sub(excerpt.len() + name.len() + "  : \n".len());
            if room >= LEAST_ROOM {
                // A field leaves some room for those after it.
                let share = if parts.peek().is_some() { room * 3 / 5 } else { room };
                _ = writeln!(excerpt, "  {name}: {}", self.line(&name, &value, share, &id, focus));
            }
        }
        excerpt
    }

    /// Like [`Excerpts::record`], but of a long field it shows the part that matched.
    pub fn hit(&mut self, hit: &Hit, ranker: &Ranker) -> String {
        let (project, focus) = (hit.entry.project(), Focus::on(hit, ranker));
        match &hit.subject {
            Subject::Record { logged, .. } => self.focused_record(logged, Some(&project), Some(&focus)),
            Subject::Statement(statement) => self.statement(statement, &project, &focus),
        }
    }

    fn statement(&mut self, statement: &Statement, project: &str, focus: &Focus) -> String {
        let mut labels = vec![statement.kind.to_owned()];
        if statement.standing != Standing::Active {
            labels.push("done".to_owned());
        }
        let head = self.heading(&statement.id, labels, Some(project)) + "  text: ";
        let room = self.max_bytes.saturating_sub(head.len() + "\n".len());
        let text = self.line("text", &statement.text, room, &statement.id, Some(focus));
        format!("{head}{text}\n")
    }

    fn heading(
        &mut self,
        id: &str,
        labels: impl IntoIterator<Item = String>,
        project: Option<&str>,
    ) -> String {
        let mut labels: Vec<_> =
            labels.into_iter().map(|label| self.redactor.one_line(&label, LABEL_BYTES, id)).collect();
        if let Some(name) = project {
            let name = self.redactor.one_line(name, LABEL_BYTES, "a project's name");
            labels.push(format!("project {name}"));
        }
        format!("[{}] {}\n", self.redactor.one_line(id, 250, id), labels.join(", "))
    }

    fn line(&mut self, name: &str, value: &str, max_bytes: usize, id: &str, focus: Option<&Focus>) -> String {
        match focus {
            // All of it is cleaned first, since any stretch of it may be the one that is shown.
            Some(focus) => focus.best_stretch(&self.redactor.clean_field(name, value, id), max_bytes),
            None => self.redactor.one_line(value, max_bytes, id),
        }
    }
}
