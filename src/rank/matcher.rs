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

/// How much a word counts for when it is the term, a form of it, begins or ends with it, or is a slip away.
const EXACT: f32 = 1.0;
const SAME_STEM: f32 = 0.9;
const PREFIX: f32 = 0.35;
const TAIL: f32 = 0.35;
const TYPO: f32 = 0.5;
/// Shorter terms begin too many other words, and are a slip away from too many.
const SHORTEST_INEXACT: usize = 4;
/// Many words end in a shorter one by chance, as "support" does.
const SHORTEST_TAIL: usize = 5;
const SHORTEST_HEAD: usize = 3;
/// Anything longer is data, such as a hash or an image.
const LONGEST_WORD: usize = 128;

pub struct Matcher {
    pattern: Pattern,
    stems: Vec<String>,
    probes: Vec<Probe>,
    /// What the tail of a compound has to begin with, if tails are looked for.
    tail: Option<String>,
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

/// The strength of each word that one matcher has judged so far.
pub type Memo = HashMap<String, f32>;

impl Hit {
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

    /// For a term that nothing matches. From now on it also matches words that are a slip away, and short tails.
    /// Returns whether that changes anything.
    pub fn loosen(&mut self) -> bool {
        let Pattern::Word(word) = &self.pattern else { return false };
        let starts: Vec<_> = word.char_indices().map(|(at, _)| at).collect();
        if starts.len() < SHORTEST_INEXACT || !word.chars().all(char::is_alphabetic) {
            return false;
        }
        // One slip spoils the letters before the gap or those after it, and never both.
        let gap = ((starts.len() - 1) / 2).min(3);
        let (head, rest, letter) = (&word[..starts[gap]], starts[gap + 1], starts[1]);
        self.probes = vec![Probe::new(head, 0..=0), Probe::new(&word[rest..], rest - letter..=rest + letter)];
        self.tail = Some(word.clone());
        self.forgives_typos = true;
        true
    }

    /// Replaces `hits` with the matches in `haystack`, in order.
    #[inline]
    pub fn find(&self, haystack: &Haystack, memo: &mut Memo, hits: &mut Vec<Hit>) {
        hits.clear();
        let lower = &haystack.lower;
        for probe in &self.probes {
            let mut from = 0;
            while let Some(at) = probe.letters.find(&lower.as_bytes()[from..]).map(|at| from + at) {
                from = at + probe.letters.needle().len();
                let starts = probe.offsets.clone().rev().filter_map(|offset| at.checked_sub(offset));
                for start in starts.filter(|start| lower.is_char_boundary(*start)) {
                    hits.extend(match &self.pattern {
                        Pattern::Word(word) => self.word_or_tail_at(word, haystack, start, memo),
                        Pattern::Literal(literal) => literal_at(literal, haystack, start),
                    });
                }
            }
        }
        if let Pattern::Word(word) = &self.pattern {
            hits.extend(haystack.tied_words.iter().filter_map(|start| tied_words_at(word, lower, *start)));
        }
        // A word that was found in several ways counts once, in the strongest.
        if hits.len() > 1 {
            hits.sort_by(|a, b| a.span.end.cmp(&b.span.end).then(b.strength.total_cmp(&a.strength)));
            hits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        }
    }

    #[inline]
    fn word_or_tail_at(&self, word: &str, haystack: &Haystack, start: usize, memo: &mut Memo) -> Option<Hit> {
        if starts_part(&haystack.cased, start) {
            return self.word_at(word, haystack, start, memo);
        }
        let (before, rest) = haystack.lower.split_at(start);
        let head = before.chars().rev().take(SHORTEST_HEAD).take_while(|c| c.is_alphabetic());
        if !rest.starts_with(self.tail.as_ref()?) || head.count() < SHORTEST_HEAD {
            return None;
        }
        // A compound may have an ending of its own, in a language that is not stemmed.
        let has_short_ending = |hit: &Hit| rest.starts_with(word) && hit.span.len() <= word.len() + 2;
        let hit =
            self.word_at(word, haystack, start, memo).filter(|hit| hit.is_sure() || has_short_ending(hit))?;
        Some(Hit { strength: TAIL, ..hit })
    }

    /// The best match that starts at `start` and ends where the word, or a part of it, does.
    #[inline]
    fn word_at(&self, word: &str, haystack: &Haystack, start: usize, memo: &mut Memo) -> Option<Hit> {
        let Haystack { cased, lower, .. } = haystack;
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

/// Matches `nodejs` to "Node.js".
#[inline]
fn tied_words_at(word: &str, lower: &str, start: usize) -> Option<Hit> {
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
        .then_some(Hit { span: start..end, strength: SAME_STEM })
}
