//! Before two logs merge, each id has to mean one record on both sides. Where a record gets another id
//! for that, the links to it on its own side follow.

use std::borrow::Cow;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::conflict::Conflict;
use super::{Base, applied};
use crate::change::{Carried, Operation};
use crate::json::{Kind, Node, Path, Value};
use crate::model::{Entry, Identified, ImportKey, Log, Record, RecordType, Standing, Wording, field};

/// The two sides with their new ids. One that needs no change is only borrowed.
pub(super) struct AgreedIds<'a> {
    pub ours: Cow<'a, Entry>,
    pub theirs: Cow<'a, Entry>,
    pub conflicts: Vec<Conflict>,
}

/// One side's ids, and those that it has to change.
struct LogIds<'a> {
    entry: &'a Entry,
    log: Log<'a>,
    /// Where several records have one id this has the first, which is the one that links name.
    by_id: HashMap<Cow<'a, str>, Record<'a>>,
    /// From the id that a record has to the one that it gets.
    new_ids: HashMap<String, String>,
}

pub(super) fn agree<'a>(base: &Base, ours: &'a Entry, theirs: &'a Entry) -> Result<AgreedIds<'a>> {
    let (mut ours, mut theirs) = (LogIds::of(ours), LogIds::of(theirs));
    ours.follow_renaming_in(&theirs);
    theirs.follow_renaming_in(&ours);
    let conflicts = separate_namesakes(base, &mut ours, &mut theirs);
    join_repeated_imports(&mut ours, &mut theirs);
    Ok(AgreedIds { ours: ours.renamed(&theirs)?, theirs: theirs.renamed(&ours)?, conflicts })
}

/// Two records under one id are both kept. Which gets a longer id goes by what they hold, and not by
/// side, so that machines which merge them separately agree.
fn separate_namesakes(base: &Base, ours: &mut LogIds, theirs: &mut LogIds) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    // If two records have had to share an id before, then in the base it may stand for either.
    let shared_before: HashSet<_> =
        ours.entry.records().chain(theirs.entry.records()).filter_map(Record::shorter_id).collect();
    for id in ours.entry.records().map(Record::id) {
        let Some(&their_record) = theirs.by_id.get(&id) else { continue };
        let our_record = ours.by_id[&id];
        let is_one_record = our_record.text() == their_record.text()
            || (base.has_record_id(our_record) && !shared_before.contains(&*id))
            || base.has_record_text(our_record)
            || base.has_record_text(their_record);
        if is_one_record || ours.renames(&id) || theirs.renames(&id) {
            continue;
        }
        let (new_ids, longer) = if our_record.distinction() > their_record.distinction() {
            (&mut ours.new_ids, our_record.longer_id())
        } else {
            (&mut theirs.new_ids, their_record.longer_id())
        };
        conflicts.push(Conflict::about(format!("two records had one id, so one is now {longer}")));
        new_ids.insert(id.into_owned(), longer);
    }
    conflicts
}

/// An undated record gets another id on each machine that imports it. The lesser id stays.
fn join_repeated_imports(ours: &mut LogIds, theirs: &mut LogIds) {
    let mut our_imports = HashMap::default();
    for record in ours.not_in(theirs) {
        if let Some(content) = ImportedContent::of(record) {
            our_imports.entry(content).or_insert_with(|| record.id());
        }
    }
    for their_record in theirs.not_in(ours) {
        let Some(content) = ImportedContent::of(their_record) else { continue };
        let Some(our_id) = our_imports.remove(&content) else { continue };
        let (our_id, their_id) = (our_id.into_owned(), their_record.id().into_owned());
        if our_id < their_id {
            theirs.new_ids.insert(their_id, our_id);
        } else {
            ours.new_ids.insert(our_id, their_id);
        }
    }
}

/// Equal for two imports of one record.
#[derive(PartialEq, Eq, Hash)]
struct ImportedContent {
    key: ImportKey,
    wording: Wording,
    record_type: Option<RecordType>,
    label: Option<String>,
}

impl ImportedContent {
    /// `None` for a record that was not imported.
    fn of(record: Record) -> Option<Self> {
        Some(ImportedContent {
            key: record.import_key()?,
            wording: record.wording(),
            record_type: record.record_type(),
            label: record.label().map(String::from),
        })
    }
}

impl<'a> LogIds<'a> {
    fn of(entry: &'a Entry) -> Self {
        let mut by_id = HashMap::default();
        for record in entry.records() {
            by_id.entry(record.id()).or_insert(record);
        }
        LogIds { entry, log: entry.log(), by_id, new_ids: HashMap::default() }
    }

    fn renames(&self, id: &str) -> bool {
        self.new_ids.contains_key(id)
    }

    fn not_in(&self, other: &LogIds) -> Vec<Record<'a>> {
        self.entry.records().filter(|record| !other.by_id.contains_key(&record.id())).collect()
    }

    /// Gives a record the longer id that an earlier merge gave it on the other side.
    fn follow_renaming_in(&mut self, other: &LogIds) {
        for renamed in other.not_in(self) {
            if let Some(old_id) = renamed.shorter_id()
                && self.by_id.get(&*old_id).is_some_and(|own| own.text() == renamed.text())
                && other.by_id.get(&*old_id).is_none_or(|namesake| namesake.text() != renamed.text())
            {
                self.new_ids.insert(old_id, renamed.id().into_owned());
            }
        }
    }

    /// The entry with its new ids, and with links that will name the same records beside `other`'s.
    fn renamed(&self, other: &LogIds) -> Result<Cow<'a, Entry>> {
        let mut changes = Vec::new();
        let mut renamed = HashSet::default();
        for (index, item) in self.entry.get("log").into_iter().flat_map(Node::items).enumerate() {
            let Some(record) = Record::new(item) else { continue };
            // Of several records with one id, only the first gets the new one.
            if let Some(new_id) = self.new_ids.get(&*record.id())
                && renamed.insert(record.id())
            {
                changes.push(Carried::Set(path_of_field(index, field::ID.name), Value::of(new_id)));
            }
            self.respell_links(index, record, other, &mut changes);
        }
        applied(Cow::Borrowed(self.entry), changes.into_iter().map(Operation::Carry))
    }

    /// Adds the changes that the links of `record` need. It is at `index` in the log.
    fn respell_links(&self, index: usize, record: Record, other: &LogIds, changes: &mut Vec<Carried>) {
        for (field, _) in Standing::LINKS {
            let Some(links) = record.node().get(field.name) else { continue };
            for (number, link) in links.items().enumerate() {
                if let Some(id) = link.text().and_then(|target| self.respelled(&target, other)) {
                    let list = path_of_field(index, field.name);
                    let path = if links.kind() == Kind::Array { list.item(number) } else { list };
                    changes.push(Carried::Set(path, Value::of(&id)));
                }
            }
        }
    }

    /// What a link has to say instead of `target`, if anything.
    fn respelled(&self, target: &str, other: &LogIds) -> Option<String> {
        if self.by_id.contains_key(target) {
            return self.new_ids.get(target).cloned();
        }
        // Someone typed only the ending of an id. It is spelled out if another id may come to end the same way.
        let id = self.log.named(target)?.record.id();
        if let Some(new_id) = self.new_ids.get(&*id) {
            return Some(new_id.clone());
        }
        let has_any_new_id = !self.new_ids.is_empty() || !other.new_ids.is_empty();
        if has_any_new_id || other.reads_ending_otherwise(target, &id) {
            return Some(id.into_owned());
        }
        None
    }

    /// Whether this log has an id with this `ending`, and does not take the ending to mean `id`.
    fn reads_ending_otherwise(&self, ending: &str, id: &str) -> bool {
        match self.log.named(ending) {
            Some(logged) => logged.record.id() != id,
            None => self.log.has_id_ending_in(ending),
        }
    }
}

fn path_of_field(record_index: usize, name: &str) -> Path {
    Path::dotted("log").item(record_index).key(name)
}
