//! The format as a table, from which the checks, the JSON Schema and `--set` all work.

use super::{FORGOTTEN_KEY, List, NAMES_KEY, REVISION_KEY, Severity, field, time};
use crate::json::{Kind, Node};

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub about: &'static str,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Time,
    Flag,
    ByteCount,
    Fraction,
    Word(&'static [&'static str]),
    Texts,
    Goals,
    Constraints,
    Records,
    Tombstones,
    Object(&'static [Field]),
}

pub(super) const fn required(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { name, shape, required: true, about }
}

pub(super) const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { name, shape, required: false, about }
}

pub(super) const ENTRY: &[Field] = &[
    optional("$schema", Shape::Text, "Where editors find this schema."),
    optional(
        REVISION_KEY,
        Shape::Text,
        "Set by ulc, to tell which writes this file includes. Leave it as it is.",
    ),
    optional(
        FORGOTTEN_KEY,
        Shape::Tombstones,
        "Set by `ulc forget`: digests of what was erased, so that it stays erased.",
    ),
    optional(
        NAMES_KEY,
        Shape::Texts,
        "Set by --rename: each lid that the entry has had, so that other machines can follow.",
    ),
    required("lid", Shape::Text, "The entry's name. It should equal the file's name without .json."),
    required("project", Shape::Text, "The project's name."),
    required("summary", Shape::Text, "What the project is, in a sentence or two."),
    required("created_at", Shape::Time, "When the entry was made."),
    optional("modified_at", Shape::Time, "When a command last changed the entry."),
    optional("goals", Shape::Goals, "What the work is for."),
    optional("constraints", Shape::Constraints, "What must hold. Each is always in the block."),
    optional("style", Shape::Object(STYLE), "How a model should answer."),
    optional("instructions", Shape::Texts, "Standing instructions for a model."),
    optional("grounding", Shape::Texts, "Docs that say what the project stands for, relative to its folder."),
    optional("private", Shape::Flag, "Keeps the entry out of searches made from other projects."),
    optional("archived", Shape::Flag, "Keeps the entry out of `ulc list`. It is still searched."),
    optional("wake", Shape::Object(WAKE), "Defaults for `ulc wake`."),
    optional("last_state", Shape::Object(LAST_STATE), "Where things stand."),
    optional("log", Shape::Records, "Records, which commands only ever append."),
];

const STYLE: &[Field] = &[
    optional("tone", Shape::Text, "The tone of answers."),
    optional("format", Shape::Text, "The form of answers."),
    optional("ask_when_uncertain", Shape::Flag, "Whether to ask rather than guess."),
];

const WAKE: &[Field] = &[
    optional("budget", Shape::ByteCount, "The block's size in bytes; 0 for no limit."),
    optional("template", Shape::Text, "text, markdown, xml, or the name of one in ~/.ulc/templates."),
    optional("profile", Shape::Flag, "False leaves your profile out of this entry's block."),
];

const LAST_STATE: &[Field] = &[
    optional("as_of", Shape::Time, "When the state was last brought up to date."),
    optional("notes", Shape::Texts, "Short notes, oldest first."),
    optional("note_dates", Shape::Object(&[]), "Set by ulc: when each note was made, by its handle."),
];

pub(super) const GOAL: &[Field] = &[
    required("text", Shape::Text, "What the work is for."),
    optional("done", Shape::Flag, "A goal that is done is not in the block."),
];

pub(super) const CONSTRAINT: &[Field] = &[
    required("text", Shape::Text, "What must hold."),
    optional("severity", Shape::Word(Severity::WORDS), "The most severe come first in the block."),
];

impl Field {
    /// The field at a dotted path of an entry.
    pub fn at(path: &str) -> Option<&'static Field> {
        let find = |fields: &'static [Field], name| fields.iter().find(|field| field.name == name);
        match path.split_once('.') {
            None => find(ENTRY, path),
            Some((outer, inner)) => match find(ENTRY, outer)?.shape {
                Shape::Object(fields) => find(fields, inner),
                _ => None,
            },
        }
    }

    /// The path of the field that an unknown top-level key is a slip for.
    pub fn near_miss_of_entry(key: &str) -> Option<&'static str> {
        if key == "notes" {
            return Some(List::Notes.path());
        }
        ENTRY.iter().map(|field| field.name).find(|name| *name != key && is_near_miss(key, name))
    }

    pub fn near_miss_of_record(key: &str) -> Option<&'static str> {
        field::ALL.iter().map(|field| field.name).find(|name| is_near_miss(key, name))
    }

    pub(super) fn is_among(&self, fields: &[Field]) -> bool {
        fields.iter().any(|field| field.name == self.name)
    }

    pub fn of_record(name: &str) -> Option<&'static Field> {
        field::ALL.iter().find(|field| field.name == name)
    }
}

impl Shape {
    pub fn is_text(self) -> bool {
        matches!(self, Shape::Text | Shape::Time)
    }

    pub fn is_object(self) -> bool {
        matches!(self, Shape::Object(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self, Shape::Texts | Shape::Goals | Shape::Constraints | Shape::Records)
    }

    /// What `node` should be instead, if it does not read as this shape.
    pub fn expected_of(self, node: Node) -> Option<String> {
        if self.fits(node) { None } else { Some(self.description()) }
    }

    fn fits(self, node: Node) -> bool {
        let is_plain = |node: Node| !node.kind().is_container();
        let is_goal = |item: Node| is_plain(item) || item.get("text").is_some();
        match self {
            Shape::Text => is_plain(node),
            Shape::Time => is_plain(node) && node.text().is_some_and(|text| time::parse(&text).is_some()),
            Shape::Flag => node.flag().is_some(),
            Shape::ByteCount => byte_count(node).is_some(),
            Shape::Fraction => node.number().is_some_and(|number| (0.0..=1.0).contains(&number)),
            Shape::Word(words) => is_plain(node) && node.text().is_some_and(|text| is_one_of(words, &text)),
            // A lone value reads as a list of one, but `true` or `false` is surely a mistake.
            Shape::Texts => node.kind() != Kind::Bool && node.items().all(is_plain),
            Shape::Goals => node.kind() != Kind::Bool && node.items().all(is_goal),
            Shape::Constraints => node.items().all(|item| item.kind() != Kind::Array),
            Shape::Records => node.kind().is_container(),
            Shape::Tombstones => node.kind() == Kind::Array,
            Shape::Object(_) => node.kind() == Kind::Object,
        }
    }

    fn description(self) -> String {
        let description = match self {
            Shape::Text => "text",
            Shape::Time => "a date or time, such as 2027-01-31",
            Shape::Flag => "true or false",
            Shape::ByteCount => "a whole number of bytes",
            Shape::Fraction => "a number from 0 to 1",
            Shape::Word(words) => return format!("one of {}", words.join(", ")),
            Shape::Texts | Shape::Goals => "a list of texts",
            Shape::Constraints => "a list of constraints",
            Shape::Records => "a list of records",
            Shape::Tombstones => "a list",
            Shape::Object(_) => "an object",
        };
        description.to_owned()
    }
}

fn is_one_of(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

pub(super) fn byte_count(node: Node) -> Option<usize> {
    node.number().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

/// Whether the key `found` is probably a slip for the field `name`. It has to be much closer than for other
/// suggestions, since unknown fields are welcome.
pub(super) fn is_near_miss(found: &str, name: &str) -> bool {
    if [REVISION_KEY, FORGOTTEN_KEY, NAMES_KEY].contains(&name) {
        // No one types these, and `revision` is a likely name for a field of one's own.
        return false;
    }
    let is_synonym = name == "why" && matches!(found, "reason" | "rationale");
    let is_singular = name.strip_suffix('s') == Some(found);
    if is_synonym || is_singular {
        return true;
    }
    if found.len().abs_diff(name.len()) > 2 {
        return false;
    }
    // A short name is one letter away from many other words, and so is `$schema` from `schema`.
    let most_typos = if name.len() >= 5 && name != "$schema" { 1 } else { 0 };
    let bare = |word: &str| word.to_lowercase().replace(['_', '-', ' '], "");
    strsim::osa_distance(&bare(found), &bare(name)) <= most_typos
}
