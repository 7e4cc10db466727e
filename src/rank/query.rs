//! A question, as the terms to look for. Any text is a question: nothing in it is syntax.

use unicode_normalization::UnicodeNormalization;

use super::english::{is_framing_verb, is_stop_word};
use super::fold::{fold_into, is_hump, is_unspaced, is_word_char, symbol_ending};

#[derive(Clone, PartialEq)]
pub enum Pattern {
    /// A word in any of its forms, in lower case.
    Word(String),
    /// Exactly these characters, in any case: `c++`, `gb/s`, or two characters of Chinese.
    Literal(String),
}

pub struct Term {
    pub pattern: Pattern,
    pub weight: f32,
}

/// The weight of a term that repeats another: a part of an identifier, or a compound whose words are terms too.
const SECONDARY: f32 = 0.5;
const FRAMING: f32 = 0.25;

#[derive(Default)]
struct Terms {
    meaningful: Vec<Term>,
    /// Searched for only if there is nothing else.
    filler: Vec<Term>,
    /// Whether capitals mean anything, as in "why NOT NULL".
    has_lower_case: bool,
}

pub fn terms(question: &str) -> Vec<Term> {
    let mut terms = Terms { has_lower_case: question.contains(char::is_lowercase), ..Terms::default() };
    // Pairs are made of whole characters, before folding takes them apart.
    let composed: Vec<char> = question.nfkc().collect();
    for run in composed.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            for pair in run.windows(run.len().min(2)) {
                terms.add(Pattern::Literal(folded(pair)), 1.0, true);
            }
        } else {
            folded(run).split_whitespace().for_each(|chunk| terms.add_chunk(chunk));
        }
    }
    if terms.meaningful.is_empty() { terms.filler } else { terms.meaningful }
}

fn folded(chars: &[char]) -> String {
    let mut folded = String::new();
    fold_into(&String::from_iter(chars), &mut folded);
    folded
}

impl Terms {
    fn add(&mut self, pattern: Pattern, weight: f32, is_meaningful: bool) {
        let terms = if is_meaningful { &mut self.meaningful } else { &mut self.filler };
        match terms.iter_mut().find(|term| term.pattern == pattern) {
            Some(term) => term.weight = term.weight.max(weight),
            None => terms.push(Term { pattern, weight }),
        }
    }

    /// What stands between two spaces.
    fn add_chunk(&mut self, chunk: &str) {
        let literal = |text: &str| Pattern::Literal(text.to_ascii_lowercase());
        let words = words(chunk);
        let (Some((start, _)), Some((last_start, last))) = (words.first(), words.last()) else {
            let is_emoji = chunk.chars().any(|c| c >= '\u{2600}' && !('\u{3000}'..='\u{30FF}').contains(&c));
            return self.add(literal(chunk), 1.0, is_emoji);
        };
        let whole = &chunk[*start..last_start + last.len()];
        if whole.to_ascii_lowercase().ends_with("n't") {
            return self.add(literal(whole), 1.0, false);
        }
        // A version is one thing, and its numbers mean nothing apart.
        let version = whole.strip_prefix(['v', 'V']).unwrap_or(whole);
        if words.len() > 1 && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return self.add(literal(version), 1.0, true);
        }
        let is_suffixed = words.len() == 2 && chunk[..*last_start].ends_with('\'') && is_stop_word(last);
        if words.len() > 1 && !is_suffixed {
            self.add(literal(whole), SECONDARY, true);
        }
        for (_, word) in &words[..words.len() - usize::from(is_suffixed)] {
            match word.ends_with(['+', '#']) {
                true => self.add(literal(word), 1.0, true),
                false => self.add_word(word),
            }
        }
    }

    fn add_word(&mut self, word: &str) {
        let lower = word.to_ascii_lowercase();
        let is_stressed =
            self.has_lower_case && word.len() > 1 && word.bytes().all(|it| it.is_ascii_uppercase());
        let is_meaningful = is_stressed || !is_stop_word(&lower);
        let humps = (1..word.len()).filter(|at| word.is_char_boundary(*at) && is_hump(word.as_bytes(), *at));
        let cuts: Vec<_> = [0].into_iter().chain(humps).chain([word.len()]).collect();
        for part in cuts.windows(2).map(|cut| &lower[cut[0]..cut[1]]) {
            if part.len() >= 3 && part.len() < word.len() && !is_stop_word(part) {
                self.add(Pattern::Word(part.to_owned()), SECONDARY, true);
            }
        }
        let weight = if is_framing_verb(&lower) { FRAMING } else { 1.0 };
        self.add(Pattern::Word(lower), weight, is_meaningful);
    }
}

/// Each word and where it starts.
fn words(chunk: &str) -> Vec<(usize, &str)> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(start) = chunk[at..].find(is_word_char).map(|skipped| at + skipped) {
        at = chunk[start..].find(|c| !is_word_char(c)).map_or(chunk.len(), |length| start + length);
        at += symbol_ending(&chunk[start..at], &chunk[at..]);
        words.push((start, &chunk[start..at]));
    }
    words
}
