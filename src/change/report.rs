//! What a patch does, in terms that a person can review.

use crate::Problem;
use crate::json::Value;
use crate::model::{List, RecordType, Standing};

#[derive(Default)]
pub struct Report {
    pub effects: Vec<Effect>,
    pub warnings: Vec<Problem>,
}

pub enum Effect {
    Set { path: String, old: Option<String>, new: String },
    Unset { path: String },
    Added(List, String),
    Removed(List, String),
    Recorded { id: String, record_type: RecordType, record: Value, ends: Vec<Ended> },
}

/// A record that a new one supersedes or resolves.
pub struct Ended {
    pub standing: Standing,
    pub id: String,
    pub text: String,
}

impl Report {
    /// The ids of the records that were appended, in order.
    pub fn record_ids(&self) -> Vec<&str> {
        let ids = self.effects.iter().filter_map(|effect| match effect {
            Effect::Recorded { id, .. } => Some(id.as_str()),
            _ => None,
        });
        ids.collect()
    }
}
