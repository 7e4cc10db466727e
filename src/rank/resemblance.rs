//! Whether two short statements are about the same thing, and so may repeat or contradict each other.

use std::path::PathBuf;

use foldhash::HashSet;

use super::pieces::first_piece;
use super::query::{Pattern, QueryTerm, terms};
use super::stems::{common_beginning, stem};
use crate::meaning::{self, EntryVectors, Meaning};
use crate::text;

/// To be alike, two statements have to share this much of the shorter one's telling words.
const OF_THE_SHORTER: f32 = 0.5;
/// They also have to share this much of the telling words of both together.
const OF_BOTH: f32 = 0.35;
/// A short statement has few telling words, so it is also alike if it shares one, and this much of all its words.
const OF_ALL_WORDS: f32 = 0.66;
const MOST_WORDS_OF_SHORT: usize = 3;
/// Of a long text, the beginning says what it is about.
const MOST_BYTES: usize = 400;
/// Two statements are alike in meaning from this cosine on.
const LEAST_COSINE: f32 = 0.55;

/// For each of the `new` statements, the place among the `old` of the one that is most like it, if any is close.
/// If meaning cannot be had in time, words decide alone.
pub fn most_alike(
    new: &[&str],
    old: &[&str],
    meaning: Option<&Meaning>,
    vector_file: Option<PathBuf>,
) -> Vec<Option<usize>> {
    let cosines = meaning.and_then(|meaning| cosines(new, old, meaning, vector_file)).unwrap_or_default();
    let mut places = Vec::with_capacity(new.len());
    for (number, text) in new.iter().enumerate() {
        let row = cosines.get(number).map(Vec::as_slice).unwrap_or_default();
        places.push(most_alike_to(text, old, row));
    }
    places
}

/// `cosines` has one for each of the `old`, or is empty. Among equals, the last wins.
fn most_alike_to(text: &str, old: &[&str], cosines: &[f32]) -> Option<usize> {
    let resemblance = Resemblance::to(text);
    let mut best: Option<(f32, usize)> = None;
    for (place, other) in old.iter().enumerate() {
        let by_words = resemblance.of(other);
        let cosine = cosines.get(place).copied().unwrap_or(0.0);
        let score = by_words.unwrap_or(0.0) + cosine;
        let is_close = by_words.is_some() || cosine >= LEAST_COSINE;
        if is_close && best.is_none_or(|(highest, _)| score >= highest) {
            best = Some((score, place));
        }
    }
    best.map(|(_, place)| place)
}

/// A row for each of the `new`, which is empty if the model would only be guessing at that statement.
fn cosines(
    new: &[&str],
    old: &[&str],
    meaning: &Meaning,
    vector_file: Option<PathBuf>,
) -> Option<Vec<Vec<f32>>> {
    if old.is_empty() || !new.iter().any(|text| meaning::can_read(text)) {
        return None;
    }
    let asked = meaning.ask(new.iter().map(|text| first_piece(text.trim()).to_owned()).collect());
    let mut vectors = EntryVectors::cached_in(vector_file);
    let slots: Vec<_> = old.iter().map(|text| vectors.slot_for(first_piece(text.trim()))).collect();
    let questions = meaning.complete(asked, std::slice::from_mut(&mut vectors)).ok()?;
    let mut rows = Vec::new();
    for question in &questions {
        if question.is_familiar {
            rows.push(slots.iter().map(|slot| question.vector.cosine(vectors.get(*slot))).collect());
        } else {
            rows.push(Vec::new());
        }
    }
    Some(rows)
}

/// Likeness by words.
struct Resemblance {
    words: HashSet<String>,
    all_words: HashSet<String>,
}

impl Resemblance {
    fn to(text: &str) -> Self {
        Resemblance { words: telling_words(text), all_words: all_words(text) }
    }

    /// From 0 to 1, or `None` unless the two are close.
    fn of(&self, other: &str) -> Option<f32> {
        let needed = if self.words.len() <= MOST_WORDS_OF_SHORT { 1 } else { 2 };
        // Stemming is the slow part, and nearly every text is ruled out without it.
        if other.is_ascii() {
            let lower = other[..other.len().min(MOST_BYTES)].to_ascii_lowercase();
            let maybe_shared = self.words.iter().filter(|word| lower.contains(common_beginning(word)));
            if maybe_shared.take(needed).count() < needed {
                return None;
            }
        }
        let others = telling_words(other);
        let shared = self.words.intersection(&others).count();
        let of_the_shorter = shared as f32 / self.words.len().min(others.len()) as f32;
        let of_both = share_of_both(&self.words, &others);
        let is_alike = match shared {
            0 => false,
            1 => self.words == others || share_of_both(&self.all_words, &all_words(other)) >= OF_ALL_WORDS,
            _ => of_the_shorter >= OF_THE_SHORTER && of_both >= OF_BOTH,
        };
        is_alike.then_some(of_both)
    }
}

fn share_of_both(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    2.0 * a.intersection(b).count() as f32 / (a.len() + b.len()) as f32
}

fn all_words(text: &str) -> HashSet<String> {
    text::words(&text[..text.floor_char_boundary(MOST_BYTES)]).into_iter().collect()
}

/// The stems of the words that say what `text` is about.
fn telling_words(text: &str) -> HashSet<String> {
    let main_terms =
        terms(&text[..text.floor_char_boundary(MOST_BYTES)]).into_iter().filter(QueryTerm::is_main);
    let stems = main_terms.map(|term| match term.pattern {
        Pattern::Word(word) => stem(&word).into_owned(),
        Pattern::Literal(text) => text,
    });
    stems.collect()
}
