//! Changes to a document, gathered by path and then made in one pass.

use anyhow::{Result, bail};
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::layout::too_deep;
use super::path::PathStep;
use super::splicer::Splicer;
use super::splices::Splices;
use super::{Document, Kind, MAX_DEPTH, Node, Path, Value};
use crate::Problem;

/// Missing objects and lists on the way to a change are created. A lone value that is
/// appended to becomes the first item of a list. No other value is ever replaced unasked.
#[derive(Default)]
pub struct Edit {
    root: Within,
    /// Each comment, after the top-level key that it goes above.
    comments: Vec<(Option<String>, String)>,
}

/// The changes inside one object or list.
#[derive(Default)]
pub(super) struct Within {
    pub changes: IndexMap<PathStep, Change>,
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
        match self.within(parents) {
            Some(within) if !within.changes.contains_key(last) => within.changes.insert(last.clone(), change),
            _ => bail!(changed_twice(path)),
        };
        Ok(())
    }

    fn within(&mut self, steps: &[PathStep]) -> Option<&mut Within> {
        steps.iter().try_fold(&mut self.root, |within, step| {
            match within.changes.entry(step.clone()).or_insert_with(|| Change::Within(Within::default())) {
                Change::Within(inner) => Some(inner),
                _ => None,
            }
        })
    }

    /// The document's text with the changes made, and every other byte as it was.
    pub fn apply(&self, document: &Document) -> Result<String> {
        Ok(self.splices_for(document)?.apply(document.text()))
    }

    pub(super) fn splices_for(&self, document: &Document) -> Result<Splices> {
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
        let copy = Document::parse(node.source().to_owned(), "the value")?;
        Ok(Value::of(&copy.edited(self)?.root()))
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
        !self.appended.is_empty() || matches!(self.changes.first(), Some((PathStep::Item(_), _)))
    }

    fn apply_inside(&self, node: Node, path: &Path, splicer: &mut Splicer) -> Result<()> {
        let mut container = splicer.container(node);
        let mut present = vec![false; self.changes.len()];
        let mut visit = |step: PathStep, child: Node| -> Result<()> {
            let Some((index, _, change)) = self.changes.get_full(&step) else {
                container.keep(child);
                return Ok(());
            };
            present[index] = true;
            match change {
                Change::Remove => {
                    splicer.remove(&mut container, child);
                    return Ok(());
                }
                Change::Set(value) => splicer.replace(child, value, path.0.len() + 1)?,
                Change::Within(inner) => inner.apply(child, &path.then(step), splicer)?,
            }
            container.keep(child);
            Ok(())
        };
        if self.is_list() {
            for (position, item) in node.items().enumerate() {
                visit(PathStep::Item(position), item)?;
            }
        } else {
            for member in node.members() {
                visit(PathStep::Key(member.key().into_owned()), member)?;
            }
        }
        let absent = self.changes.iter().zip(present).filter(|(_, present)| !present);
        let new_members: Vec<_> = absent.filter_map(|(change, _)| new_member(change)).collect();
        let additions = new_members.iter().map(|(key, value)| (Some(*key), value));
        splicer.close(container, additions.chain(self.appended.iter().map(|it| (None, it))), path.0.len() + 1)
    }

    /// Treats `"goals": "ship"` as the list of one that it reads as.
    fn apply_to_lone_item(&self, node: Node, path: &Path, splicer: &mut Splicer) -> Result<()> {
        let depth = path.0.len();
        match self.changes.get(&PathStep::Item(0)) {
            Some(Change::Remove) => return splicer.replace(node, &Value::of(&self.appended), depth),
            Some(Change::Set(value)) => {
                let items: Vec<_> = [value].into_iter().chain(&self.appended).collect();
                return splicer.replace(node, &Value::of(&items), depth);
            }
            _ => {}
        }
        splicer.open_list_before(node)?;
        if let Some(Change::Within(inner)) = self.changes.get(&PathStep::Item(0)) {
            inner.apply(node, &path.item(0), splicer)?;
        }
        splicer.close_list_after(node, &self.appended, depth + 1)
    }
}

fn new_member<'a>((step, change): (&'a PathStep, &Change)) -> Option<(&'a str, Value)> {
    match (step, change) {
        (PathStep::Key(key), Change::Set(value)) => Some((key, value.clone())),
        (PathStep::Key(key), Change::Within(inner)) => Some((key, Value::of(inner))),
        _ => None,
    }
}

/// What the changes amount to where there is nothing yet.
impl Serialize for Within {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_list() {
            self.appended.serialize(serializer)
        } else {
            serializer.collect_map(self.changes.iter().filter_map(new_member))
        }
    }
}

fn changed_twice(path: &Path) -> Problem {
    Problem::new(format!("`{path}` is changed twice")).hint("make the two changes one after the other")
}
