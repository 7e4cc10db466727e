//! An entry's records in true order, with the standing that their links give them.

mod lookup;

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use self::lookup::packed_ending;
use super::{Entry, Field, Record, RecordId, RecordType, field, time};
use crate::json::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Active,
    Superseded,
    Resolved,
    /// Ended by `retire`. The record that says so is itself never in force.
    Retired,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Standing::Active => "active",
            Standing::Superseded => "superseded",
            Standing::Resolved => "resolved",
            Standing::Retired => "retired",
        }
    }

    /// The fields in which a later record names those that it ends, and what each makes of them.
    pub const LINKS: [(Field, Standing); 2] =
        [(field::RESOLVES, Standing::Resolved), (field::SUPERSEDES, Standing::Superseded)];

    /// What the later record does.
    pub fn verb(self) -> &'static str {
        match self {
            Standing::Resolved => field::RESOLVES.name,
            Standing::Retired => "retires",
            _ => field::SUPERSEDES.name,
        }
    }
}

pub struct Log<'a> {
    entry: &'a Entry,
    /// Oldest first.
    rows: Vec<Row>,
    links: Vec<Link<'a>>,
    /// Each row's `id_ending` and place, sorted by the id read backwards.
    endings: OnceLock<Vec<(u64, usize)>>,
    /// For each row, the last record of the chain that it is on.
    chain_ends: OnceLock<Vec<usize>>,
}

struct Row {
    node: NodeId,
    position: u32,
    millis: i64,
    record_type: Option<RecordType>,
    id_ending: u64,
    has_links: bool,
    /// The link that ended this record, counting `links` from 1.
    ended: Option<NonZeroU32>,
}

/// One id in a `supersedes` or a `resolves`.
pub struct Link<'a> {
    pub from: usize,
    pub target: Cow<'a, str>,
    pub to: Option<usize>,
    pub gives: Standing,
    pub closes_circle: bool,
}

/// A record together with what only the whole log can tell about it.
#[derive(Clone, Copy)]
pub struct Logged<'a> {
    pub record: Record<'a>,
    /// Its place in time order.
    pub index: usize,
    /// Its place in [`Entry::records`].
    pub position: usize,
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
        let (mut rows, mut latest) = (Vec::new(), i64::MIN);
        let last_write =
            entry.modified_at().filter(|at| time::has_offset(at)).and_then(|at| time::parse(&at));
        for (position, record) in (0..).zip(entry.records()) {
            let (mut at, mut ordered_at, mut record_type, mut id_ending, mut has_links) =
                (None, None, None, None, false);
            for member in record.node().members() {
                match &*member.key() {
                    "id" => id_ending = member.text().map(|id| packed_ending(&id)),
                    "at" => at = member.as_str().and_then(|text| time::parse(&text)),
                    "ordered_at" => ordered_at = member.as_str().and_then(|text| time::parse(&text)),
                    "type" => record_type = member.text().and_then(|word| RecordType::of_word(&word)),
                    "supersedes" | "resolves" => has_links = true,
                    _ => {}
                }
            }
            // A record with no time was most likely made after those above it, and before those below.
            // So was one that claims to be later than the last write: its clock ran ahead.
            let at = at.or_else(|| time_by_id(record));
            let is_possible = |at: &time::Time| last_write.is_none_or(|last| *at <= last);
            let millis = ordered_at.or(at.filter(is_possible)).map_or(latest, |at| at.timestamp_millis());
            latest = latest.max(millis);
            let id_ending = id_ending.unwrap_or_else(|| packed_ending(&record.id()));
            rows.push(Row {
                node: record.node().id(),
                position,
                millis,
                id_ending,
                record_type,
                has_links,
                ended: None,
            });
        }
        if !rows.is_sorted_by_key(|row| row.millis) {
            rows.sort_by_key(|row| row.millis);
        }
        let mut log =
            Log { entry, rows, links: Vec::new(), endings: OnceLock::new(), chain_ends: OnceLock::new() };
        log.follow_links();
        log.break_circles();
        log
    }

    fn follow_links(&mut self) {
        let mut links = Vec::new();
        for from in (0..self.len()).filter(|index| self.rows[*index].has_links) {
            for (field, gives) in Standing::LINKS {
                let gives = if self.rows[from].record_type == Some(RecordType::Retired) {
                    Standing::Retired
                } else {
                    gives
                };
                let link = |target| Link { from, target, to: None, gives, closes_circle: false };
                links.extend(self.record(from).list(field.name).map(link));
            }
        }
        // Links are nearly always whole ids, and this finds those without sorting every id.
        let endings: HashSet<_> = links.iter().map(|link| packed_ending(&link.target)).collect();
        let candidates = (0..self.len()).rev().filter(|index| endings.contains(&self.rows[*index].id_ending));
        let by_id: HashMap<_, _> = candidates.map(|index| (self.record(index).id(), index)).collect();
        for (number, link) in (0..).zip(&mut links) {
            link.to = by_id.get(&link.target).copied().or_else(|| self.only_with_ending(&link.target));
            if let Some(to) = link.to {
                self.rows[to].ended = NonZeroU32::new(number + 1);
            }
        }
        self.links = links;
    }

    /// In a circle of links every record would be dead, so its newest stays in force.
    fn break_circles(&mut self) {
        let mut seen = HashSet::default();
        for start in self.links.iter().filter_map(|link| link.to).collect::<Vec<_>>() {
            let mut at = Some(start);
            let mut walk = Vec::new();
            while let Some(index) = at.filter(|index| seen.insert(*index)) {
                walk.push(index);
                at = self.ender(index);
            }
            let circle = at.and_then(|at| walk.iter().position(|index| *index == at));
            let newest = circle.and_then(|from| walk[from..].iter().max());
            if let Some(link) = newest.and_then(|newest| self.rows[*newest].ended.take()) {
                self.links[link.get() as usize - 1].closes_circle = true;
            }
        }
    }

    fn ender(&self, index: usize) -> Option<usize> {
        self.rows[index].ended.map(|link| self.links[link.get() as usize - 1].from)
    }

    #[inline(always)]
    fn record(&self, index: usize) -> Record<'a> {
        Record::new(self.entry.document().node(self.rows[index].node)).expect("rows are made from records")
    }

    pub fn entry(&self) -> &'a Entry {
        self.entry
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Logged<'a> {
        let Row { position, millis, record_type, ended, .. } = self.rows[index];
        Logged {
            record: self.record(index),
            index,
            position: position as usize,
            millis,
            record_type,
            standing: match ended {
                Some(link) => self.links[link.get() as usize - 1].gives,
                None if record_type == Some(RecordType::Retired) => Standing::Retired,
                None => Standing::Active,
            },
            ended_by: self.ender(index).map(|later| self.record(later)),
        }
    }

    pub fn newest_first(&self) -> impl DoubleEndedIterator<Item = Logged<'a>> {
        (0..self.len()).rev().map(|index| self.get(index))
    }

    /// In the file's order from its end, whatever the records' times say.
    pub fn last_appended_first(&self) -> impl DoubleEndedIterator<Item = Logged<'a>> {
        let mut indexes: Vec<_> = (0..self.len()).collect();
        indexes.sort_by_key(|index| self.rows[*index].position);
        indexes.into_iter().rev().map(|index| self.get(index))
    }

    /// What ended a record, then what ended that, up to the one in force.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = Logged<'a>> + Clone {
        std::iter::successors(self.ender(index), |index| self.ender(*index)).map(|index| self.get(index))
    }

    /// The last of a record's [successors](Self::successors), or the record itself if it is in force.
    pub fn in_force_for(&self, index: usize) -> Logged<'a> {
        if self.ender(index).is_none() {
            return self.get(index);
        }
        let chain_ends = self.chain_ends.get_or_init(|| {
            let mut ends = vec![None; self.len()];
            for start in 0..self.len() {
                let (mut walked, mut at) = (vec![start], start);
                while let (None, Some(later)) = (ends[at], self.ender(at)) {
                    walked.push(later);
                    at = later;
                }
                let end = ends[at].unwrap_or(at);
                walked.into_iter().for_each(|index| ends[index] = Some(end));
            }
            ends.into_iter().flatten().collect()
        });
        self.get(chain_ends[index])
    }

    /// All that a record replaced, directly or not, nearest first.
    pub fn ancestors(&self, index: usize) -> Vec<Logged<'a>> {
        let mut seen: HashSet<_> = self.successors(index).map(|later| later.index).chain([index]).collect();
        let (mut ancestors, mut next) = (vec![self.get(index)], 0);
        while let Some(logged) = ancestors.get(next) {
            ancestors
                .extend(self.ended_by_links_of(logged.index).filter(|earlier| seen.insert(earlier.index)));
            next += 1;
        }
        ancestors.split_off(1)
    }

    /// The records that this one's links name.
    pub fn ended_by_links_of(&self, index: usize) -> impl Iterator<Item = Logged<'a>> {
        let own = self.links[self.links.partition_point(|link| link.from < index)..].iter();
        own.take_while(move |link| link.from == index).filter_map(|link| Some(self.get(link.to?)))
    }

    pub fn links(&self) -> &[Link<'a>] {
        &self.links
    }
}

/// When a record with no `at` was made, if its id tells. The id of an imported one tells only when it
/// was imported, so that record counts as older than all that have a time.
fn time_by_id(record: Record) -> Option<time::Time> {
    let minute = RecordId::minute_of(&record.field("id")?)?;
    Some(if record.source().is_some() { time::Time::default() } else { minute })
}
