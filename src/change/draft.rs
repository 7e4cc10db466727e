//! A record that is not in a log yet.

use indexmap::IndexMap;
use serde::Serialize;

use crate::Problem;
use crate::json::{Kind, Node, Value};
use crate::model::{Field, Listed, Record, RecordType, Severity};

/// Fields are written in this order, and empty ones are left out.
#[derive(Clone, Default, Serialize)]
pub struct Draft {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(rename = "type")]
    pub record_type: RecordType,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uncertainties: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub docs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alignment: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resolves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    /// Fields that ulc has no use for, and keeps.
    #[serde(flatten)]
    pub other: IndexMap<String, Value>,
}

impl Draft {
    pub fn new(record_type: RecordType, text: impl Into<String>) -> Self {
        Draft { record_type, text: text.into(), ..Draft::default() }
    }

    /// Reads a record that someone else dated and named.
    pub fn read(node: Node) -> Result<Self, Problem> {
        Draft::read_except(node, &[])
    }

    /// Reads a record from a model, whose idea of the time and of ids is not to be trusted.
    pub fn read_undated(node: Node) -> Result<Self, Problem> {
        Ok(Draft { id: None, at: None, ..Draft::read_except(node, &["id", "at"])? })
    }

    fn read_except(node: Node, ignored: &[&str]) -> Result<Self, Problem> {
        let example = "a record looks like {\"type\": \"progress\", \"text\": \"…\"}";
        let record = Record::new(node).ok_or_else(|| {
            Problem::new(format!("expected a record, but found {}", node.kind().noun())).hint(example)
        })?;
        let record_type = record
            .field("type")
            .ok_or_else(|| Problem::new("the record has no `type`").hint(example))?
            .parse()?;
        let mut other = IndexMap::new();
        for member in node.members().filter(|member| !ignored.contains(&&*member.key())) {
            let key = member.key();
            let is_blank = member.kind() != Kind::Object && member.text().is_none();
            match Field::of_record(&key).map(|field| field.shape.expected_of(member)) {
                Some(Some(expected)) if !is_blank => {
                    return Err(Problem::new(format!("`{key}` should be {expected}"))
                        .hint("correct it, or leave it out"));
                }
                None if !Listed::ADDED_KEYS.contains(&&*key) => {
                    _ = other.insert(key.into(), Value::of(&member))
                }
                _ => {}
            }
        }
        let text = |name| record.field(name).map(String::from);
        let list = |name| record.list(name).map(String::from).collect();
        Ok(Draft {
            id: text("id"),
            at: text("at"),
            record_type,
            text: record.text().into(),
            why: text("why"),
            alternatives: list("alternatives"),
            uncertainties: list("uncertainties"),
            confidence: node.get("confidence").and_then(Node::number),
            next: text("next"),
            files: list("files"),
            tags: list("tags"),
            severity: record.severity(),
            docs: list("docs"),
            alignment: text("alignment"),
            supersedes: list("supersedes"),
            resolves: list("resolves"),
            agent: text("agent"),
            model: text("model"),
            session: text("session"),
            ticket: text("ticket"),
            source: text("source"),
            details: text("details"),
            other,
        })
    }

    pub fn or_by(mut self, agent: &str) -> Self {
        self.agent.get_or_insert_with(|| agent.to_owned());
        self
    }

    /// The parts that people write freely, and where a credential could therefore be.
    pub(super) fn prose(&self) -> impl Iterator<Item = &str> {
        let optional = [&self.why, &self.next, &self.alignment, &self.details].into_iter().flatten();
        [&self.text]
            .into_iter()
            .chain(optional)
            .chain(&self.alternatives)
            .chain(&self.uncertainties)
            .map(|it| &**it)
    }
}
