//! `--about`: how much each record and note of one entry bears on a topic.

use foldhash::HashMap;

use crate::Problem;
use crate::model::{Entry, Filter, Log};
use crate::rank::{self, Corpus, Passage, Spot};

pub struct Relevance(HashMap<Spot, f32>);

struct OneEntry<'a>(&'a Entry);

impl Corpus for OneEntry<'_> {
    fn shards(&self) -> usize {
        1
    }

    fn scan(&self, _: usize, visit: &mut dyn FnMut(Spot, &Passage)) {
        rank::scan_entry(self.0, &Filter::default(), visit);
    }
}

impl Relevance {
    pub fn of(entry: &Entry, log: &Log, topic: &str) -> Result<Self, Problem> {
        let scored = rank::for_question(topic)?.rank(&OneEntry(entry), usize::MAX);
        let mut relevance = Relevance(scored.iter().map(|it| (it.spot, it.score)).collect());
        // What replaced a record is about the same thing, whatever words it uses.
        for logged in log.newest_first().rev() {
            if let Some(next) = log.successors(logged.index).next() {
                let (own, next) = (Spot::Record(logged.position as u32), Spot::Record(next.position as u32));
                relevance.0.insert(next, relevance.score(own).max(relevance.score(next)));
            }
        }
        Ok(relevance)
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(|score| *score == 0.0)
    }

    pub fn score(&self, spot: Spot) -> f32 {
        self.0.get(&spot).copied().unwrap_or(0.0)
    }
}
