//! Everything that a block could show, most important first. A block is a prefix of this order.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::about::Relevance;
use super::last_words::Quotation;
use super::profile::{self, ProfileLine};
use super::step::{Clip, Counts, SHORTEST_CLIP, Step};
use super::{Doc, Surroundings};
use crate::model::{
    Branches, Constraint, Current, Entry, List, Log, Logged, NoteDate, NoteDates, RecordType, Severity,
    field, is_bare_placeholder, time,
};
use crate::rank::Spot;

pub const REASONS: [&str; 3] = ["why", "alternatives", "uncertainties"];
const NEWEST_NOTES: usize = 5;
const NEWEST_PROFILE_FACTS: usize = 10;
const NEWEST_BRANCHES: usize = 5;
/// A guess at the bytes that a template puts around an item. It guides the search, and never lets a step in.
const OVERHEAD: usize = 32;

pub struct Plan<'a> {
    pub entry: &'a Entry,
    pub log: &'a Log<'a>,
    pub docs: &'a [Doc],
    pub constraints: Vec<Constraint<'a>>,
    pub goals: Vec<Cow<'a, str>>,
    pub instructions: Vec<Cow<'a, str>>,
    pub profile: Vec<ProfileLine<'a>>,
    pub notes: Vec<Cow<'a, str>>,
    pub note_dates: NoteDates<'a>,
    pub branches: Option<&'a dyn Branches>,
    pub last_words: Option<Quotation<'a>>,
    /// Whether anything was done or noted after the handoff.
    pub next_may_be_done: bool,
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
        Surroundings { profile, docs, branches, last_words, .. }: Surroundings<'a>,
        relevance: Option<&Relevance>,
        budget: Option<usize>,
    ) -> Self {
        let mut constraints: Vec<_> = entry.constraints().collect();
        constraints.sort_by_key(|constraint| constraint.severity.unwrap_or(Severity::Medium));
        let mut goals: Vec<_> = entry.items_in_force(List::Goals).map(|goal| goal.text).collect();
        if goals.iter().any(|goal| !is_bare_placeholder(goal)) {
            goals.retain(|goal| !is_bare_placeholder(goal));
        }
        let mut plan = Plan {
            entry,
            log,
            docs,
            constraints,
            goals,
            note_dates: entry.note_dates(),
            branches,
            last_words: last_words.and_then(|words| Quotation::of(words, log, branches)),
            next_may_be_done: false,
            instructions: entry.texts(List::Instructions).collect(),
            profile: profile.map(|profile| profile::lines_of(profile, entry)).unwrap_or_default(),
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
        let mut profile = numbered(plan.profile.len(), Step::Profile);
        plan.steps.extend(
            profile.by_ref().take(plan.profile.partition_point(|line| line.kind != profile::Kind::Fact)),
        );
        plan.fixed_end = plan.steps.len();

        let current = Current::of(log, branches);
        plan.next_may_be_done = current.has_work_after_handoff
            || current.handoff.is_some_and(|it| plan.has_note_after(log.get(it)));
        let steps = |indexes: &[usize], step: fn(u32) -> Step| {
            Vec::from_iter(indexes.iter().map(|it| step(*it as u32)))
        };
        let settled = |index: &usize| {
            if log.get(*index).is(RecordType::Fact) {
                Step::Fact(*index as u32)
            } else {
                Step::Decision(*index as u32)
            }
        };
        // What was accepted comes before what is only proposed.
        let (proposed, accepted): (Vec<usize>, Vec<usize>) =
            current.settled.iter().partition(|index| log.get(**index).record.is_unsettled());
        let mut decisions: Vec<_> = accepted.iter().chain(&proposed).map(settled).collect();
        let mut notes = numbered(plan.notes.len(), Step::Note).rev();
        plan.steps.extend(steps(current.handoff.as_slice(), Step::Handoff));
        plan.steps.extend(steps(&current.open, Step::Open));
        if plan.last_words.is_some() {
            plan.steps.push(Step::LastWords);
        }
        plan.steps.extend(notes.by_ref().take(NEWEST_NOTES));
        let elsewhere = steps(&current.handoffs_elsewhere, Step::HandoffElsewhere);
        let (named_first, other_branches) = elsewhere.split_at(elsewhere.len().min(NEWEST_BRANCHES));
        plan.steps.extend(named_first);
        plan.steps.extend(profile.by_ref().take(NEWEST_PROFILE_FACTS));
        let pinned = plan.fixed_end..plan.steps.len();

        // Notes take turns with the records, so that neither crowds out the other.
        let mut older = alternate(notes, [other_branches, &steps(&current.others, Step::Other)].concat());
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
        plan.steps.extend(profile);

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
        let others = older.iter().filter(|step| matches!(step, Step::Other(_)));
        plan.steps.extend(others.filter_map(Step::record).map(Step::OtherReason));
        plan
    }

    fn has_note_after(&self, handoff: Logged) -> bool {
        let Some(handed_off) = handoff.record.field(field::AT.name).and_then(|at| time::parse(&at)) else {
            return false;
        };
        let newest = self.notes.last().and_then(|note| self.note_dates.of(note));
        matches!(newest, Some(NoteDate::At(noted)) if noted > handed_off)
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
            let is_vital = matches!(step, Step::Decision(_) | Step::Fact(_)) && self.is_severe(*step);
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
            Step::Profile(_) | Step::LastWords => return 0.0,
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
            Step::Profile(at) => line(&self.profile[at as usize].text, self.profile_clip(at, clip)),
            Step::Doc(at) => line(&self.docs[at as usize].path, clip.fixed),
            Step::Note(at) => line(&self.notes[at as usize], self.note_clip(at, clip)),
            Step::LastWords => {
                let text = self.last_words.as_ref().map_or("", |words| &words.text);
                line(text, clip.last_words()) + 2 * OVERHEAD
            }
            Step::Handoff(index) | Step::Open(index) => {
                fields(index, &["text", "why", "next"], clip.pinned) + OVERHEAD
            }
            Step::Decision(index)
            | Step::Fact(index)
            | Step::HandoffElsewhere(index)
            | Step::Other(index) => fields(index, &["text"], clip.other) + OVERHEAD / 2,
            Step::Reason(index) | Step::OtherReason(index) => fields(index, &REASONS, clip.reason()),
        }
    }

    pub fn profile_clip(&self, at: u32, clip: Clip) -> usize {
        if self.profile[at as usize].kind == profile::Kind::Fact { clip.other } else { clip.fixed }
    }

    pub fn note_clip(&self, at: u32, clip: Clip) -> usize {
        if at as usize + NEWEST_NOTES >= self.notes.len() { clip.pinned } else { clip.other }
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
