//! What a patch does, in terms that a person can review.

use std::ops::Range;

use crate::Problem;
use crate::json::Value;
use crate::model::{List, Outcome, RecordType, Standing};

#[derive(Default)]
pub struct Report {
    pub effects: Vec<Effect>,
    pub warnings: Vec<Problem>,
    /// For operations that were given together: the position of each, and which effects it had.
    pub(super) causes: Vec<(usize, Range<usize>)>,
}

pub enum Effect {
    Set {
        path: String,
        old: Option<String>,
        new: String,
    },
    Unset {
        path: String,
    },
    Added(List, String),
    Removed(List, String),
    Recorded {
        id: String,
        record_type: RecordType,
        record: Value,
        ends: Vec<Ended>,
    },
    /// The record was in force already, under this id.
    Repeated {
        id: String,
    },
    Retired {
        kind: String,
        text: String,
        why: Option<String>,
        outcome: Outcome,
    },
}

/// Something that a new record supersedes or resolves.
pub struct Ended {
    pub standing: Standing,
    pub id: String,
    pub kind: String,
    pub text: String,
}

impl Report {
    /// The effects of each operation that had any, with its position among those that were given together.
    pub fn by_operation(&self) -> impl Iterator<Item = (usize, &[Effect])> {
        let causes = self.causes.iter().filter(|(_, effects)| !effects.is_empty());
        causes.map(|(position, effects)| (*position, &self.effects[effects.clone()]))
    }

    /// The ids of the records that were given, in order.
    pub fn record_ids(&self) -> Vec<&str> {
        let ids = self.effects.iter().filter_map(|effect| match effect {
            Effect::Recorded { id, .. } | Effect::Repeated { id } => Some(id.as_str()),
            _ => None,
        });
        ids.collect()
    }
}
