//! One author's operations on one entry, gathered into one edit.

use std::cell::OnceCell;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::forgotten::Forgotten;
use super::ids::IdPool;
use super::lists::ListState;
use super::repeats::LastingRecords;
use super::{Author, Caller, Carried, Operation, Report};
use crate::json::{Edit, Path, Value};
use crate::model::time::{self, Time};
use crate::model::{Entry, Item, List, Log, Logged, NameIndex, NoteDates, Record, noun_for};
use crate::{Command, Problem, text};

/// The methods for each kind of operation are in the files beside this one.
pub struct Patch<'a> {
    pub(super) entry: &'a Entry,
    pub(super) past: Option<&'a dyn Past>,
    pub(super) author: Author,
    pub(super) caller: Option<Caller>,
    pub(super) branch: Option<String>,
    pub(super) now: Time,

    // What the patch has done so far.
    pub(super) edit: Edit,
    pub(super) report: Report,
    pub(super) lists: HashMap<List, ListState>,
    pub(super) ids: IdPool<'a>,
    pub(super) lasting: LastingRecords<'a>,
    /// By the handle of each thing that this patch retires, the id of the record that says so.
    pub(super) retired: HashMap<String, String>,

    // What the patch knows of the entry. Each is worked out when an operation first needs it.
    pub(super) names: NameIndex<'a>,
    /// The latest time in the log, if that is ahead of this machine's clock.
    pub(super) time_ahead_of_clock: OnceCell<Option<Time>>,
    pub(super) entry_has_credential: OnceCell<bool>,
    pub(super) forgotten: OnceCell<Forgotten>,
    log: OnceCell<Log<'a>>,
    former_handles: OnceCell<HashSet<String>>,
    note_dates: OnceCell<NoteDates<'a>>,
}

/// What the store knows of an entry besides its text.
pub trait Past {
    /// When its file was last saved.
    fn saved_at(&self) -> Option<Time>;
    fn earlier_versions(&self) -> Box<dyn Iterator<Item = Entry> + '_>;
}

impl<'a> Patch<'a> {
    pub fn new(entry: &'a Entry, author: Author, now: Time) -> Self {
        Patch {
            entry,
            past: None,
            author,
            caller: None,
            branch: None,
            now,
            edit: Edit::default(),
            report: Report::default(),
            lists: HashMap::default(),
            ids: IdPool::of(entry),
            lasting: LastingRecords::default(),
            retired: HashMap::default(),
            names: NameIndex::default(),
            time_ahead_of_clock: OnceCell::new(),
            entry_has_credential: OnceCell::new(),
            forgotten: OnceCell::new(),
            log: OnceCell::new(),
            former_handles: OnceCell::new(),
            note_dates: OnceCell::new(),
        }
    }

    pub fn with_past(self, past: &'a dyn Past) -> Self {
        Patch { past: Some(past), ..self }
    }

    /// The git branch that new records are made on.
    pub fn set_branch(&mut self, branch: Option<String>) {
        self.branch = branch;
    }

    pub fn set_caller(&mut self, caller: Option<Caller>) {
        self.caller = caller;
    }

    /// What the patch has done so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn has_retired(&self, logged: Logged) -> bool {
        !self.retired.is_empty() && self.retired.contains_key(&Item::Record(logged).handle())
    }

    pub(super) fn note_dates(&self) -> &NoteDates<'a> {
        self.note_dates.get_or_init(|| self.entry.note_dates())
    }

    /// Whether `name` is the handle or the text of something that one of `lists` has had, as far as ulc remembers.
    pub(super) fn was_in_a_list(&self, lists: &[List], name: &str) -> bool {
        let former = self.former_handles.get_or_init(|| self.read_former_handles());
        lists.iter().flat_map(|list| list.handles_named_by(name)).any(|handle| former.contains(&handle))
    }

    /// The handles of the list items that were retired, or that an earlier version has.
    fn read_former_handles(&self) -> HashSet<String> {
        let retired = self.entry.records().filter_map(Record::retired_item);
        let mut handles: HashSet<_> = retired.map(|(list, key)| list.handle_of(key)).collect();
        for version in self.past.into_iter().flat_map(Past::earlier_versions) {
            for list in List::OF_STATEMENTS {
                handles.extend(version.texts(list).map(|text| list.handle_of(list.key_of(&text))));
            }
        }
        handles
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
        if let Some(caller) = &self.caller {
            caller.permit(&operation, self.entry.lid())?;
        }
        if self.passes_over_as_forgotten(&operation) {
            return Ok(());
        }
        self.check_for_redacted_text(&operation)?;
        match operation {
            Operation::Begin { project, summary } => self.begin_entry(&project, &summary),
            Operation::Set { path, value } => self.set(&path, value),
            Operation::Unset { path } => self.unset(&path),
            Operation::Add { list, item } => self.add_item(list, item),
            Operation::Remove { list, text } => self.remove_item(list, &text),
            Operation::Retire(retirement) => self.retire(retirement),
            Operation::Record(new_record) => self.add_record(new_record),
            Operation::Import(new_record) => self.append_record(new_record, Vec::new()),
            Operation::Carry(change) => self.carry(change),
        }
    }

    pub(super) fn carry(&mut self, change: Carried) -> Result<()> {
        match change {
            Carried::Set(path, value) => self.edit.set(&path, value),
            Carried::Remove(path) => self.edit.remove(&path),
            Carried::Append(path, value) => self.edit.append(&path, value),
            Carried::Comment { above, text } => {
                self.edit.comment(above.as_deref(), &text);
                Ok(())
            }
        }
    }

    /// Applies operations that were given together, except those that only repeat what the entry says.
    pub fn apply_all(&mut self, operations: Vec<Operation>) -> Result<()> {
        let repeats = self.repeats_among(&operations);
        for (position, operation) in operations.into_iter().enumerate() {
            let effects_before = self.report.effects.len();
            if repeats.contains(&position) {
                self.pass_over_repeat(&operation);
            } else {
                self.apply_one_of_several(operation)?;
            }
            self.report.causes.push((position, effects_before..self.report.effects.len()));
        }
        Ok(())
    }

    fn pass_over_repeat(&mut self, operation: &Operation) {
        match operation {
            Operation::Record(new_record) => self.warn_of_repeat("record", &new_record.text()),
            Operation::Add { list, item } => self.warn_of_repeat(list.noun(), &item.text),
            _ => {}
        }
    }

    /// As [`Self::apply`], but an error says which record it is about.
    fn apply_one_of_several(&mut self, operation: Operation) -> Result<()> {
        if self.author.may_repeat_itself_by_accident()
            && let Some(text) = operation.added_text()
        {
            self.warn_if_retired_before(&text);
        }
        let Operation::Record(new_record) = &operation else { return self.apply(operation) };
        let subject = format!("the record \"{}\"", text::excerpt(&new_record.text(), 40));
        self.apply(operation).map_err(|error| Problem::from(error).about(subject))?;
        Ok(())
    }

    pub fn warn(&mut self, warning: Problem) {
        if self.report.warnings.last() != Some(&warning) {
            self.report.warnings.push(warning);
        }
    }

    pub(super) fn warn_of_repeat(&mut self, kind: &str, text: &str) {
        let noun = noun_for(kind);
        self.warn(Problem::new(format!("the {noun} \"{}\" is already there", text::excerpt(text, 80))));
    }

    pub(super) fn command(&self, words: &'static str) -> Command {
        Command::new(words).on(self.entry.lid())
    }

    /// The edit that makes the changes, which is empty if there are none.
    pub fn finish(mut self) -> Result<(Edit, Report)> {
        if !self.edit.is_empty() && self.author.dates_the_entry() {
            self.stamp("modified_at")?;
            if self.entry.has_room_for_notes() {
                self.stamp("last_state.as_of")?;
                self.date_the_notes()?;
            }
        }
        Ok((self.edit, self.report))
    }

    /// The entry as the patch would leave it, or `None` if nothing changes.
    pub fn preview(self) -> Result<(Option<Entry>, Report)> {
        let entry = self.entry;
        let (edit, report) = self.finish()?;
        let after = if edit.is_empty() { None } else { Some(entry.clone().edited(&edit)?) };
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
