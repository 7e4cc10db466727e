//! The units that a block is built from, and that it can leave out.

use crate::store::LastWords;

/// No text is cut shorter than this.
pub const SHORTEST_CLIP: usize = 200;

/// One thing to show. Numbers are places in the log, or in the plan's lists.
#[derive(Clone, Copy)]
pub enum Step {
    Constraint(u32),
    Goal(u32),
    Instruction(u32),
    Doc(u32),
    Profile(u32),
    Handoff(u32),
    /// The latest handoff of another branch.
    HandoffElsewhere(u32),
    /// A blocker, an alert or a question.
    Open(u32),
    LastWords,
    Note(u32),
    Decision(u32),
    Fact(u32),
    Reason(u32),
    Other(u32),
    OtherReason(u32),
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
        if self.other == usize::MAX { self.other } else { (self.other / 3 * 2).max(SHORTEST_CLIP) }
    }

    pub fn last_words(self) -> usize {
        self.pinned.min(LastWords::MOST_BYTES)
    }

    pub fn doubled(self) -> Clip {
        Clip { pinned: self.pinned.saturating_mul(2), other: self.other.saturating_mul(2), ..self }
    }
}

impl Step {
    /// The record whose reason this step shows.
    pub fn reason_of(&self) -> Option<u32> {
        if let Step::Reason(index) | Step::OtherReason(index) = *self { Some(index) } else { None }
    }

    /// The record that this step shows.
    pub fn record(&self) -> Option<u32> {
        match *self {
            Step::Handoff(index)
            | Step::HandoffElsewhere(index)
            | Step::Open(index)
            | Step::Decision(index)
            | Step::Fact(index)
            | Step::Other(index) => Some(index),
            _ => None,
        }
    }
}

/// How many steps there are of each kind that a reader should be told about.
#[derive(Default)]
pub struct Counts(pub [usize; NOUNS.len()]);

const NOUNS: [&str; 11] = [
    "constraint",
    "goal",
    "instruction",
    "grounding doc",
    "open item",
    "decision",
    "fact",
    "reason",
    "note",
    "other record",
    "profile line",
];

impl Counts {
    pub fn of(steps: &[Step]) -> Self {
        let mut counts = Counts::default();
        for step in steps {
            let noun = match step {
                Step::Constraint(_) => 0,
                Step::Goal(_) => 1,
                Step::Instruction(_) => 2,
                Step::Doc(_) => 3,
                Step::Handoff(_) | Step::Open(_) => 4,
                Step::Decision(_) => 5,
                Step::Fact(_) => 6,
                Step::Reason(_) => 7,
                Step::Note(_) => 8,
                Step::Other(_) | Step::HandoffElsewhere(_) => 9,
                Step::Profile(_) => 10,
                Step::OtherReason(_) | Step::LastWords => continue,
            };
            counts.0[noun] += 1;
        }
        counts
    }

    /// Such as "3 decisions", for each kind that has any.
    pub fn phrases(&self) -> Vec<String> {
        self.0
            .iter()
            .zip(NOUNS)
            .filter(|(count, _)| **count > 0)
            .map(|(count, noun)| crate::text::count(*count, noun))
            .collect()
    }

    /// The phrases for decisions, facts and open items, whose absence can mislead a model.
    pub fn vital_phrases(&self) -> Vec<String> {
        Counts(std::array::from_fn(|at| {
            if ["open item", "decision", "fact"].contains(&NOUNS[at]) { self.0[at] } else { 0 }
        }))
        .phrases()
    }
}
