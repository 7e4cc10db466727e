//! An entry's records in true order, with the standing that their links give them.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::{Entry, Record, RecordId, RecordType, time};
use crate::json::NodeId;
use crate::{Problem, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Active,
    Superseded,
    Resolved,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Standing::Active => "active",
            Standing::Superseded => "superseded",
            Standing::Resolved => "resolved",
        }
    }

    /// What the later record does, which is also the name of its field.
    pub fn verb(self) -> &'static str {
        if self == Standing::Resolved { "resolves" } else { "supersedes" }
    }
}

pub struct Log<'a> {
    entry: &'a Entry,
    /// Oldest first.
    rows: Vec<Row>,
    links: Vec<Link<'a>>,
    /// Ids reversed and sorted, so that an ending is a prefix to search for.
    endings: OnceLock<Vec<(Vec<u8>, usize)>>,
}

struct Row {
    node: NodeId,
    position: u32,
    millis: i64,
    record_type: Option<RecordType>,
    /// The link that ended this record, as an index into `links`.
    ended: Option<u32>,
}

/// One id in a `supersedes` or a `resolves`.
pub(super) struct Link<'a> {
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

    /// "superseded by" or "resolved by" and an id, unless it is in force.
    pub fn ending(&self) -> Option<String> {
        self.ended_by.map(|later| format!("{} by {}", self.standing.word(), later.id()))
    }

    pub fn is(&self, record_type: RecordType) -> bool {
        self.record_type == Some(record_type)
    }
}

impl<'a> Log<'a> {
    pub(super) fn new(entry: &'a Entry) -> Self {
        let (mut rows, mut linking) = (Vec::new(), HashSet::default());
        let mut latest = i64::MIN;
        for (position, record) in (0..).zip(entry.records()) {
            let (mut at, mut record_type) = (None, None);
            for member in record.node().members() {
                match &*member.key() {
                    "at" => at = member.as_str().and_then(|text| time::parse(&text)),
                    "type" => record_type = member.text().and_then(|word| RecordType::of_word(&word)),
                    "supersedes" | "resolves" => _ = linking.insert(position),
                    _ => {}
                }
            }
            // A record with no time was most likely typed after those above it.
            let at = at.or_else(|| RecordId::minute_of(&record.field("id")?));
            let millis = at.map_or(latest, |at| at.timestamp_millis());
            latest = latest.max(millis);
            rows.push(Row { node: record.node().id(), position, millis, record_type, ended: None });
        }
        if !rows.is_sorted_by_key(|row| row.millis) {
            rows.sort_by_key(|row| row.millis);
        }
        let mut log = Log { entry, rows, links: Vec::new(), endings: OnceLock::new() };
        if !linking.is_empty() {
            log.follow_links(&linking);
            log.break_circles();
        }
        log
    }

    fn follow_links(&mut self, linking: &HashSet<u32>) {
        let mut links = Vec::new();
        for from in (0..self.len()).filter(|index| linking.contains(&self.rows[*index].position)) {
            for gives in [Standing::Resolved, Standing::Superseded] {
                let link = |target| Link { from, target, to: None, gives, closes_circle: false };
                links.extend(self.record(from).list(gives.verb()).map(link));
            }
        }
        let mut targets: HashMap<Cow<str>, _> =
            links.iter().map(|link| (link.target.clone(), None)).collect();
        for index in 0..self.len() {
            if let Some(found) = targets.get_mut(&*self.record(index).id()) {
                found.get_or_insert(index);
            }
        }
        for (number, link) in (0..).zip(&mut links) {
            link.to = targets[&link.target].or_else(|| self.only_with_ending(&link.target));
            if let Some(to) = link.to {
                self.rows[to].ended = Some(number);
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
                self.links[link as usize].closes_circle = true;
            }
        }
    }

    fn ender(&self, index: usize) -> Option<usize> {
        self.rows[index].ended.map(|link| self.links[link as usize].from)
    }

    #[inline]
    fn record(&self, index: usize) -> Record<'a> {
        Record::new(self.entry.document().node(self.rows[index].node)).expect("rows are made from records")
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Logged<'a> {
        let Row { position, millis, record_type, ended, .. } = self.rows[index];
        Logged {
            record: self.record(index),
            index,
            position: position as usize,
            millis,
            record_type,
            standing: ended.map_or(Standing::Active, |link| self.links[link as usize].gives),
            ended_by: self.ender(index).map(|later| self.record(later)),
        }
    }

    pub fn newest_first(&self) -> impl DoubleEndedIterator<Item = Logged<'a>> {
        (0..self.len()).rev().map(|index| self.get(index))
    }

    /// What ended a record, then what ended that, up to the one in force.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = Logged<'a>> {
        std::iter::successors(self.ender(index), |index| self.ender(*index)).map(|index| self.get(index))
    }

    /// All that a record replaced, directly or not, nearest first.
    pub fn ancestors(&self, index: usize) -> Vec<Logged<'a>> {
        let mut seen: HashSet<_> = self.successors(index).map(|later| later.index).chain([index]).collect();
        let (mut ancestors, mut next) = (vec![self.get(index)], 0);
        while let Some(logged) = ancestors.get(next) {
            ancestors.extend(self.predecessors(logged.index).filter(|earlier| seen.insert(earlier.index)));
            next += 1;
        }
        ancestors.split_off(1)
    }

    fn predecessors(&self, index: usize) -> impl Iterator<Item = Logged<'a>> {
        let own = self.links[self.links.partition_point(|link| link.from < index)..].iter();
        own.take_while(move |link| link.from == index).filter_map(|link| Some(self.get(link.to?)))
    }

    pub(super) fn links(&self) -> &[Link<'a>] {
        &self.links
    }

    /// The record with this id, or the only one whose id ends so.
    pub fn find(&self, ending: &str) -> Result<Logged<'a>, Problem> {
        if let Some(index) = self.only_with_ending(ending) {
            return Ok(self.get(index));
        }
        let ids: Vec<_> =
            self.with_ending(ending).take(5).map(|(_, index)| self.record(*index).id()).collect();
        let (ending, lid) = (text::clip(ending, 80), self.entry.lid());
        Err(match ids.is_empty() {
            true => Problem::new(format!("no record in {lid} has an id that ends in \"{ending}\""))
                .hint(format!("`ulc log --lid {}` shows the ids", lid.quoted())),
            false => Problem::new(format!("more than one id ends in \"{ending}\""))
                .hint(format!("give more of it: {}", ids.join(", "))),
        })
    }

    fn only_with_ending(&self, ending: &str) -> Option<usize> {
        let mut matches = self.with_ending(ending);
        let (id, index) = matches.next()?;
        (id.len() == ending.trim().len() || matches.next().is_none()).then_some(*index)
    }

    fn with_ending(&self, ending: &str) -> impl Iterator<Item = &(Vec<u8>, usize)> {
        let reversed =
            |id: &str| id.trim().bytes().rev().map(|byte| byte.to_ascii_uppercase()).collect::<Vec<_>>();
        let endings = self.endings.get_or_init(|| {
            let mut all: Vec<_> =
                (0..self.len()).map(|index| (reversed(&self.record(index).id()), index)).collect();
            all.sort_unstable();
            all
        });
        let wanted = reversed(ending);
        let first = endings.partition_point(|(id, _)| *id < wanted);
        endings[first..].iter().take_while(move |(id, _)| !wanted.is_empty() && id.starts_with(&wanted))
    }
}
