//! Which records still tell how things stand. The block, the debrief prompt and the checklist all show these.

use std::borrow::Cow;

use foldhash::HashSet;

use super::time::{self, Time};
use super::{Item, Log, Logged, RecordType, field};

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

/// Indexes in the log. Each list is newest first.
#[derive(Default)]
pub struct Current {
    /// The latest handoff that was made here, unless it has ended.
    pub handoff: Option<usize>,
    /// The latest handoff of each other branch. Last comes the latest of any deleted branch, if that is newer than
    /// `handoff`: its branch may well have been merged, and then `handoff` no longer tells where things stand.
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
        // Those that have ended are included, since a superseded handoff still marks the end of its session.
        let handoffs: Vec<_> = log.newest_first().filter(|logged| logged.is(RecordType::Handoff)).collect();
        let mut made_here = handoffs.iter().filter(|it| it.whereabouts(branches) == Whereabouts::Here);
        let latest_here = made_here.find(|it| is_last_word(it));
        let previous_here = made_here.next();
        let handoff = latest_here.filter(|it| it.is_active());

        let mut handoffs_elsewhere = latest_of_other_branches(&handoffs, branches);
        handoffs_elsewhere.extend(latest_of_deleted_branches(&handoffs, latest_here, branches));
        let mut current =
            Current { handoff: handoff.map(|it| it.index), handoffs_elsewhere, ..Current::default() };
        let mut routine = RoutineWindow {
            branches,
            previous_handoff: handoffs.get(1).map(|it| it.index),
            previous_handoff_here: previous_here.map(|it| it.index),
            handoff_text: handoff.map(|it| it.record.text()),
            admitted: 0,
        };
        for logged in log.newest_first().filter(|logged| logged.is_active()) {
            current.add(&logged, &mut routine);
        }
        current
    }

    /// Puts a record that is in force in the list where it belongs, if any.
    #[inline]
    fn add(&mut self, logged: &Logged, routine: &mut RoutineWindow) {
        let is_work = logged.record_type.is_some_and(|it| it.is_work() || it == RecordType::Handoff);
        if is_work && is_after(logged, self.handoff) {
            self.has_work_after_handoff = true;
        }
        match logged.record_type {
            Some(RecordType::Handoff | RecordType::Retired) => {}
            Some(RecordType::Blocked | RecordType::Alert | RecordType::Question) => {
                self.open.push(logged.index)
            }
            Some(RecordType::Decision | RecordType::Fact) => self.settled.push(logged.index),
            Some(RecordType::Skipped) | None => self.others.push(logged.index),
            Some(_) => {
                if routine.admit(logged) {
                    self.others.push(logged.index);
                }
            }
        }
    }

    /// These records, after the goals, constraints, instructions and notes in force. Each kind is oldest first.
    pub fn items<'a>(&self, log: &Log<'a>) -> Vec<Item<'a>> {
        let mut records =
            [self.handoff.as_slice(), &self.handoffs_elsewhere, &self.open, &self.settled, &self.others]
                .concat();
        records.sort_unstable();
        log.entry()
            .statements_in_force()
            .chain(records.into_iter().map(|index| Item::Record(log.get(index))))
            .collect()
    }
}

/// Decides which routine records are recent enough to show: those since the handoff before the latest.
struct RoutineWindow<'a> {
    branches: Option<&'a dyn Branches>,
    /// The index of the handoff before the latest, on any branch.
    previous_handoff: Option<usize>,
    /// The same among the handoffs that were made here.
    previous_handoff_here: Option<usize>,
    /// A record that only repeats the handoff is not shown beside it.
    handoff_text: Option<Cow<'a, str>>,
    admitted: usize,
}

impl RoutineWindow<'_> {
    /// Whether to show a record. They have to be offered newest first.
    #[inline]
    fn admit(&mut self, logged: &Logged) -> bool {
        if !self.is_recent(logged) || self.handoff_text == Some(logged.record.text()) {
            return false;
        }
        self.admitted += 1;
        true
    }

    #[inline]
    fn is_recent(&self, logged: &Logged) -> bool {
        if self.previous_handoff.is_none() {
            return self.admitted < ROUTINE_WITHOUT_HANDOFFS;
        }
        if is_after(logged, self.previous_handoff) {
            return true;
        }
        // Sessions on other branches do not age this branch's last one.
        is_after(logged, self.previous_handoff_here) && logged.whereabouts(self.branches) == Whereabouts::Here
    }
}

fn is_after(logged: &Logged, index: Option<usize>) -> bool {
    index.is_some_and(|index| logged.index > index)
}

/// Whether no other handoff took this one's place. One that was resolved or retired still counts as the latest,
/// so that an older one does not come back.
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
        if !branches.exists(&name) {
            let was_renamed = branches.was_renamed_to_current(&name);
            return if was_renamed { Whereabouts::Here } else { Whereabouts::DeletedBranch };
        }
        // With no branch checked out, as in a rebase, any branch may be the one that is being worked on.
        if branches.current().is_none() { Whereabouts::Here } else { Whereabouts::OtherBranch }
    }
}

/// `handoffs` is newest first.
fn latest_of_other_branches(handoffs: &[Logged], branches: Option<&dyn Branches>) -> Vec<usize> {
    let mut latest = Vec::new();
    let mut seen_branches = HashSet::default();
    for handoff in handoffs {
        if handoff.whereabouts(branches) != Whereabouts::OtherBranch || !is_last_word(handoff) {
            continue;
        }
        let is_latest_of_its_branch = seen_branches.insert(handoff.record.field(field::BRANCH.name));
        if is_latest_of_its_branch && handoff.is_active() {
            latest.push(handoff.index);
        }
    }
    latest
}

/// The latest handoff from a deleted branch, if it is in force and newer than `latest_here`.
fn latest_of_deleted_branches(
    handoffs: &[Logged],
    latest_here: Option<&Logged>,
    branches: Option<&dyn Branches>,
) -> Option<usize> {
    let mut newer = handoffs.iter().take_while(|it| latest_here.is_none_or(|here| it.index > here.index));
    let latest = newer.find(|it| it.whereabouts(branches) == Whereabouts::DeletedBranch)?;
    latest.is_active().then_some(latest.index)
}
