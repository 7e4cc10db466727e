//! Changes to a document, gathered by path and then made in one pass.

use anyhow::{Result, bail};
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::layout::too_deep;
use super::path::Step;
use super::splice::Splicer;
use super::{Document, Kind, MAX_DEPTH, Node, Path, Value};
use crate::Problem;

/// Missing objects and lists on the way to a change are created. A lone value that is
/// appended to becomes the first item of a list. No other value is ever replaced unasked.
#[derive(Default)]
pub struct Edit {
    root: Within,
    comments: Vec<(Option<String>, String)>,
}

#[derive(Default)]
pub(super) struct Within {
    pub changes: IndexMap<Step, Change>,
    pub appended: Vec<Value>,
}

pub(super) enum Change {
    Set(Value),
    Remove,
    Within(Within),
}

impl Edit {
    pub fn is_empty(&self) -> bool {
        self.root.changes.is_empty() && self.comments.is_empty()
    }

    pub fn set(&mut self, path: &Path, value: Value) -> Result<()> {
        self.insert(path, Change::Set(value))
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        self.insert(path, Change::Remove)
    }

    pub fn append(&mut self, list: &Path, value: Value) -> Result<()> {
        self.within(&list.0).ok_or_else(|| changed_twice(list))?.appended.push(value);
        Ok(())
    }

    /// Puts `comment`, delimiters and all, above a top-level key, or else above the last one.
    pub fn comment(&mut self, above: Option<&str>, comment: &str) {
        self.comments.push((above.map(str::to_owned), comment.to_owned()));
    }

    /// Whether the value at `path`, or one around it, is already being replaced or removed.
    pub fn replaces(&self, path: &Path) -> bool {
        let mut within = &self.root;
        for step in &path.0 {
            match within.changes.get(step) {
                Some(Change::Within(inner)) => within = inner,
                other => return other.is_some(),
            }
        }
        false
    }

    fn insert(&mut self, path: &Path, change: Change) -> Result<()> {
        let Some((last, parents)) = path.0.split_last() else { bail!("a whole document cannot be replaced") };
        if parents.len() >= MAX_DEPTH {
            bail!(too_deep());
        }
        let within = self.within(parents).filter(|within| !within.changes.contains_key(last));
        within.ok_or_else(|| changed_twice(path))?.changes.insert(last.clone(), change);
        Ok(())
    }

    fn within(&mut self, steps: &[Step]) -> Option<&mut Within> {
        steps.iter().try_fold(&mut self.root, |within, step| {
            match within.changes.entry(step.clone()).or_insert_with(|| Change::Within(Within::default())) {
                Change::Within(inner) => Some(inner),
                _ => None,
            }
        })
    }

    /// The document's text with the changes made, and every other byte as it was.
    pub fn apply(&self, document: &Document) -> Result<String> {
        let mut splicer = Splicer::new(document);
        let root = document.root();
        for (key, comment) in &self.comments {
            let above = key.as_ref().and_then(|key| root.member(key)).or_else(|| root.members().last());
            splicer.comment(above.unwrap_or(root), comment);
        }
        self.root.apply(root, &Path::default(), &mut splicer)?;
        Ok(splicer.finish())
    }

    /// A copy of `node` with the changes made, their paths starting from it.
    pub fn apply_to(&self, node: Node) -> Result<Value> {
        let parse = |text| Document::parse(text, "the value");
        Ok(Value::of(&parse(self.apply(&parse(node.source().to_owned())?)?)?.root()))
    }
}

impl Within {
    pub(super) fn apply(&self, node: Node, path: &Path, splicer: &mut Splicer) -> Result<()> {
        let depth = path.0.len();
        match (node.kind(), self.is_list()) {
            (Kind::Null, _) => splicer.replace(node, &Value::of(self), depth),
            (Kind::Object, false) | (Kind::Array, true) => self.apply_inside(node, path, splicer),
            (_, true) => self.apply_to_lone_item(node, path, splicer),
            (kind, false) => bail!(
                Problem::new(format!("`{path}` is {}, so it has no fields to change", kind.noun()))
                    .at(node.place())
                    .hint("make it an object, or change it as a whole")
            ),
        }
    }

    fn is_list(&self) -> bool {
        !self.appended.is_empty() || matches!(self.changes.first(), Some((Step::Item(_), _)))
    }

    fn apply_inside(&self, node: Node, path: &Path, splicer: &mut Splicer) -> Result<()> {
        let members = node.members().map(|member| (Step::Key(member.key().into_owned()), member));
        let items =
            node.items().filter(|_| self.is_list()).enumerate().map(|(at, item)| (Step::Item(at), item));
        let mut container = splicer.container(node);
        let mut present = vec![false; self.changes.len()];
        for (step, child) in members.chain(items) {
            let change = self.changes.get_full(&step).inspect(|(index, ..)| present[*index] = true);
            match change.map(|(.., change)| change) {
                Some(Change::Remove) => {
                    splicer.remove(&mut container, child);
                    continue;
                }
                Some(Change::Set(value)) => splicer.replace(child, value, path.0.len() + 1)?,
                Some(Change::Within(inner)) => inner.apply(child, &path.then(step), splicer)?,
                None => {}
            }
            container.keep(child);
        }
        let absent = self.changes.iter().zip(present).filter(|(_, present)| !present);
        let new_members: Vec<_> = absent.filter_map(|(change, _)| new_member(change)).collect();
        let additions = new_members.iter().map(|(key, value)| (Some(*key), value));
        splicer.close(container, additions.chain(self.appended.iter().map(|it| (None, it))), path.0.len() + 1)
    }

    /// Treats `"goals": "ship"` as the list of one that it reads as.
    fn apply_to_lone_item(&self, node: Node, path: &Path, splicer: &mut Splicer) -> Result<()> {
        let depth = path.0.len();
        match self.changes.get(&Step::Item(0)) {
            Some(Change::Remove) => return splicer.replace(node, &Value::of(&self.appended), depth),
            Some(Change::Set(value)) => {
                let items: Vec<_> = [value].into_iter().chain(&self.appended).collect();
                return splicer.replace(node, &Value::of(&items), depth);
            }
            _ => {}
        }
        splicer.open_list_before(node)?;
        if let Some(Change::Within(inner)) = self.changes.get(&Step::Item(0)) {
            inner.apply(node, &path.item(0), splicer)?;
        }
        splicer.close_list_after(node, &self.appended, depth + 1)
    }
}

fn new_member<'a>((step, change): (&'a Step, &Change)) -> Option<(&'a str, Value)> {
    match (step, change) {
        (Step::Key(key), Change::Set(value)) => Some((key, value.clone())),
        (Step::Key(key), Change::Within(inner)) => Some((key, Value::of(inner))),
        _ => None,
    }
}

/// What the changes amount to where there is nothing yet.
impl Serialize for Within {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.is_list() {
            true => self.appended.serialize(serializer),
            false => serializer.collect_map(self.changes.iter().filter_map(new_member)),
        }
    }
}

fn changed_twice(path: &Path) -> Problem {
    Problem::new(format!("`{path}` is changed twice")).hint("make the two changes one after the other")
}
