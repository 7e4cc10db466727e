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
        // A record that is typed by hand moves no timestamp.
        let newest_record = log.newest_first().next().and_then(|logged| time::parse(&logged.record.at()?));
        let written = [entry.modified_at(), entry.as_of(), Some(entry.created_at())].into_iter().flatten();
        let times = written.filter_map(|it| time::parse(&it)).chain(newest_record.filter(|at| *at <= now));
        Overview {
            active_at: times.max(),
            next: current.handoff.and_then(|index| log.get(index).record.next_step()).map(String::from),
            next_may_be_done: current.has_work_after_handoff,
            blockers: count(RecordType::Blocked),
            questions: count(RecordType::Question),
        }
    }
}
