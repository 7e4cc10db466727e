//! The parts of an entry that `forget` can erase: its items, in force or not, and the text of its other fields.

use std::borrow::Cow;

use super::forgotten::VALUE;
use super::item::{handle, handle_of_record};
use super::{Entry, List, Mark, NOTE_DATES_PATH, Record};
use crate::json::{Kind, Node, Path};

/// Fields that hold no one's words, or that have items of their own.
const NOT_VALUES: [&str; 8] =
    ["lid", "created_at", "modified_at", "private", "wake", "log", "last_state.as_of", NOTE_DATES_PATH];

#[derive(Clone)]
pub struct Erasable<'a> {
    pub path: Path,
    pub node: Node<'a>,
    pub mark: Mark,
    /// `None` outside the log.
    pub record: Option<Record<'a>>,
}

impl Entry {
    pub fn erasables(&self) -> impl Iterator<Item = Erasable<'_>> {
        self.erasables_outside_log().into_iter().chain(self.erasable_records())
    }

    pub fn erasables_outside_log(&self) -> Vec<Erasable<'_>> {
        let mut found = Vec::new();
        for list in List::OF_STATEMENTS {
            for (index, node) in self.items(list).enumerate() {
                let mark = Mark::InList(list, list.key_of(&node.text().unwrap_or_default()));
                found.push(Erasable {
                    path: Path::dotted(list.path()).item(index),
                    node,
                    mark,
                    record: None,
                });
            }
        }
        add_values(self.root(), &Path::default(), &mut found);
        found
    }

    pub fn erasable_records(&self) -> impl Iterator<Item = Erasable<'_>> {
        self.get("log").into_iter().flat_map(Node::items).enumerate().filter_map(|(index, node)| {
            let record = Record::new(node)?;
            let path = Path::dotted("log").item(index);
            Some(Erasable { path, node, mark: Mark::of_record(record), record: Some(record) })
        })
    }
}

fn holds_values(dotted: &str) -> bool {
    let is_a_list = List::OF_STATEMENTS.iter().any(|list| list.path() == dotted);
    !is_a_list && !dotted.starts_with('$') && !NOT_VALUES.contains(&dotted)
}

/// Adds each text in `node`, which is at `path`, to `found`.
fn add_values<'a>(node: Node<'a>, path: &Path, found: &mut Vec<Erasable<'a>>) {
    match node.kind() {
        Kind::Object => {
            for member in node.members() {
                let path = path.key(&member.key());
                if holds_values(&path.to_string()) {
                    add_values(member, &path, found);
                }
            }
        }
        Kind::Array => {
            for (index, item) in node.items().enumerate() {
                add_values(item, &path.item(index), found);
            }
        }
        Kind::String => {
            let mark = Mark::of_value(&node.as_str().unwrap_or_default());
            found.push(Erasable { path: path.clone(), node, mark, record: None });
        }
        Kind::Null | Kind::Bool | Kind::Number => {}
    }
}

impl<'a> Erasable<'a> {
    /// Such as "note", "decision", "retired goal" or "summary".
    pub fn kind(&self) -> String {
        match (self.record, self.mark) {
            (Some(record), _) => record.described(),
            (None, Mark::InList(list, _)) => list.noun().to_owned(),
            (None, _) => self.path.to_string(),
        }
    }

    pub fn text(&self) -> Cow<'a, str> {
        self.record.map_or_else(|| self.node.text().unwrap_or_default(), Record::text)
    }

    /// Every text in it, each with the name of its field.
    pub fn texts(&self) -> Vec<(Cow<'a, str>, Cow<'a, str>)> {
        let mut texts = Vec::new();
        let mut unread = vec![(self.node.key(), self.node)];
        while let Some((name, node)) = unread.pop() {
            match node.kind() {
                Kind::Object => unread.extend(node.members().map(|member| (member.key(), member))),
                Kind::Array => unread.extend(node.items().map(|item| (name.clone(), item))),
                _ => texts.extend(node.as_str().map(|text| (name, text))),
            }
        }
        texts
    }

    /// For an item, the same as [`Item::handle`](super::Item::handle).
    pub fn handle(&self) -> String {
        match (self.record, self.mark) {
            (Some(record), _) => handle_of_record(record),
            (None, Mark::InList(list, key)) => list.handle_of(key),
            (None, _) => handle_of_value(&self.text()),
        }
    }
}

pub fn handle_of_value(text: &str) -> String {
    handle(VALUE, List::Notes.key_of(text).0)
}
