//! The things that can be done to an entry. Every way in is turned into these.

use std::borrow::Cow;

use crate::json::{Document, Path, Value};
use crate::model::{Field, List, NewRecord, Severity, field};

#[derive(Clone)]
pub enum Operation {
    /// Gives a blank entry the fields that every entry starts with.
    Begin {
        project: String,
        summary: String,
    },
    /// `path` is dotted, like `style.tone`.
    Set {
        path: String,
        value: Value,
    },
    Unset {
        path: String,
    },
    Add {
        list: List,
        item: NewItem,
    },
    Remove {
        list: List,
        text: String,
    },
    Retire(Retirement),
    /// Appends a record of something that has just happened.
    Record(NewRecord),
    /// Appends history as it was found, under an id that the patch has reserved. No time is made up.
    Import(NewRecord),
    /// Repeats what another version of the entry did.
    Carry(Carried),
}

#[derive(Clone)]
pub struct NewItem {
    pub text: String,
    pub severity: Option<Severity>,
    /// What to store, if the item has fields besides those two.
    pub whole: Option<Value>,
}

#[derive(Clone)]
pub struct Retirement {
    /// An id, a handle or a text.
    pub name: String,
    pub why: Option<String>,
    pub is_done: bool,
    pub agent: String,
}

/// A change that was checked and dated where it was made, and is therefore made here as it is.
#[derive(Clone)]
pub enum Carried {
    Set(Path, Value),
    Remove(Path),
    Append(Path, Value),
    /// A comment with its delimiters, and the top-level key that it goes above.
    Comment {
        above: Option<String>,
        text: String,
    },
}

impl Operation {
    /// The text of the item or the record that this adds.
    pub fn added_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Operation::Add { item, .. } => Some(item.text.as_str().into()),
            Operation::Record(new_record) => Some(new_record.text()),
            _ => None,
        }
    }

    /// The texts that someone wrote into this.
    pub(super) fn written_texts(&self) -> Vec<Cow<'_, str>> {
        match self {
            Operation::Begin { project, summary } => vec![project.into(), summary.into()],
            Operation::Set { value, .. } => match text_of(value) {
                Some(text) => vec![text.into()],
                None => Vec::new(),
            },
            Operation::Add { item, .. } => vec![item.text.as_str().into()],
            Operation::Record(new_record) => texts_written_in(new_record),
            _ => Vec::new(),
        }
    }

    pub fn set_text(path: &str, text: &str) -> Self {
        Operation::Set { path: path.to_owned(), value: Value::of(text) }
    }

    /// Sets a value as typed: JSON where it parses, unless the field is known to hold text.
    pub fn set_typed(path: &str, typed: &str) -> Self {
        let holds_text = Field::at(path).is_some_and(|field| field.shape.is_text());
        match Document::parse(typed.to_owned(), path) {
            // Read as JSON, `5 // or so` would lose its comment, so it is stored as text.
            Ok(json) if !holds_text && json.comments().next().is_none() => {
                Operation::Set { path: path.to_owned(), value: Value::of(&json.root()) }
            }
            _ => Operation::set_text(path, typed),
        }
    }

    pub fn add(list: List, text: &str) -> Self {
        Operation::Add { list, item: NewItem { text: text.to_owned(), severity: None, whole: None } }
    }

    /// Adds a constraint, or gives one that is there a new severity.
    pub fn add_constraint(text: &str, severity: Option<Severity>) -> Self {
        let item = NewItem { text: text.to_owned(), severity, whole: None };
        Operation::Add { list: List::Constraints, item }
    }

    pub fn remove(list: List, text: &str) -> Self {
        Operation::Remove { list, text: text.to_owned() }
    }
}

fn text_of(value: &Value) -> Option<String> {
    let document = value.parse().ok()?;
    document.root().text().map(String::from)
}

/// The names in a record's links are left out, since they only quote other items.
fn texts_written_in(new_record: &NewRecord) -> Vec<Cow<'_, str>> {
    let linked_names = new_record.list(field::SUPERSEDES).iter().chain(new_record.list(field::RESOLVES));
    let in_known_fields = new_record.texts().filter(|text| !linked_names.clone().any(|name| name == text));
    let in_other_fields = new_record.others().map(|(_, value)| value.as_json());
    in_known_fields.chain(in_other_fields).map(Cow::from).collect()
}
