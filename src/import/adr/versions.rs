//! Brings the log in line with a collection. The log is append-only, so a record that has changed since
//! the last import is added again, and supersedes its earlier version.

use anyhow::Result;
use chrono::Datelike;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::earlier::{Earlier, IMPORTER, Imported, was_ended_by_import};
use super::links::{Fate, fates};
use super::order::sort_times;
use super::status::Status;
use super::{Adr, Collection, FileKind};
use crate::change::{Operation, Patch, Retirement};
use crate::import::Tally;
use crate::model::time::{self, Time};
use crate::model::{Draft, Field, Identified, Logged, RecordType, STATUS_TAGS, field};
use crate::{Command, Problem, hint, text};

/// How much of a status in the author's words is shown. All of it is in `details` or `why`.
const STATUS_BYTES: usize = 120;

#[derive(Clone, Copy)]
enum Action<'a> {
    Add,
    /// This version says what the file says.
    Keep(Logged<'a>),
    /// The user has ended it or forgotten it.
    LeaveOut,
}

pub fn add(collection: &Collection, patch: &mut Patch) -> Result<Tally> {
    let adrs = &collection.adrs;
    let Earlier { versions, renamed, gone, misread } = Earlier::of(collection, patch.log());
    let (mut fates, sort_times) = (fates(adrs), sort_times(adrs));
    let draft_at = |at: usize, fate: &Fate| draft(&adrs[at], fate, &collection.source_dir, sort_times[at]);
    let mut drafts: Vec<_> = fates.iter().enumerate().map(|(at, fate)| draft_at(at, fate)).collect();

    let is_left_out: Vec<_> =
        (0..adrs.len()).map(|at| is_left_out(&adrs[at], &drafts[at], &versions[at], patch)).collect();
    let mut actions = Vec::new();
    for (at, fate) in fates.iter_mut().enumerate() {
        let is_replaced = !fate.successors.is_empty();
        fate.successors.retain(|new| !is_left_out[*new]);
        if is_replaced && fate.successors.is_empty() && !fate.status.has_ended() {
            fate.status = Status::Superseded;
        }
        if is_replaced {
            drafts[at] = draft_at(at, fate);
        }
        actions.push(if is_left_out[at] {
            Action::LeaveOut
        } else if renamed.contains(&at) {
            // The next import has to find it at its new place.
            Action::Add
        } else {
            action(&drafts[at], &versions[at], is_replaced)
        });
    }
    keep_copies_from_elsewhere(&mut actions, &drafts, &fates, &versions, patch);
    add_successors_that_lack_a_link(&mut actions, &fates);

    let mut ids = Vec::new();
    let mut supersedes = vec![Vec::new(); adrs.len()];
    for (at, action) in actions.iter().enumerate() {
        ids.push(match action {
            Action::Add => patch.reserve_import_id(&drafts[at]),
            Action::Keep(logged) => id_of(logged),
            Action::LeaveOut => String::new(),
        });
        // An earlier version that has ended is named too if it is the latest, so that `show` finds the history.
        let is_ended_here =
            |(place, logged): &(usize, &Logged)| logged.is_active() || place + 1 == versions[at].len();
        supersedes[at]
            .extend(versions[at].iter().enumerate().filter(is_ended_here).map(|(_, logged)| id_of(logged)));
        if action.needs_link() {
            fates[at].successors.iter().for_each(|new| supersedes[*new].push(ids[at].clone()));
        }
    }

    let added = adrs.iter().zip(&actions).filter(|(_, action)| matches!(action, Action::Add));
    warn_of_doubts(added.map(|(adr, _)| adr), patch);
    let mut tally = Tally::default();
    for (at, (draft, supersedes)) in drafts.into_iter().zip(supersedes).enumerate() {
        if let Action::Add = actions[at] {
            patch.apply(Operation::Import(
                draft.with(field::ID, &*ids[at]).with(field::SUPERSEDES, supersedes),
            ))?;
            tally.added += 1;
        } else {
            tally.known += 1;
        }
    }
    misread.iter().try_for_each(|(imported, kind)| retire_misread(imported, *kind, patch))?;
    gone.iter().for_each(|imported| warn_of_gone(imported, patch));
    Ok(tally)
}

fn draft(adr: &Adr, fate: &Fate, source_dir: &str, sort_time: Option<Time>) -> Draft {
    // Where there is a link, it says that the record is superseded.
    let is_linked = fate.status == Status::Superseded && !fate.successors.is_empty();
    let status = if is_linked { &Status::Accepted } else { &fate.status };
    let as_written = match status {
        Status::AsWritten(words) => Some(text::excerpt(words, STATUS_BYTES)),
        _ => None,
    };
    Draft::new(if status.has_ended() { RecordType::Skipped } else { RecordType::Decision }, &adr.title)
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

/// What the user has ended stays ended, unless the file is now accepted or is about something else.
fn is_left_out(adr: &Adr, draft: &Draft, versions: &[Logged], patch: &mut Patch) -> bool {
    if patch.has_forgotten_record(draft) {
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
        [field::TEXT, field::WHY].map(|field| agree_on(field, latest, draft));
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

fn action<'a>(draft: &Draft, versions: &[Logged<'a>], is_replaced: bool) -> Action<'a> {
    let in_force: Vec<_> = versions.iter().filter(|it| it.is_active()).collect();
    let agree_on_all =
        |fields: &[Field], logged: &Logged| fields.iter().all(|field| agree_on(*field, logged, draft));
    let main_fields = [field::TEXT, field::WHY, field::AT];
    match (&in_force[..], versions.last()) {
        ([], Some(latest)) if is_replaced && agree_on_all(&main_fields, latest) => Action::Keep(*latest),
        // Being replaced rewrites the status line in the details, and the link will say that.
        ([only], _) if is_replaced && agree_on_all(&main_fields, only) && has_same_status(only, draft) => {
            Action::Keep(**only)
        }
        ([only], _)
            if agree_on_all(&main_fields, only)
                && agree_on_all(&[field::DETAILS], only)
                && has_same_status(only, draft)
                && !lacks_order(only, draft) =>
        {
            Action::Keep(**only)
        }
        _ => Action::Add,
    }
}

fn agree_on(field: Field, logged: &Logged, draft: &Draft) -> bool {
    logged.record.text_of(field) == draft.get(field)
}

fn has_same_status(logged: &Logged, draft: &Draft) -> bool {
    let status_tags = logged.record.list(field::TAGS.name).filter(|tag| STATUS_TAGS.contains(&&**tag));
    logged.is(draft.record_type())
        && status_tags.eq(draft.list(field::TAGS).iter().map(String::as_str))
        && agree_on(field::SOURCE_STATUS, logged, draft)
}

/// Release 1.0.0 gave an undated record no place among the dated ones, so it counts as older than them all.
fn lacks_order(logged: &Logged, draft: &Draft) -> bool {
    let wanted = draft.get(field::ORDERED_AT).and_then(|at| time::parse(&at));
    wanted.is_some_and(|at| at.year() > 1970) && logged.record.text_of(field::ORDERED_AT).is_none()
}

impl Action<'_> {
    /// Whether the record would be in force if no successor named it.
    fn needs_link(self) -> bool {
        match self {
            Action::Add => true,
            Action::Keep(logged) => logged.is_active(),
            Action::LeaveOut => false,
        }
    }
}

/// Many collections open with the same record, which says that decisions will be recorded. Once is enough.
fn keep_copies_from_elsewhere<'a>(
    actions: &mut [Action<'a>],
    drafts: &[Draft],
    fates: &[Fate],
    versions: &[Vec<Logged>],
    patch: &Patch<'a>,
) {
    let own: HashSet<_> = versions.iter().flatten().map(|logged| logged.position).collect();
    let is_from_elsewhere =
        |it: &Logged| it.is_active() && it.record.source().is_some() && !own.contains(&it.position);
    let elsewhere: HashMap<_, _> =
        patch.log().newest_first().filter(is_from_elsewhere).map(|it| (it.record.wording(), it)).collect();
    if elsewhere.is_empty() {
        return;
    }
    for at in (0..actions.len()).filter(|at| versions[*at].is_empty() && fates[*at].successors.is_empty()) {
        if let (Action::Add, Some(copy)) = (actions[at], elsewhere.get(&drafts[at].wording()))
            && has_same_status(copy, &drafts[at])
        {
            actions[at] = Action::Keep(*copy);
        }
    }
}

/// A link is part of the successor, so one that is missing takes a new version of the successor.
fn add_successors_that_lack_a_link(actions: &mut [Action], fates: &[Fate]) {
    let mut unlinked: Vec<_> = (0..actions.len()).filter(|at| actions[*at].needs_link()).collect();
    while let Some(old) = unlinked.pop() {
        for new in &fates[old].successors {
            if let Action::Keep(_) = actions[*new] {
                actions[*new] = Action::Add;
                unlinked.push(*new);
            }
        }
    }
}

fn id_of(logged: &Logged) -> String {
    logged.record.id().into_owned()
}

fn warn_of_doubts<'a>(adrs: impl Iterator<Item = &'a Adr>, patch: &mut Patch) {
    let mut by_unknown_status: IndexMap<&str, Vec<&Adr>> = IndexMap::new();
    for adr in adrs {
        if let Some(date) = &adr.ambiguous_date {
            let message = format!(
                "{}: \"{}\" could be two dates, so the record has none",
                adr.place,
                text::excerpt(date, 40)
            );
            patch.warn(Problem::new(message).hint("write the year first, as in 2024-03-04"));
        }
        if let Some(Status::AsWritten(words)) = &adr.stated_status {
            by_unknown_status.entry(words).or_default().push(adr);
        }
    }
    for (words, adrs) in by_unknown_status {
        let others = if adrs.len() > 1 { format!(" and {} more", adrs.len() - 1) } else { String::new() };
        patch.warn(Problem::new(format!(
            "{}{others}: ulc does not know the status \"{}\", so it is shown as written",
            adrs[0].place,
            text::excerpt(words, STATUS_BYTES)
        )));
    }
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

/// The importer cannot tell a decision that was dropped from one that is kept elsewhere now.
fn warn_of_gone(imported: &Imported, patch: &mut Patch) {
    let title = text::excerpt(&imported.logged.record.text(), 80);
    let retire = Command::new("retire").arg(id_of(&imported.logged)).on(patch.entry().lid());
    patch.warn(
        Problem::new(format!("{} is gone, and its record \"{title}\" is still in force", imported.place))
            .hint(hint!["if it no longer holds: ", retire]),
    );
}
