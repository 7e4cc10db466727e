//! Ranking text against a question, for `recall`, `wake --about`, `ask` and MCP.
//!
//! [`bm25`] scores by words and [`closeness`] by meaning, and [`blend`] makes one score of the two.

mod blend;
mod bm25;
mod closeness;
mod english;
mod fold;
mod haystack;
mod matcher;
mod passages;
mod pieces;
mod query;
mod resemblance;
mod stems;

use std::ops::Range;

pub use passages::{Passage, Spot, is_searched, scan_entry};
pub use pieces::for_each_piece;
pub use resemblance::most_alike;

use self::bm25::{Bm25, WordScores};
use crate::Problem;
use crate::meaning::{self, Meaning, Unavailable};
use crate::model::{Entry, Filter};

const MAX_QUESTION_BYTES: usize = 4096;

/// Entries to search. Each is a shard, which can be read on any thread and more than once.
pub trait Corpus: Sync {
    fn shards(&self) -> usize;
    /// Does nothing if the entry cannot be read.
    fn with_entry(&self, shard: usize, visit: &mut dyn FnMut(&Entry));
    fn filter(&self) -> &Filter;
    /// The shard whose hit comes first among equals.
    fn preferred_shard(&self) -> Option<usize>;
}

/// All of one entry.
pub struct OneEntry<'a> {
    entry: &'a Entry,
    filter: Filter,
}

/// Where in a corpus a passage is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PassageId {
    pub shard: usize,
    pub spot: Spot,
}

#[derive(Clone, Copy)]
pub struct ScoredPassage {
    pub id: PassageId,
    pub score: f32,
    /// For a hit by meaning, the piece that is closest to the question, counted in the order of [`for_each_piece`].
    pub closest_piece: Option<usize>,
}

pub struct Ranking {
    /// What bears on the question, best first.
    pub best: Vec<ScoredPassage>,
    /// The size of all the text that was searched.
    pub bytes: usize,
    /// Why the ranking is by words alone, although meaning was asked for.
    pub without_meaning: Option<Unavailable>,
}

pub struct Ranker {
    question: String,
    words: Bm25,
}

impl Ranker {
    pub fn new(question: &str) -> Result<Self, Problem> {
        if question.len() > MAX_QUESTION_BYTES {
            return Err(
                Problem::new("the question is over the limit of 4 KiB").hint("keep the words that matter")
            );
        }
        Ok(Ranker { question: question.to_owned(), words: Bm25::new(question) })
    }

    pub fn rank(&mut self, corpus: &dyn Corpus, meaning: Option<&Meaning>, limit: usize) -> Ranking {
        // The model loads on a thread of its own while the words are counted.
        let asked = match meaning {
            Some(meaning) if meaning::can_read(&self.question) => {
                Some((meaning, meaning.ask(vec![self.question.clone()])))
            }
            _ => None,
        };
        let words = self.words.score(corpus);
        let measured = asked.map(|(meaning, asked)| closeness::measure(corpus, meaning, asked));
        let (scores, without_meaning) = match measured {
            Some(Ok((question, closeness))) => (blend::blend(&words, &question, &closeness), None),
            Some(Err(unavailable)) => (by_words_alone(&words), Some(unavailable)),
            None => (by_words_alone(&words), None),
        };
        Ranking {
            best: best_of(scores, corpus.preferred_shard(), limit),
            bytes: words.bytes,
            without_meaning,
        }
    }

    /// The words of `text` that match, in order and not overlapping.
    pub fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        self.words.highlights(text)
    }
}

fn by_words_alone(words: &WordScores) -> Vec<ScoredPassage> {
    let matches = words.matches.iter();
    matches.map(|found| ScoredPassage { id: found.id, score: found.score, closest_piece: None }).collect()
}

/// `best`, and then every other passage with a score of 0.
pub fn followed_by_the_rest(mut best: Vec<ScoredPassage>, corpus: &dyn Corpus) -> Vec<ScoredPassage> {
    let mut rest = Vec::new();
    for shard in 0..corpus.shards() {
        corpus.with_entry(shard, &mut |entry| {
            scan_entry(entry, corpus.filter(), &mut |spot, _| {
                let id = PassageId { shard, spot };
                if !best.iter().any(|scored| scored.id == id) {
                    rest.push(ScoredPassage { id, score: 0.0, closest_piece: None });
                }
            });
        });
    }
    best.extend(best_of(rest, corpus.preferred_shard(), usize::MAX));
    best
}

/// The `limit` highest scores, best first. Among equals, the preferred shard's come first, and then the newer.
fn best_of(
    mut scores: Vec<ScoredPassage>,
    preferred_shard: Option<usize>,
    limit: usize,
) -> Vec<ScoredPassage> {
    let precedence = |it: &ScoredPassage| (Some(it.id.shard) == preferred_shard, it.id.spot);
    let best_first = |a: &ScoredPassage, b: &ScoredPassage| {
        let among_equals = || precedence(b).cmp(&precedence(a)).then(a.id.shard.cmp(&b.id.shard));
        b.score.total_cmp(&a.score).then_with(among_equals)
    };
    if limit < scores.len() {
        scores.select_nth_unstable_by(limit, best_first);
        scores.truncate(limit);
    }
    scores.sort_unstable_by(best_first);
    scores
}

impl<'a> OneEntry<'a> {
    pub fn new(entry: &'a Entry) -> Self {
        OneEntry { entry, filter: Filter::default() }
    }
}

impl Corpus for OneEntry<'_> {
    fn shards(&self) -> usize {
        1
    }

    fn with_entry(&self, _: usize, visit: &mut dyn FnMut(&Entry)) {
        visit(self.entry);
    }

    fn filter(&self) -> &Filter {
        &self.filter
    }

    fn preferred_shard(&self) -> Option<usize> {
        None
    }
}
