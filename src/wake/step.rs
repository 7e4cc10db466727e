//! The units that a block is built from, and that it can leave out.

use strum::{IntoStaticStr, VariantArray};

use crate::store::LastWords;
use crate::text;

/// No text is cut shorter than this.
pub const SHORTEST_CLIP: usize = 200;

/// One thing to show. A record's number is its `Logged::index`, and any other is a place in one of the plan's lists.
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

/// How much of a plan to show.
#[derive(Clone, Copy)]
pub struct Cut {
    /// How many of its steps, from the first.
    pub steps: usize,
    pub clip: Clip,
    pub says_left_out: bool,
    pub says_as_of: bool,
    pub has_doc_text: bool,
}

impl Cut {
    pub fn new(steps: usize, clip: Clip) -> Self {
        Cut { steps, clip, says_left_out: true, says_as_of: true, has_doc_text: false }
    }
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

/// The kinds of thing that a block counts when it leaves some out, in the order that it names them.
#[derive(Clone, Copy, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum ItemKind {
    Constraint,
    Goal,
    Instruction,
    #[strum(serialize = "grounding doc")]
    Doc,
    #[strum(serialize = "open item")]
    Open,
    Decision,
    Fact,
    Reason,
    Note,
    #[strum(serialize = "other record")]
    Other,
    #[strum(serialize = "profile line")]
    Profile,
}

/// How many steps there are of each kind.
#[derive(Default)]
pub struct Counts([usize; ItemKind::VARIANTS.len()]);

impl Counts {
    pub fn of(steps: &[Step]) -> Self {
        let mut counts = Counts::default();
        for step in steps {
            let kind = match step {
                Step::Constraint(_) => ItemKind::Constraint,
                Step::Goal(_) => ItemKind::Goal,
                Step::Instruction(_) => ItemKind::Instruction,
                Step::Doc(_) => ItemKind::Doc,
                Step::Handoff(_) | Step::Open(_) => ItemKind::Open,
                Step::Decision(_) => ItemKind::Decision,
                Step::Fact(_) => ItemKind::Fact,
                Step::Reason(_) => ItemKind::Reason,
                Step::Note(_) => ItemKind::Note,
                Step::Other(_) | Step::HandoffElsewhere(_) => ItemKind::Other,
                Step::Profile(_) => ItemKind::Profile,
                Step::OtherReason(_) | Step::LastWords => continue,
            };
            counts.0[kind as usize] += 1;
        }
        counts
    }

    pub fn minus(&self, other: &Counts) -> Counts {
        Counts(std::array::from_fn(|kind| self.0[kind] - other.0[kind]))
    }

    /// Such as "3 decisions", for each kind that has any.
    pub fn phrases(&self) -> Vec<String> {
        self.phrases_for(ItemKind::VARIANTS)
    }

    /// The phrases for open items, decisions and facts, whose absence can mislead a model.
    pub fn vital_phrases(&self) -> Vec<String> {
        self.phrases_for(&[ItemKind::Open, ItemKind::Decision, ItemKind::Fact])
    }

    fn phrases_for(&self, kinds: &[ItemKind]) -> Vec<String> {
        let present = kinds.iter().filter(|kind| self.0[**kind as usize] > 0);
        present.map(|kind| text::count(self.0[*kind as usize], kind.into())).collect()
    }
}
