//! An entry's records in true order, with the standing that their links give them.

mod links;
mod lookup;
mod outline;
mod standing;

use std::collections::VecDeque;
use std::sync::OnceLock;

use foldhash::HashSet;

pub use self::links::Link;
use self::lookup::IdEnding;
use self::outline::RecordOutline;
pub use self::standing::Standing;
use super::{Entry, Record, RecordType};

/// A record's index is its place in time order, and its position is its place in the file.
pub struct Log<'a> {
    entry: &'a Entry,
    /// Oldest first.
    outlines: Vec<RecordOutline>,
    /// In the order of the records that they come from.
    links: Vec<Link<'a>>,
    /// One for each record, sorted by its id read backwards.
    id_endings: OnceLock<Vec<IdEnding>>,
    /// For each record, the index of its last successor, or its own if it has none.
    chain_ends: OnceLock<Vec<usize>>,
}

/// A record together with what only the whole log can tell about it.
#[derive(Clone, Copy)]
pub struct Logged<'a> {
    pub record: Record<'a>,
    /// Its place in time order.
    pub index: usize,
    /// Its place in [`Entry::records`].
    pub position: usize,
    /// The time that it is ordered by.
    pub millis: i64,
    pub record_type: Option<RecordType>,
    pub standing: Standing,
    pub ended_by: Option<Record<'a>>,
}

impl Logged<'_> {
    pub fn is_active(&self) -> bool {
        self.standing == Standing::Active
    }

    /// Such as "superseded by" and an id, if another record ended it.
    pub fn ending(&self) -> Option<String> {
        self.ended_by.map(|later| format!("{} by {}", self.standing.word(), later.id()))
    }

    pub fn is(&self, record_type: RecordType) -> bool {
        self.record_type == Some(record_type)
    }
}

impl<'a> Log<'a> {
    pub(super) fn new(entry: &'a Entry) -> Self {
        let mut log = Log {
            entry,
            outlines: RecordOutline::all_in_time_order(entry),
            links: Vec::new(),
            id_endings: OnceLock::new(),
            chain_ends: OnceLock::new(),
        };
        log.follow_links();
        log.break_circles();
        log
    }

    /// The link that ended a record.
    #[inline(always)]
    fn ending_link(&self, index: usize) -> Option<&Link<'a>> {
        self.outlines[index].ended_by.map(|link| &self.links[link.index()])
    }

    /// The index of the record that ended this one.
    fn successor(&self, index: usize) -> Option<usize> {
        self.ending_link(index).map(|link| link.from)
    }

    #[inline(always)]
    fn record(&self, index: usize) -> Record<'a> {
        Record::new(self.entry.document().node(self.outlines[index].node))
            .expect("outlines are made from records")
    }

    pub fn entry(&self) -> &'a Entry {
        self.entry
    }

    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.outlines.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Logged<'a> {
        let RecordOutline { position, millis, record_type, .. } = self.outlines[index];
        let ending_link = self.ending_link(index);
        let standing = match ending_link {
            Some(link) => link.gives,
            None if record_type == Some(RecordType::Retired) => Standing::Retired,
            None => Standing::Active,
        };
        Logged {
            record: self.record(index),
            index,
            position: position as usize,
            millis,
            record_type,
            standing,
            ended_by: ending_link.map(|link| self.record(link.from)),
        }
    }

    pub fn newest_first(&self) -> impl DoubleEndedIterator<Item = Logged<'a>> {
        (0..self.len()).rev().map(|index| self.get(index))
    }

    /// In the file's order from its end, whatever the records' times say.
    pub fn last_appended_first(&self) -> impl DoubleEndedIterator<Item = Logged<'a>> {
        let mut indexes: Vec<_> = (0..self.len()).collect();
        indexes.sort_by_key(|index| self.outlines[*index].position);
        indexes.into_iter().rev().map(|index| self.get(index))
    }

    /// What ended a record, then what ended that, up to the one in force.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = Logged<'a>> + Clone {
        std::iter::successors(self.successor(index), |index| self.successor(*index))
            .map(|index| self.get(index))
    }

    /// The last of a record's [successors](Self::successors), or the record itself if it is in force.
    pub fn in_force_for(&self, index: usize) -> Logged<'a> {
        if self.successor(index).is_none() {
            return self.get(index);
        }
        let chain_ends = self.chain_ends.get_or_init(|| self.find_chain_ends());
        self.get(chain_ends[index])
    }

    /// A walk stops at the first record whose end is known, so a long chain is only walked once.
    fn find_chain_ends(&self) -> Vec<usize> {
        let mut ends = vec![None; self.len()];
        let mut walked = Vec::new();
        for start in 0..self.len() {
            let mut at = start;
            walked.push(at);
            while ends[at].is_none()
                && let Some(later) = self.successor(at)
            {
                at = later;
                walked.push(at);
            }
            let end = ends[at].unwrap_or(at);
            for index in walked.drain(..) {
                ends[index] = Some(end);
            }
        }
        ends.into_iter().flatten().collect()
    }

    /// All that a record replaced, directly or not, nearest first.
    pub fn ancestors(&self, index: usize) -> Vec<Logged<'a>> {
        // In a circle of links, a record's successors would also be found as its ancestors.
        let mut seen: HashSet<_> = self.successors(index).map(|later| later.index).collect();
        seen.insert(index);
        let mut ancestors = Vec::new();
        let mut unvisited = VecDeque::from([index]);
        while let Some(later) = unvisited.pop_front() {
            for earlier in self.ended_by_links_of(later) {
                if seen.insert(earlier.index) {
                    unvisited.push_back(earlier.index);
                    ancestors.push(earlier);
                }
            }
        }
        ancestors
    }

    /// The records that this one's links name.
    pub fn ended_by_links_of(&self, index: usize) -> impl Iterator<Item = Logged<'a>> {
        let first = self.links.partition_point(|link| link.from < index);
        let own = self.links[first..].iter().take_while(move |link| link.from == index);
        own.filter_map(|link| Some(self.get(link.to?)))
    }

    pub fn links(&self) -> &[Link<'a>] {
        &self.links
    }
}
