//! `--about`: how much each record and note of one entry bears on a topic.

use foldhash::HashMap;

use super::Surroundings;
use crate::Problem;
use crate::meaning::Unavailable;
use crate::model::{Entry, Log};
use crate::rank::{OneEntry, Ranker, Spot};

pub struct Relevance(HashMap<Spot, f32>);

impl Relevance {
    pub fn of(
        entry: &Entry,
        log: &Log,
        topic: &str,
        surroundings: Surroundings,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let ranking = Ranker::new(topic)?.rank(&OneEntry::new(entry), surroundings.meaning, usize::MAX);
        warnings.extend(ranking.without_meaning.as_ref().map(Unavailable::warning));
        if ranking.best.is_empty() {
            let warning =
                Problem::new("nothing in the entry matches the topic, so the block is the usual one");
            warnings.push(Problem { hint: surroundings.hint_at_model.cloned(), ..warning });
        }
        let mut relevance = Relevance(ranking.best.iter().map(|it| (it.id.spot, it.score)).collect());
        // What replaced a record is about the same thing, whatever words it uses.
        for logged in log.newest_first().rev() {
            if let Some(next) = log.successors(logged.index).next() {
                let (own, next) = (Spot::Record(logged.position as u32), Spot::Record(next.position as u32));
                relevance.0.insert(next, relevance.score(own).max(relevance.score(next)));
            }
        }
        Ok(relevance)
    }

    pub fn score(&self, spot: Spot) -> f32 {
        self.0.get(&spot).copied().unwrap_or(0.0)
    }
}
