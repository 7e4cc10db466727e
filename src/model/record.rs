//! One item of an entry's log.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Lid, Logged, Outcome, RecordId, RecordType, Severity, field, split_source, time};
use crate::json::{Kind, Node, Value};
use crate::text::{self, Redactor};

/// Marks a decision that has not been accepted yet.
pub const PROPOSED_TAG: &str = "proposed";

/// Tags that change how a record should be taken, and are therefore shown beside its text.
pub const STATUS_TAGS: [&str; 6] =
    [PROPOSED_TAG, "partly-superseded", "superseded", "rejected", "deprecated", "withdrawn"];

#[derive(Clone, Copy)]
pub struct Record<'a>(Node<'a>);

impl<'a> Record<'a> {
    pub fn new(node: Node<'a>) -> Option<Self> {
        (node.kind() == Kind::Object).then_some(Record(node))
    }

    pub fn node(self) -> Node<'a> {
        self.0
    }

    pub fn field(self, name: &str) -> Option<Cow<'a, str>> {
        self.0.get(name)?.text()
    }

    /// A field for a display of about `bytes`. One from a Markdown document loses its markup, which would fill them.
    /// It is redacted first, since a password's asterisks and a key's line breaks look like markup.
    pub fn gist(self, name: &str, bytes: usize, redactor: &mut Redactor) -> Option<Cow<'a, str>> {
        let value = self.field(name)?;
        if !self.has_markdown_in(name) || bytes == usize::MAX {
            return Some(value);
        }
        let markdown = redactor.redact_beginning(&value, bytes, format_args!("record {}", self.id()));
        Some(text::without_markup(&markdown, bytes).into())
    }

    pub fn has_markdown_in(self, field: &str) -> bool {
        ["why", "details"].contains(&field)
            && self.source().is_some_and(|source| split_source(&source).is_some())
    }

    pub fn list(self, name: &str) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.0.get(name).into_iter().flat_map(Node::texts)
    }

    /// Every field that has a value, as text to read. An object is shown whole, as JSON.
    pub fn fields(self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> {
        self.0.members().filter_map(|member| match member.items().any(|item| item.kind() == Kind::Object) {
            true => Some((member.key(), Value::of(&member).to_string().into())),
            false => Some((member.key(), member.text()?)),
        })
    }

    pub fn id(self) -> Cow<'a, str> {
        self.field("id").unwrap_or_else(|| {
            let at = self.at().unwrap_or_default();
            RecordId::derived(&[&self.type_word(), &*self.text(), &at].join("\n")).into()
        })
    }

    pub fn at(self) -> Option<Cow<'a, str>> {
        self.field("at")
    }

    pub fn record_type(self) -> Option<RecordType> {
        RecordType::of_word(&self.field("type")?)
    }

    /// The type in lower case, whether or not ulc knows it.
    pub fn type_word(self) -> String {
        self.field("type").map_or("record".into(), |word| word.trim().to_lowercase())
    }

    /// The type, or for a `retired` record the kind of thing that was retired.
    pub fn kind(self) -> String {
        self.retired_kind().map_or_else(|| self.type_word(), String::from)
    }

    /// Such as "decision", or "retired goal".
    pub fn described(self) -> String {
        self.retired_kind().map_or_else(|| self.type_word(), |kind| format!("retired {kind}"))
    }

    pub fn retired_kind(self) -> Option<Cow<'a, str>> {
        let kind = self.field(field::RETIRED_KIND.name)?;
        (self.record_type() == Some(RecordType::Retired)).then_some(kind)
    }

    pub fn outcome(self) -> Option<Outcome> {
        Outcome::of_word(&self.field(field::RETIRED_AS.name)?)
    }

    /// The day of `at`, for short displays.
    pub fn date(self) -> Option<String> {
        self.at().map(|at| time::date_of(&at))
    }

    pub fn text(self) -> Cow<'a, str> {
        self.field("text").unwrap_or_default()
    }

    pub fn why(self) -> Option<Cow<'a, str>> {
        self.field("why")
    }

    pub fn next_step(self) -> Option<Cow<'a, str>> {
        self.field("next")
    }

    pub fn agent(self) -> Option<Cow<'a, str>> {
        self.field("agent")
    }

    pub fn source(self) -> Option<Cow<'a, str>> {
        self.field("source")
    }

    pub fn severity(self) -> Option<Severity> {
        Severity::of(self.0)
    }

    pub fn has_tag(self, tag: &str) -> bool {
        self.list("tags").any(|own| own.eq_ignore_ascii_case(tag))
    }

    /// Whether it is only proposed, or has a status that ulc does not know to mean accepted.
    pub fn is_unsettled(self) -> bool {
        self.has_tag(PROPOSED_TAG) || self.0.get(field::SOURCE_STATUS.name).is_some()
    }

    /// How to take the record: its status, that what it retired was achieved, or else its severity.
    pub fn label(self) -> Option<Cow<'a, str>> {
        let status =
            self.list("tags").find_map(|tag| STATUS_TAGS.into_iter().find(|it| tag.eq_ignore_ascii_case(it)));
        if let Some(status) = status.map(Cow::from).or_else(|| self.field(field::SOURCE_STATUS.name)) {
            return Some(status);
        }
        if self.outcome() == Some(Outcome::Done) {
            return Some(Outcome::Done.word().into());
        }
        self.severity().map(|severity| severity.word().into())
    }

    /// The paths in `files`, without their `:line`.
    pub fn paths(self) -> impl Iterator<Item = String> {
        self.list("files").map(|file| split_position(&file).0.to_owned())
    }
}

/// `a.rs:12` as `a.rs` and `:12`.
pub fn split_position(file: &str) -> (&str, &str) {
    let is_position = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let mut path = file;
    while let Some((head, _)) = path.rsplit_once(':').filter(|(_, tail)| is_position(tail)) {
        path = head;
    }
    file.split_at(path.len())
}

/// A record as `--json` prints it: every stored field, with `id`, `lid` and `standing`.
pub struct Listed<'a> {
    pub lid: &'a Lid,
    pub logged: Logged<'a>,
}

impl Listed<'_> {
    /// Keys that listings add, and that are therefore not a record's own.
    pub const ADDED_KEYS: &'static [&'static str] =
        &["lid", "standing", "score", "superseded_by", "resolved_by", "retired_by"];
}

impl Serialize for Listed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Logged { record, standing, .. } = self.logged;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &record.id())?;
        for member in record.node().members().filter(|member| member.kind() != Kind::Null) {
            match &*member.key() {
                key if key == "id" || Self::ADDED_KEYS.contains(&key) => {}
                "type" => map.serialize_entry("type", &record.type_word())?,
                key if super::Field::of_record(key).is_some_and(|field| field.shape.is_list()) => {
                    map.serialize_entry(key, &member.items().collect::<Vec<_>>())?;
                }
                key => map.serialize_entry(key, &member)?,
            }
        }
        map.serialize_entry("lid", self.lid)?;
        map.serialize_entry("standing", standing.word())?;
        if let Some(later) = self.logged.ended_by {
            map.serialize_entry(&format!("{}_by", standing.word()), &later.id())?;
        }
        map.end()
    }
}
