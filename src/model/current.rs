//! Which records still tell how things stand. The block, the debrief prompt and the checklist all show these.

use super::time::{self, Time};
use super::{Item, List, Log, Logged, RecordType, field};

/// How many routine records are shown while there is no earlier handoff to count from.
const ROUTINE_WITHOUT_HANDOFFS: usize = 10;

/// The branches of the project's repository.
pub trait Branches {
    /// `None` while no branch is checked out.
    fn current(&self) -> Option<&str>;
    fn exists(&self, name: &str) -> bool;
    /// When the current branch was started. What was made on its name before then was made on another.
    fn current_since(&self) -> Option<Time>;
    fn was_renamed_to_current(&self, name: &str) -> bool;
}

/// Places in the log. Each list is newest first.
#[derive(Default)]
pub struct Current {
    pub handoff: Option<usize>,
    /// The latest of each other branch. Of the deleted branches, only one that came after `handoff`: it may
    /// well have been merged, and then `handoff` no longer tells where things stand.
    pub handoffs_elsewhere: Vec<usize>,
    /// Blockers, alerts and questions.
    pub open: Vec<usize>,
    /// Decisions and facts.
    pub settled: Vec<usize>,
    /// Dead ends, records of a type that ulc does not know, and recent routine ones.
    pub others: Vec<usize>,
    /// Whether a record of work came after `handoff`.
    pub has_work_after_handoff: bool,
}

/// Where a record was made, seen from the branch that is checked out.
#[derive(Clone, Copy, PartialEq)]
pub enum Whereabouts {
    /// On this branch, or on none, as a chat's record may be.
    Here,
    OtherBranch,
    DeletedBranch,
}

impl Current {
    /// With no `branches`, every record counts as made here.
    pub fn of(log: &Log, branches: Option<&dyn Branches>) -> Self {
        let mut current = Current::default();
        // A handoff that the next one superseded still marks the end of its session.
        let handoffs: Vec<_> = log.newest_first().filter(|logged| logged.is(RecordType::Handoff)).collect();
        let is_here = |logged: &Logged| logged.whereabouts(branches) == Whereabouts::Here;
        let mut handoffs_here = handoffs.iter().filter(|it| is_here(it));
        let latest = handoffs_here.find(|it| is_last_word(it));
        current.handoff = latest.filter(|it| it.is_active()).map(|it| it.index);
        current.handoffs_elsewhere = latest_of_other_branches(&handoffs, branches);

        let is_deleted = |logged: &&Logged| logged.whereabouts(branches) == Whereabouts::DeletedBranch;
        let newer = handoffs.iter().take_while(|it| latest.is_none_or(|latest| it.index > latest.index));
        current
            .handoffs_elsewhere
            .extend(newer.filter(is_deleted).take(1).filter(|it| it.is_active()).map(|it| it.index));
        let handoff_text = current.handoff.map(|index| log.get(index).record.text());

        let since_anywhere = handoffs.get(1).map(|it| it.index);
        let since_here = handoffs_here.next().map(|it| it.index);
        let mut routine = 0;
        for logged in log.newest_first().filter(|logged| logged.is_active()) {
            let is_after = |start: Option<usize>| start.is_some_and(|start| logged.index > start);
            let is_work = logged.record_type.is_some_and(|it| it.is_work() || it == RecordType::Handoff);
            current.has_work_after_handoff |= is_work && is_after(current.handoff);
            match logged.record_type {
                Some(RecordType::Handoff | RecordType::Retired) => {}
                Some(RecordType::Blocked | RecordType::Alert | RecordType::Question) => {
                    current.open.push(logged.index)
                }
                Some(RecordType::Decision | RecordType::Fact) => current.settled.push(logged.index),
                Some(RecordType::Skipped) | None => current.others.push(logged.index),
                Some(_) => {
                    let is_recent = match since_anywhere {
                        None => routine < ROUTINE_WITHOUT_HANDOFFS,
                        // Sessions on other branches do not age this branch's last one.
                        Some(_) => is_after(since_anywhere) || (is_after(since_here) && is_here(&logged)),
                    };
                    if is_recent && handoff_text != Some(logged.record.text()) {
                        current.others.push(logged.index);
                        routine += 1;
                    }
                }
            }
        }
        current
    }

    /// These records, after the goals, constraints, instructions and notes in force. Each kind is oldest first.
    pub fn items<'a>(&self, log: &Log<'a>) -> Vec<Item<'a>> {
        let mut records =
            [self.handoff.as_slice(), &self.handoffs_elsewhere, &self.open, &self.settled, &self.others]
                .concat();
        records.sort_unstable();
        let listed = List::OF_STATEMENTS.into_iter().flat_map(|list| log.entry().items_in_force(list));
        listed
            .map(Item::InList)
            .chain(records.into_iter().map(|index| Item::Record(log.get(index))))
            .collect()
    }
}

/// When the latest handoff has been resolved or retired, an older one does not come back.
fn is_last_word(handoff: &Logged) -> bool {
    handoff.ended_by.is_none_or(|later| later.record_type() != Some(RecordType::Handoff))
}

impl Logged<'_> {
    pub fn whereabouts(&self, branches: Option<&dyn Branches>) -> Whereabouts {
        let (Some(branches), Some(name)) = (branches, self.record.field(field::BRANCH.name)) else {
            return Whereabouts::Here;
        };
        if branches.current() == Some(&name) {
            let made = self.record.at().and_then(|at| time::parse(&at));
            let is_from_a_namesake =
                made.zip(branches.current_since()).is_some_and(|(made, since)| made < since);
            return if is_from_a_namesake { Whereabouts::DeletedBranch } else { Whereabouts::Here };
        }
        match (branches.exists(&name), branches.current()) {
            (true, Some(_)) => Whereabouts::OtherBranch,
            // In a rebase, say, any branch may be the one that is being worked on.
            (true, None) => Whereabouts::Here,
            (false, _) if branches.was_renamed_to_current(&name) => Whereabouts::Here,
            (false, _) => Whereabouts::DeletedBranch,
        }
    }
}

fn latest_of_other_branches(handoffs: &[Logged], branches: Option<&dyn Branches>) -> Vec<usize> {
    let mut seen = foldhash::HashSet::default();
    let elsewhere = handoffs.iter().filter(|it| it.whereabouts(branches) == Whereabouts::OtherBranch);
    let latest = elsewhere.filter(|it| is_last_word(it) && seen.insert(it.record.field(field::BRANCH.name)));
    latest.filter(|it| it.is_active()).map(|it| it.index).collect()
}
