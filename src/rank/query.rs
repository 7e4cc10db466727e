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

impl Pattern {
    pub fn text(&self) -> &str {
        let (Pattern::Word(text) | Pattern::Literal(text)) = self;
        text
    }
}

pub struct Term {
    pub pattern: Pattern,
    pub weight: f32,
    pub written_as: WrittenAs,
}

/// The later, the more surely a term singles out what is wanted: in "why Python 3.12?", the number does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WrittenAs {
    Word,
    /// With capitals that the sentence does not call for.
    Name,
    /// Or as a number.
    Identifier,
}

impl Term {
    fn new(pattern: Pattern, weight: f32) -> Self {
        Term { pattern, weight, written_as: WrittenAs::Word }
    }

    fn literal(text: &str, weight: f32) -> Self {
        Term::new(Pattern::Literal(text.to_ascii_lowercase()), weight)
    }

    fn identifier(text: &str) -> Self {
        Term { written_as: WrittenAs::Identifier, ..Term::literal(text, MAIN) }
    }

    /// Whether it says what the question is about.
    pub fn is_main(&self) -> bool {
        self.weight == MAIN
    }

    /// Whether it only frames the question, as "use" does in "which queue do we use?".
    pub fn is_framing(&self) -> bool {
        self.weight == FRAMING
    }
}

const MAIN: f32 = 1.0;
/// The weight of a term that repeats another: a part of an identifier, or a compound whose words are terms too.
const SECONDARY: f32 = 0.5;
/// `vuejs` has to outweigh the "js" of another name.
const JOINED_NAME: f32 = 1.5;
const FRAMING: f32 = 0.25;

#[derive(Default)]
struct Terms {
    meaningful: Vec<Term>,
    /// Searched for only if there is nothing else.
    filler: Vec<Term>,
    /// Whether capitals mean anything, as in "why NOT NULL".
    has_lower_case: bool,
    /// Where it is not, any word has a capital.
    is_mid_sentence: bool,
}

pub fn terms(question: &str) -> Vec<Term> {
    let mut terms = Terms { has_lower_case: question.contains(char::is_lowercase), ..Terms::default() };
    // Pairs are made of whole characters, before folding takes them apart.
    let composed: Vec<char> = question.nfkc().collect();
    for run in composed.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            for pair in run.windows(run.len().min(2)) {
                terms.add(Term::literal(&folded(pair), MAIN), true);
            }
        } else {
            for chunk in folded(run).split_whitespace() {
                terms.add_chunk(chunk);
                terms.is_mid_sentence = !chunk.ends_with(['.', '?', '!']);
            }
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
    fn add(&mut self, new: Term, is_meaningful: bool) {
        let terms = if is_meaningful { &mut self.meaningful } else { &mut self.filler };
        match terms.iter_mut().find(|term| term.pattern == new.pattern) {
            Some(term) => {
                term.weight = term.weight.max(new.weight);
                term.written_as = term.written_as.max(new.written_as);
            }
            None => terms.push(new),
        }
    }

    /// What stands between two spaces.
    fn add_chunk(&mut self, chunk: &str) {
        let mut words = words(chunk);
        let (Some(&(start, _)), Some(&(last_start, last))) = (words.first(), words.last()) else {
            let is_emoji = chunk.chars().any(|c| c >= '\u{2600}' && !('\u{3000}'..='\u{30FF}').contains(&c));
            return self.add(Term::literal(chunk, MAIN), is_emoji);
        };
        let whole = &chunk[start..last_start + last.len()];
        if whole.to_ascii_lowercase().ends_with("n't") {
            return self.add(Term::literal(whole, MAIN), false);
        }
        // A version is one thing, and its numbers mean nothing apart.
        let version = whole.trim_prefix(['v', 'V']);
        if words.len() > 1 && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return self.add(Term::identifier(version), true);
        }
        // The ending of "Anna's" or "we've".
        if words.len() == 2 && chunk[..last_start].ends_with('\'') && is_stop_word(last) {
            words.pop();
        }
        if words.len() > 1 {
            let is_identifier = whole.contains(|c: char| c.is_ascii_digit() || "_./:@".contains(c));
            let written_as = if is_identifier { WrittenAs::Identifier } else { WrittenAs::Word };
            self.add(Term { written_as, ..Term::literal(whole, SECONDARY) }, true);
            let joined: String = words.iter().map(|(_, word)| word.to_ascii_lowercase()).collect();
            if joined.chars().all(char::is_alphabetic) {
                let weight = if is_identifier { JOINED_NAME } else { SECONDARY };
                self.add(Term { pattern: Pattern::Word(joined), weight, written_as }, true);
            }
        }
        for (_, word) in words {
            match word.ends_with(['+', '#']) {
                true => self.add(Term::identifier(word), true),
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
                self.add(Term::new(Pattern::Word(part.to_owned()), SECONDARY), true);
            }
        }
        let has_capital = self.has_lower_case && self.is_mid_sentence && word.starts_with(char::is_uppercase);
        let has_humps = cuts.len() > 2;
        let written_as = if has_humps || word.starts_with(|c: char| c.is_ascii_digit()) {
            WrittenAs::Identifier
        } else if is_stressed || has_capital {
            WrittenAs::Name
        } else {
            WrittenAs::Word
        };
        let weight = if is_framing_verb(&lower) { FRAMING } else { MAIN };
        self.add(Term { pattern: Pattern::Word(lower), weight, written_as }, is_meaningful);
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
