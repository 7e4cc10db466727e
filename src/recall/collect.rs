//! From the passages that scored best to the hits that are listed.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Hit, Statement, Subject};
use crate::in_parallel;
use crate::json::Node;
use crate::model::{Entry, Filter, List, Log, Logged, RecordType, Standing};
use crate::rank::{self, PassageId, ScoredPassage, Spot};

/// At most `limit` hits for the `best` passages. `entries` has their entries, by shard.
pub fn hits_of<'a>(
    best: &[ScoredPassage],
    entries: &'a BTreeMap<usize, Entry>,
    filter: &'a Filter,
    limit: usize,
) -> Vec<Hit<'a>> {
    let shards: Vec<_> = entries.iter().collect();
    let mut indexed: HashMap<_, _> =
        in_parallel(&shards, |(shard, entry)| (**shard, IndexedEntry::of(entry))).into_iter().collect();
    let mut collector = HitCollector {
        hits: Vec::new(),
        filter,
        matched: best.iter().map(|scored| scored.id).collect(),
        closest_pieces: closest_pieces(best, entries),
        walked: HashSet::default(),
    };
    for scored in best {
        if collector.hits.len() >= limit {
            break;
        }
        if let Some(entry) = indexed.get_mut(&scored.id.shard) {
            collector.add(entry, scored);
        }
    }
    collector.hits.truncate(limit);
    collector.hits
}

/// An entry, made ready for finding what is at a [`Spot`].
struct IndexedEntry<'a> {
    entry: &'a Entry,
    log: Log<'a>,
    /// Each record's index in the log, by its position in the file.
    by_position: Vec<usize>,
    /// Each list's items, read when the first hit in it needs them.
    lists: HashMap<List, Vec<Node<'a>>>,
}

impl<'a> IndexedEntry<'a> {
    fn of(entry: &'a Entry) -> Self {
        let log = entry.log();
        let mut by_position = vec![0; log.len()];
        for logged in log.newest_first() {
            by_position[logged.position] = logged.index;
        }
        IndexedEntry { entry, log, by_position, lists: HashMap::default() }
    }

    fn summary(&self) -> Statement<'a> {
        Statement {
            id: format!("{}:summary", self.entry.lid()),
            kind: "summary",
            text: self.entry.summary(),
            standing: Standing::Active,
        }
    }

    fn item(&mut self, list: List, at: u32) -> Option<Statement<'a>> {
        let read_items = || self.entry.items(list).filter(|item| item.text().is_some()).collect();
        let item = *self.lists.entry(list).or_insert_with(read_items).get(at as usize)?;
        Some(Statement {
            id: format!("{}:{}-{}", self.entry.lid(), list.noun(), at + 1),
            kind: list.noun(),
            text: item.text()?,
            standing: if list.has_ticked_off(item) { Standing::Retired } else { Standing::Active },
        })
    }
}

/// Turns scored passages into hits.
struct HitCollector<'a> {
    hits: Vec<Hit<'a>>,
    filter: &'a Filter,
    matched: HashSet<PassageId>,
    closest_pieces: HashMap<PassageId, String>,
    /// Records by shard and index. Each is looked at once, however many hits lie on its chain.
    walked: HashSet<(usize, usize)>,
}

impl<'a> HitCollector<'a> {
    fn add(&mut self, indexed: &mut IndexedEntry<'a>, scored: &ScoredPassage) {
        let statement = match scored.id.spot {
            Spot::Record(position) => return self.add_chain(indexed, position, scored),
            Spot::Summary => Some(indexed.summary()),
            Spot::Item(list, at) => indexed.item(list, at),
        };
        if let Some(statement) = statement {
            self.push(indexed.entry, Subject::Statement(statement), scored.id, scored.score);
        }
    }

    /// Adds the record at `position` and those that replaced it, newest first, all with its score.
    fn add_chain(&mut self, indexed: &IndexedEntry<'a>, position: u32, scored: &ScoredPassage) {
        let Some(&index) = indexed.by_position.get(position as usize) else { return };
        let (log, shard) = (&indexed.log, scored.id.shard);
        let mut chain = Vec::new();
        for logged in [log.get(index)].into_iter().chain(log.successors(index)) {
            if !self.walked.insert((shard, logged.index)) {
                break;
            }
            chain.push(logged);
        }
        let last = log.in_force_for(index).record;
        for logged in chain.into_iter().rev() {
            if self.is_worth_listing(log, shard, logged) {
                let current = if logged.ended_by.is_some() { Some(last) } else { None };
                let subject = Subject::Record { logged, current };
                self.push(indexed.entry, subject, passage_of(shard, logged), scored.score);
            }
        }
    }

    /// A record on the chain of a hit is listed if it matched too, or if it is in force.
    fn is_worth_listing(&self, log: &Log, shard: usize, logged: Logged) -> bool {
        let has_matched = |it: Logged| self.matched.contains(&passage_of(shard, it));
        // A retirement repeats the words of the record that it ends, and that record's hit already tells of it.
        let is_echo = logged.is(RecordType::Retired) && log.ended_by_links_of(logged.index).any(has_matched);
        (has_matched(logged) && !is_echo) || (logged.is_active() && self.filter.admits(&logged))
    }

    fn push(&mut self, entry: &'a Entry, subject: Subject<'a>, id: PassageId, score: f32) {
        self.hits.push(Hit { entry, subject, score, closest_piece: self.closest_pieces.remove(&id) });
    }
}

fn passage_of(shard: usize, logged: Logged) -> PassageId {
    PassageId { shard, spot: Spot::Record(logged.position as u32) }
}

/// For each hit by meaning, the text of its piece that is closest to the question.
fn closest_pieces(best: &[ScoredPassage], entries: &BTreeMap<usize, Entry>) -> HashMap<PassageId, String> {
    let wanted: HashMap<_, _> = best.iter().filter_map(|it| Some((it.id, it.closest_piece?))).collect();
    let mut texts = HashMap::default();
    if wanted.is_empty() {
        return texts;
    }
    for (&shard, entry) in entries {
        rank::scan_entry(entry, &Filter::default(), &mut |spot, passage| {
            let id = PassageId { shard, spot };
            let Some(wanted) = wanted.get(&id) else { return };
            let mut pieces = Vec::new();
            rank::for_each_piece(passage, |piece| pieces.push(piece.to_owned()));
            if let Some(piece) = pieces.into_iter().nth(*wanted) {
                texts.insert(id, piece);
            }
        });
    }
    texts
}
