//! One item of an entry's log.

use std::borrow::Cow;

use super::{Outcome, RecordId, RecordType, Severity, field, split_source, time};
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

    #[inline]
    pub fn field(self, name: &str) -> Option<Cow<'a, str>> {
        self.0.get(name)?.text()
    }

    /// A field as it is shown in about `bytes` of room, where `usize::MAX` means no limit. Text from a Markdown
    /// document loses its markup, which would take up that room. It is redacted first, since a password's
    /// asterisks and a key's line breaks look like markup.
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
        self.0.members().filter_map(|member| Some((member.key(), readable_value(member)?)))
    }

    /// The stored id, or one made from the content if there is none.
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
        match self.field("type") {
            Some(word) => word.trim().to_lowercase(),
            None => "record".into(),
        }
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

    /// The word that is shown beside the text: the record's status, or "done" if it retired something as achieved,
    /// or else its severity.
    pub fn label(self) -> Option<Cow<'a, str>> {
        if let Some(status) = self.status_tag() {
            return Some(status.into());
        }
        if let Some(status) = self.field(field::SOURCE_STATUS.name) {
            return Some(status);
        }
        if self.outcome() == Some(Outcome::Done) {
            return Some(Outcome::Done.word().into());
        }
        self.severity().map(|severity| severity.word().into())
    }

    fn status_tag(self) -> Option<&'static str> {
        self.list("tags").find_map(|tag| STATUS_TAGS.into_iter().find(|it| tag.eq_ignore_ascii_case(it)))
    }

    /// The paths in `files`, without their `:line`.
    pub fn paths(self) -> impl Iterator<Item = String> {
        self.list("files").map(|file| split_position(&file).0.to_owned())
    }
}

fn readable_value(member: Node<'_>) -> Option<Cow<'_, str>> {
    if member.items().any(|item| item.kind() == Kind::Object) {
        Some(Value::of(&member).to_string().into())
    } else {
        member.text()
    }
}

/// Splits `a.rs:12` into `a.rs` and `:12`.
pub fn split_position(file: &str) -> (&str, &str) {
    let is_position = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let mut path = file;
    while let Some((head, tail)) = path.rsplit_once(':')
        && is_position(tail)
    {
        path = head;
    }
    file.split_at(path.len())
}
