//! What to show of a record or a hit in a small space: for a model, and for `recall`'s list.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Hit, Subject};
use crate::model::{Logged, Record, Standing};
use crate::rank::{self, Ranker};
use crate::text::{self, Redactor};

/// What a model is told of a record besides its text, whether or not it matched.
const USUAL_FIELDS: [&str; 7] =
    ["why", "next", "alternatives", "uncertainties", "alignment", "files", "tags"];
/// A field is left out rather than cut to less than this.
const LEAST_ROOM: usize = 40;
const LABEL_BYTES: usize = 80;

/// The fields besides the text that are among `usual` or that match, with `why` first and then those that match.
pub fn telling_fields<'a>(
    record: Record<'a>,
    usual: &[&str],
    ranker: Option<&dyn Ranker>,
    redactor: &mut Redactor,
) -> Vec<(Cow<'a, str>, Cow<'a, str>)> {
    let is_wanted =
        |name: &str| usual.contains(&name) || (ranker.is_some() && name != "text" && rank::is_searched(name));
    let mut fields = Vec::new();
    for (name, value) in record.fields().filter(|(name, _)| is_wanted(name)) {
        let enough = if ranker.is_some() { value.len() } else { 1_000 };
        let value = if record.has_markdown_in(&name) {
            record.gist(&name, enough, redactor).unwrap_or(value)
        } else {
            value
        };
        let matches = ranker.is_some_and(|ranker| !ranker.highlights(&value).is_empty());
        fields.extend(
            (matches || usual.contains(&&*name)).then_some(((name != "why", !matches), (name, value))),
        );
    }
    fields.sort_by_key(|(order, _)| *order);
    fields.into_iter().map(|(_, field)| field).collect()
}

/// `text` on one line: the stretch with the most different matches, or else its beginning.
pub fn around_matches(ranker: &dyn Ranker, text: &str, max_bytes: usize) -> String {
    let marks = if text.len() > max_bytes { ranker.highlights(text) } else { Vec::new() };
    let variety = |start: usize| {
        let from = marks.partition_point(|mark| mark.start < start);
        let within = marks[from..].iter().take_while(|mark| mark.end + 8 <= start + max_bytes);
        within
            .map(|mark| text[mark.clone()].chars().take(4).collect::<String>().to_lowercase())
            .collect::<foldhash::HashSet<_>>()
            .len()
    };
    let lead_in = |at: usize| {
        let lead = text.floor_char_boundary(at.saturating_sub(max_bytes / 4));
        text[lead..at].find(' ').filter(|_| lead > 0).map_or(lead, |space| lead + space)
    };
    let starts = [0].into_iter().chain(marks.iter().take(200).map(|mark| lead_in(mark.start)));
    match starts.min_by_key(|start| std::cmp::Reverse(variety(*start))).unwrap_or(0) {
        0 => text::one_line(text, max_bytes),
        start => format!("…{}", text::one_line(&text[start..], max_bytes.saturating_sub("…".len()))),
    }
}

/// Plain text for a model, within `max_bytes` for each record.
pub struct Excerpts<'a> {
    pub max_bytes: usize,
    /// Chooses the part of a long field to show.
    pub ranker: Option<&'a dyn Ranker>,
    pub redactor: &'a mut Redactor,
}

impl Excerpts<'_> {
    /// A heading with the id, then a line for the text and for each field that there is room for.
    pub fn record(&mut self, logged: &Logged, project: Option<&str>) -> String {
        let (record, id) = (logged.record, logged.record.id());
        let own = [
            Some(record.described()),
            record.label().map(str::to_owned),
            record.date(),
            record.agent().map(|agent| format!("by {agent}")),
            logged.ending(),
        ];
        let mut excerpt = self.heading(&id, own.into_iter().flatten(), project);
        let mut parts = [("text".into(), record.text())]
            .into_iter()
            .chain(telling_fields(record, &USUAL_FIELDS, self.ranker, self.redactor))
            .peekable();
        while let Some((name, value)) = parts.next() {
            let name = self.redactor.one_line(&name, LABEL_BYTES, &id);
            let room = self.max_bytes.saturating_sub(excerpt.len() + name.len() + "  : \n".len());
            if room >= LEAST_ROOM {
                let share = if parts.peek().is_some() { room * 3 / 5 } else { room };
                _ = writeln!(excerpt, "  {name}: {}", self.line(&name, &value, share, &id));
            }
        }
        excerpt
    }

    pub fn hit(&mut self, hit: &Hit) -> String {
        let project = hit.entry.project();
        match &hit.subject {
            Subject::Record { logged, .. } => self.record(logged, Some(&project)),
            Subject::Statement(statement) => {
                let ending = (statement.standing != Standing::Active).then(|| "done".to_owned());
                let head = self.heading(
                    &statement.id,
                    [statement.kind.to_owned()].into_iter().chain(ending),
                    Some(&project),
                ) + "  text: ";
                let text = self.line(
                    "text",
                    &statement.text,
                    self.max_bytes.saturating_sub(head.len() + 1),
                    &statement.id,
                );
                format!("{head}{text}\n")
            }
        }
    }

    fn heading(
        &mut self,
        id: &str,
        labels: impl IntoIterator<Item = String>,
        project: Option<&str>,
    ) -> String {
        let mut labels: Vec<_> =
            labels.into_iter().map(|label| self.redactor.one_line(&label, LABEL_BYTES, id)).collect();
        labels.extend(project.map(|name| {
            format!("project {}", self.redactor.one_line(name, LABEL_BYTES, "a project's name"))
        }));
        format!("[{}] {}\n", self.redactor.one_line(id, 250, id), labels.join(", "))
    }

    fn line(&mut self, name: &str, value: &str, max_bytes: usize, id: &str) -> String {
        match self.ranker {
            // All of it is cleaned first, since any stretch of it may be the one that is shown.
            Some(ranker) => around_matches(ranker, &self.redactor.clean_field(name, value, id), max_bytes),
            None => self.redactor.one_line(value, max_bytes, id),
        }
    }
}
