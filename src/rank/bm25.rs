//! BM25F over two fields, the text and its support, computed in one scan with no index.

use std::ops::Range;

use super::fold::fold_char;
use super::matcher::{Haystack, Matcher, Memo};
use super::query;
use super::{Corpus, Ranker, Scored, Spot};
use crate::in_parallel;

/// How soon repeating a term stops counting.
const K1: f32 = 0.9;
/// The most that a term in the support can be worth, however often it is there, beside once in the text.
const SUPPORT_CEILING: f32 = 0.7;
/// For the text and then its support, how much length counts against a match.
const LENGTH_PENALTY: [f32; 2] = [0.3, 0.6];

pub struct Bm25 {
    matchers: Vec<Matcher>,
    weights: Vec<f32>,
}

/// What one shard holds of the question.
#[derive(Default)]
struct Tally {
    /// For each field, how many passages have it and their total length.
    sizes: [(usize, usize); 2],
    matches: Vec<Match>,
    counts: Vec<Count>,
}

struct Match {
    spot: Spot,
    lengths: [u32; 2],
    counts: Range<u32>,
}

/// How often one term is in each field of one passage.
struct Count {
    term: u32,
    in_field: [f32; 2],
}

impl Bm25 {
    pub fn new(question: &str) -> Self {
        let (matchers, weights) =
            query::terms(question).into_iter().map(|term| (Matcher::new(term.pattern), term.weight)).unzip();
        Bm25 { matchers, weights }
    }

    fn tally(&self, corpus: &dyn Corpus) -> Vec<Tally> {
        in_parallel(&Vec::from_iter(0..corpus.shards()), |shard| {
            let (mut tally, mut haystack) = (Tally::default(), Haystack::default());
            let mut memos = vec![Memo::default(); self.matchers.len()];
            corpus.scan(*shard, &mut |spot, passage| {
                let text_end = haystack.fill(&passage.text, passage.support.iter().map(|part| &**part));
                let lengths = [text_end, haystack.len() - text_end];
                for (size, length) in tally.sizes.iter_mut().zip(lengths) {
                    *size = (size.0 + usize::from(length > 0), size.1 + length);
                }
                let first = tally.counts.len();
                for (term, (matcher, memo)) in (0..).zip(self.matchers.iter().zip(&mut memos)) {
                    let mut in_field = [0.0; 2];
                    matcher.find(&haystack, memo, |hit| {
                        in_field[usize::from(hit.span.start >= text_end)] += hit.strength
                    });
                    if in_field != [0.0; 2] {
                        tally.counts.push(Count { term, in_field });
                    }
                }
                if tally.counts.len() > first {
                    let counts = first as u32..tally.counts.len() as u32;
                    tally.matches.push(Match { spot, lengths: lengths.map(|length| length as u32), counts });
                }
            });
            tally
        })
    }

    /// In how many passages each term is.
    fn frequencies(&self, tallies: &[Tally]) -> Vec<usize> {
        let mut frequencies = vec![0; self.matchers.len()];
        tallies
            .iter()
            .flat_map(|tally| &tally.counts)
            .for_each(|count| frequencies[count.term as usize] += 1);
        frequencies
    }

    fn scores(&self, tallies: &[Tally]) -> Vec<Scored> {
        let size = |field: usize| {
            tallies
                .iter()
                .map(|tally| tally.sizes[field])
                .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1))
        };
        let mean_length = [0, 1].map(|field| size(field).1.max(1) as f32 / size(field).0.max(1) as f32);
        let passages = size(0).0.max(size(1).0) as f32;
        let rarity =
            |frequency: usize| ((passages - frequency as f32).max(0.0) + 0.5) / (frequency as f32 + 0.5);
        let worth: Vec<f32> = self
            .frequencies(tallies)
            .into_iter()
            .zip(&self.weights)
            .map(|(it, weight)| weight * libm::log1pf(rarity(it)))
            .collect();

        let mut scores = Vec::with_capacity(tallies.iter().map(|tally| tally.matches.len()).sum());
        for (shard, tally) in tallies.iter().enumerate() {
            scores.extend(tally.matches.iter().map(|found| {
                let scale = [0, 1].map(|field| {
                    let relative_length = found.lengths[field] as f32 / mean_length[field];
                    1.0 / (1.0 + LENGTH_PENALTY[field] * (relative_length - 1.0))
                });
                let counts = &tally.counts[found.counts.start as usize..found.counts.end as usize];
                let score = counts.iter().map(|Count { term, in_field }| {
                    let [in_text, in_support] = [0, 1].map(|field| in_field[field] * scale[field]);
                    let often = in_text + SUPPORT_CEILING * in_support / (in_support + 1.0);
                    worth[*term as usize] * often * (K1 + 1.0) / (often + K1)
                });
                Scored { shard, spot: found.spot, score: score.sum() }
            }));
        }
        scores
    }
}

impl Ranker for Bm25 {
    fn rank(&mut self, corpus: &dyn Corpus, limit: usize) -> Vec<Scored> {
        let mut tallies = self.tally(corpus);
        let mut look_again = false;
        let frequencies = self.frequencies(&tallies);
        for ((matcher, weight), frequency) in self.matchers.iter_mut().zip(&self.weights).zip(frequencies) {
            look_again |= frequency == 0 && *weight == 1.0 && matcher.forgive_typos();
        }
        if look_again {
            tallies = self.tally(corpus);
        }
        let mut scores = self.scores(&tallies);
        let best_first = |a: &Scored, b: &Scored| {
            b.score.total_cmp(&a.score).then_with(|| (b.spot, a.shard).cmp(&(a.spot, b.shard)))
        };
        if limit < scores.len() {
            scores.select_nth_unstable_by(limit, best_first);
            scores.truncate(limit);
        }
        scores.sort_unstable_by(best_first);
        scores
    }

    fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        // For each byte of the folded text, where its character starts in `text`.
        let (mut folded, mut origins) = (String::new(), Vec::new());
        for (at, c) in text.char_indices() {
            fold_char(c, &mut folded);
            origins.resize(folded.len(), at);
        }
        origins.push(text.len());
        let mut haystack = Haystack::default();
        haystack.fill(text, []);
        let mut spans = Vec::new();
        for matcher in &self.matchers {
            matcher.find(&haystack, &mut Memo::default(), |hit| {
                spans.push(origins[hit.span.start]..origins[hit.span.end])
            });
        }
        crate::text::merged_spans(spans)
    }
}
