//! A question, as the terms to look for. Any text is a question: nothing in it is syntax.

use std::ops::Range;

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

pub struct QueryTerm {
    pub pattern: Pattern,
    pub weight: f32,
    pub written_as: WrittenAs,
}

/// Each variant singles out what is wanted more surely than the one before. In "why Python 3.12?", the number
/// says more than the name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WrittenAs {
    Word,
    /// With capitals that the sentence does not call for.
    Name,
    /// Like `max_pool_size` or `maxPoolSize`, or a number.
    Identifier,
}

impl QueryTerm {
    fn new(pattern: Pattern, weight: f32) -> Self {
        QueryTerm { pattern, weight, written_as: WrittenAs::Word }
    }

    fn literal(text: &str, weight: f32) -> Self {
        QueryTerm::new(Pattern::Literal(text.to_ascii_lowercase()), weight)
    }

    fn identifier(text: &str) -> Self {
        QueryTerm { written_as: WrittenAs::Identifier, ..QueryTerm::literal(text, MAIN) }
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

/// The weight of a term that says what the question is about.
const MAIN: f32 = 1.0;
/// The weight of a term that repeats another: a part of an identifier, or a compound whose words are terms too.
const SECONDARY: f32 = 0.5;
/// The weight of a name without its punctuation. For "Vue.js", `vuejs` has to outweigh the "js" of another name.
const JOINED_NAME: f32 = 1.5;
/// The weight of a verb that only frames the question.
const FRAMING: f32 = 0.25;

#[derive(Default)]
struct TermCollector {
    meaningful: Vec<QueryTerm>,
    /// Searched for only if there is nothing else.
    filler: Vec<QueryTerm>,
    /// Whether capitals mean anything, as in "why NOT NULL".
    has_lower_case: bool,
    /// At the start of a sentence any word has a capital, so one does not mark a name there.
    is_mid_sentence: bool,
}

pub fn terms(question: &str) -> Vec<QueryTerm> {
    let mut terms =
        TermCollector { has_lower_case: question.contains(char::is_lowercase), ..TermCollector::default() };
    // Unspaced text is cut into pairs of whole characters, so it is composed first.
    let composed: Vec<char> = question.nfkc().collect();
    for run in composed.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            terms.add_unspaced(run);
        } else {
            terms.add_spaced(run);
        }
    }
    if terms.meaningful.is_empty() { terms.filler } else { terms.meaningful }
}

fn folded(chars: &[char]) -> String {
    let mut folded = String::new();
    fold_into(&String::from_iter(chars), &mut folded);
    folded
}

impl TermCollector {
    fn add(&mut self, term: QueryTerm) {
        merge_into(&mut self.meaningful, term);
    }

    fn add_filler(&mut self, term: QueryTerm) {
        merge_into(&mut self.filler, term);
    }

    /// Where no spaces mark the words, each pair of neighbouring characters is a term.
    fn add_unspaced(&mut self, run: &[char]) {
        for pair in run.windows(run.len().min(2)) {
            self.add(QueryTerm::literal(&folded(pair), MAIN));
        }
    }

    fn add_spaced(&mut self, run: &[char]) {
        for chunk in folded(run).split_whitespace() {
            self.add_chunk(chunk);
            self.is_mid_sentence = !chunk.ends_with(['.', '?', '!']);
        }
    }

    /// A chunk is what stands between two spaces.
    fn add_chunk(&mut self, chunk: &str) {
        let mut words = words(chunk);
        let (Some(&(start, _)), Some(&(last_start, last))) = (words.first(), words.last()) else {
            return self.add_symbols(chunk);
        };
        let whole = &chunk[start..last_start + last.len()];
        if whole.to_ascii_lowercase().ends_with("n't") {
            return self.add_filler(QueryTerm::literal(whole, MAIN));
        }
        // A version is one thing, and its numbers mean nothing apart.
        let version = whole.trim_prefix(['v', 'V']);
        if words.len() > 1 && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return self.add(QueryTerm::identifier(version));
        }
        // The ending of "Anna's" or "we've" is no word of its own.
        if words.len() == 2 && chunk[..last_start].ends_with('\'') && is_stop_word(last) {
            words.pop();
        }
        if words.len() > 1 {
            self.add_compound(whole, &words);
        }
        for (_, word) in words {
            if word.ends_with(['+', '#']) {
                self.add(QueryTerm::identifier(word));
            } else {
                self.add_word(word);
            }
        }
    }

    /// A chunk with no word in it is filler, unless it has an emoji.
    fn add_symbols(&mut self, chunk: &str) {
        let is_emoji = |c: char| c >= '\u{2600}' && !('\u{3000}'..='\u{30FF}').contains(&c);
        let term = QueryTerm::literal(chunk, MAIN);
        if chunk.contains(is_emoji) {
            self.add(term);
        } else {
            self.add_filler(term);
        }
    }

    /// Words that punctuation ties together, as in "Vue.js", are looked for both with it and without it.
    fn add_compound(&mut self, whole: &str, words: &[(usize, &str)]) {
        let is_identifier = whole.contains(|c: char| c.is_ascii_digit() || "_./:@".contains(c));
        let written_as = if is_identifier { WrittenAs::Identifier } else { WrittenAs::Word };
        self.add(QueryTerm { written_as, ..QueryTerm::literal(whole, SECONDARY) });
        let joined: String = words.iter().map(|(_, word)| word.to_ascii_lowercase()).collect();
        if joined.chars().all(char::is_alphabetic) {
            let weight = if is_identifier { JOINED_NAME } else { SECONDARY };
            self.add(QueryTerm { pattern: Pattern::Word(joined), weight, written_as });
        }
    }

    fn add_word(&mut self, word: &str) {
        let lower = word.to_ascii_lowercase();
        let parts = parts_between_humps(word);
        let has_humps = parts.len() > 1;
        if has_humps {
            for part in parts.into_iter().map(|range| &lower[range]) {
                if part.len() >= 3 && !is_stop_word(part) {
                    self.add(QueryTerm::new(Pattern::Word(part.to_owned()), SECONDARY));
                }
            }
        }
        let is_stressed =
            self.has_lower_case && word.len() > 1 && word.bytes().all(|it| it.is_ascii_uppercase());
        let has_capital = self.has_lower_case && self.is_mid_sentence && word.starts_with(char::is_uppercase);
        let written_as = if has_humps || word.starts_with(|c: char| c.is_ascii_digit()) {
            WrittenAs::Identifier
        } else if is_stressed || has_capital {
            WrittenAs::Name
        } else {
            WrittenAs::Word
        };
        let is_filler = !is_stressed && is_stop_word(&lower);
        let weight = if is_framing_verb(&lower) { FRAMING } else { MAIN };
        let term = QueryTerm { pattern: Pattern::Word(lower), weight, written_as };
        if is_filler {
            self.add_filler(term);
        } else {
            self.add(term);
        }
    }
}

/// A term that comes twice is kept once, with the greater weight.
fn merge_into(terms: &mut Vec<QueryTerm>, new: QueryTerm) {
    match terms.iter_mut().find(|term| term.pattern == new.pattern) {
        Some(term) => {
            term.weight = term.weight.max(new.weight);
            term.written_as = term.written_as.max(new.written_as);
        }
        None => terms.push(new),
    }
}

/// The three parts of `retryWithBackoff`, or the whole of an ordinary word.
fn parts_between_humps(word: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in 1..word.len() {
        if word.is_char_boundary(at) && is_hump(word.as_bytes(), at) {
            parts.push(start..at);
            start = at;
        }
    }
    parts.push(start..word.len());
    parts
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
