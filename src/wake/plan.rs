//! Everything that a block could show, most important first. A block is a prefix of this order.

use std::borrow::Cow;
use std::ops::Range;

use super::Doc;
use super::about::Relevance;
use crate::entry::{Constraint, Entry, List, Log, Logged, RecordType, Severity};
use crate::rank::Spot;

const NEWEST_NOTES: usize = 5;
/// A guess at the bytes that a template puts around an item. It guides the search, and never decides a fit.
const OVERHEAD: usize = 32;
/// No text is cut shorter than this.
const SHORTEST_CLIP: usize = 200;

/// One thing to show. Numbers are places in the log, or in the plan's lists.
#[derive(Clone, Copy)]
pub enum Step {
    Constraint(u32),
    Goal(u32),
    Instruction(u32),
    Doc(u32),
    Handoff(u32),
    /// A blocker or an alert.
    Open(u32),
    Note(u32),
    Decision(u32),
    Reason(u32),
    Other(u32),
}

/// The most bytes that one text may take, so that no single record crowds out the rest.
#[derive(Clone, Copy)]
pub struct Clip {
    /// For the fixed part, which only a reader's cap ever cuts.
    pub fixed: usize,
    /// For the handoff, open items and the newest notes.
    pub pinned: usize,
    pub other: usize,
}

impl Clip {
    pub const NONE: Clip = Clip { fixed: usize::MAX, pinned: usize::MAX, other: usize::MAX };

    pub fn reason(self) -> usize {
        (self.other / 3 * 2).max(SHORTEST_CLIP)
    }

    pub fn doubled(self) -> Clip {
        Clip { pinned: self.pinned.saturating_mul(2), other: self.other.saturating_mul(2), ..self }
    }
}

pub struct Plan<'a> {
    pub entry: &'a Entry,
    pub log: &'a Log<'a>,
    pub docs: &'a [Doc],
    pub constraints: Vec<Constraint<'a>>,
    pub goals: Vec<Cow<'a, str>>,
    pub instructions: Vec<Cow<'a, str>>,
    pub notes: Vec<Cow<'a, str>>,
    pub steps: Vec<Step>,
    /// Where the steps that are always shown end.
    pub fixed_end: usize,
    pub pinned_end: usize,
    /// Where the bare decisions end.
    pub vital_end: usize,
    /// Where the decisions' reasons are.
    pub reasons: Range<usize>,
    /// Where the steps that show a record or a note end. Only other records' reasons follow.
    pub items_end: usize,
    /// How many records are in force and are neither pinned nor decisions.
    pub other_records: usize,
    pub clip: Clip,
}

impl<'a> Plan<'a> {
    pub fn new(
        entry: &'a Entry,
        log: &'a Log<'a>,
        docs: &'a [Doc],
        relevance: Option<&Relevance>,
        budget: Option<usize>,
    ) -> Self {
        let mut constraints: Vec<_> = entry.constraints().collect();
        constraints.sort_by_key(|constraint| constraint.severity.unwrap_or(Severity::Medium));
        let mut plan = Plan {
            entry,
            log,
            docs,
            constraints,
            goals: entry.texts(List::Goals).collect(),
            instructions: entry.texts(List::Instructions).collect(),
            notes: entry.texts(List::Notes).collect(),
            steps: Vec::with_capacity(log.len() * 2 + 64),
            fixed_end: 0,
            pinned_end: 0,
            vital_end: 0,
            reasons: 0..0,
            items_end: 0,
            other_records: 0,
            clip: Clip::NONE,
        };
        let numbered = |count: usize, step: fn(u32) -> Step| (0..count as u32).map(step);
        plan.steps.extend(numbered(plan.constraints.len(), Step::Constraint));
        plan.steps.extend(numbered(plan.goals.len(), Step::Goal));
        plan.steps.extend(numbered(plan.instructions.len(), Step::Instruction));
        plan.steps.extend(numbered(docs.len(), Step::Doc));
        plan.fixed_end = plan.steps.len();

        let Live { handoff, open, mut decisions, others } = Live::of(log);
        let mut notes = numbered(plan.notes.len(), Step::Note).rev();
        plan.steps.extend(handoff.into_iter().chain(open).chain(notes.by_ref().take(NEWEST_NOTES)));
        plan.pinned_end = plan.steps.len();

        plan.other_records = others.len();
        // Notes have no dates, so they take turns with the records.
        let mut older = alternate(notes, others);
        if let Some(relevance) = relevance {
            plan.sort_by_relevance(&mut decisions, relevance);
            plan.sort_by_relevance(&mut older, relevance);
        }
        let (severe, rest): (Vec<Step>, Vec<Step>) =
            decisions.iter().partition(|step| plan.is_severe(**step));
        plan.steps.extend(severe.into_iter().chain(rest));
        plan.vital_end = plan.steps.len();
        plan.clip = budget.map_or(Clip::NONE, |budget| plan.clip_for(budget));

        let kept_against_reasons =
            budget.map_or(0, |budget| plan.count_within(&older, plan.clip, budget / 10) + 1);
        let (kept, rest) = older.split_at(kept_against_reasons.min(older.len()));
        plan.steps.extend(kept);
        let has_reason = |index: &u32| {
            ["why", "alternatives"].iter().any(|it| log.get(*index as usize).record.node().get(it).is_some())
        };
        plan.reasons.start = plan.steps.len();
        plan.steps.extend(decisions.iter().filter_map(Step::record).filter(has_reason).map(Step::Reason));
        plan.reasons.end = plan.steps.len();
        plan.steps.extend(rest);
        plan.items_end = plan.steps.len();
        plan.steps.extend(older.iter().filter_map(Step::record).map(Step::Reason));
        plan
    }

    /// How many decisions, blockers, alerts and handoffs are not among the first `shown` steps.
    pub fn vital_left_out(&self, shown: usize) -> usize {
        self.steps[shown.min(self.vital_end)..self.vital_end].iter().filter_map(Step::record).count()
    }

    fn is_severe(&self, step: Step) -> bool {
        step.record()
            .and_then(|index| self.logged(index).record.severity())
            .is_some_and(|it| it <= Severity::High)
    }

    fn sort_by_relevance(&self, steps: &mut [Step], relevance: &Relevance) {
        steps.sort_by_cached_key(|step| {
            let spot = match *step {
                Step::Note(at) => Spot::Item(List::Notes, at),
                _ => Spot::Record(step.record().map_or(0, |index| self.logged(index).position as u32)),
            };
            // Scores are never negative, so their bits are in their order.
            std::cmp::Reverse(relevance.score(spot).to_bits())
        });
    }

    /// As generous a clip as leaves room for every decision.
    fn clip_for(&self, budget: usize) -> Clip {
        let mut clip = Clip {
            pinned: (budget / 4).max(SHORTEST_CLIP),
            other: (budget / 16).max(SHORTEST_CLIP),
            ..Clip::NONE
        };
        // The guess at each item's overhead is for plain text, and other templates need more.
        let room = (budget - budget / 6).saturating_sub(self.frame_weight());
        let all_fit = |clip| self.count_within(&self.steps, clip, room) == self.steps.len();
        let pinned = &self.steps[self.fixed_end..self.pinned_end];
        while clip.pinned > SHORTEST_CLIP
            && !all_fit(clip)
            && self.count_within(pinned, clip, budget / 5) < pinned.len()
        {
            clip.pinned = (clip.pinned / 2).max(SHORTEST_CLIP);
        }
        while clip.other > SHORTEST_CLIP && !all_fit(clip) {
            clip.other = (clip.other / 2).max(SHORTEST_CLIP);
        }
        clip
    }

    pub fn logged(&self, index: u32) -> Logged<'a> {
        self.log.get(index as usize)
    }

    /// Roughly the size of a block that shows no step.
    pub fn frame_weight(&self) -> usize {
        let style = [self.entry.tone(), self.entry.format()].into_iter().flatten();
        300 + style.chain([self.entry.summary(), self.entry.project()]).map(|text| text.len()).sum::<usize>()
    }

    /// How many of `steps`, from the first, weigh no more than `room`.
    pub fn count_within(&self, steps: &[Step], clip: Clip, room: usize) -> usize {
        let mut total = 0;
        steps
            .iter()
            .position(|step| {
                total += self.weight(*step, clip);
                total > room
            })
            .unwrap_or(steps.len())
    }

    /// Roughly the bytes that a step adds.
    pub fn weight(&self, step: Step, clip: Clip) -> usize {
        let fields = |index, names: &[&str], most: usize| -> usize {
            let node = self.logged(index).record.node();
            names
                .iter()
                .filter_map(|name| node.get(name))
                .map(|value| value.source().len().min(most) + 8)
                .sum()
        };
        let line = |text: &str, most: usize| text.len().min(most) + 3;
        match step {
            Step::Constraint(at) => line(&self.constraints[at as usize].text, clip.fixed),
            Step::Goal(at) => line(&self.goals[at as usize], clip.fixed),
            Step::Instruction(at) => line(&self.instructions[at as usize], clip.fixed),
            Step::Doc(at) => line(&self.docs[at as usize].path, clip.fixed),
            Step::Note(at) => line(&self.notes[at as usize], self.note_clip(at, clip)),
            Step::Handoff(index) | Step::Open(index) => {
                fields(index, &["text", "why", "next"], clip.pinned) + OVERHEAD
            }
            Step::Decision(index) | Step::Other(index) => fields(index, &["text"], clip.other) + OVERHEAD / 2,
            Step::Reason(index) => fields(index, &["why", "alternatives"], clip.reason()),
        }
    }

    pub fn note_clip(&self, at: u32, clip: Clip) -> usize {
        if at as usize + NEWEST_NOTES >= self.notes.len() { clip.pinned } else { clip.other }
    }
}

impl Step {
    /// The record whose reason this step shows.
    pub fn reason_of(&self) -> Option<u32> {
        if let Step::Reason(index) = *self { Some(index) } else { None }
    }

    /// The record that this step shows.
    fn record(&self) -> Option<u32> {
        match *self {
            Step::Handoff(index) | Step::Open(index) | Step::Decision(index) | Step::Other(index) => {
                Some(index)
            }
            _ => None,
        }
    }
}

/// The records that are still in force, newest first.
#[derive(Default)]
struct Live {
    handoff: Option<Step>,
    open: Vec<Step>,
    decisions: Vec<Step>,
    others: Vec<Step>,
}

impl Live {
    fn of(log: &Log) -> Self {
        let (mut live, mut has_passed_a_handoff) = (Live::default(), false);
        for logged in log.newest_first() {
            // When the latest handoff has been resolved, an older one does not come back.
            let is_latest_handoff = logged.is(RecordType::Handoff)
                && (logged.is_active()
                    || logged.ended_by.is_some_and(|later| later.record_type() != logged.record_type))
                && !std::mem::replace(&mut has_passed_a_handoff, true);
            let index = logged.index as u32;
            match logged.record_type {
                _ if !logged.is_active() => {}
                _ if is_latest_handoff => live.handoff = Some(Step::Handoff(index)),
                Some(RecordType::Blocked | RecordType::Alert) => live.open.push(Step::Open(index)),
                Some(RecordType::Decision) => live.decisions.push(Step::Decision(index)),
                _ => live.others.push(Step::Other(index)),
            }
        }
        live
    }
}

fn alternate(mut notes: impl Iterator<Item = Step>, records: Vec<Step>) -> Vec<Step> {
    let mut both = Vec::with_capacity(records.len());
    for record in records {
        both.push(record);
        both.extend(notes.next());
    }
    both.extend(notes);
    both
}
