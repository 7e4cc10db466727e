//! Scans the entries, then reads again the few that hold the best passages.
//!
//! Holding every entry in memory until the ranking is known takes longer than that second reading.

use std::collections::BTreeMap;
use std::sync::Mutex;

use foldhash::{HashMap, HashSet};

use super::{Hit, Statement, Subject};
use crate::json::Node;
use crate::model::{Entry, Filter, List, Log, Logged, RecordType, Standing};
use crate::project::Reach;
use crate::rank::{self, Corpus, Passage, Ranker, Scored, Spot};
use crate::{Problem, in_parallel};

pub struct Found {
    pub ranker: Box<dyn Ranker>,
    /// Entries that could not be read.
    pub broken: Vec<Problem>,
    /// How many private entries were out of reach.
    pub private: usize,
    best: Vec<Scored>,
    entries: BTreeMap<usize, Entry>,
    filter: Filter,
    limit: usize,
}

struct Entries<'a> {
    reach: &'a Reach<'a>,
    filter: &'a Filter,
    /// By shard: why it is broken, or `None` if it is private.
    skipped: Mutex<BTreeMap<usize, Option<Problem>>>,
}

impl Entries<'_> {
    fn open(&self, shard: usize) -> Option<Entry> {
        let why_not = match self.reach.open(&self.reach.lids()[shard]) {
            Ok(Some(entry)) => return Some(entry),
            Ok(None) => None,
            Err(error) => Some(error.into()),
        };
        self.skipped.lock().ok()?.insert(shard, why_not);
        None
    }
}

impl Corpus for Entries<'_> {
    fn shards(&self) -> usize {
        self.reach.lids().len()
    }

    fn scan(&self, shard: usize, visit: &mut dyn FnMut(Spot, &Passage)) {
        if let Some(entry) = self.open(shard) {
            rank::scan_entry(&entry, self.filter, visit);
        }
    }
}

pub fn recall(reach: &Reach, question: &str, filter: &Filter, limit: usize) -> Result<Found, Problem> {
    let mut ranker = rank::for_question(question)?;
    let corpus = Entries { reach, filter, skipped: Mutex::default() };
    let best = ranker.rank(&corpus, limit);
    let shards = Vec::from_iter(best.iter().map(|scored| scored.shard).collect::<HashSet<_>>());
    let entries =
        in_parallel(&shards, |shard| Some((*shard, corpus.open(*shard)?))).into_iter().flatten().collect();
    let skipped = corpus.skipped.into_inner().unwrap_or_default();
    Ok(Found {
        ranker,
        private: skipped.values().filter(|why| why.is_none()).count(),
        broken: skipped.into_values().flatten().collect(),
        best,
        entries,
        filter: filter.clone(),
        limit,
    })
}

/// An entry's log, with each record's place in it by its position in the file.
struct Indexed<'a> {
    log: Log<'a>,
    by_position: Vec<usize>,
    /// Each list's items, read when the first hit in it needs them.
    lists: HashMap<List, Vec<Node<'a>>>,
}

impl<'a> Indexed<'a> {
    fn of(entry: &'a Entry) -> Self {
        let log = entry.log();
        let mut by_position = vec![0; log.len()];
        log.newest_first().for_each(|logged| by_position[logged.position] = logged.index);
        Indexed { log, by_position, lists: HashMap::default() }
    }
}

impl Found {
    /// Best first. A record that was replaced comes after what replaced it, which is
    /// a hit for that reason alone.
    pub fn hits(&self) -> Vec<Hit<'_>> {
        let entries: Vec<_> = self.entries.iter().collect();
        let mut logs: HashMap<_, _> =
            in_parallel(&entries, |(shard, entry)| (**shard, Indexed::of(entry))).into_iter().collect();
        let matched: HashSet<_> = self.best.iter().map(|scored| (scored.shard, scored.spot)).collect();
        let (mut hits, mut walked) = (Vec::new(), HashSet::default());
        for &Scored { shard, spot, score } in &self.best {
            let (Some(entry), Some(Indexed { log, by_position, lists })) =
                (self.entries.get(&shard), logs.get_mut(&shard))
            else {
                continue;
            };
            let Spot::Record(position) = spot else {
                hits.extend(statement(entry, spot, lists).map(|it| Hit {
                    entry,
                    subject: Subject::Statement(it),
                    score,
                }));
                continue;
            };
            let Some(&index) = by_position.get(position as usize) else { continue };
            // Each record is walked past once, however many hits lie on its chain.
            let chain = [log.get(index)].into_iter().chain(log.successors(index));
            let unwalked: Vec<_> = chain.take_while(|it| walked.insert((shard, it.index))).collect();
            let current = log.in_force_for(index).record;
            for logged in unwalked.into_iter().rev() {
                let has_matched = |it: Logged| matched.contains(&(shard, Spot::Record(it.position as u32)));
                // A retirement repeats the words of the record that it ends, whose hit tells of it.
                let is_echo =
                    logged.is(RecordType::Retired) && log.ended_by_links_of(logged.index).any(has_matched);
                if (has_matched(logged) && !is_echo) || (logged.is_active() && self.filter.admits(&logged)) {
                    hits.push(Hit {
                        entry,
                        subject: Subject::Record { logged, current: logged.ended_by.and(Some(current)) },
                        score,
                    });
                }
            }
            if hits.len() >= self.limit {
                break;
            }
        }
        hits.truncate(self.limit);
        hits
    }
}

fn statement<'a>(
    entry: &'a Entry,
    spot: Spot,
    lists: &mut HashMap<List, Vec<Node<'a>>>,
) -> Option<Statement<'a>> {
    let lid = entry.lid();
    let mut item = |list: List, at: u32| {
        let items =
            lists.entry(list).or_insert_with(|| entry.items(list).filter(|it| it.text().is_some()).collect());
        let item = *items.get(at as usize)?;
        let standing = if list.has_ticked_off(item) { Standing::Retired } else { Standing::Active };
        Some(Statement {
            id: format!("{lid}:{}-{}", list.noun(), at + 1),
            kind: list.noun(),
            text: item.text()?,
            standing,
        })
    };
    match spot {
        Spot::Summary => Some(Statement {
            id: format!("{lid}:summary"),
            kind: "summary",
            text: entry.summary(),
            standing: Standing::Active,
        }),
        Spot::Item(list, at) => item(list, at),
        Spot::Record(_) => None,
    }
}
