//! Scans the entries, then reads again the few that hold the best passages.
//!
//! Holding every entry in memory until the ranking is known takes longer than that second reading.

use std::collections::BTreeMap;
use std::sync::Mutex;

use foldhash::HashSet;

use super::Hit;
use super::collect::hits_of;
use crate::meaning::{Meaning, Unavailable};
use crate::model::{Entry, Filter};
use crate::project::VisibleEntries;
use crate::rank::{self, Corpus, Ranker, ScoredPassage};
use crate::{Problem, in_parallel};

pub struct Query<'a> {
    pub question: &'a str,
    pub filter: Filter,
    pub meaning: Option<Meaning>,
    pub limit: usize,
    /// If all that is searched has no more bytes than this, the limit is lifted, and what does not match follows
    /// the hits with a score of 0.
    pub everything_up_to: Option<usize>,
}

pub struct Found {
    pub ranker: Ranker,
    /// Entries that could not be read.
    pub broken: Vec<Problem>,
    /// How many private entries were out of reach.
    pub private: usize,
    pub without_meaning: Option<Unavailable>,
    best: Vec<ScoredPassage>,
    entries: BTreeMap<usize, Entry>,
    filter: Filter,
    limit: usize,
}

struct EntriesInReach<'a> {
    reach: &'a VisibleEntries<'a>,
    filter: &'a Filter,
    /// The shards that could not be searched.
    skipped: Mutex<BTreeMap<usize, SkipReason>>,
}

enum SkipReason {
    Private,
    Broken(Problem),
}

impl EntriesInReach<'_> {
    fn open(&self, shard: usize) -> Option<Entry> {
        let reason = match self.reach.open(&self.reach.lids()[shard]) {
            Ok(Some(entry)) => return Some(entry),
            Ok(None) => SkipReason::Private,
            Err(error) => SkipReason::Broken(error.into()),
        };
        self.skipped.lock().ok()?.insert(shard, reason);
        None
    }
}

impl Corpus for EntriesInReach<'_> {
    fn shards(&self) -> usize {
        self.reach.lids().len()
    }

    fn with_entry(&self, shard: usize, visit: &mut dyn FnMut(&Entry)) {
        if let Some(entry) = self.open(shard) {
            visit(&entry);
        }
    }

    fn filter(&self) -> &Filter {
        self.filter
    }

    fn preferred_shard(&self) -> Option<usize> {
        self.reach.lids().iter().position(|lid| self.reach.is_chosen(lid))
    }
}

pub fn recall(reach: &VisibleEntries, query: Query) -> Result<Found, Problem> {
    let mut ranker = Ranker::new(query.question)?;
    let corpus = EntriesInReach { reach, filter: &query.filter, skipped: Mutex::default() };
    let ranking = ranker.rank(&corpus, query.meaning.as_ref(), query.limit);
    let (best, limit) = match query.everything_up_to {
        Some(bytes) if ranking.bytes <= bytes => {
            (rank::followed_by_the_rest(ranking.best, &corpus), usize::MAX)
        }
        _ => (ranking.best, query.limit),
    };
    let shards = Vec::from_iter(best.iter().map(|scored| scored.id.shard).collect::<HashSet<_>>());
    let entries =
        in_parallel(&shards, |shard| Some((*shard, corpus.open(*shard)?))).into_iter().flatten().collect();
    let (mut private, mut broken) = (0, Vec::new());
    for reason in corpus.skipped.into_inner().unwrap_or_default().into_values() {
        match reason {
            SkipReason::Private => private += 1,
            SkipReason::Broken(problem) => broken.push(problem),
        }
    }
    Ok(Found {
        ranker,
        private,
        broken,
        without_meaning: ranking.without_meaning,
        best,
        entries,
        filter: query.filter,
        limit,
    })
}

impl Found {
    /// Best first. If a record that matched was replaced, its replacement is listed before it, even if none of
    /// its own words match.
    pub fn hits(&self) -> Vec<Hit<'_>> {
        hits_of(&self.best, &self.entries, &self.filter, self.limit)
    }
}
