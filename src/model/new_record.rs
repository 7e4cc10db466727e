//! A record that is not in a log yet. It knows no field by name but `type` and `text`:
//! the table in [`field`] says which there are, what they hold, and in what order they are written.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Field, ListedRecord, Record, RecordType, Severity, Shape, field};
use crate::Problem;
use crate::json::{Kind, Node, Value};

#[derive(Clone)]
pub struct NewRecord {
    record_type: RecordType,
    /// The fields that have a value, in no order.
    known: Vec<(&'static str, FieldValue)>,
    /// Fields that ulc has no use for, and keeps.
    other: Vec<(String, Value)>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum FieldValue {
    Missing,
    Text(String),
    Texts(Vec<String>),
    Number(f64),
    Flag(bool),
    Json(Value),
}

impl NewRecord {
    pub fn new(record_type: RecordType, text: impl Into<String>) -> Self {
        NewRecord { record_type, known: Vec::new(), other: Vec::new() }
            .with(field::TYPE, record_type.word())
            .with(field::TEXT, text.into())
    }

    pub fn read(node: Node) -> Result<Self, Problem> {
        NewRecord::read_without(node, &[])
    }

    /// Reads a record as if it did not have the `ignored` fields.
    pub fn read_without(node: Node, ignored: &[Field]) -> Result<Self, Problem> {
        let example = "a record looks like {\"type\": \"progress\", \"text\": \"…\"}";
        let record = Record::new(node).ok_or_else(|| {
            Problem::new(format!("expected a record, but found {}", node.kind().noun())).hint(example)
        })?;
        let type_word =
            record.field("type").ok_or_else(|| Problem::new("the record has no `type`").hint(example))?;
        let mut new_record = NewRecord::new(type_word.parse()?, "");
        for member in node.members() {
            let key = member.key();
            match Field::of_record(&key) {
                Some(field) if field.is_among(ignored) => {}
                Some(field) => new_record.set(*field, FieldValue::read(*field, member)?),
                None if ListedRecord::ADDED_KEYS.contains(&&*key) => {}
                None => new_record.keep_other(&key, Value::of(&member)),
            }
        }
        Ok(new_record)
    }

    /// Gives `field` a value. `None` and an empty list leave it out.
    pub fn set(&mut self, field: Field, value: impl Into<FieldValue>) {
        self.known.retain(|(name, _)| *name != field.name);
        match value.into() {
            FieldValue::Missing => {}
            FieldValue::Texts(texts) if texts.is_empty() => {}
            value => self.known.push((field.name, value)),
        }
    }

    pub fn with(mut self, field: Field, value: impl Into<FieldValue>) -> Self {
        self.set(field, value);
        self
    }

    /// Gives `field` a value unless it has one.
    pub fn or_with(self, field: Field, value: impl Into<FieldValue>) -> Self {
        if self.value(field).is_some() { self } else { self.with(field, value) }
    }

    pub fn keep_other(&mut self, name: &str, value: Value) {
        self.other.push((name.to_owned(), value));
    }

    pub fn record_type(&self) -> RecordType {
        self.record_type
    }

    pub fn text(&self) -> Cow<'_, str> {
        self.get(field::TEXT).unwrap_or_default()
    }

    /// The field as [`Record::field`] will read it.
    pub fn get(&self, field: Field) -> Option<Cow<'_, str>> {
        match self.value(field)? {
            FieldValue::Missing => None,
            FieldValue::Text(text) if text.trim().is_empty() => None,
            FieldValue::Text(text) => Some(text.into()),
            FieldValue::Texts(texts) => Some(texts.join("; ").into()),
            other => Some(Value::of(other).to_string().into()),
        }
    }

    pub fn list(&self, field: Field) -> &[String] {
        self.value(field).map_or(&[], FieldValue::texts)
    }

    pub fn number(&self, field: Field) -> Option<f64> {
        match self.value(field) {
            Some(FieldValue::Number(number)) => Some(*number),
            _ => None,
        }
    }

    /// Every text in the fields that ulc knows.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.known.iter().flat_map(|(_, value)| value.texts()).map(String::as_str)
    }

    pub fn others(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.other.iter().map(|(name, value)| (name.as_str(), value))
    }

    fn value(&self, field: Field) -> Option<&FieldValue> {
        self.known.iter().find(|(name, _)| *name == field.name).map(|(_, value)| value)
    }
}

impl Serialize for NewRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for field in field::ALL {
            if let Some(value) = self.value(*field) {
                map.serialize_entry(field.name, value)?;
            }
        }
        for (name, value) in &self.other {
            map.serialize_entry(name, value)?;
        }
        map.end()
    }
}

impl FieldValue {
    /// The value of `node`, spelled as ulc writes a field of this shape.
    fn read(field: Field, node: Node) -> Result<Self, Problem> {
        if node.kind() != Kind::Object && node.text().is_none() {
            return Ok(FieldValue::Missing);
        }
        if let Some(expected) = field.shape.expected_of(node) {
            let message = format!("`{}` should be {expected}", field.name);
            return Err(Problem::new(message).hint("correct it, or leave it out"));
        }
        let text = node.text().unwrap_or_default();
        Ok(match field.shape {
            Shape::Text | Shape::Time => FieldValue::Text(text.into()),
            Shape::Word(_) => FieldValue::Text(text.trim().to_lowercase()),
            Shape::Texts => FieldValue::Texts(node.texts().map(String::from).collect()),
            Shape::Fraction => node.number().into(),
            Shape::Flag => node.flag().map_or(FieldValue::Missing, FieldValue::Flag),
            Shape::ByteCount
            | Shape::Goals
            | Shape::Constraints
            | Shape::Records
            | Shape::Tombstones
            | Shape::Object(_) => FieldValue::Json(Value::of(&node)),
        })
    }

    fn texts(&self) -> &[String] {
        match self {
            FieldValue::Text(text) => std::slice::from_ref(text),
            FieldValue::Texts(texts) => texts,
            _ => &[],
        }
    }
}

impl From<String> for FieldValue {
    fn from(text: String) -> Self {
        FieldValue::Text(text)
    }
}

impl From<&str> for FieldValue {
    fn from(text: &str) -> Self {
        FieldValue::Text(text.to_owned())
    }
}

impl From<Vec<String>> for FieldValue {
    fn from(texts: Vec<String>) -> Self {
        FieldValue::Texts(texts)
    }
}

impl From<f64> for FieldValue {
    fn from(number: f64) -> Self {
        FieldValue::Number(number)
    }
}

impl From<Severity> for FieldValue {
    fn from(severity: Severity) -> Self {
        severity.word().into()
    }
}

impl<T: Into<FieldValue>> From<Option<T>> for FieldValue {
    fn from(value: Option<T>) -> Self {
        value.map_or(FieldValue::Missing, Into::into)
    }
}
