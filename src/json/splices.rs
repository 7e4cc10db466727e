//! The pieces of text that an edit replaces.

use std::ops::Range;

/// Spans of a text, each with what replaces it, in the text's order.
pub(super) struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    pub fn sorted(mut splices: Vec<(Range<usize>, String)>) -> Self {
        // Stable, so that insertions at one place stay in order, ahead of a deletion that starts there.
        splices.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
        Splices(splices)
    }

    /// Where the first splice begins that changes anything past `at`. That can be before `at`.
    pub fn first_change_after(&self, at: usize) -> Option<usize> {
        self.0.iter().find(|(span, _)| span.end > at).map(|(span, _)| span.start)
    }

    pub fn apply(&self, text: &str) -> String {
        self.apply_to_part(text, 0..text.len())
    }

    /// That `part` of `text` with its splices applied, including insertions at its ends. No splice may cross an end.
    pub fn apply_to_part(&self, text: &str, part: Range<usize>) -> String {
        let within = self.0.iter().filter(|(span, _)| part.start <= span.start && span.end <= part.end);
        let added: usize = within.clone().map(|(_, new)| new.len()).sum();
        let mut result = String::with_capacity(part.len() + added);
        let mut done = part.start;
        for (span, new) in within {
            result.extend([&text[done..span.start.max(done)], new]);
            done = done.max(span.end);
        }
        result + &text[done..part.end]
    }
}
