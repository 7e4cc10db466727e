//! Estimates of how many bytes the steps of a plan take. They choose what to try; only a rendering is believed.

use std::ops::Range;

use super::plan::{NEWEST_NOTES, Plan};
use super::profile::ProfileKind;
use super::step::{Clip, SHORTEST_CLIP, Step};

/// A guess at the bytes that a template puts around an item.
const OVERHEAD: usize = 32;

/// A guess at the bytes of a template's own header and footer.
const FRAME: usize = 300;

// Each of these is a share of the budget: 4 means a quarter.
const SHARE_OF_ONE_PINNED_TEXT: usize = 4;
const SHARE_OF_ONE_OTHER_TEXT: usize = 16;
/// Pinned texts are not clipped further once together they take no more than this.
const SHARE_OF_ALL_PINNED_TEXTS: usize = 5;
/// The guesses are for plain text, and other templates need more room.
const SHARE_IN_RESERVE: usize = 6;

impl Plan<'_> {
    /// As generous a clip as leaves room for every decision.
    pub(super) fn clip_for(&self, budget: usize, pinned: Range<usize>) -> Clip {
        let mut clip = Clip {
            pinned: (budget / SHARE_OF_ONE_PINNED_TEXT).max(SHORTEST_CLIP),
            other: (budget / SHARE_OF_ONE_OTHER_TEXT).max(SHORTEST_CLIP),
            ..Clip::NONE
        };
        let room = (budget - budget / SHARE_IN_RESERVE).saturating_sub(self.frame_weight());
        let all_fit = |clip| self.count_within(&self.steps, clip, room) == self.steps.len();
        let pinned = &self.steps[pinned];
        while clip.pinned > SHORTEST_CLIP
            && !all_fit(clip)
            && self.count_within(pinned, clip, budget / SHARE_OF_ALL_PINNED_TEXTS) < pinned.len()
        {
            clip.pinned = (clip.pinned / 2).max(SHORTEST_CLIP);
        }
        while clip.other > SHORTEST_CLIP && !all_fit(clip) {
            clip.other = (clip.other / 2).max(SHORTEST_CLIP);
        }
        clip
    }

    /// Roughly the size of a block that shows no step.
    pub fn frame_weight(&self) -> usize {
        let style = [self.entry.tone(), self.entry.format()].into_iter().flatten();
        FRAME
            + style.chain([self.entry.summary(), self.entry.project()]).map(|text| text.len()).sum::<usize>()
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
            Step::Reason(index) | Step::OtherReason(index) => fields(index, &Plan::REASONS, clip.reason()),
        }
    }

    pub fn profile_clip(&self, at: u32, clip: Clip) -> usize {
        if self.profile[at as usize].kind == ProfileKind::Fact { clip.other } else { clip.fixed }
    }

    pub fn note_clip(&self, at: u32, clip: Clip) -> usize {
        if at as usize + NEWEST_NOTES >= self.notes.len() { clip.pinned } else { clip.other }
    }
}
