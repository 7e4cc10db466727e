//! Finds a question's terms in text.
//!
//! The text is never split into words. A vectorised search finds the letters that every form of
//! a term begins with, and only the words found there are stemmed.

use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::fold::{is_hump, is_word_char, starts_part, symbol_ending};
use super::haystack::{Haystack, is_tie};
use super::query::Pattern;
use super::stems::{common_beginning, longest_prefix, stem, stems_of};

/// How much a word counts for if it is the term itself.
const EXACT: f32 = 1.0;
/// The word is another form of the term, as "migrations" is of "migrating".
const SAME_STEM: f32 = 0.9;
/// The word begins with the term, as "PostgreSQL" does with "postgres".
const PREFIX: f32 = 0.35;
/// The word is a compound that ends with the term, as "Wartezeit" does with "Zeit".
const TAIL: f32 = 0.35;
/// The term is a misspelling of the word.
const TYPO: f32 = 0.5;
/// A shorter term is never taken for a prefix or a typo, since it would match too many other words.
const SHORTEST_INEXACT: usize = 4;
/// A shorter term ends many words by chance, as "port" ends "support".
const SHORTEST_TAIL: usize = 5;
/// A compound has at least this many letters before its tail.
const SHORTEST_HEAD: usize = 3;
/// Anything longer is data, such as a hash or an image.
const LONGEST_WORD: usize = 128;

/// Finds one term.
pub struct Matcher {
    pattern: Pattern,
    stems: Vec<String>,
    probes: Vec<Probe>,
    /// What the tail of a compound has to begin with, if tails are looked for.
    tail: Option<String>,
    forgives_typos: bool,
}

/// Letters to search for. A match may start any of `offsets` bytes before them.
struct Probe {
    letters: Finder<'static>,
    offsets: RangeInclusive<usize>,
}

impl Probe {
    fn new(letters: &str, offsets: RangeInclusive<usize>) -> Self {
        Probe { letters: Finder::new(letters).into_owned(), offsets }
    }
}

/// A place in a haystack where a term matches.
pub struct Occurrence {
    pub span: Range<usize>,
    pub strength: f32,
}

/// The strength of each word that one matcher has judged so far.
pub type StrengthMemo = HashMap<String, f32>;

impl Occurrence {
    /// Whether it is the term itself, in some form, and not a guess at it.
    pub fn is_sure(&self) -> bool {
        self.strength >= SAME_STEM
    }
}

impl Matcher {
    pub fn new(pattern: Pattern) -> Self {
        let Pattern::Word(word) = &pattern else {
            let probes = vec![Probe::new(pattern.text(), 0..=0)];
            return Matcher { pattern, stems: Vec::new(), probes, tail: None, forgives_typos: false };
        };
        let stems = stems_of(word);
        let mut beginnings: Vec<_> = stems.iter().map(|stem| common_beginning(stem)).collect();
        // Exceptions such as "dying" do not begin as their stem does.
        beginnings.push(word);
        beginnings.sort_unstable();
        beginnings.dedup_by(|longer, shorter| longer.starts_with(*shorter));
        let probes = beginnings.iter().map(|letters| Probe::new(letters, 0..=longest_prefix(word))).collect();
        let tails = [stems.first().map_or("", |stem| common_beginning(stem)), word];
        let tail = tails.into_iter().find(|it| it.chars().count() >= SHORTEST_TAIL).map(String::from);
        Matcher { pattern, stems, probes, tail, forgives_typos: false }
    }

    /// Makes a term that matched nothing also match words that are a typo away, and end a compound even if it is
    /// short. Returns whether that changes anything.
    pub fn loosen(&mut self) -> bool {
        let Pattern::Word(word) = &self.pattern else { return false };
        let starts: Vec<_> = word.char_indices().map(|(at, _)| at).collect();
        if starts.len() < SHORTEST_INEXACT || !word.chars().all(char::is_alphabetic) {
            return false;
        }
        // Take out one letter near the middle. A typo spoils the letters before that gap or those after it, never
        // both. A dropped or added letter moves those after it by one.
        let gap = ((starts.len() - 1) / 2).min(3);
        let before_gap = &word[..starts[gap]];
        let after_gap = starts[gap + 1];
        let letter_bytes = starts[1];
        self.probes = vec![
            Probe::new(before_gap, 0..=0),
            Probe::new(&word[after_gap..], after_gap - letter_bytes..=after_gap + letter_bytes),
        ];
        self.tail = Some(word.clone());
        self.forgives_typos = true;
        true
    }

    /// Replaces `occurrences` with the matches in `haystack`, in order.
    #[inline]
    pub fn find(&self, haystack: &Haystack, memo: &mut StrengthMemo, occurrences: &mut Vec<Occurrence>) {
        occurrences.clear();
        let lower = &haystack.lower;
        for probe in &self.probes {
            let mut from = 0;
            while let Some(at) = probe.letters.find(&lower.as_bytes()[from..]).map(|at| from + at) {
                from = at + probe.letters.needle().len();
                let starts = probe.offsets.clone().rev().filter_map(|offset| at.checked_sub(offset));
                for start in starts.filter(|start| lower.is_char_boundary(*start)) {
                    occurrences.extend(match &self.pattern {
                        Pattern::Word(word) => self.word_or_tail_at(word, haystack, start, memo),
                        Pattern::Literal(literal) => literal_at(literal, haystack, start),
                    });
                }
            }
        }
        if let Pattern::Word(word) = &self.pattern {
            occurrences
                .extend(haystack.tied_words.iter().filter_map(|start| tied_words_at(word, lower, *start)));
        }
        // A word that was found in several ways counts once, in the strongest.
        if occurrences.len() > 1 {
            occurrences.sort_by(|a, b| a.span.end.cmp(&b.span.end).then(b.strength.total_cmp(&a.strength)));
            occurrences.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        }
    }

    #[inline]
    fn word_or_tail_at(
        &self,
        word: &str,
        haystack: &Haystack,
        start: usize,
        memo: &mut StrengthMemo,
    ) -> Option<Occurrence> {
        if starts_part(&haystack.cased, start) {
            return self.word_at(word, haystack, start, memo);
        }
        let (before, rest) = haystack.lower.split_at(start);
        let head = before.chars().rev().take(SHORTEST_HEAD).take_while(|c| c.is_alphabetic());
        if !rest.starts_with(self.tail.as_ref()?) || head.count() < SHORTEST_HEAD {
            return None;
        }
        let found = self.word_at(word, haystack, start, memo)?;
        // A compound may have an ending of its own, in a language that is not stemmed.
        let has_short_ending = rest.starts_with(word) && found.span.len() <= word.len() + 2;
        if found.is_sure() || has_short_ending { Some(Occurrence { strength: TAIL, ..found }) } else { None }
    }

    /// The best match that starts at `start` and ends where the word, or a part of it, does.
    #[inline]
    fn word_at(
        &self,
        word: &str,
        haystack: &Haystack,
        start: usize,
        memo: &mut StrengthMemo,
    ) -> Option<Occurrence> {
        let Haystack { cased, lower, .. } = haystack;
        let mut best: Option<Occurrence> = None;
        // The space stands for the end of the text.
        for (length, next) in lower[start..].char_indices().chain([(lower.len() - start, ' ')]) {
            let (end, is_last) = (start + length, !is_word_char(next));
            if length > 0 && (is_last || is_hump(cased.as_bytes(), end)) {
                let (candidate, rest) = (&lower[start..end], &lower[end..]);
                // "C++" is not "C", and "can't" is not "can".
                let is_other_word = symbol_ending(candidate, rest) > 0 || rest.starts_with("'t");
                let strength = if is_other_word { 0.0 } else { self.strength(word, candidate, memo) };
                if strength > best.as_ref().map_or(0.0, |occurrence| occurrence.strength) {
                    best = Some(Occurrence { span: start..end, strength });
                }
            }
            if is_last || length > LONGEST_WORD.max(word.len()) {
                break;
            }
        }
        best
    }

    #[inline]
    fn strength(&self, word: &str, candidate: &str, memo: &mut StrengthMemo) -> f32 {
        if candidate == word {
            return EXACT;
        }
        if self.forgives_typos && candidate.len().abs_diff(word.len()) > 4 {
            return 0.0;
        }
        if let Some(known) = memo.get(candidate) {
            return *known;
        }
        let strength = self.inexact_strength(word, candidate);
        memo.insert(candidate.to_owned(), strength);
        strength
    }

    fn inexact_strength(&self, word: &str, candidate: &str) -> f32 {
        let candidate_stem = stem(candidate);
        if self.stems.iter().any(|stem| *stem == candidate_stem) {
            // A very short stem, such as that of "iOS", is as likely to be another word's.
            return if candidate_stem.len() > 2 { SAME_STEM } else { PREFIX };
        }
        if word.len() >= SHORTEST_INEXACT && candidate.starts_with(word) && !ends_in_digit(word) {
            return PREFIX;
        }
        let is_misspelt = self.forgives_typos
            && (is_typo(word, candidate) || (candidate_stem.len() > 4 && is_typo(word, &candidate_stem)));
        if is_misspelt { TYPO } else { 0.0 }
    }
}

fn ends_in_digit(word: &str) -> bool {
    word.ends_with(|c: char| c.is_ascii_digit())
}

fn is_typo(typed: &str, meant: &str) -> bool {
    let (typed_length, meant_length) = (typed.chars().count(), meant.chars().count());
    let allowed = match typed_length {
        // Changing one letter of four makes another word, so only a dropped letter counts.
        ..=4 if meant_length <= typed_length => 0,
        ..=8 => 1,
        _ if typed.chars().take(3).eq(meant.chars().take(3)) => 2,
        _ => 1,
    };
    typed_length.abs_diff(meant_length) <= allowed && strsim::osa_distance(typed, meant) <= allowed
}

fn literal_at(literal: &str, haystack: &Haystack, start: usize) -> Option<Occurrence> {
    let end = start + literal.len();
    let starts_well = !literal.starts_with(is_word_char) || starts_part(&haystack.cased, start);
    let ends_well = !literal.ends_with(is_word_char) || !haystack.lower[end..].starts_with(is_word_char);
    (starts_well && ends_well).then_some(Occurrence { span: start..end, strength: EXACT })
}

/// Matches `nodejs` to "Node.js".
#[inline]
fn tied_words_at(word: &str, lower: &str, start: usize) -> Option<Occurrence> {
    let (bytes, mut end) = (lower.as_bytes(), start);
    for letter in word.bytes() {
        if is_tie(*bytes.get(end)?) {
            // 1.5 is not 15.
            if bytes[end - 1].is_ascii_digit() && letter.is_ascii_digit() {
                return None;
            }
            end += 1;
        }
        if *bytes.get(end)? != letter {
            return None;
        }
        end += 1;
    }
    let has_a_tie = end - start > word.len();
    (has_a_tie && !lower[end..].starts_with(is_word_char))
        .then_some(Occurrence { span: start..end, strength: SAME_STEM })
}
