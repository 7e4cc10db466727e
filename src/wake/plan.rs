//! Everything that a block could show, most important first. A block is a prefix of this order.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::Doc;
use super::about::Relevance;
use super::step::{Clip, Counts, SHORTEST_CLIP, Step};
use crate::model::{Constraint, Entry, List, Log, Logged, RecordType, Severity};
use crate::rank::Spot;

pub const REASONS: [&str; 3] = ["why", "alternatives", "uncertainties"];
const NEWEST_NOTES: usize = 5;
/// A guess at the bytes that a template puts around an item. It guides the search, and never lets a step in.
const OVERHEAD: usize = 32;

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
    /// Where the steps that show a record or a note end. Only other records' reasons follow.
    pub items_end: usize,
    totals: Counts,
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
            items_end: 0,
            totals: Counts::default(),
            clip: Clip::NONE,
        };
        let numbered = |count: usize, step: fn(u32) -> Step| (0..count as u32).map(step);
        // Their order matters only to a cap: the severe constraints, then one of each kind in turn.
        let severe =
            plan.constraints.partition_point(|it| it.severity.is_some_and(|it| it <= Severity::High));
        let mut constraints = numbered(plan.constraints.len(), Step::Constraint);
        plan.steps.extend(constraints.by_ref().take(severe));
        let guidance = alternate(
            numbered(docs.len(), Step::Doc),
            numbered(plan.instructions.len(), Step::Instruction).collect(),
        );
        let aims = alternate(guidance.into_iter(), numbered(plan.goals.len(), Step::Goal).collect());
        plan.steps.extend(alternate(aims.into_iter(), constraints.collect()));
        plan.fixed_end = plan.steps.len();

        let Live { handoff, open, mut decisions, others } = Live::of(log);
        let mut notes = numbered(plan.notes.len(), Step::Note).rev();
        plan.steps.extend(handoff.into_iter().chain(open).chain(notes.by_ref().take(NEWEST_NOTES)));
        let pinned = plan.fixed_end..plan.steps.len();

        // Notes have no dates, so they take turns with the records.
        let mut older = alternate(notes, others);
        if let Some(relevance) = relevance {
            // Scores are never negative, so their bits are in their order.
            [&mut decisions, &mut older].into_iter().for_each(|steps| {
                steps.sort_by_cached_key(|it| Reverse(plan.score(*it, relevance).to_bits()))
            });
        }
        let (severe, rest): (Vec<Step>, Vec<Step>) =
            decisions.iter().partition(|step| plan.is_severe(**step));
        plan.steps.extend(severe.into_iter().chain(rest));
        plan.clip = budget.map_or(Clip::NONE, |budget| plan.clip_for(budget, pinned.clone()));
        let decisions_end = plan.steps.len();

        let kept_against_reasons =
            budget.map_or(0, |budget| plan.count_within(&older, plan.clip, budget / 10) + 1);
        let (kept, rest) = older.split_at(kept_against_reasons.min(older.len()));
        let has_reason =
            |index: &u32| REASONS.iter().any(|it| log.get(*index as usize).record.node().get(it).is_some());
        plan.steps.extend(kept);
        plan.steps.extend(decisions.iter().filter_map(Step::record).filter(has_reason).map(Step::Reason));
        plan.steps.extend(rest);
        if let Some((relevance, budget)) = relevance.zip(budget) {
            plan.put_the_topic_first(pinned.end..decisions_end, relevance, budget);
        }
        plan.items_end = plan.steps.len();
        plan.totals = Counts::of(&plan.steps);
        plan.steps.extend(older.iter().filter_map(Step::record).map(Step::OtherReason));
        plan
    }

    /// What is not among the first `shown` steps.
    pub fn left_out(&self, shown: usize) -> Counts {
        let shown = Counts::of(&self.steps[..shown]);
        Counts(std::array::from_fn(|kind| self.totals.0[kind] - shown.0[kind]))
    }

    /// Where some decisions must be left out anyway, a list of those that have nothing to do with
    /// the topic is worth less than the reasons and records that do.
    fn put_the_topic_first(&mut self, decisions: Range<usize>, relevance: &Relevance, budget: usize) {
        if self.count_within(&self.steps[..decisions.end], self.clip, budget) == decisions.end {
            return;
        }
        let mut steps = self.steps.split_off(decisions.start);
        steps.sort_by_cached_key(|step| {
            let is_vital = matches!(step, Step::Decision(_)) && self.is_severe(*step);
            (!is_vital, Reverse(self.score(*step, relevance).to_bits()))
        });
        self.steps.append(&mut steps);
    }

    fn is_severe(&self, step: Step) -> bool {
        step.record()
            .and_then(|index| self.logged(index).record.severity())
            .is_some_and(|it| it <= Severity::High)
    }

    fn score(&self, step: Step, relevance: &Relevance) -> f32 {
        relevance.score(match step {
            Step::Note(at) => Spot::Item(List::Notes, at),
            _ => Spot::Record(
                step.record().or(step.reason_of()).map_or(0, |index| self.logged(index).position as u32),
            ),
        })
    }

    /// As generous a clip as leaves room for every decision.
    fn clip_for(&self, budget: usize, pinned: Range<usize>) -> Clip {
        let mut clip = Clip {
            pinned: (budget / 4).max(SHORTEST_CLIP),
            other: (budget / 16).max(SHORTEST_CLIP),
            ..Clip::NONE
        };
        // The guess at each item's overhead is for plain text, and other templates need more.
        let room = (budget - budget / 6).saturating_sub(self.frame_weight());
        let all_fit = |clip| self.count_within(&self.steps, clip, room) == self.steps.len();
        let pinned = &self.steps[pinned];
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
            Step::Reason(index) | Step::OtherReason(index) => fields(index, &REASONS, clip.reason()),
        }
    }

    pub fn note_clip(&self, at: u32, clip: Clip) -> usize {
        if at as usize + NEWEST_NOTES >= self.notes.len() { clip.pinned } else { clip.other }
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

/// One of each in turn, starting with `leading`.
fn alternate(mut following: impl Iterator<Item = Step>, leading: Vec<Step>) -> Vec<Step> {
    let mut both = Vec::with_capacity(leading.len());
    for step in leading {
        both.push(step);
        both.extend(following.next());
    }
    both.extend(following);
    both
}
