//! Taking forgotten records out of a log, without changing the standing of those that stay.

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::IsEdited;
use super::tombstones::TombstoneIndex;
use crate::json::{Edit, Kind, Node, Path, Value};
use crate::model::time::{self, Time};
use crate::model::{Entry, Erasable, Log, Logged, NewRecord, Record, RecordId, RecordType, Standing, field};

/// Which records of a log go, and what that means for those that stay.
pub(super) struct LogErasure<'a> {
    log: Log<'a>,
    /// By position in the file.
    records: Vec<Erasable<'a>>,
    /// The position of each record that goes, and when it was forgotten.
    going: HashMap<usize, Time>,
    /// The position of each record of which only a wording was forgotten, and the record as it is worded now.
    reworded: Vec<(usize, Value)>,
}

impl<'a> LogErasure<'a> {
    pub fn of(version: &'a Entry, forgotten: &TombstoneIndex, is_edited: IsEdited) -> Self {
        let records: Vec<_> = version.erasable_records().collect();
        let mut going = HashMap::default();
        for (position, thing) in records.iter().enumerate() {
            if let Some(record) = thing.record
                && let Some(time) = forgotten.time_of(record, thing.mark, is_edited)
            {
                going.insert(position, time);
            }
        }
        LogErasure { log: version.log(), records, going, reworded: Vec::new() }
    }

    fn forgotten_at(&self, logged: Logged) -> Option<Time> {
        self.going.get(&logged.position).copied()
    }

    fn stays(&self, logged: Logged) -> bool {
        !self.going.contains_key(&logged.position)
    }

    /// A record that `newer` still has stays, in the words that it has there, since only an earlier wording was
    /// forgotten.
    pub fn spare_what_is_in(&mut self, newer: &Entry) {
        let by_id: HashMap<_, _> = newer.records().map(|record| (record.id(), record)).collect();
        for (position, thing) in self.records.iter().enumerate() {
            let Some(in_newer) = thing.record.and_then(|record| by_id.get(&record.id())) else { continue };
            let was_going = self.going.remove(&position).is_some();
            if was_going && in_newer.node().fingerprint() != thing.node.fingerprint() {
                self.reworded.push((position, Value::of(&in_newer.node())));
            }
        }
    }

    /// Gives the records that were spared their new words, unless they go after all. Returns those that this changes.
    pub fn reword(&self, edit: &mut Edit) -> Result<Vec<Erasable<'a>>> {
        let mut changed = Vec::new();
        for (position, record) in &self.reworded {
            if !self.going.contains_key(position) {
                edit.set(&self.records[*position].path, record.clone())?;
                changed.push(self.records[*position].clone());
            }
        }
        Ok(changed)
    }

    /// A retirement repeats the words of the record that it ends, so it has to go with that record.
    pub fn add_retirements_of_what_goes(&mut self) {
        for link in self.log.links() {
            let retirement = self.log.get(link.from);
            if retirement.is(RecordType::Retired)
                && let Some(time) = link.to.and_then(|to| self.forgotten_at(self.log.get(to)))
            {
                self.going.insert(retirement.position, time);
            }
        }
    }

    /// Takes out the links from records that stay to records that go.
    pub fn remove_dead_links(&self, edit: &mut Edit) -> Result<()> {
        let mut dead_targets: HashMap<usize, HashSet<&str>> = HashMap::default();
        for link in self.log.links() {
            let from = self.log.get(link.from);
            if self.stays(from) && link.to.is_some_and(|to| !self.stays(self.log.get(to))) {
                dead_targets.entry(from.position).or_default().insert(&link.target);
            }
        }
        for (position, targets) in dead_targets {
            let record = &self.records[position];
            for (field, _) in Standing::LINKS {
                if let Some(links) = record.node.get(field.name) {
                    remove_links_to(&targets, links, &record.path.key(field.name), edit)?;
                }
            }
        }
        Ok(())
    }

    /// Retires each record that would be in force again once what ended it is gone, and returns those records.
    pub fn keep_ended(&self, edit: &mut Edit) -> Result<Vec<Record<'a>>> {
        let staying_links = self.log.links().iter().filter(|link| self.stays(self.log.get(link.from)));
        let mut ended: HashSet<_> = staying_links.filter_map(|link| link.to).collect();
        let mut kept_ended = Vec::new();
        for logged in self.log.newest_first() {
            let Some(time) = self.forgotten_at(logged) else { continue };
            for earlier in self.log.ended_by_links_of(logged.index).chain(self.handoff_before(logged)) {
                if self.stays(earlier) && !earlier.is(RecordType::Retired) && ended.insert(earlier.index) {
                    edit.append(&Path::dotted("log"), Value::of(&retirement_of(earlier.record, time)))?;
                    kept_ended.push(earlier.record);
                }
            }
        }
        Ok(kept_ended)
    }

    /// A handoff replaces the one before it without a link. That one must not become the latest again.
    fn handoff_before(&self, handoff: Logged) -> Option<Logged<'a>> {
        if !handoff.is(RecordType::Handoff) {
            return None;
        }
        let mut staying = self.log.newest_first().filter(|it| it.is(RecordType::Handoff) && self.stays(*it));
        let latest = staying.find(|other| may_share_branch(other.record, handoff.record))?;
        (latest.index < handoff.index).then_some(latest)
    }

    pub fn remove(self, edit: &mut Edit) -> Result<Vec<Erasable<'a>>> {
        let mut gone = Vec::new();
        for (position, thing) in self.records.into_iter().enumerate() {
            if self.going.contains_key(&position) {
                edit.remove(&thing.path)?;
                gone.push(thing);
            }
        }
        Ok(gone)
    }
}

/// Takes `targets` out of the field `links`, which is at `path`. If they are all that it has, the field goes too.
fn remove_links_to(targets: &HashSet<&str>, links: Node, path: &Path, edit: &mut Edit) -> Result<()> {
    let mut dead = Vec::new();
    for (index, link) in links.items().enumerate() {
        if link.text().is_some_and(|id| targets.contains(&*id)) {
            dead.push(index);
        }
    }
    if dead.is_empty() || edit.replaces(path) {
        return Ok(());
    }
    if links.kind() != Kind::Array || dead.len() == links.items().count() {
        return edit.remove(path);
    }
    for index in dead {
        edit.remove(&path.item(index))?;
    }
    Ok(())
}

/// A record that names no branch may have been made on any.
fn may_share_branch(a: Record, b: Record) -> bool {
    match (a.field(field::BRANCH.name), b.field(field::BRANCH.name)) {
        (Some(a), Some(b)) => a == b,
        _ => true,
    }
}

/// Every machine makes the same retirement, so that a merge sees one record.
fn retirement_of(record: Record, forgotten_at: Time) -> NewRecord {
    NewRecord::new(RecordType::Retired, record.text())
        .with(field::ID, RecordId::at(forgotten_at).spread_by(&record.id()).to_string())
        .with(field::AT, time::format(forgotten_at))
        .with(field::WHY, "What had ended it was forgotten")
        .with(field::RETIRED_KIND, record.kind())
        .with(field::RESOLVES, vec![record.id().into_owned()])
}
