//! One author's operations on one entry, gathered into one edit.

use std::cell::OnceCell;

use anyhow::Result;
use foldhash::HashMap;

use super::{Author, Carried, Operation, Report, ids, lists};
use crate::json::{Edit, Kind, Path, Value};
use crate::model::time::{self, Time};
use crate::model::{Entry, List, Log};
use crate::{Command, Problem, hint, text};

pub struct Patch<'a> {
    pub(super) entry: &'a Entry,
    pub(super) author: Author,
    pub(super) now: Time,
    pub(super) edit: Edit,
    log: OnceCell<Log<'a>>,
    pub(super) lists: HashMap<List, lists::Contents>,
    pub(super) ids: ids::Ids<'a>,
    pub(super) report: Report,
}

impl<'a> Patch<'a> {
    pub fn new(entry: &'a Entry, author: Author, now: Time) -> Self {
        Patch {
            entry,
            author,
            now,
            edit: Edit::default(),
            log: OnceCell::new(),
            lists: HashMap::default(),
            ids: ids::Ids::of(entry),
            report: Report::default(),
        }
    }

    /// The entry as it was before the patch.
    pub fn entry(&self) -> &'a Entry {
        self.entry
    }

    pub fn log(&self) -> &Log<'a> {
        self.log.get_or_init(|| self.entry.log())
    }

    /// A record that is refused leaves the patch as it was, so a batch can go on without it.
    pub fn apply(&mut self, operation: Operation) -> Result<()> {
        self.author.permit(&operation, self.entry.lid())?;
        match operation {
            Operation::Begin { project, summary } => self.begin_entry(&project, &summary),
            Operation::Set { path, value } => self.set(&path, value),
            Operation::Unset { path } => self.unset(&path),
            Operation::Add { list, item } => self.add_item(list, item),
            Operation::Remove { list, text } => self.remove_item(list, &text),
            Operation::Record(draft) => self.add_record(draft),
            Operation::Import(draft) => self.append_record(draft, Vec::new()),
            Operation::Carry(Carried::Set(path, value)) => self.edit.set(&path, value),
            Operation::Carry(Carried::Remove(path)) => self.edit.remove(&path),
            Operation::Carry(Carried::Append(path, value)) => self.edit.append(&path, value),
            Operation::Carry(Carried::Comment { above, text }) => {
                self.edit.comment(above.as_deref(), &text);
                Ok(())
            }
        }
    }

    /// Applies operations that were given together, less those that only say again what was last said.
    pub fn apply_all(&mut self, operations: Vec<Operation>) -> Result<()> {
        let repeats = self.repeats_among(&operations);
        let mut records_seen = 0;
        for (position, operation) in operations.into_iter().enumerate() {
            let is_record = matches!(operation, Operation::Record(_));
            records_seen += usize::from(is_record);
            match &operation {
                Operation::Record(draft) if repeats.contains(&position) => {
                    self.warn_of_repeat("record", &draft.text())
                }
                Operation::Add { list, item } if repeats.contains(&position) => {
                    self.warn_of_repeat(list.noun(), &item.text)
                }
                _ if is_record => self
                    .apply(operation)
                    .map_err(|error| Problem::from(error).about(format_args!("record {records_seen}")))?,
                _ => self.apply(operation)?,
            }
        }
        Ok(())
    }

    pub fn warn(&mut self, warning: Problem) {
        if self.report.warnings.last() != Some(&warning) {
            self.report.warnings.push(warning);
        }
    }

    pub(super) fn warn_of_repeat(&mut self, noun: &str, text: &str) {
        self.warn(Problem::new(format!("the {noun} \"{}\" is already there", text::one_line(text, 80))));
    }

    pub(super) fn warn_of_credential(&mut self, value: &str, place: &str) {
        if text::has_credential(value) {
            self.warn(
                Problem::new(format!("{place} has what looks like a credential; models will see [redacted]"))
                    .hint(hint!["it is stored as plain text, and ", self.command("undo"), " takes it back"]),
            );
        }
    }

    pub(super) fn command(&self, words: &'static str) -> Command {
        Command::new(words).on(self.entry.lid())
    }

    /// The edit that makes the changes, which is empty if there are none.
    pub fn finish(mut self) -> Result<(Edit, Report)> {
        if !self.edit.is_empty() && self.author.dates_the_entry() {
            self.stamp("modified_at")?;
            if self.entry.get("last_state").is_none_or(|state| state.kind() == Kind::Object) {
                self.stamp("last_state.as_of")?;
            }
        }
        Ok((self.edit, self.report))
    }

    /// The entry as the patch would leave it, or `None` if nothing changes.
    pub fn preview(self) -> Result<(Option<Entry>, Report)> {
        let entry = self.entry;
        let (edit, report) = self.finish()?;
        let after = if edit.is_empty() { None } else { Some(entry.edited(&edit)?) };
        Ok((after, report))
    }

    /// Sets a timestamp to now, unless the patch itself sets it.
    fn stamp(&mut self, dotted: &str) -> Result<()> {
        let path = Path::dotted(dotted);
        if self.edit.replaces(&path) {
            return Ok(());
        }
        self.edit.set(&path, Value::of(&time::format(self.now)))
    }
}
