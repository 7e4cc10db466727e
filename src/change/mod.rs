//! A change to one entry. Flags, replies, batches, imports, merges and MCP all build one of these.

mod draft;
mod ids;
mod lists;
mod records;

use std::cell::OnceCell;

use anyhow::{Result, bail};
use foldhash::HashMap;

pub use draft::Draft;

use crate::json::{Document, Edit, Kind, Node, Path, Value};
use crate::model::time::{self, Time};
use crate::model::{Entry, Field, List, Log, RecordType, Standing};
use crate::{Problem, text};

pub struct Patch<'a> {
    entry: &'a Entry,
    now: Time,
    edit: Edit,
    stamps_time: bool,
    log: OnceCell<Log<'a>>,
    lists: HashMap<List, lists::Contents>,
    ids: ids::Ids<'a>,
    report: Report,
}

/// What a patch does, in terms that a person can review.
#[derive(Default)]
pub struct Report {
    pub effects: Vec<Effect>,
    pub warnings: Vec<Problem>,
}

pub enum Effect {
    Set { path: String, old: Option<String>, new: String },
    Unset { path: String },
    Added(List, String),
    Removed(List, String),
    Recorded { record_type: RecordType, record: Value, ends: Vec<Ended> },
}

/// A record that a new one supersedes or resolves.
pub struct Ended {
    pub standing: Standing,
    pub id: String,
    pub text: String,
}

impl<'a> Patch<'a> {
    pub fn new(entry: &'a Entry, now: Time) -> Self {
        Patch {
            entry,
            now,
            edit: Edit::default(),
            stamps_time: true,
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

    pub fn warn(&mut self, warning: Problem) {
        if self.report.warnings.last() != Some(&warning) {
            self.report.warnings.push(warning);
        }
    }

    /// A command for a hint. It names the entry, since where it is pasted another may be the default.
    fn command(&self, name: &str) -> String {
        format!("ulc {name} --lid {}", self.entry.lid().quoted())
    }

    /// The fields that every new entry starts with.
    pub fn begin_entry(&mut self, project: &str, summary: &str) -> Result<()> {
        let now = time::format(self.now);
        self.set_text("$schema", crate::model::SCHEMA_PATH)?;
        self.edit.set(&Path::dotted("lid"), Value::of(self.entry.lid()))?;
        let fields =
            [("project", project), ("summary", summary), ("created_at", &now), ("modified_at", &now)];
        fields.into_iter().try_for_each(|(path, value)| self.set_text(path, value))
    }

    pub fn set_text(&mut self, path: &str, value: &str) -> Result<()> {
        self.set(path, Value::of(value))
    }

    /// Sets a value as typed: JSON where it parses, unless the field is known to hold text.
    pub fn set_typed(&mut self, path: &str, typed: &str) -> Result<()> {
        let holds_text = Field::at(path).is_some_and(|field| field.shape.is_text());
        // A comment is no part of a value, so `5 // or so` has to be text to be kept.
        let json = Document::parse(typed.to_owned(), path).ok().filter(|it| it.comments().next().is_none());
        match json.filter(|_| !holds_text) {
            Some(json) => self.set(path, Value::of(&json.root())),
            None => self.set_text(path, typed),
        }
    }

    pub fn set(&mut self, dotted: &str, value: Value) -> Result<()> {
        let repairs_lid = dotted == "lid" && value == Value::of(self.entry.lid());
        let path = if repairs_lid { Path::dotted(dotted) } else { changeable(dotted)? };
        let parsed = value.parse()?;
        let new = parsed.root().as_str().map_or(value.to_string(), String::from);
        let field = Field::at(dotted);
        if field.is_some_and(|field| field.required) && parsed.root().text().is_none() {
            bail!(
                Problem::new(format!("`{dotted}` is required, and cannot be empty"))
                    .hint("give it some text")
            );
        }
        let old = path.find(self.entry.root());
        if old.is_some_and(|old| Value::of(&old) == value) {
            self.warn(Problem::new(format!("`{dotted}` already has that value")));
            return Ok(());
        }
        if let Some(expected) = field.and_then(|field| field.shape.expected_of(parsed.root())) {
            self.warn(
                Problem::new(format!("`{dotted}` should be {expected}"))
                    .hint(format!("`{}` takes this back", self.command("undo"))),
            );
        }
        if let Some(meant) = Field::near_miss_of_entry(dotted).filter(|_| old.is_none()) {
            self.warn(
                Problem::new(format!("`{dotted}` is not a field that ulc reads"))
                    .hint(format!("did you mean `{meant}`?")),
            );
        }
        self.edit.set(&path, value)?;
        self.warn_of_credential(&new, &format!("`{dotted}`"));
        let old = old.and_then(Node::text).map(String::from);
        self.report.effects.push(Effect::Set { path: dotted.to_owned(), old, new });
        Ok(())
    }

    pub fn unset(&mut self, dotted: &str) -> Result<()> {
        let path = changeable(dotted)?;
        if Field::at(dotted).is_some_and(|field| field.required) {
            bail!(
                Problem::new(format!("`{dotted}` is required")).hint(format!("--set {dotted}=… changes it"))
            );
        }
        if path.find(self.entry.root()).is_none() {
            self.warn(Problem::new(format!("there is no `{dotted}` to remove")));
            return Ok(());
        }
        self.report.effects.push(Effect::Unset { path: dotted.to_owned() });
        self.edit.remove(&path)
    }

    /// For a merge, which brings in changes that were checked and dated where they were made.
    pub fn unchecked(&mut self) -> &mut Edit {
        self.stamps_time = false;
        &mut self.edit
    }

    fn warn_of_credential(&mut self, value: &str, place: &str) {
        if text::has_credential(value) {
            self.warn(
                Problem::new(format!("{place} has what looks like a credential; models will see [redacted]"))
                    .hint(format!(
                        "it is stored as plain text, and `{}` takes it back",
                        self.command("undo")
                    )),
            );
        }
    }

    /// The entry's new text, or `None` if nothing changes.
    pub fn finish(mut self) -> Result<(Option<String>, Report)> {
        if self.edit.is_empty() {
            return Ok((None, self.report));
        }
        if self.stamps_time {
            let has_room = self.entry.get("last_state").is_none_or(|state| state.kind() == Kind::Object);
            let stamps = [Some("modified_at"), has_room.then_some("last_state.as_of")];
            for path in stamps.into_iter().flatten().map(Path::dotted) {
                if !self.edit.replaces(&path) {
                    self.edit.set(&path, Value::of(&time::format(self.now)))?;
                }
            }
        }
        Ok((Some(self.edit.apply(self.entry.document())?), self.report))
    }
}

fn changeable(dotted: &str) -> Result<Path, Problem> {
    let refuse = |message: &str, hint: &str| Err(Problem::new(message).hint(hint));
    match dotted.split('.').next() {
        Some("lid") => {
            refuse("`lid` follows the file's name", "rename the file, then --set lid to its new name")
        }
        Some("log") => {
            refuse("`log` is append-only", "`ulc add` appends a record, and can supersede another")
        }
        _ if dotted.split('.').any(str::is_empty) => {
            refuse(&format!("\"{dotted}\" is not a field's name"), "write it like style.tone")
        }
        _ => Ok(Path::dotted(dotted)),
    }
}
