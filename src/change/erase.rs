//! Taking what was forgotten out of one version of an entry.
//!
//! A tombstone is applied once to each version, and is stored in it as it is. So whatever a version has beside
//! its tombstone was added afterwards, on purpose, and stays.

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use crate::json::{self, Edit, Holder, Kind, Path, Value};
use crate::model::time::{self, Time};
use crate::model::{
    Digest, Draft, Entry, Erasable, FORGOTTEN_KEY, Field, List, Log, Logged, Mark, NOTE_DATES_PATH,
    PLACEHOLDER, Record, RecordId, RecordType, Standing, Tombstone, field,
};
use crate::text::Decoded;

/// What a text becomes where nothing can be taken out whole: in a comment, another item, or a file that does not parse.
pub const BLANKED: &str = "[forgotten]";

pub struct Erased<'a> {
    /// Without what is gone, and with the tombstones. Its `$revision` names the same writes as before.
    pub entry: Entry,
    pub gone: Vec<Erasable<'a>>,
    /// The records that only something now gone had ended. Each is retired, so that it stays ended.
    pub kept_ended: Vec<Record<'a>>,
}

/// Whether a record that has the id of a forgotten one, but other words, is that record after a hand edit.
/// Otherwise it is another machine's, and has the id by accident.
pub type IsEdited<'a> = &'a dyn Fn(Record) -> bool;

/// `entry` without the things that have these `marks`.
pub fn forget<'a>(entry: &'a Entry, marks: &[Mark], now: Time) -> Result<Erased<'a>> {
    let tombstones: Vec<_> = marks.iter().map(|mark| Tombstone { at: now, mark: *mark }).collect();
    erase(entry, &tombstones, None, &|_| false)
}

/// `version` without what `newer` has forgotten. `None` if it has all of those tombstones already.
pub fn catch_up<'a>(version: &'a Entry, newer: &Entry, is_edited: IsEdited) -> Result<Option<Erased<'a>>> {
    let known: HashSet<_> = version.tombstones().collect();
    let tombstones: Vec<_> = newer.tombstones().filter(|tombstone| !known.contains(tombstone)).collect();
    if tombstones.is_empty() {
        return Ok(None);
    }
    erase(version, &tombstones, Some(newer), is_edited).map(Some)
}

fn erase<'a>(
    version: &'a Entry,
    tombstones: &[Tombstone],
    newer: Option<&Entry>,
    is_edited: IsEdited,
) -> Result<Erased<'a>> {
    let (sought, mut edit) = (Sought::by(tombstones), Edit::default());
    let mut gone = erase_outside_log(version, &sought, newer, &mut edit)?;
    let mut log = LogErasure::of(version, &sought, is_edited);
    if let Some(newer) = newer {
        gone.extend(log.reword_as_in(newer, &mut edit)?);
    }
    log.add_retirements_of_what_goes();
    log.unlink(&mut edit)?;
    let kept_ended = log.keep_ended(&mut edit)?;
    gone.extend(log.remove(&mut edit)?);
    for tombstone in tombstones {
        edit.append(&Path::dotted(FORGOTTEN_KEY), Value::of(tombstone))?;
    }
    let entry = without_credentials(version.edited(&edit)?, &sought, newer).sealed_like(version);
    Ok(Erased { entry, gone, kept_ended })
}

/// Someone may have reworded the item, or quoted its credential in another, before they heard that it was forgotten.
/// In the version that forgets, other items are the person's to name, so only comments are changed.
fn without_credentials(entry: Entry, sought: &Sought, newer: Option<&Entry>) -> Entry {
    if !sought.times.keys().any(|mark| matches!(mark, Mark::Credential(_))) {
        return entry;
    }
    let mut still_there = HashSet::default();
    for holder in newer.iter().flat_map(|newer| json::holders_of_credentials(newer.document().text())) {
        still_there.extend(holder.credentials.iter().map(|span| holder.text[span.clone()].to_owned()));
    }
    let has_to_go = |holder: &Holder, credential: &str| {
        let is_forgotten = sought.times.contains_key(&Mark::of_credential(credential));
        is_forgotten && (holder.is_comment || (newer.is_some() && !still_there.contains(credential)))
    };
    let Some(text) = json::without_credentials(entry.document().text(), BLANKED, has_to_go) else {
        return entry;
    };
    // Two keys may have become one, and then the entry is better left as it is than broken.
    let file = Decoded { text, encoding: entry.encoding() };
    Entry::parse(entry.lid().clone(), file, entry.document().name()).unwrap_or(entry)
}

fn erase_outside_log<'a>(
    version: &'a Entry,
    sought: &Sought,
    newer: Option<&Entry>,
    edit: &mut Edit,
) -> Result<Vec<Erasable<'a>>> {
    // To erase these here would look, in a merge, like deleting them there.
    let added_again: HashSet<_> =
        newer.iter().flat_map(|it| it.erasables_outside_log()).map(|it| it.mark).collect();
    let mut gone = version.erasables_outside_log();
    // A draft that did not parse had the item blanked, and has since been repaired.
    let was_blanked = |thing: &Erasable| matches!(thing.mark, Mark::InList(..)) && thing.text() == BLANKED;
    gone.retain(|thing| {
        let is_sought = sought.times.contains_key(&thing.mark) || (newer.is_some() && was_blanked(thing));
        is_sought && !added_again.contains(&thing.mark)
    });
    for thing in &gone {
        if Field::at(&thing.path.to_string()).is_some_and(|field| field.required) {
            edit.set(&thing.path, Value::of(PLACEHOLDER))?;
        } else {
            edit.remove(&thing.path)?;
        }
        let date = Path::dotted(NOTE_DATES_PATH).key(&thing.handle());
        let is_note = matches!(thing.mark, Mark::InList(List::Notes, _));
        if is_note && date.find(version.root()).is_some() && !edit.replaces(&date) {
            edit.remove(&date)?;
        }
    }
    Ok(gone)
}

/// When each thing was forgotten, by each way in which it can be recognised.
struct Sought {
    times: HashMap<Mark, Time>,
    by_id: HashMap<Digest, Time>,
    /// An undated record gets another id on each machine that imports it, so these marks have a blank id.
    imported: HashMap<Mark, Time>,
}

impl Sought {
    fn by(tombstones: &[Tombstone]) -> Self {
        let mut sought =
            Sought { times: HashMap::default(), by_id: HashMap::default(), imported: HashMap::default() };
        for &Tombstone { at, mark } in tombstones {
            sought.times.insert(mark, at);
            if let Mark::Record { wording, id, source } = mark {
                sought.by_id.insert(id, at);
                sought.imported.extend(source.map(|_| (Mark::Record { wording, id: Digest(0), source }, at)));
            }
        }
        sought
    }

    fn time_of(&self, record: Record, mark: Mark, is_edited: IsEdited) -> Option<Time> {
        let Mark::Record { wording, id, source } = mark else { return self.times.get(&mark).copied() };
        // A merge may have lengthened the id, here or where the record was forgotten.
        let other_ids = [record.shorter_id(), Some(record.longer_id())].into_iter().flatten();
        let mut ids = [id].into_iter().chain(other_ids.map(|id| Digest::of(id.as_bytes())));
        let by_words = ids.find_map(|id| self.times.get(&Mark::Record { wording, id, source }));
        let by_import = self.imported.get(&Mark::Record { wording, id: Digest(0), source });
        let by_id = self.by_id.get(&id).filter(|_| record.text() == BLANKED || is_edited(record));
        by_words.or(by_import).or(by_id).copied()
    }
}

/// Which records of a log go, and what that means for those that stay.
struct LogErasure<'a> {
    log: Log<'a>,
    /// By position in the file.
    records: Vec<Erasable<'a>>,
    /// The position of each record that goes, and when it was forgotten.
    going: HashMap<usize, Time>,
}

impl<'a> LogErasure<'a> {
    fn of(version: &'a Entry, sought: &Sought, is_edited: IsEdited) -> Self {
        let records: Vec<_> = version.erasable_records().collect();
        let going = records.iter().enumerate().filter_map(|(position, thing)| {
            Some((position, sought.time_of(thing.record?, thing.mark, is_edited)?))
        });
        LogErasure { log: version.log(), going: going.collect(), records }
    }

    fn time_of(&self, logged: Logged) -> Option<Time> {
        self.going.get(&logged.position).copied()
    }

    /// Where only an earlier wording was forgotten, the record stays, in the words that it has now.
    fn reword_as_in(&mut self, newer: &Entry, edit: &mut Edit) -> Result<Vec<Erasable<'a>>> {
        let by_id: HashMap<_, _> = newer.records().map(|record| (record.id(), record)).collect();
        let mut reworded = Vec::new();
        for (position, thing) in self.records.iter().enumerate() {
            if let Some(now) = thing.record.and_then(|record| by_id.get(&record.id()))
                && self.going.remove(&position).is_some()
                && now.node().fingerprint() != thing.node.fingerprint()
            {
                edit.set(&thing.path, Value::of(&now.node()))?;
                reworded.push(thing.clone());
            }
        }
        Ok(reworded)
    }

    /// A retirement repeats the words of the record that it ends.
    fn add_retirements_of_what_goes(&mut self) {
        for link in self.log.links() {
            let retirement = self.log.get(link.from);
            if retirement.is(RecordType::Retired)
                && let Some(time) = link.to.and_then(|to| self.time_of(self.log.get(to)))
            {
                self.going.insert(retirement.position, time);
            }
        }
    }

    /// Takes out the links that would lead nowhere.
    fn unlink(&self, edit: &mut Edit) -> Result<()> {
        let mut dead: HashMap<usize, HashSet<&str>> = HashMap::default();
        for link in self.log.links() {
            let from = self.log.get(link.from);
            if self.time_of(from).is_none()
                && link.to.is_some_and(|to| self.time_of(self.log.get(to)).is_some())
            {
                dead.entry(from.position).or_default().insert(&link.target);
            }
        }
        for (position, targets) in dead {
            let Erasable { path, node, .. } = &self.records[position];
            for (field, _) in Standing::LINKS {
                let (path, Some(links)) = (path.key(field.name), node.get(field.name)) else { continue };
                let is_dead: Vec<_> =
                    links.items().map(|it| it.text().is_some_and(|id| targets.contains(&*id))).collect();
                if edit.replaces(&path) || !is_dead.contains(&true) {
                    continue;
                }
                if links.kind() != Kind::Array || !is_dead.contains(&false) {
                    edit.remove(&path)?;
                } else {
                    (0..is_dead.len())
                        .filter(|at| is_dead[*at])
                        .try_for_each(|at| edit.remove(&path.item(at)))?;
                }
            }
        }
        Ok(())
    }

    fn keep_ended(&self, edit: &mut Edit) -> Result<Vec<Record<'a>>> {
        let staying_links =
            self.log.links().iter().filter(|link| self.time_of(self.log.get(link.from)).is_none());
        let mut ended: HashSet<_> = staying_links.filter_map(|link| link.to).collect();
        let mut kept_ended = Vec::new();
        for (logged, time) in self.log.newest_first().filter_map(|it| Some((it, self.time_of(it)?))) {
            for earlier in self.log.ended_by_links_of(logged.index).chain(self.handoff_before(logged)) {
                if self.time_of(earlier).is_none()
                    && !earlier.is(RecordType::Retired)
                    && ended.insert(earlier.index)
                {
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
        let branch = |logged: &Logged| logged.record.field(field::BRANCH.name).map(String::from);
        let is_on_its_branch =
            |other: &Logged| branch(other).zip(branch(&handoff)).is_none_or(|(a, b)| a == b);
        let mut staying =
            self.log.newest_first().filter(|it| it.is(RecordType::Handoff) && self.time_of(*it).is_none());
        staying.find(is_on_its_branch).filter(|latest| latest.index < handoff.index)
    }

    fn remove(self, edit: &mut Edit) -> Result<Vec<Erasable<'a>>> {
        let numbered = self.records.into_iter().enumerate();
        let gone: Vec<_> =
            numbered.filter(|(at, _)| self.going.contains_key(at)).map(|(_, thing)| thing).collect();
        gone.iter().try_for_each(|thing| edit.remove(&thing.path))?;
        Ok(gone)
    }
}

/// The same on every machine, so that a merge sees one record.
fn retirement_of(record: Record, forgotten_at: Time) -> Draft {
    Draft::new(RecordType::Retired, record.text())
        .with(field::ID, RecordId::at(forgotten_at).spread_by(&record.id()).to_string())
        .with(field::AT, time::format(forgotten_at))
        .with(field::WHY, "What had ended it was forgotten")
        .with(field::RETIRED_KIND, record.kind())
        .with(field::RESOLVES, vec![record.id().into_owned()])
}
