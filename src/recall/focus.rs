//! Which parts of a hit made it one, so that those are shown where there is no room for all of it.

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

impl<'a> Focus<'a> {
    pub fn on(hit: &'a Hit, question: &'a Ranker) -> Self {
        let closest = hit.closest_piece.as_deref().and_then(|piece| {
            let longest_line = piece.lines().max_by_key(|line| line.len())?;
            Some(ClosestPiece { longest_line, words: Ranker::new(piece).ok()? })
        });
        Focus { question, closest }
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
        let variety = |start: usize| {
            let from = marks.partition_point(|mark| mark.start < start);
            let within = marks[from..].iter().take_while(|mark| mark.end + 8 <= start + max_bytes);
            let beginnings =
                within.map(|mark| text[mark.clone()].chars().take(4).collect::<String>().to_lowercase());
            beginnings.collect::<HashSet<_>>().len()
        };
        let lead_in = |at: usize| {
            let lead = text.floor_char_boundary(at.saturating_sub(max_bytes / 4));
            text[lead..at].find(' ').filter(|_| lead > 0).map_or(lead, |space| lead + space)
        };
        let mut starts: Vec<_> =
            [0].into_iter().chain(marks.iter().map(|mark| lead_in(mark.start))).collect();
        // Stretches that begin a few words apart are much the same.
        starts.dedup_by(|later, earlier| *later < *earlier + max_bytes / 8);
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
