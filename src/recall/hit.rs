//! One result of a search.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use crate::model::{Entry, ListedRecord, Logged, Record, Standing};

pub struct Hit<'a> {
    pub entry: &'a Entry,
    pub subject: Subject<'a>,
    pub score: f32,
    /// For a hit by meaning, the part of it that is closest to the question. It has not been redacted.
    pub(super) closest_piece: Option<String>,
}

pub enum Subject<'a> {
    Record {
        logged: Logged<'a>,
        /// If the record has ended, the last of the chain of records that followed it.
        current: Option<Record<'a>>,
    },
    Statement(Statement<'a>),
}

/// A summary, goal, constraint or note, in the shape of a record.
#[derive(Serialize)]
pub struct Statement<'a> {
    /// Like `shop:note-3`. It is for citing, and changes if the list does.
    pub id: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub text: Cow<'a, str>,
    #[serde(skip)]
    pub standing: Standing,
}

/// A record is listed with its own lid and standing, so only a statement has them added here.
#[derive(Serialize)]
struct HitJson<'a, T> {
    #[serde(flatten)]
    subject: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    lid: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<&'a str>,
    score: f32,
}

impl Serialize for Hit<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (lid, score) = (self.entry.lid(), self.score);
        match &self.subject {
            Subject::Record { logged, .. } => {
                HitJson { subject: ListedRecord { lid, logged: *logged }, lid: None, standing: None, score }
                    .serialize(serializer)
            }
            Subject::Statement(subject) => {
                HitJson { subject, lid: Some(lid.as_str()), standing: Some(subject.standing.word()), score }
                    .serialize(serializer)
            }
        }
    }
}

impl Hit<'_> {
    pub fn id(&self) -> Cow<'_, str> {
        match &self.subject {
            Subject::Record { logged, .. } => logged.record.id(),
            Subject::Statement(statement) => statement.id.as_str().into(),
        }
    }
}
