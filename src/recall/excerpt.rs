//! A record or a hit as plain text for a model, within a size.

use std::fmt::Write;

use super::{Hit, Subject};
use crate::entry::{Logged, time};
use crate::text::Redactor;

/// What is told of a record besides its text, most telling first.
const FIELDS: [&str; 7] = ["why", "next", "alternatives", "uncertainties", "alignment", "files", "tags"];
/// A field is left out rather than cut to less than this.
const LEAST_ROOM: usize = 40;
const LABEL_BYTES: usize = 80;

/// A heading with the id, then a line for the text and for each field that there is room for.
pub fn excerpt(logged: &Logged, project: Option<&str>, max_bytes: usize, redactor: &mut Redactor) -> String {
    let record = logged.record;
    let id = record.id();
    let labels = [
        Some(record.type_word()),
        project.map(|project| format!("project {project}")),
        record.at().map(|at| time::date_of(&at)),
        record.agent().map(|agent| format!("by {agent}")),
        record.label().map(str::to_owned),
        logged.ending(),
    ];
    let mut line = |text: &str, max_bytes| redactor.one_line(text, max_bytes, &id);
    let labels: Vec<_> = labels.iter().flatten().map(|label| line(label, LABEL_BYTES)).collect();
    let mut excerpt = format!("[{}] {}\n", line(&id, LABEL_BYTES), labels.join(", "));
    let fields: Vec<_> =
        FIELDS.iter().filter_map(|name| Some((*name, record.gist(name, max_bytes)?))).collect();
    let mut parts = [("text", record.text())].into_iter().chain(fields).peekable();
    while let Some((name, value)) = parts.next() {
        let room = max_bytes.saturating_sub(excerpt.len() + name.len() + "  : \n".len());
        if room >= LEAST_ROOM {
            let share = if parts.peek().is_some() { room * 3 / 4 } else { room };
            _ = writeln!(excerpt, "  {name}: {}", line(&value, share));
        }
    }
    excerpt
}

impl Hit<'_> {
    pub fn excerpt(&self, max_bytes: usize, redactor: &mut Redactor) -> String {
        let project = self.entry.project();
        match &self.subject {
            Subject::Record { logged, .. } => excerpt(logged, Some(&project), max_bytes, redactor),
            Subject::Statement(statement) => {
                let mut line = |text: &str, max_bytes| redactor.one_line(text, max_bytes, &statement.id);
                let (id, project) = (line(&statement.id, 250), line(&project, LABEL_BYTES));
                let head = format!("[{id}] {}, project {project}\n  text: ", statement.kind);
                format!("{head}{}\n", line(&statement.text, max_bytes.saturating_sub(head.len() + 1)))
            }
        }
    }
}
