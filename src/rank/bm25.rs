//! Ranking by words: BM25F over two fields, the text and its support, computed in one scan with no index.

use std::ops::Range;

use super::fold::fold_char;
use super::haystack::Haystack;
use super::matcher::{Matcher, Occurrence, StrengthMemo};
use super::query::{self, QueryTerm, WrittenAs};
use super::{Corpus, Passage, PassageId, Spot, scan_entry};
use crate::in_parallel;

/// How soon repeating a term stops counting.
const K1: f32 = 1.5;
/// Length counts against a match as if every text were this many bytes longer. So it matters much between
/// abstracts, and little between sentences.
const LENGTH_OFFSET: f32 = 400.0;
/// However often a term is in the support, it is worth at most this share of one occurrence in the text.
const SUPPORT_CEILING: f32 = 0.7;
/// How much the support's length counts against a match in it.
const SUPPORT_LENGTH_PENALTY: f32 = 0.6;
/// Two terms that are neighbours in the question are near in a passage if they are within this many bytes.
const NEAR_BYTES: usize = 30;
/// Terms that are near earn this share of the lesser one's worth.
const NEAR_BONUS: f32 = 0.3;
/// A name singles nothing out if it is in more than this many passages, and in more than a tenth of them.
const MOST_WITH_A_NAME: usize = 10;

pub struct Bm25 {
    terms: Vec<QueryTerm>,
    matchers: Vec<Matcher>,
}

pub struct WordScores {
    pub matches: Vec<WordMatch>,
    /// What an ordinary passage would score if it had each main term once.
    pub full_score: f32,
    /// The size of all that was searched.
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub struct WordMatch {
    pub id: PassageId,
    pub score: f32,
    /// 1 for each of the question's names that it has, and 2 for each number or identifier.
    pub names: u32,
}

/// How often the question's terms are in the passages of one shard.
#[derive(Default)]
struct ShardCounts {
    text: FieldSize,
    support: FieldSize,
    matches: Vec<MatchedPassage>,
    counts: Vec<TermCount>,
}

#[derive(Clone, Copy, Default)]
struct FieldSize {
    /// How many passages have the field.
    passages: usize,
    bytes: usize,
}

struct MatchedPassage {
    spot: Spot,
    text_bytes: u32,
    support_bytes: u32,
    /// Its part of [`ShardCounts::counts`].
    counts: Range<u32>,
}

/// How often one term is in one passage.
struct TermCount {
    term: u32,
    in_text: f32,
    in_support: f32,
    is_sure: bool,
    is_near_previous_term: bool,
}

/// What one term adds to a passage that has it, given how rare the term is in the corpus.
struct TermWorth {
    score: f32,
    /// What it adds to [`WordMatch::names`].
    names: u32,
}

/// What one thread keeps from passage to passage.
#[derive(Default)]
struct Buffers {
    haystack: Haystack,
    memos: Vec<StrengthMemo>,
    occurrences: Vec<Occurrence>,
    of_previous_term: Vec<Occurrence>,
}

impl Bm25 {
    pub fn new(question: &str) -> Self {
        let terms = query::terms(question);
        let matchers = terms.iter().map(|term| Matcher::new(term.pattern.clone())).collect();
        Bm25 { terms, matchers }
    }

    pub fn score(&mut self, corpus: &dyn Corpus) -> WordScores {
        let mut shards = self.count_shards(corpus);
        // A term that is nowhere may be misspelt.
        let mut look_again = false;
        for (term, frequency) in self.frequencies(&shards).into_iter().enumerate() {
            if frequency == 0 && self.terms[term].is_main() {
                look_again |= self.matchers[term].loosen();
            }
        }
        if look_again {
            shards = self.count_shards(corpus);
        }
        self.scores(&shards)
    }

    /// The parts of `text` that match, in order and not overlapping.
    pub fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        // For each byte of the folded text, where its character starts in `text`.
        let (mut folded, mut origins) = (String::new(), Vec::new());
        for (at, c) in text.char_indices() {
            fold_char(c, &mut folded);
            origins.resize(folded.len(), at);
        }
        origins.push(text.len());
        let mut haystack = Haystack::default();
        haystack.fill(text, []);
        let (mut occurrences, mut spans) = (Vec::new(), Vec::new());
        for matcher in &self.matchers {
            matcher.find(&haystack, &mut StrengthMemo::default(), &mut occurrences);
            spans.extend(occurrences.iter().map(|found| origins[found.span.start]..origins[found.span.end]));
        }
        crate::text::merged_spans(spans)
    }

    fn count_shards(&self, corpus: &dyn Corpus) -> Vec<ShardCounts> {
        in_parallel(&Vec::from_iter(0..corpus.shards()), |shard| {
            let mut counted = ShardCounts::default();
            let mut buffers =
                Buffers { memos: vec![StrengthMemo::default(); self.terms.len()], ..Buffers::default() };
            corpus.with_entry(*shard, &mut |entry| {
                scan_entry(entry, corpus.filter(), &mut |spot, passage| {
                    self.count_passage(spot, passage, &mut buffers, &mut counted);
                });
            });
            counted
        })
    }

    fn count_passage(&self, spot: Spot, passage: &Passage, buffers: &mut Buffers, counted: &mut ShardCounts) {
        let Buffers { haystack, memos, occurrences, of_previous_term } = buffers;
        let text_bytes = haystack.fill(&passage.text, passage.support());
        let support_bytes = haystack.len() - text_bytes;
        counted.text = counted.text.plus(FieldSize::of_one(text_bytes));
        counted.support = counted.support.plus(FieldSize::of_one(support_bytes));
        let first = counted.counts.len();
        of_previous_term.clear();
        for (term, (matcher, memo)) in (0..).zip(self.matchers.iter().zip(memos)) {
            matcher.find(haystack, memo, occurrences);
            if !occurrences.is_empty() {
                let (in_text, in_support) =
                    occurrences.split_at(occurrences.partition_point(|it| it.span.start < text_bytes));
                counted.counts.push(TermCount {
                    term,
                    in_text: in_text.iter().map(|found| found.strength).sum(),
                    in_support: in_support.iter().map(|found| found.strength).sum(),
                    is_sure: occurrences.iter().any(Occurrence::is_sure),
                    is_near_previous_term: occurrences
                        .iter()
                        .any(|found| is_near_any(found, of_previous_term)),
                });
            }
            std::mem::swap(occurrences, of_previous_term);
        }
        if counted.counts.len() > first {
            counted.matches.push(MatchedPassage {
                spot,
                text_bytes: text_bytes as u32,
                support_bytes: support_bytes as u32,
                counts: first as u32..counted.counts.len() as u32,
            });
        }
    }

    /// In how many passages each term is.
    fn frequencies(&self, shards: &[ShardCounts]) -> Vec<usize> {
        let mut frequencies = vec![0; self.terms.len()];
        for count in shards.iter().flat_map(|counted| &counted.counts) {
            frequencies[count.term as usize] += 1;
        }
        frequencies
    }

    fn scores(&self, shards: &[ShardCounts]) -> WordScores {
        let text = shards.iter().fold(FieldSize::default(), |sum, shard| sum.plus(shard.text));
        let support = shards.iter().fold(FieldSize::default(), |sum, shard| sum.plus(shard.support));
        let worths = self.worths(shards, text.passages.max(support.passages));
        let mut full_score = 0.0;
        for (term, worth) in self.terms.iter().zip(&worths) {
            if term.is_main() {
                full_score += worth.score;
            }
        }

        let has_subject = !self.terms.iter().all(QueryTerm::is_framing);
        let mut matches = Vec::with_capacity(shards.iter().map(|shard| shard.matches.len()).sum());
        for (shard, counted) in shards.iter().enumerate() {
            for passage in &counted.matches {
                let counts = &counted.counts[passage.counts.start as usize..passage.counts.end as usize];
                // A passage that shares only "use" with "which queue do we use?" is no match.
                if has_subject && counts.iter().all(|count| self.terms[count.term as usize].is_framing()) {
                    continue;
                }
                let id = PassageId { shard, spot: passage.spot };
                matches.push(word_match(id, counts, &worths, LengthScales::of(passage, text, support)));
            }
        }
        WordScores { matches, full_score, bytes: text.bytes + support.bytes }
    }

    /// The worth of each term in a corpus of so many `passages`.
    fn worths(&self, shards: &[ShardCounts], passages: usize) -> Vec<TermWorth> {
        let has_one_main_term = self.terms.iter().filter(|term| term.is_main()).count() == 1;
        let mut worths = Vec::new();
        for (term, frequency) in self.terms.iter().zip(self.frequencies(shards)) {
            let rarity = (passages.saturating_sub(frequency) as f32 + 0.5) / (frequency as f32 + 0.5);
            let is_rare = frequency <= MOST_WITH_A_NAME.max(passages / 10);
            let names = match term.written_as {
                WrittenAs::Identifier if is_rare => 2,
                WrittenAs::Name if is_rare => 1,
                // A question of one word is taken for a name.
                _ if term.is_main() && has_one_main_term => 1,
                _ => 0,
            };
            worths.push(TermWorth { score: term.weight * rarity.ln_1p(), names });
        }
        worths
    }
}

fn word_match(id: PassageId, counts: &[TermCount], worths: &[TermWorth], scales: LengthScales) -> WordMatch {
    let (mut score, mut names) = (0.0, 0);
    for count in counts {
        let term = count.term as usize;
        let worth = &worths[term];
        let in_support = count.in_support * scales.support;
        let frequency = count.in_text * scales.text + SUPPORT_CEILING * in_support / (in_support + 1.0);
        score += worth.score * frequency * (K1 + 1.0) / (frequency + K1);
        if count.is_near_previous_term {
            score += NEAR_BONUS * worth.score.min(worths[term - 1].score);
        }
        if count.is_sure {
            names += worth.names;
        }
    }
    WordMatch { id, score, names }
}

/// What an occurrence counts for in each field of a passage: less than 1 if the field is longer than most.
struct LengthScales {
    text: f32,
    support: f32,
}

impl LengthScales {
    fn of(passage: &MatchedPassage, all_text: FieldSize, all_support: FieldSize) -> Self {
        let relative_support = passage.support_bytes as f32 / all_support.mean();
        LengthScales {
            text: (all_text.mean() + LENGTH_OFFSET) / (passage.text_bytes as f32 + LENGTH_OFFSET),
            support: 1.0 / (1.0 + SUPPORT_LENGTH_PENALTY * (relative_support - 1.0)),
        }
    }
}

impl FieldSize {
    fn of_one(bytes: usize) -> Self {
        FieldSize { passages: usize::from(bytes > 0), bytes }
    }

    fn plus(self, other: FieldSize) -> Self {
        FieldSize { passages: self.passages + other.passages, bytes: self.bytes + other.bytes }
    }

    fn mean(self) -> f32 {
        self.bytes.max(1) as f32 / self.passages.max(1) as f32
    }
}

/// Whether one of `others`, which are in order, is a different word near to `found`.
fn is_near_any(found: &Occurrence, others: &[Occurrence]) -> bool {
    let first_in_range = others.partition_point(|other| other.span.start + NEAR_BYTES < found.span.start);
    let mut in_range =
        others[first_in_range..].iter().take_while(|other| other.span.start <= found.span.start + NEAR_BYTES);
    in_range.any(|other| other.span.start != found.span.start)
}
