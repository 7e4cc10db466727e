//! The parts of a hit that matched the question. They are what is shown where there is no room for all of it.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashSet;

use super::Hit;
use crate::rank::Ranker;
use crate::text;

pub struct Focus<'a> {
    question: &'a Ranker,
    closest: Option<ClosestPiece<'a>>,
}

/// The piece is never shown as it is, since it may begin in the middle of a credential. Its words find the same
/// place in the text that has been redacted.
struct ClosestPiece<'a> {
    /// A piece may run from one field into the next, a line each.
    longest_line: &'a str,
    words: Ranker,
}

impl<'a> ClosestPiece<'a> {
    fn new(piece: &'a str) -> Option<Self> {
        let longest_line = piece.lines().max_by_key(|line| line.len())?;
        Some(ClosestPiece { longest_line, words: Ranker::new(piece).ok()? })
    }
}

impl<'a> Focus<'a> {
    pub fn on(hit: &'a Hit, question: &'a Ranker) -> Self {
        Focus { question, closest: hit.closest_piece.as_deref().and_then(ClosestPiece::new) }
    }

    pub fn has_words_in(&self, text: &str) -> bool {
        !self.question.highlights(text).is_empty()
    }

    pub fn has_closest_piece_in(&self, stored_text: &str) -> bool {
        self.closest.as_ref().is_some_and(|piece| stored_text.contains(piece.longest_line))
    }

    /// `text` on one line: the stretch with the most different matches, or else its beginning.
    pub fn best_stretch(&self, text: &str, max_bytes: usize) -> String {
        let marks = if text.len() > max_bytes { self.marks(text) } else { Vec::new() };
        let mut starts = vec![0];
        starts.extend(marks.iter().map(|mark| start_before(text, mark.start, max_bytes / 4)));
        // Stretches that begin a few words apart are much the same.
        starts.dedup_by(|later, earlier| *later < *earlier + max_bytes / 8);
        let variety = |start: usize| different_matches(text, &marks, start..start + max_bytes);
        // Unlike `max_by_key`, this gives the first among equals.
        match starts.into_iter().min_by_key(|start| Reverse(variety(*start))).unwrap_or(0) {
            0 => text::one_line(text, max_bytes),
            start => format!("…{}", text::one_line(&text[start..], max_bytes.saturating_sub("…".len()))),
        }
    }

    fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let mut marks = self.question.highlights(text);
        marks.extend(self.closest.iter().flat_map(|piece| piece.words.highlights(text)));
        text::merged_spans(marks)
    }
}

/// Where to start so that a match `at` has up to `lead_bytes` before it. That is between words, if it can be.
fn start_before(text: &str, at: usize, lead_bytes: usize) -> usize {
    let start = text.floor_char_boundary(at.saturating_sub(lead_bytes));
    if start == 0 {
        return 0;
    }
    start + text[start..at].find(' ').unwrap_or(0)
}

/// How many different words are marked in a `stretch`. Words that begin alike count as one.
fn different_matches(text: &str, marks: &[Range<usize>], stretch: Range<usize>) -> usize {
    /// A match this close to the end of a stretch may be cut off by an ellipsis.
    const END_MARGIN: usize = 8;
    let first = marks.partition_point(|mark| mark.start < stretch.start);
    let within = marks[first..].iter().take_while(|mark| mark.end + END_MARGIN <= stretch.end);
    let beginnings = within.map(|mark| text[mark.clone()].chars().take(4).collect::<String>().to_lowercase());
    beginnings.collect::<HashSet<_>>().len()
}
