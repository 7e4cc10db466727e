//! The tools' arguments. The comments on the fields are what a model reads about them.

use anyhow::Result;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ulc::Problem;
use ulc::model::Filter;

const MOST_PER_PAGE: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct Resume {
    /// The entry. Leave it out for this project's.
    pub lid: Option<String>,
    /// A topic, to prefer the decisions and records that bear on it.
    pub about: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Recall {
    /// A question or some words, in plain language.
    pub query: String,
    #[serde(flatten)]
    pub selection: Selection,
}

#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// List the entries (projects) themselves instead of their records.
    pub entries: Option<bool>,
    #[serde(flatten)]
    pub selection: Selection,
}

#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// The record's id, or any unique ending of it.
    pub id: String,
    /// The entry that has it, if the id alone is not enough.
    pub lid: Option<String>,
    /// The byte to go on from, for a record that did not fit in one result.
    pub offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    /// Only this entry.
    pub lid: Option<String>,
    /// Only these record types, separated by commas, such as "decision,blocked".
    #[serde(rename = "type")]
    types: Option<String>,
    /// Only records by this agent.
    agent: Option<String>,
    /// Only records from this session.
    session: Option<String>,
    /// Only records for this ticket.
    ticket: Option<String>,
    /// Only records with this tag.
    tag: Option<String>,
    /// Only records that name this file, or one in this folder.
    file: Option<String>,
    /// From this date or age on, such as "2027-01-31" or "7d".
    since: Option<String>,
    /// Up to and including this date or age.
    until: Option<String>,
    /// Leave out what is superseded, resolved or retired.
    active: Option<bool>,
    /// How many to return, at most 50.
    limit: Option<usize>,
    /// How many to skip. A result says which offset comes next.
    offset: Option<usize>,
}

impl Selection {
    pub fn filter(&self) -> Result<Filter, Problem> {
        // Models often fill in an argument that they mean to leave out.
        let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        Ok(Filter {
            types: given(&self.types)
                .iter()
                .flat_map(|types| types.split(','))
                .map(Filter::type_word)
                .collect::<Result<_, _>>()?,
            agent: given(&self.agent),
            session: given(&self.session),
            ticket: given(&self.ticket),
            tags: given(&self.tag).into_iter().collect(),
            file: given(&self.file),
            since: given(&self.since).map(|when| when.parse()).transpose()?,
            until: given(&self.until).map(|when| when.parse()).transpose()?,
            active_only: self.active.unwrap_or(false),
        })
    }

    pub fn offset(&self) -> usize {
        self.offset.unwrap_or(0)
    }

    pub fn limit(&self, default: usize) -> usize {
        self.limit.unwrap_or(default).clamp(1, MOST_PER_PAGE)
    }
}

pub fn schema<T: JsonSchema + 'static>() -> JsonObject {
    let mut schema = JsonObject::clone(&rmcp::handler::server::common::schema_for_type::<T>());
    schema.retain(|key, _| ["type", "properties", "required"].contains(&&**key));
    schema
}

pub fn read<T: DeserializeOwned + JsonSchema + 'static>(arguments: JsonObject) -> Result<T> {
    let schema = rmcp::handler::server::common::schema_for_type::<T>();
    refuse_unknown(&arguments, &schema)?;
    Ok(serde_json::from_value(arguments.into()).map_err(|error| refusal(&error.to_string(), &schema))?)
}

/// Ignoring a misspelled filter or link would give a wrong result that looks right.
pub fn refuse_unknown(arguments: &JsonObject, schema: &JsonObject) -> Result<(), Problem> {
    let unknown = arguments.keys().find(|key| !names(schema).any(|name| name == *key));
    unknown.map_or(Ok(()), |unknown| Err(refusal(&format!("there is no `{unknown}`"), schema)))
}

fn names(schema: &JsonObject) -> impl Iterator<Item = &str> {
    schema
        .get("properties")
        .and_then(|it| it.as_object())
        .into_iter()
        .flat_map(|it| it.keys().map(String::as_str))
}

fn refusal(cause: &str, schema: &JsonObject) -> Problem {
    Problem::new(format!("bad arguments: {cause}"))
        .hint(format!("the arguments are {}", names(schema).collect::<Vec<_>>().join(", ")))
}
