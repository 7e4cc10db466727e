//! Lists merge as sets. Items with an identity are followed through changes, and merged in turn.

use std::borrow::Cow;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::merge::{Merger, Sides};
use crate::json::{Edit, Node, Path, Value};
use crate::model::Record;

#[derive(Clone, Copy)]
struct Item<'a> {
    at: usize,
    fingerprint: u128,
    node: Node<'a>,
}

struct Items<'a> {
    all: Vec<Item<'a>>,
    fingerprints: HashSet<u128>,
    by_identity: HashMap<Cow<'a, str>, Item<'a>>,
}

/// A record's id, or a constraint's text.
fn identity(item: Node<'_>) -> Option<Cow<'_, str>> {
    item.get("id").or_else(|| item.get("text").filter(|_| item.get("type").is_none()))?.text()
}

impl<'a> Items<'a> {
    fn of(list: Option<Node<'a>>) -> Self {
        let nodes = list.into_iter().flat_map(Node::items).enumerate();
        let all: Vec<_> =
            nodes.map(|(at, node)| Item { at, fingerprint: node.fingerprint(), node }).collect();
        let by_identity = all.iter().filter_map(|item| Some((identity(item.node)?, *item))).collect();
        Items { fingerprints: all.iter().map(|item| item.fingerprint).collect(), by_identity, all }
    }

    fn has(&self, item: &Item) -> bool {
        self.fingerprints.contains(&item.fingerprint)
    }

    fn twin_of(&self, item: &Item) -> Option<Item<'a>> {
        self.by_identity.get(&*identity(item.node)?).copied()
    }

    /// The items that neither of the other versions has.
    fn only_here(&self, others: [&Items; 2]) -> Vec<Item<'a>> {
        let mut seen = HashSet::default();
        self.all
            .iter()
            .filter(|item| !others.iter().any(|it| it.has(item)) && seen.insert(item.fingerprint))
            .copied()
            .collect()
    }
}

impl Merger<'_> {
    pub(super) fn lists(&mut self, path: &Path, sides: Sides) -> Result<()> {
        let [base, ours, theirs] = [sides.base, sides.ours, sides.theirs].map(Items::of);
        let (mut new, is_log) = (theirs.only_here([&base, &ours]), *path == Path::dotted("log"));
        if is_log {
            let our_new = ours.only_here([&base, &theirs]);
            new = without_repeated_imports(new, &our_new);
            self.note_forks(&new, &our_new);
        }
        let mut followed = HashSet::default();
        for item in new {
            let earlier =
                base.twin_of(&item).filter(|earlier| !theirs.has(earlier)).map(|earlier| earlier.node);
            let says_the_same = |twin: &Item| {
                twin.node.get("text").map(Node::fingerprint) == item.node.get("text").map(Node::fingerprint)
            };
            match ours.twin_of(&item) {
                Some(twin)
                    if !theirs.has(&twin)
                        && (earlier.is_some() || says_the_same(&twin))
                        && followed.insert(twin.at) =>
                {
                    self.objects(
                        &path.item(twin.at),
                        Sides { base: earlier, ours: Some(twin.node), theirs: Some(item.node) },
                    )?;
                }
                Some(_) if is_log => self.append_renamed(path, &item, &ours)?,
                _ => self.edit.append(path, Value::of(&item.node))?,
            }
        }
        let mut deleted = ours
            .all
            .iter()
            .filter(|item| base.has(item) && !theirs.has(item) && !followed.contains(&item.at));
        deleted.try_for_each(|item| self.edit.remove(&path.item(item.at)))
    }

    /// Two records under one id are both kept.
    /// Theirs gets an id made from its content, so that merging again adds nothing.
    fn append_renamed(&mut self, log: &Path, record: &Item, ours: &Items) -> Result<()> {
        let id = format!("{}-{:04X}", identity(record.node).unwrap_or_default(), record.fingerprint as u16);
        if ours.by_identity.contains_key(&*id) {
            return Ok(());
        }
        let mut rename = Edit::default();
        rename.set(&Path::dotted("id"), Value::of(&id))?;
        self.notes.push(format!("Merge conflict: two records had one id, so one is now {id}"));
        self.edit.append(log, rename.apply_to(record.node)?)
    }

    /// Each side replaced the same record, with something else.
    fn note_forks(&mut self, theirs: &[Item], ours: &[Item]) {
        let replaced: HashMap<_, _> =
            records(ours).flat_map(|it| it.list("supersedes").map(move |old| (old, it))).collect();
        for record in records(theirs) {
            for (old, own) in record
                .list("supersedes")
                .filter_map(|old| replaced.get_key_value(&old))
                .filter(|(_, own)| own.id() != record.id())
            {
                self.notes.push(format!(
                    "Merge conflict: {} and {} each supersede {old}, and both are in force",
                    own.id(),
                    record.id()
                ));
            }
        }
    }
}

fn records<'a>(items: &[Item<'a>]) -> impl Iterator<Item = Record<'a>> {
    items.iter().filter_map(|item| Record::new(item.node))
}

/// An undated record gets another id on each machine that imports it. One that their other records link to has to stay.
fn without_repeated_imports<'a>(mut theirs: Vec<Item<'a>>, ours: &[Item<'a>]) -> Vec<Item<'a>> {
    let content = |record: Record<'a>| {
        Some((
            record.source().filter(|_| record.at().is_none())?,
            record.text(),
            record.why(),
            record.label(),
        ))
    };
    let imported: HashSet<_> = records(ours).filter_map(content).collect();
    let is_repeat = |record: Record<'a>| content(record).is_some_and(|content| imported.contains(&content));
    let links = records(&theirs)
        .filter(|it| !is_repeat(*it))
        .flat_map(|it| it.list("supersedes").chain(it.list("resolves")));
    let linked: HashSet<_> = links.collect();
    theirs.retain(|item| {
        Record::new(item.node).is_none_or(|record| !is_repeat(record) || linked.contains(&record.id()))
    });
    theirs
}
