//! Brings the log in line with a collection. The log is append-only, so a record that has changed since
//! the last import is added again, and supersedes its earlier version.

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::doubts::{STATUS_BYTES, warning_for_gone, warning_for_unread_predecessor, warnings_for};
use super::earlier::{Earlier, IMPORTER, Imported, was_ended_by_import};
use super::links::{Fate, fates};
use super::order::{BEFORE_ALL_DATES, sort_times};
use super::status::Status;
use super::{Adr, Collection, FileKind};
use crate::change::{Operation, Patch, Retirement};
use crate::import::Tally;
use crate::model::time::{self, Time};
use crate::model::{Field, Identified, Log, Logged, NewRecord, RecordType, STATUS_TAGS, field};
use crate::{Command, Problem, text};

/// One record of the collection, on its way into the log.
struct Incoming<'c, 'a> {
    adr: &'c Adr,
    /// The other incoming records that replace it.
    successors: Vec<usize>,
    new_record: NewRecord,
    /// Its earlier imports, in the order that they were added.
    versions: Vec<Logged<'a>>,
    action: ImportAction<'a>,
}

#[derive(Clone, Copy)]
enum ImportAction<'a> {
    Add,
    /// This version says what the file says.
    Keep(Logged<'a>),
    /// The user has ended it or forgotten it.
    LeaveOut,
}

pub fn add(collection: &Collection, patch: &mut Patch) -> Result<Tally> {
    let Earlier { versions, renamed, gone, misread } = Earlier::of(collection, patch.log());
    let own_positions: HashSet<_> = versions.iter().flatten().map(|logged| logged.position).collect();
    let mut records = incoming(collection, versions, &own_positions, patch);
    for at in renamed {
        // The next import has to find it at its new place.
        if let ImportAction::Keep(_) = records[at].action {
            records[at].action = ImportAction::Add;
        }
    }
    keep_copies_from_elsewhere(&mut records, &own_positions, patch.log());
    add_successors_that_lack_a_link(&mut records);

    let added: Vec<_> =
        records.iter().filter(|it| matches!(it.action, ImportAction::Add)).map(|it| it.adr).collect();
    let tally = Tally { added: added.len(), known: records.len() - added.len(), ..Tally::default() };
    let mut warnings = warnings_for(added.iter().copied());
    if collection.named_file.is_some() {
        warnings.extend(added.into_iter().filter_map(warning_for_unread_predecessor));
    }
    let gone_decisions = gone.iter().filter(|imported| imported.logged.is(RecordType::Decision));
    warnings.extend(gone_decisions.map(|imported| warning_for_gone(imported, patch.entry().lid())));
    for warning in warnings {
        patch.warn(warning);
    }

    append(records, patch)?;
    for (imported, kind) in &misread {
        retire_misread(imported, *kind, patch)?;
    }
    Ok(tally)
}

/// Each record with what should be done about it, going by its own earlier versions.
fn incoming<'c, 'a>(
    collection: &'c Collection,
    versions: Vec<Vec<Logged<'a>>>,
    own_positions: &HashSet<usize>,
    patch: &mut Patch<'a>,
) -> Vec<Incoming<'c, 'a>> {
    let adrs = &collection.adrs;
    let (fates, sort_times) = (fates(adrs), sort_times(adrs));
    let new_record_at =
        |at: usize, fate: &Fate| new_record(&adrs[at], fate, &collection.source_dir, sort_times[at]);
    let new_records: Vec<_> = fates.iter().enumerate().map(|(at, fate)| new_record_at(at, fate)).collect();
    // This is settled for all of them first, since a record's fate depends on its successors'.
    let is_left_out: Vec<_> = (0..adrs.len())
        .map(|at| leave_out_or_warn(&adrs[at], &new_records[at], &versions[at], patch))
        .collect();

    let replaced_by_unread = replaced_by_unread(patch.log(), own_positions);
    let mut records = Vec::new();
    for (at, ((mut fate, mut new_record), versions)) in
        fates.into_iter().zip(new_records).zip(versions).enumerate()
    {
        let has_ended =
            versions.last().is_some_and(|latest| !latest.is_active() || latest.is(RecordType::Skipped));
        let has_unread_successor =
            has_ended && versions.iter().any(|it| replaced_by_unread.contains(&it.position));
        let is_replaced = !fate.successors.is_empty() || has_unread_successor;
        fate.successors.retain(|new| !is_left_out[*new]);
        // With no successor to link it, the record itself has to say that it has ended.
        if is_replaced && fate.successors.is_empty() {
            if !fate.status.has_ended() {
                fate.status = Status::Superseded;
            }
            new_record = new_record_at(at, &fate);
        }
        let action = if is_left_out[at] {
            ImportAction::LeaveOut
        } else {
            action(&new_record, &versions, is_replaced)
        };
        records.push(Incoming { adr: &adrs[at], successors: fate.successors, new_record, versions, action });
    }
    records
}

/// The positions of the records that were replaced by one which is in force, and whose file was not read this time.
fn replaced_by_unread(log: &Log, own_positions: &HashSet<usize>) -> HashSet<usize> {
    let mut replaced = HashSet::default();
    for link in log.links() {
        let successor = log.get(link.from);
        let is_unread = successor.record.source().is_some() && !own_positions.contains(&successor.position);
        if is_unread && log.in_force_for(link.from).is_active() {
            replaced.extend(link.to.map(|to| log.get(to).position));
        }
    }
    replaced
}

fn new_record(adr: &Adr, fate: &Fate, source_dir: &str, sort_time: Option<Time>) -> NewRecord {
    // Where there is a link, it says that the record is superseded.
    let is_linked = fate.status == Status::Superseded && !fate.successors.is_empty();
    let status = if is_linked { &Status::Accepted } else { &fate.status };
    let as_written = match status {
        Status::AsWritten(words) => Some(text::excerpt(words, STATUS_BYTES)),
        _ => None,
    };
    NewRecord::new(if status.has_ended() { RecordType::Skipped } else { RecordType::Decision }, &adr.title)
        .with(field::AT, adr.date.map(|date| date.to_string()))
        .with(field::ORDERED_AT, sort_time.map(|time| time.to_rfc3339()))
        .with(field::WHY, adr.why.clone())
        .with(field::ALTERNATIVES, adr.alternatives.clone())
        .with(field::TAGS, Vec::from_iter(status.tag().map(String::from)))
        .with(field::SOURCE_STATUS, as_written)
        .with(field::SOURCE, adr.place.to_string())
        .with(field::SOURCE_DIR, source_dir)
        .with(field::DETAILS, adr.details.clone())
}

/// Whether to leave a record out. What the user has ended stays ended, unless the file is now accepted or is
/// about something else. If the file has only been edited, the user is warned.
fn leave_out_or_warn(adr: &Adr, new_record: &NewRecord, versions: &[Logged], patch: &mut Patch) -> bool {
    if patch.has_forgotten_record(new_record) {
        return true;
    }
    let Some(latest) = versions.last() else {
        return [&adr.place.to_string(), &adr.place.file]
            .iter()
            .any(|source| patch.has_forgotten_source(source));
    };
    if versions.iter().any(Logged::is_active) || was_ended_by_import(latest) {
        return false;
    }
    let is_now_accepted = adr.status() == Status::Accepted
        && (!latest.is(RecordType::Decision) || latest.record.is_unsettled());
    let [has_same_title, has_same_reason] =
        [field::TEXT, field::WHY].map(|field| agree_on(field, latest, new_record));
    if is_now_accepted || !(has_same_title || has_same_reason) {
        return false;
    }
    if !(has_same_title && has_same_reason) {
        let message = format!(
            "{} has changed, but stays out of force: it was {}",
            adr.place,
            latest.ending().unwrap_or_default()
        );
        patch.warn(Problem::new(message).hint(Command::new("show").arg(id_of(latest))));
    }
    true
}

fn action<'a>(new_record: &NewRecord, versions: &[Logged<'a>], is_replaced: bool) -> ImportAction<'a> {
    let in_force: Vec<_> = versions.iter().filter(|it| it.is_active()).collect();
    let agree_on_all =
        |fields: &[Field], logged: &Logged| fields.iter().all(|field| agree_on(*field, logged, new_record));
    let main_fields = [field::TEXT, field::WHY, field::AT];
    match (&in_force[..], versions.last()) {
        ([], Some(latest)) if is_replaced && agree_on_all(&main_fields, latest) => {
            ImportAction::Keep(*latest)
        }
        // Being replaced rewrites the status line in the details, and the link will say that.
        ([only], _)
            if is_replaced && agree_on_all(&main_fields, only) && has_same_status(only, new_record) =>
        {
            ImportAction::Keep(**only)
        }
        ([only], _)
            if agree_on_all(&main_fields, only)
                && agree_on_all(&[field::DETAILS], only)
                && has_same_status(only, new_record)
                && !lacks_order(only, new_record) =>
        {
            ImportAction::Keep(**only)
        }
        _ => ImportAction::Add,
    }
}

fn agree_on(field: Field, logged: &Logged, new_record: &NewRecord) -> bool {
    logged.record.text_of(field) == new_record.get(field)
}

fn has_same_status(logged: &Logged, new_record: &NewRecord) -> bool {
    let status_tags = logged.record.list(field::TAGS.name).filter(|tag| STATUS_TAGS.contains(&&**tag));
    logged.is(new_record.record_type())
        && status_tags.eq(new_record.list(field::TAGS).iter().map(String::as_str))
        && agree_on(field::SOURCE_STATUS, logged, new_record)
}

/// Release 1.0.0 gave an undated record no place among the dated ones, so it counts as older than them all.
fn lacks_order(logged: &Logged, new_record: &NewRecord) -> bool {
    let wanted = new_record.get(field::ORDERED_AT).and_then(|at| time::parse(&at));
    wanted.is_some_and(|at| at.date_naive() != BEFORE_ALL_DATES)
        && logged.record.text_of(field::ORDERED_AT).is_none()
}

impl Incoming<'_, '_> {
    /// Whether the record would be in force if no successor named it.
    fn needs_link(&self) -> bool {
        match self.action {
            ImportAction::Add => true,
            ImportAction::Keep(logged) => logged.is_active(),
            ImportAction::LeaveOut => false,
        }
    }

    /// The earlier versions that a new one supersedes. The latest is among them even if it has ended,
    /// so that `show` finds the history.
    fn versions_to_end(&self) -> Vec<String> {
        let Some((latest, older)) = self.versions.split_last() else { return Vec::new() };
        older.iter().filter(|logged| logged.is_active()).chain([latest]).map(id_of).collect()
    }
}

/// Many collections open with the same record, which says that decisions will be recorded. Once is enough.
fn keep_copies_from_elsewhere<'a>(
    records: &mut [Incoming<'_, 'a>],
    own_positions: &HashSet<usize>,
    log: &Log<'a>,
) {
    let is_from_elsewhere =
        |it: &Logged| it.is_active() && it.record.source().is_some() && !own_positions.contains(&it.position);
    let elsewhere: HashMap<_, _> =
        log.newest_first().filter(is_from_elsewhere).map(|it| (it.record.wording(), it)).collect();
    if elsewhere.is_empty() {
        return;
    }
    for record in records.iter_mut().filter(|it| it.versions.is_empty() && it.successors.is_empty()) {
        if let (ImportAction::Add, Some(copy)) = (record.action, elsewhere.get(&record.new_record.wording()))
            && has_same_status(copy, &record.new_record)
        {
            record.action = ImportAction::Keep(*copy);
        }
    }
}

/// A link is part of the successor, so one that is missing takes a new version of the successor.
fn add_successors_that_lack_a_link(records: &mut [Incoming]) {
    let mut unlinked: Vec<_> = (0..records.len()).filter(|at| records[*at].needs_link()).collect();
    while let Some(old) = unlinked.pop() {
        for new in records[old].successors.clone() {
            if let ImportAction::Keep(_) = records[new].action {
                records[new].action = ImportAction::Add;
                unlinked.push(new);
            }
        }
    }
}

/// Gives each new record its id and its links, and adds it to the log.
fn append(mut records: Vec<Incoming>, patch: &mut Patch) -> Result<()> {
    let mut supersedes: Vec<_> = records.iter().map(Incoming::versions_to_end).collect();
    for record in records.iter_mut().filter(|record| record.needs_link()) {
        let id = match record.action {
            ImportAction::Keep(logged) => id_of(&logged),
            _ => patch.reserve_import_id(&record.new_record),
        };
        for new in &record.successors {
            supersedes[*new].push(id.clone());
        }
        record.new_record.set(field::ID, id);
    }
    for (record, supersedes) in records.into_iter().zip(supersedes) {
        if let ImportAction::Add = record.action {
            patch.apply(Operation::Import(record.new_record.with(field::SUPERSEDES, supersedes)))?;
        }
    }
    Ok(())
}

fn id_of(logged: &Logged) -> String {
    logged.record.id().into_owned()
}

fn retire_misread(imported: &Imported, kind: FileKind, patch: &mut Patch) -> Result<()> {
    let is = match kind {
        FileKind::Other(reason) => reason.described(),
        FileKind::Log | FileKind::Record => "a log, and each of its decisions is a record now",
    };
    let why = Some(format!("{} is {is}", imported.place));
    patch.apply(Operation::Retire(Retirement {
        name: id_of(&imported.logged),
        why,
        is_done: false,
        agent: IMPORTER.into(),
    }))
}
