//! One score from words and meaning, and the rule for what is a hit at all.
//!
//! The numbers suit all-MiniLM-L6-v2. `docs/benchmarks.md` has what they achieve.

use foldhash::HashMap;

use super::ScoredPassage;
use super::bm25::WordScores;
use super::closeness::Closeness;
use crate::meaning::Question;

/// The weight of the score by meaning, on a scale where the best match by words scores at most 1.
const WEIGHT_OF_MEANING: f32 = 1.75;
/// More than words and meaning can add up to, so that an exact name comes first.
const WEIGHT_OF_NAME: f32 = 3.0;
/// The best match by words gets its whole 1 only if it has this share of the question.
const GOOD_SHARE_OF_WORDS: f32 = 0.3;
/// With this share of the question's words, a passage is a hit whatever the model makes of it.
const SURE_SHARE_OF_WORDS: f32 = 0.4;
/// With a smaller share, its cosine may fall short of [`cosine_by_chance`] by only this much.
const ALLOWANCE_FOR_WORDS: f32 = 0.03;
/// The model guesses at jargon and at other languages, and finds any two such texts somewhat alike.
const LEAST_COSINE_OF_UNFAMILIAR: f32 = 0.45;
/// A hit has to stand out from the middle passage by this much, if there are enough to tell.
const LEAST_LEAD: f32 = 0.12;
/// Passages from this rank on, counted from 0, are assumed not to answer the question.
const FIRST_OF_THE_REST: usize = 9;
/// A hit's score is always positive.
const LEAST_SCORE: f32 = 0.001;

pub fn blend(words: &WordScores, question: &Question, closeness: &[Closeness]) -> Vec<ScoredPassage> {
    let mut cosines: Vec<_> = closeness.iter().map(|it| it.cosine).collect();
    let by_chance = cosine_by_chance(&mut cosines);
    let least_cosine = least_cosine(question, &mut cosines).max(by_chance);
    let best_by_words = words.matches.iter().map(|it| it.score).fold(0.0, f32::max);
    // Scores by words are divided by this, so that none is above 1.
    let unit = best_by_words.max(GOOD_SHARE_OF_WORDS * words.full_score).max(LEAST_SCORE);
    let matches: HashMap<_, _> = words.matches.iter().map(|it| (it.id, it)).collect();

    let mut hits = Vec::new();
    for close in closeness {
        let is_close = close.cosine >= least_cosine;
        let word_match = matches.get(&close.id);
        let is_hit = match word_match {
            None => is_close,
            Some(found) => {
                found.names > 0
                    || found.score >= SURE_SHARE_OF_WORDS * words.full_score
                    || !question.is_familiar
                    || close.cosine >= by_chance - ALLOWANCE_FOR_WORDS
            }
        };
        if !is_hit {
            continue;
        }
        let by_words = word_match.map_or(0.0, |found| found.score);
        let names = word_match.map_or(0, |found| found.names);
        let score = by_words / unit + WEIGHT_OF_MEANING * close.score + WEIGHT_OF_NAME * names as f32;
        let closest_piece = if is_close && names == 0 { Some(close.closest_piece) } else { None };
        hits.push(ScoredPassage { id: close.id, score: score.max(LEAST_SCORE), closest_piece });
    }
    hits
}

/// How close an unrelated passage can come. The more passages there are, the closer, unless they are all far off:
/// thousands of routine records must not hide the one that stands out.
fn cosine_by_chance(cosines: &mut [f32]) -> f32 {
    let for_so_many = 0.14 + 0.025 * (cosines.len() as f32).ln();
    let clear_of_the_rest = cosine_at(cosines, FIRST_OF_THE_REST).map_or(f32::MAX, |it| it + LEAST_LEAD);
    for_so_many.min(clear_of_the_rest).clamp(0.23, 0.33)
}

/// The cosine that a passage with none of the question's words has to reach, besides being closer than chance.
fn least_cosine(question: &Question, cosines: &mut [f32]) -> f32 {
    let least = if question.is_familiar { 0.0 } else { LEAST_COSINE_OF_UNFAMILIAR };
    let median = cosine_at(cosines, cosines.len() / 2);
    median.map_or(least, |median| least.max(median + LEAST_LEAD))
}

/// The cosine at that place from the highest, or `None` if there are too few to compare. It reorders them.
fn cosine_at(cosines: &mut [f32], place: usize) -> Option<f32> {
    if cosines.len() <= FIRST_OF_THE_REST {
        return None;
    }
    let (_, cosine, _) = cosines.select_nth_unstable_by(place, |a, b| b.total_cmp(a));
    Some(*cosine)
}
