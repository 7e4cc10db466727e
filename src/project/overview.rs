//! Where one project stands, in the few facts that help to choose among many.

use super::Workspace;
use crate::model::time::{self, Time};
use crate::model::{Branches, Current, Entry, RecordType, field};

pub struct Overview {
    /// When anything was last written or recorded.
    pub active_at: Option<Time>,
    pub next: Option<String>,
    /// Whether work was recorded after the handoff that has the next step.
    pub next_may_be_done: bool,
    pub blockers: usize,
    pub questions: usize,
}

impl Workspace {
    pub fn overview(&self, entry: &Entry, now: Time) -> Overview {
        let log = entry.log();
        // Git's files are read only for an entry whose next step depends on them.
        let mut handoffs = log.newest_first().filter(|logged| logged.is(RecordType::Handoff));
        let has_branches = handoffs.any(|logged| logged.record.field(field::BRANCH.name).is_some());
        let repository = if has_branches { self.repository(entry.lid()) } else { None };
        let current = Current::of(&log, repository.as_ref().map(|it| it as &dyn Branches));
        let count =
            |record_type| current.open.iter().filter(|index| log.get(**index).is(record_type)).count();
        let newest_record_at = log.newest_first().next().and_then(|logged| time::parse(&logged.record.at()?));
        Overview {
            active_at: active_at(entry, newest_record_at, now),
            next: current.handoff.and_then(|index| log.get(index).record.next_step()).map(String::from),
            next_may_be_done: current.has_work_after_handoff,
            blockers: count(RecordType::Blocked),
            questions: count(RecordType::Question),
        }
    }
}

fn active_at(entry: &Entry, newest_record_at: Option<Time>, now: Time) -> Option<Time> {
    let stamps = [entry.modified_at(), entry.as_of(), Some(entry.created_at())];
    let written = stamps.into_iter().flatten().filter_map(|it| time::parse(&it));
    // A record that is typed by hand moves none of the entry's timestamps, so its own time counts too.
    written.chain(newest_record_at.filter(|at| *at <= now)).max()
}
