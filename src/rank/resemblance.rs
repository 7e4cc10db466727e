//! Whether two short statements are about the same thing, and so may repeat or contradict each other.

use foldhash::HashSet;

use super::english::{common_beginning, stem};
use super::query::{Pattern, terms};
use crate::text;

/// Two statements are alike if they share this much of the shorter one's words,
const OF_THE_SHORTER: f32 = 0.5;
/// and this much of both together.
const OF_BOTH: f32 = 0.35;
/// A short statement has few telling words, so it is also alike if it shares one, and this much of all its words.
const OF_ALL_WORDS: f32 = 0.66;
const MOST_WORDS_OF_SHORT: usize = 3;
/// Of a long text, the beginning says what it is about.
const MOST_BYTES: usize = 400;

pub struct Resemblance {
    words: HashSet<String>,
    all_words: HashSet<String>,
}

impl Resemblance {
    pub fn to(text: &str) -> Self {
        Resemblance { words: telling_words(text), all_words: all_words(text) }
    }

    /// From 0 to 1, or `None` unless the two are close.
    pub fn of(&self, other: &str) -> Option<f32> {
        let needed = if self.words.len() <= MOST_WORDS_OF_SHORT { 1 } else { 2 };
        // Stemming is the slow part, and nearly every text is ruled out without it.
        if other.is_ascii() {
            let lower = other[..other.len().min(MOST_BYTES)].to_ascii_lowercase();
            self.words.iter().filter(|word| lower.contains(common_beginning(word))).nth(needed - 1)?;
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
        terms(&text[..text.floor_char_boundary(MOST_BYTES)]).into_iter().filter(|term| term.weight >= 1.0);
    let stems = main_terms.map(|term| match term.pattern {
        Pattern::Word(word) => stem(&word).into_owned(),
        Pattern::Literal(text) => text,
    });
    stems.collect()
}
