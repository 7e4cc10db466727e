//! Ranking by words: BM25F over two fields, the text and its support, computed in one scan with no index.

use std::ops::Range;

use super::fold::fold_char;
use super::haystack::Haystack;
use super::matcher::{Hit, Matcher, Memo};
use super::query::{self, Term, WrittenAs};
use super::{Corpus, Passage, PassageId, Spot, scan_entry};
use crate::in_parallel;

/// How soon repeating a term stops counting.
const K1: f32 = 1.5;
/// Length counts against a match as if every text were this many bytes longer. So it matters much between
/// abstracts, and little between sentences.
const LENGTH_OFFSET: f32 = 400.0;
/// The most that a term in the support can be worth, however often it is there, beside once in the text.
const SUPPORT_CEILING: f32 = 0.7;
/// How much the support's length counts against a match in it.
const SUPPORT_LENGTH_PENALTY: f32 = 0.6;
/// Neighbours in the question that are within this many bytes in a passage earn a share of the lesser one's worth.
const NEAR_BYTES: usize = 30;
const NEAR_BONUS: f32 = 0.3;
/// A name singles nothing out if it is in more than this many passages, and in more than a tenth of them.
const MOST_WITH_A_NAME: usize = 10;

pub struct Bm25 {
    terms: Vec<Term>,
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

/// What one shard holds of the question.
#[derive(Default)]
struct Tally {
    text: FieldSize,
    support: FieldSize,
    matches: Vec<Match>,
    counts: Vec<Count>,
}

#[derive(Clone, Copy, Default)]
struct FieldSize {
    /// Of those that have the field.
    passages: usize,
    bytes: usize,
}

struct Match {
    spot: Spot,
    text_bytes: u32,
    support_bytes: u32,
    /// Its part of [`Tally::counts`].
    counts: Range<u32>,
}

/// How often one term is in one passage.
struct Count {
    term: u32,
    in_text: f32,
    in_support: f32,
    is_sure: bool,
    is_near_previous_term: bool,
}

/// What one thread keeps from passage to passage.
#[derive(Default)]
struct Buffers {
    haystack: Haystack,
    memos: Vec<Memo>,
    hits: Vec<Hit>,
    previous_hits: Vec<Hit>,
}

impl Bm25 {
    pub fn new(question: &str) -> Self {
        let terms = query::terms(question);
        let matchers = terms.iter().map(|term| Matcher::new(term.pattern.clone())).collect();
        Bm25 { terms, matchers }
    }

    pub fn score(&mut self, corpus: &dyn Corpus) -> WordScores {
        let mut tallies = self.tally(corpus);
        let mut look_again = false;
        for (term, frequency) in self.frequencies(&tallies).into_iter().enumerate() {
            look_again |= frequency == 0 && self.terms[term].is_main() && self.matchers[term].loosen();
        }
        if look_again {
            tallies = self.tally(corpus);
        }
        self.scores(&tallies)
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
        let (mut hits, mut spans) = (Vec::new(), Vec::new());
        for matcher in &self.matchers {
            matcher.find(&haystack, &mut Memo::default(), &mut hits);
            spans.extend(hits.iter().map(|hit| origins[hit.span.start]..origins[hit.span.end]));
        }
        crate::text::merged_spans(spans)
    }

    fn tally(&self, corpus: &dyn Corpus) -> Vec<Tally> {
        in_parallel(&Vec::from_iter(0..corpus.shards()), |shard| {
            let mut tally = Tally::default();
            let mut buffers =
                Buffers { memos: vec![Memo::default(); self.terms.len()], ..Buffers::default() };
            corpus.with_entry(*shard, &mut |entry| {
                scan_entry(entry, corpus.filter(), &mut |spot, passage| {
                    self.count(spot, passage, &mut buffers, &mut tally);
                });
            });
            tally
        })
    }

    fn count(&self, spot: Spot, passage: &Passage, buffers: &mut Buffers, tally: &mut Tally) {
        let Buffers { haystack, memos, hits, previous_hits } = buffers;
        let text_bytes = haystack.fill(&passage.text, passage.support());
        let support_bytes = haystack.len() - text_bytes;
        tally.text = tally.text.plus(FieldSize::of_one(text_bytes));
        tally.support = tally.support.plus(FieldSize::of_one(support_bytes));
        let first = tally.counts.len();
        previous_hits.clear();
        for (term, (matcher, memo)) in (0..).zip(self.matchers.iter().zip(memos)) {
            matcher.find(haystack, memo, hits);
            if !hits.is_empty() {
                let (in_text, in_support) =
                    hits.split_at(hits.partition_point(|it| it.span.start < text_bytes));
                tally.counts.push(Count {
                    term,
                    in_text: in_text.iter().map(|hit| hit.strength).sum(),
                    in_support: in_support.iter().map(|hit| hit.strength).sum(),
                    is_sure: hits.iter().any(Hit::is_sure),
                    is_near_previous_term: hits.iter().any(|hit| is_near_any(hit, previous_hits)),
                });
            }
            std::mem::swap(hits, previous_hits);
        }
        if tally.counts.len() > first {
            tally.matches.push(Match {
                spot,
                text_bytes: text_bytes as u32,
                support_bytes: support_bytes as u32,
                counts: first as u32..tally.counts.len() as u32,
            });
        }
    }

    /// In how many passages each term is.
    fn frequencies(&self, tallies: &[Tally]) -> Vec<usize> {
        let mut frequencies = vec![0; self.terms.len()];
        for count in tallies.iter().flat_map(|tally| &tally.counts) {
            frequencies[count.term as usize] += 1;
        }
        frequencies
    }

    fn scores(&self, tallies: &[Tally]) -> WordScores {
        let text = tallies.iter().fold(FieldSize::default(), |sum, tally| sum.plus(tally.text));
        let support = tallies.iter().fold(FieldSize::default(), |sum, tally| sum.plus(tally.support));
        let passages = text.passages.max(support.passages);
        let has_one_main_term = self.terms.iter().filter(|term| term.is_main()).count() == 1;
        let has_subject = !self.terms.iter().all(Term::is_framing);
        let (mut worth, mut worth_as_name, mut full_score) = (Vec::new(), Vec::new(), 0.0);
        for (term, frequency) in self.terms.iter().zip(self.frequencies(tallies)) {
            let rarity = (passages.saturating_sub(frequency) as f32 + 0.5) / (frequency as f32 + 0.5);
            let own_worth = term.weight * libm::log1pf(rarity);
            let is_rare = frequency <= MOST_WITH_A_NAME.max(passages / 10);
            worth.push(own_worth);
            worth_as_name.push(match term.written_as {
                WrittenAs::Identifier if is_rare => 2,
                WrittenAs::Name if is_rare => 1,
                // A question of one word is taken for a name.
                _ => u32::from(term.is_main() && has_one_main_term),
            });
            full_score += if term.is_main() { own_worth } else { 0.0 };
        }

        let mut matches = Vec::with_capacity(tallies.iter().map(|tally| tally.matches.len()).sum());
        for (shard, tally) in tallies.iter().enumerate() {
            for found in &tally.matches {
                let counts = &tally.counts[found.counts.start as usize..found.counts.end as usize];
                if has_subject && counts.iter().all(|count| self.terms[count.term as usize].is_framing()) {
                    continue;
                }
                let text_scale = (text.mean() + LENGTH_OFFSET) / (found.text_bytes as f32 + LENGTH_OFFSET);
                let relative_support = found.support_bytes as f32 / support.mean();
                let support_scale = 1.0 / (1.0 + SUPPORT_LENGTH_PENALTY * (relative_support - 1.0));
                let mut scored =
                    WordMatch { id: PassageId { shard, spot: found.spot }, score: 0.0, names: 0 };
                for count in counts {
                    let (term, in_support) = (count.term as usize, count.in_support * support_scale);
                    let often =
                        count.in_text * text_scale + SUPPORT_CEILING * in_support / (in_support + 1.0);
                    scored.score += worth[term] * often * (K1 + 1.0) / (often + K1);
                    if count.is_near_previous_term {
                        scored.score += NEAR_BONUS * worth[term].min(worth[term - 1]);
                    }
                    if count.is_sure {
                        scored.names += worth_as_name[term];
                    }
                }
                matches.push(scored);
            }
        }
        WordScores { matches, full_score, bytes: text.bytes + support.bytes }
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

/// `others` are in order.
fn is_near_any(hit: &Hit, others: &[Hit]) -> bool {
    let first_in_range = others.partition_point(|other| other.span.start + NEAR_BYTES < hit.span.start);
    let mut in_range =
        others[first_in_range..].iter().take_while(|other| other.span.start <= hit.span.start + NEAR_BYTES);
    in_range.any(|other| other.span.start != hit.span.start)
}
