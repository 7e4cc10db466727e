//! Before two logs merge, each id has to mean one record on both sides. Where a record gets another id
//! for that, the links to it on its own side follow.

use std::borrow::Cow;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::values::Conflict;
use super::{Base, applied};
use crate::change::{Carried, Operation};
use crate::json::{Kind, Path, Value};
use crate::model::{Entry, Identified, Log, Record, Standing, field};

pub(super) struct Agreed<'a> {
    pub ours: Cow<'a, Entry>,
    pub theirs: Cow<'a, Entry>,
    pub conflicts: Vec<Conflict>,
}

struct Side<'a> {
    entry: &'a Entry,
    log: Log<'a>,
    /// Of several records with one id, the first, which is the one that links name.
    by_id: HashMap<Cow<'a, str>, Record<'a>>,
    /// By the id that the record has now.
    new_ids: HashMap<String, String>,
}

pub(super) fn agree<'a>(base: &Base, ours: &'a Entry, theirs: &'a Entry) -> Result<Agreed<'a>> {
    let (mut ours, mut theirs) = (Side::of(ours), Side::of(theirs));
    ours.follow_renaming_in(&theirs);
    theirs.follow_renaming_in(&ours);
    let conflicts = separate_namesakes(base, &mut ours, &mut theirs);
    join_repeated_imports(&mut ours, &mut theirs);
    Ok(Agreed { ours: ours.renamed(&theirs)?, theirs: theirs.renamed(&ours)?, conflicts })
}

/// Two records under one id are both kept. Which gets a longer id goes by what they hold, and not by
/// side, so that machines which merge them separately agree.
fn separate_namesakes(base: &Base, ours: &mut Side, theirs: &mut Side) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    // An id that was shared before may have stood for another record in the base.
    let shared_before: HashSet<_> =
        ours.entry.records().chain(theirs.entry.records()).filter_map(Record::shorter_id).collect();
    for id in ours.entry.records().map(Record::id) {
        let (our_record, Some(their_record)) = (ours.by_id[&id], theirs.by_id.get(&id).copied()) else {
            continue;
        };
        let is_one_record = our_record.text() == their_record.text()
            || (base.has_record_id(our_record) && !shared_before.contains(&*id))
            || base.has_record_text(our_record)
            || base.has_record_text(their_record);
        if is_one_record || ours.new_ids.contains_key(&*id) || theirs.new_ids.contains_key(&*id) {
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
fn join_repeated_imports(ours: &mut Side, theirs: &mut Side) {
    let content = |record: Record| {
        Some((record.import_key()?, record.wording(), record.record_type(), record.label().map(String::from)))
    };
    let mut our_imports: HashMap<_, _> =
        ours.not_in(theirs).into_iter().rev().filter_map(|it| Some((content(it)?, it.id()))).collect();
    for their_record in theirs.not_in(ours) {
        let Some(our_id) = content(their_record).and_then(|content| our_imports.remove(&content)) else {
            continue;
        };
        let (our_id, their_id) = (our_id.into_owned(), their_record.id().into_owned());
        if our_id < their_id {
            theirs.new_ids.insert(their_id, our_id);
        } else {
            ours.new_ids.insert(our_id, their_id);
        }
    }
}

impl<'a> Side<'a> {
    fn of(entry: &'a Entry) -> Self {
        let mut by_id = HashMap::default();
        for record in entry.records() {
            by_id.entry(record.id()).or_insert(record);
        }
        Side { entry, log: entry.log(), by_id, new_ids: HashMap::default() }
    }

    fn not_in(&self, other: &Side) -> Vec<Record<'a>> {
        self.entry.records().filter(|record| !other.by_id.contains_key(&record.id())).collect()
    }

    /// Gives a record the longer id that an earlier merge gave it on the other side.
    fn follow_renaming_in(&mut self, other: &Side) {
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
    fn renamed(&self, other: &Side) -> Result<Cow<'a, Entry>> {
        let (mut changes, mut renamed) = (Vec::new(), HashSet::default());
        for (index, item) in self.entry.get("log").into_iter().flat_map(|log| log.items()).enumerate() {
            let Some(record) = Record::new(item) else { continue };
            let path = |name| Path::dotted("log").item(index).key(name);
            if let Some(new_id) = self.new_ids.get(&*record.id())
                && renamed.insert(record.id())
            {
                changes.push(Carried::Set(path(field::ID.name), Value::of(new_id)));
            }
            for (field, _) in Standing::LINKS {
                let Some(links) = item.get(field.name) else { continue };
                for (number, link) in links.items().enumerate() {
                    let Some(id) = link.text().and_then(|target| self.respelled(&target, other)) else {
                        continue;
                    };
                    let list = path(field.name);
                    let path = if links.kind() == Kind::Array { list.item(number) } else { list };
                    changes.push(Carried::Set(path, Value::of(&id)));
                }
            }
        }
        applied(Cow::Borrowed(self.entry), changes.into_iter().map(Operation::Carry))
    }

    /// What a link has to say instead of `target`, if anything.
    fn respelled(&self, target: &str, other: &Side) -> Option<String> {
        if self.by_id.contains_key(target) {
            return self.new_ids.get(target).cloned();
        }
        // Someone typed the ending of an id, which may stop being the only one.
        let id = self.log.named(target)?.record.id();
        match self.new_ids.get(&*id) {
            Some(new_id) => Some(new_id.clone()),
            // A new id may end the same way.
            None if !(self.new_ids.is_empty() && other.new_ids.is_empty()) => Some(id.into_owned()),
            None if other.log.named(target).is_some_and(|it| it.record.id() == id) => None,
            None => other.log.has_id_ending_in(target).then(|| id.into_owned()),
        }
    }
}
