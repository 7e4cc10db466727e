//! What templates and `--json` are given. Every text in it is already safe to print anywhere in a block.

use std::borrow::Cow;

use chrono::NaiveDate;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;

use super::profile::ProfileKind;
use crate::model::Severity;

#[derive(Default, Serialize)]
pub struct View {
    pub meta: Meta,
    pub summary: String,
    pub goals: Vec<String>,
    pub constraints: Vec<String>,
    /// The severity of each constraint, in the same order.
    pub constraint_severities: Vec<Option<Severity>>,
    pub style: Style,
    pub instructions: Vec<String>,
    pub user_profile: Vec<ShownProfileLine>,
    pub grounding: Vec<ShownDoc>,
    pub handoff: Option<ShownRecord>,
    /// The latest of each other branch, without its next step.
    pub other_handoffs: Vec<ShownRecord>,
    pub last_words: Option<ShownLastWords>,
    pub blockers: Vec<ShownRecord>,
    pub alerts: Vec<ShownRecord>,
    pub questions: Vec<ShownRecord>,
    pub last_known_state: State,
    /// For each note, in the same order: its day, unless that is the day of `as_of`.
    pub note_dates: Vec<Option<String>>,
    pub decisions: Vec<ShownRecord>,
    pub facts: Vec<ShownRecord>,
    pub recent: Vec<ShownRecord>,
    pub left_out: LeftOut,
    /// `entry` and the entry's own unknown fields, for a user's template that names them.
    #[serde(flatten)]
    pub own_fields: IndexMap<String, Json>,
}

#[derive(Default, Serialize)]
pub struct Meta {
    pub source: &'static str,
    pub version: &'static str,
    pub lid: String,
    pub created_at: String,
    pub project: String,
}

#[derive(Default, Serialize)]
pub struct Style {
    pub tone: Option<String>,
    pub format: Option<String>,
    pub ask_when_uncertain: Option<bool>,
}

#[derive(Default, Serialize)]
pub struct State {
    pub as_of: String,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ShownProfileLine {
    pub kind: ProfileKind,
    pub label: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
}

#[derive(Serialize)]
pub struct ShownLastWords {
    pub agent: String,
    pub at: String,
    pub text: String,
}

#[derive(Serialize)]
pub struct ShownDoc {
    pub path: String,
    pub text: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ShownRecord {
    pub id: Box<str>,
    #[serde(rename = "type")]
    pub type_word: Cow<'static, str>,
    pub text: Box<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Box<str>>,
    /// A word on how to take it: `proposed`, `rejected`, a status in its author's words, or a severity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncertainties: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Box<str>>,
    /// For the handoff: whether work was recorded after it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub next_may_be_done: bool,
    /// The branch that it was made on, unless that is the one that is checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<Box<str>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Box<Json>>,
}

#[derive(Default, Serialize)]
pub struct LeftOut {
    /// One sentence with the counts and the command that shows it all.
    pub line: Option<String>,
    pub clipped: usize,
}
