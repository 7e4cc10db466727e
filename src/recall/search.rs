//! Scans the entries, then reads again the few that hold the best passages.
//!
//! Holding every entry in memory until the ranking is known takes longer than that second reading.

use std::collections::BTreeMap;
use std::sync::Mutex;

use foldhash::{HashMap, HashSet};

use super::{Hit, Statement, Subject};
use crate::json::Node;
use crate::meaning::{Meaning, Unavailable};
use crate::model::{Entry, Filter, List, Log, Logged, RecordType, Standing};
use crate::project::Reach;
use crate::rank::{self, Corpus, PassageId, Ranker, Scored, Spot};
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

pub fn recall(reach: &Reach, query: Query) -> Result<Found, Problem> {
    let mut ranker = Ranker::new(query.question)?;
    let corpus = Entries { reach, filter: &query.filter, skipped: Mutex::default() };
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
    let skipped = corpus.skipped.into_inner().unwrap_or_default();
    Ok(Found {
        ranker,
        private: skipped.values().filter(|why| why.is_none()).count(),
        broken: skipped.into_values().flatten().collect(),
        without_meaning: ranking.without_meaning,
        best,
        entries,
        filter: query.filter,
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
        let matched: HashSet<_> = self.best.iter().map(|scored| scored.id).collect();
        let mut closest_pieces = self.closest_pieces();
        let (mut hits, mut walked) = (Vec::new(), HashSet::default());
        for &Scored { id: id @ PassageId { shard, spot }, score, .. } in &self.best {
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
                    closest_piece: closest_pieces.remove(&id),
                }));
                continue;
            };
            let Some(&index) = by_position.get(position as usize) else { continue };
            // Each record is walked past once, however many hits lie on its chain.
            let chain = [log.get(index)].into_iter().chain(log.successors(index));
            let unwalked: Vec<_> = chain.take_while(|it| walked.insert((shard, it.index))).collect();
            let current = log.in_force_for(index).record;
            for logged in unwalked.into_iter().rev() {
                let id_of = |it: Logged| PassageId { shard, spot: Spot::Record(it.position as u32) };
                let has_matched = |it: Logged| matched.contains(&id_of(it));
                // A retirement repeats the words of the record that it ends, whose hit tells of it.
                let is_echo =
                    logged.is(RecordType::Retired) && log.ended_by_links_of(logged.index).any(has_matched);
                if (has_matched(logged) && !is_echo) || (logged.is_active() && self.filter.admits(&logged)) {
                    hits.push(Hit {
                        entry,
                        subject: Subject::Record { logged, current: logged.ended_by.and(Some(current)) },
                        score,
                        closest_piece: closest_pieces.remove(&id_of(logged)),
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

    /// The text of the piece that made each hit by meaning one.
    fn closest_pieces(&self) -> HashMap<PassageId, String> {
        let wanted: HashMap<_, _> =
            self.best.iter().filter_map(|it| Some((it.id, it.closest_piece?))).collect();
        let mut texts = HashMap::default();
        if wanted.is_empty() {
            return texts;
        }
        for (&shard, entry) in &self.entries {
            rank::scan_entry(entry, &Filter::default(), &mut |spot, passage| {
                let id = PassageId { shard, spot };
                let Some(wanted) = wanted.get(&id) else { return };
                let mut pieces = Vec::new();
                rank::for_each_piece(passage, |piece| pieces.push(piece.to_owned()));
                texts.extend(pieces.into_iter().nth(*wanted).map(|piece| (id, piece)));
            });
        }
        texts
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
