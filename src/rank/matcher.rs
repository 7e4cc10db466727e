//! Finds a question's terms in text.
//!
//! The text is never split into words. A vectorised search finds the letters that every form of
//! a term begins with, and only the words found there are stemmed.

use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::english::{common_beginning, stem, stems_of};
use super::fold::{fold_into, is_hump, is_word_char, starts_part, symbol_ending};
use super::query::Pattern;

/// How much a word counts for when it is the term, a form of it, begins with it, or is a slip away.
const EXACT: f32 = 1.0;
const SAME_STEM: f32 = 0.9;
const PREFIX: f32 = 0.35;
const TYPO: f32 = 0.5;
/// Shorter terms begin too many other words, and are a slip away from too many.
const SHORTEST_INEXACT: usize = 4;
/// Anything longer is data, such as a hash or an image.
const LONGEST_WORD: usize = 128;

pub struct Matcher {
    pattern: Pattern,
    stems: Vec<String>,
    probes: Vec<Probe>,
    forgives_typos: bool,
}

/// Letters that a match has, and how many bytes into it they may be.
struct Probe {
    letters: Finder<'static>,
    offsets: RangeInclusive<usize>,
}

impl Probe {
    fn new(letters: &str, offsets: RangeInclusive<usize>) -> Self {
        Probe { letters: Finder::new(letters).into_owned(), offsets }
    }
}

pub struct Hit {
    pub span: Range<usize>,
    pub strength: f32,
}

/// Folded text, in its own case and in lower case, with the same offsets in both.
#[derive(Default)]
pub struct Haystack {
    cased: String,
    lower: String,
}

/// The strength of each word that one matcher has judged so far.
pub type Memo = HashMap<String, f32>;

impl Haystack {
    /// Holds `text` and then `more`, a line each, and returns the length of the first.
    pub fn fill<'a>(&mut self, text: &str, more: impl IntoIterator<Item = &'a str>) -> usize {
        self.cased.clear();
        fold_into(text, &mut self.cased);
        let first = self.cased.len();
        for text in more {
            self.cased.push('\n');
            // An embedded image has every short word in it somewhere.
            let has_data = text.len() > 1_000 && text.contains(";base64,");
            match has_data {
                true => text.split(";base64,").enumerate().for_each(|(at, part)| {
                    fold_into(part.trim_start_matches(|c| at > 0 && is_base64(c)), &mut self.cased)
                }),
                false => fold_into(text, &mut self.cased),
            }
        }
        self.lower.clone_from(&self.cased);
        self.lower.make_ascii_lowercase();
        first
    }

    pub fn len(&self) -> usize {
        self.lower.len()
    }
}

impl Matcher {
    pub fn new(pattern: Pattern) -> Self {
        let (stems, probes) = match &pattern {
            Pattern::Literal(literal) => (Vec::new(), vec![Probe::new(literal, 0..=0)]),
            Pattern::Word(word) => {
                let stems = stems_of(word);
                let mut beginnings: Vec<_> = stems.iter().map(|stem| common_beginning(stem)).collect();
                // Exceptions such as "dying" do not begin as their stem does.
                beginnings.push(word);
                beginnings.sort_unstable();
                beginnings.dedup_by(|longer, shorter| longer.starts_with(*shorter));
                let probes = beginnings.into_iter().map(|letters| Probe::new(letters, 0..=0)).collect();
                (stems, probes)
            }
        };
        Matcher { pattern, stems, probes, forgives_typos: false }
    }

    /// From now on, also matches words that are a slip away. Returns whether the term can have a typo.
    pub fn forgive_typos(&mut self) -> bool {
        let Pattern::Word(word) = &self.pattern else { return false };
        let starts: Vec<_> = word.char_indices().map(|(at, _)| at).collect();
        if starts.len() < SHORTEST_INEXACT || !word.chars().all(char::is_alphabetic) {
            return false;
        }
        // One slip spoils the letters before the gap or those after it, and never both.
        let gap = ((starts.len() - 1) / 2).min(3);
        let (head, tail, letter) = (&word[..starts[gap]], starts[gap + 1], starts[1]);
        self.probes = vec![Probe::new(head, 0..=0), Probe::new(&word[tail..], tail - letter..=tail + letter)];
        self.forgives_typos = true;
        true
    }

    #[inline]
    pub fn find(&self, haystack: &Haystack, memo: &mut Memo, mut found: impl FnMut(Hit)) {
        let lower = &haystack.lower;
        for (number, probe) in self.probes.iter().enumerate() {
            let mut from = 0;
            while let Some(at) = probe.letters.find(&lower.as_bytes()[from..]).map(|at| from + at) {
                from = at + probe.letters.needle().len();
                // A word that the first probe finds must not count again.
                let is_new = |start: &usize| {
                    number == 0 || !lower.as_bytes()[*start..].starts_with(self.probes[0].letters.needle())
                };
                let starts = probe.offsets.clone().filter_map(|offset| at.checked_sub(offset)).filter(is_new);
                let hit = starts.filter(|start| lower.is_char_boundary(*start)).find_map(|start| match &self
                    .pattern
                {
                    Pattern::Word(word) => self.word_at(word, haystack, start, memo),
                    Pattern::Literal(literal) => literal_at(literal, haystack, start),
                });
                hit.map(&mut found);
            }
        }
    }

    /// The best match that starts at `start` and ends where the word, or a part of it, does.
    #[inline]
    fn word_at(&self, word: &str, haystack: &Haystack, start: usize, memo: &mut Memo) -> Option<Hit> {
        let Haystack { cased, lower } = haystack;
        if !starts_part(cased, start) {
            return None;
        }
        let mut best: Option<Hit> = None;
        for (length, next) in lower[start..].char_indices().chain([(lower.len() - start, ' ')]) {
            let (end, is_last) = (start + length, !is_word_char(next));
            if length > 0 && (is_last || is_hump(cased.as_bytes(), end)) {
                let (candidate, rest) = (&lower[start..end], &lower[end..]);
                let is_other_word = symbol_ending(candidate, rest) > 0 || rest.starts_with("'t");
                let strength = if is_other_word { 0.0 } else { self.strength(word, candidate, memo) };
                if strength > best.as_ref().map_or(0.0, |hit| hit.strength) {
                    best = Some(Hit { span: start..end, strength });
                }
            }
            if is_last || length > LONGEST_WORD.max(word.len()) {
                break;
            }
        }
        best
    }

    #[inline]
    fn strength(&self, word: &str, candidate: &str, memo: &mut Memo) -> f32 {
        if candidate == word {
            return EXACT;
        }
        if self.forgives_typos && candidate.len().abs_diff(word.len()) > 4 {
            return 0.0;
        }
        if let Some(known) = memo.get(candidate) {
            return *known;
        }
        let strength = match stem(candidate) {
            // A stem this short, such as that of "iOS", is as likely another word.
            own if self.stems.iter().any(|stem| *stem == own) => {
                if own.len() > 2 {
                    SAME_STEM
                } else {
                    PREFIX
                }
            }
            _ if word.len() >= SHORTEST_INEXACT && candidate.starts_with(word) && !ends_in_digit(word) => {
                PREFIX
            }
            own if self.forgives_typos
                && (is_slip(word, candidate) || (own.len() > 4 && is_slip(word, &own))) =>
            {
                TYPO
            }
            _ => 0.0,
        };
        memo.insert(candidate.to_owned(), strength);
        strength
    }
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}

fn ends_in_digit(word: &str) -> bool {
    word.ends_with(|c: char| c.is_ascii_digit())
}

fn is_slip(typed: &str, meant: &str) -> bool {
    let (typed_length, meant_length) = (typed.chars().count(), meant.chars().count());
    let allowed = match typed_length {
        // Changing one letter of four makes another word, so only a dropped letter counts.
        ..=4 if meant_length <= typed_length => 0,
        ..=8 => 1,
        _ => 1 + usize::from(typed.chars().take(3).eq(meant.chars().take(3))),
    };
    typed_length.abs_diff(meant_length) <= allowed && strsim::osa_distance(typed, meant) <= allowed
}

fn literal_at(literal: &str, haystack: &Haystack, start: usize) -> Option<Hit> {
    let end = start + literal.len();
    let starts_well = !literal.starts_with(is_word_char) || starts_part(&haystack.cased, start);
    let ends_well = !literal.ends_with(is_word_char) || !haystack.lower[end..].starts_with(is_word_char);
    (starts_well && ends_well).then_some(Hit { span: start..end, strength: EXACT })
}
