//! Ranking text against a question, for `recall`, `wake --about`, `ask` and MCP.
//!
//! Another ranker is one file that implements [`Ranker`], and one line in [`for_question`].

mod bm25;
mod english;
mod fold;
mod matcher;
mod passages;
mod query;
mod resemblance;

use std::ops::Range;

pub use passages::{Passage, Spot, is_searched, scan_entry};
pub use resemblance::Resemblance;

use crate::Problem;

const MAX_QUESTION_BYTES: usize = 4096;

/// Text to search, in shards that can be scanned on different threads, and more than once.
pub trait Corpus: Sync {
    fn shards(&self) -> usize;
    fn scan(&self, shard: usize, visit: &mut dyn FnMut(Spot, &Passage));
}

#[derive(Clone, Copy)]
pub struct Scored {
    pub shard: usize,
    pub spot: Spot,
    pub score: f32,
}

pub trait Ranker {
    /// At most `limit` passages that bear on the question, best first.
    fn rank(&mut self, corpus: &dyn Corpus, limit: usize) -> Vec<Scored>;

    /// The parts of `text` that made it match, in order and not overlapping.
    fn highlights(&self, text: &str) -> Vec<Range<usize>>;
}

pub fn for_question(question: &str) -> Result<Box<dyn Ranker>, Problem> {
    if question.len() > MAX_QUESTION_BYTES {
        return Err(
            Problem::new("the question is over the limit of 4 KiB").hint("keep the words that matter")
        );
    }
    Ok(Box::new(bm25::Bm25::new(question)))
}
