//! Everything that a block could show, most important first. A block shows the steps of this order
//! from the first, as far as its budget reaches.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::about::Relevance;
use super::last_words::Quotation;
use super::profile::{self, ProfileKind, ProfileLine};
use super::step::{Clip, Counts, Step};
use super::{Doc, Surroundings};
use crate::model::{
    Branches, Constraint, Current, Entry, List, Log, Logged, NoteDate, NoteDates, RecordType, Severity,
    field, is_bare_placeholder, time,
};
use crate::rank::Spot;

pub const NEWEST_NOTES: usize = 5;
const NEWEST_PROFILE_FACTS: usize = 10;
const NEWEST_BRANCHES: usize = 5;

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
    /// The fields that together are a record's reason.
    pub const REASONS: [&'static str; 3] = ["why", "alternatives", "uncertainties"];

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
        let current = Current::of(log, branches);
        plan.next_may_be_done = current.has_work_after_handoff
            || current.handoff.is_some_and(|it| plan.has_note_after(log.get(it)));
        plan.add_fixed_part();
        let older = plan.add_pinned_part(&current);
        plan.add_the_rest(&current, older, relevance, budget);
        plan
    }

    /// What every block shows. Its order matters only under a reader's cap: the severe constraints come
    /// first, and then one of each kind in turn.
    fn add_fixed_part(&mut self) {
        let severe = self.constraints.partition_point(|it| it.severity.is_some_and(Severity::is_severe));
        let docs = numbered(0..self.docs.len(), Step::Doc);
        let guidance = alternate(numbered(0..self.instructions.len(), Step::Instruction), docs);
        let aims = alternate(numbered(0..self.goals.len(), Step::Goal), guidance);
        self.steps.extend(numbered(0..severe, Step::Constraint));
        let is_severe = |at: &usize| self.profile[*at].severity.is_some_and(Severity::is_severe);
        let (severe_in_profile, rest_of_profile): (Vec<_>, Vec<_>) =
            (0..self.first_profile_fact()).partition(is_severe);
        self.steps.extend(numbered(severe_in_profile, Step::Profile));
        self.steps.extend(alternate(numbered(severe..self.constraints.len(), Step::Constraint), aims));
        self.steps.extend(numbered(rest_of_profile, Step::Profile));
        self.fixed_end = self.steps.len();
    }

    /// Where things stand: the handoff, what is open, and the newest of the notes, branches and profile's facts.
    /// It returns the older notes and branches, with the other records.
    fn add_pinned_part(&mut self, current: &Current) -> Vec<Step> {
        let notes: Vec<_> = numbered(0..self.notes.len(), Step::Note).into_iter().rev().collect();
        let (newest_notes, older_notes) = notes.split_at(notes.len().min(NEWEST_NOTES));
        let branches = numbered(current.handoffs_elsewhere.iter().copied(), Step::HandoffElsewhere);
        let (newest_branches, older_branches) = branches.split_at(branches.len().min(NEWEST_BRANCHES));

        self.steps.extend(numbered(current.handoff, Step::Handoff));
        self.steps.extend(numbered(current.open.iter().copied(), Step::Open));
        if self.last_words.is_some() {
            self.steps.push(Step::LastWords);
        }
        self.steps.extend(newest_notes);
        self.steps.extend(newest_branches);
        self.steps
            .extend(numbered(self.first_profile_fact()..self.first_older_profile_fact(), Step::Profile));

        // Notes take turns with the records, so that neither crowds out the other.
        let records = [older_branches, &numbered(current.others.iter().copied(), Step::Other)].concat();
        alternate(records, older_notes.to_vec())
    }

    /// The decisions and facts, then a little of what is `older`, the decisions' reasons, and the rest of `older`.
    fn add_the_rest(
        &mut self,
        current: &Current,
        mut older: Vec<Step>,
        relevance: Option<&Relevance>,
        budget: Option<usize>,
    ) {
        let pinned = self.fixed_end..self.steps.len();
        let mut decisions = self.decisions_and_facts(current);
        if let Some(relevance) = relevance {
            decisions.sort_by_cached_key(|step| self.rank(*step, relevance));
            older.sort_by_cached_key(|step| self.rank(*step, relevance));
        }
        let (severe, ordinary): (Vec<Step>, Vec<Step>) =
            decisions.iter().partition(|step| self.is_severe(**step));
        self.steps.extend(severe.into_iter().chain(ordinary));
        let decisions_end = self.steps.len();

        let mut ahead_of_reasons = 0;
        if let Some(budget) = budget {
            self.clip = self.clip_for(budget, pinned.clone());
            ahead_of_reasons = (self.count_within(&older, self.clip, budget / 10) + 1).min(older.len());
        }
        self.steps.extend(numbered(self.first_older_profile_fact()..self.profile.len(), Step::Profile));
        self.steps.extend(&older[..ahead_of_reasons]);
        for index in decisions.iter().filter_map(Step::record) {
            if self.has_reason(index) {
                self.steps.push(Step::Reason(index));
            }
        }
        self.steps.extend(&older[ahead_of_reasons..]);
        if let (Some(relevance), Some(budget)) = (relevance, budget) {
            self.put_the_topic_first(pinned.end..decisions_end, relevance, budget);
        }
        self.items_end = self.steps.len();
        self.totals = Counts::of(&self.steps);

        // These only fill room that is left over, so a block does not count them as left out.
        for step in older {
            if let Step::Other(index) = step {
                self.steps.push(Step::OtherReason(index));
            }
        }
    }

    /// Newest first, with what was accepted before what is only proposed.
    fn decisions_and_facts(&self, current: &Current) -> Vec<Step> {
        let (mut accepted, mut proposed) = (Vec::new(), Vec::new());
        for index in &current.settled {
            let logged = self.log.get(*index);
            let step = if logged.is(RecordType::Fact) { Step::Fact } else { Step::Decision };
            let list = if logged.record.is_unsettled() { &mut proposed } else { &mut accepted };
            list.push(step(*index as u32));
        }
        accepted.append(&mut proposed);
        accepted
    }

    fn first_profile_fact(&self) -> usize {
        self.profile.partition_point(|line| line.kind != ProfileKind::Fact)
    }

    fn first_older_profile_fact(&self) -> usize {
        (self.first_profile_fact() + NEWEST_PROFILE_FACTS).min(self.profile.len())
    }

    fn has_reason(&self, index: u32) -> bool {
        let record = self.logged(index).record.node();
        Plan::REASONS.iter().any(|name| record.get(name).is_some())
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
        self.totals.minus(&Counts::of(&self.steps[..shown]))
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
            (!is_vital, self.rank(*step, relevance))
        });
        self.steps.append(&mut steps);
    }

    fn is_severe(&self, step: Step) -> bool {
        step.record().and_then(|index| self.logged(index).record.severity()).is_some_and(Severity::is_severe)
    }

    /// Sorts the steps that bear most on the topic first.
    fn rank(&self, step: Step, relevance: &Relevance) -> Reverse<u32> {
        let score = match (step, step.record().or(step.reason_of())) {
            (Step::Note(at), _) => relevance.score(Spot::Item(List::Notes, at)),
            (_, Some(index)) => relevance.score(Spot::Record(self.logged(index).position as u32)),
            (_, None) => 0.0,
        };
        // Scores are never negative, so their bits are in their order.
        Reverse(score.to_bits())
    }

    pub fn logged(&self, index: u32) -> Logged<'a> {
        self.log.get(index as usize)
    }
}

fn numbered(places: impl IntoIterator<Item = usize>, step: fn(u32) -> Step) -> Vec<Step> {
    places.into_iter().map(|place| step(place as u32)).collect()
}

/// One of each in turn.
fn alternate(first: Vec<Step>, second: Vec<Step>) -> Vec<Step> {
    let mut both = Vec::with_capacity(first.len() + second.len());
    let mut second = second.into_iter();
    for step in first {
        both.push(step);
        both.extend(second.next());
    }
    both.extend(second);
    both
}
