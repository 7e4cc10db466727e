//! The tools' arguments. A doc comment on a field is sent to the model, so only those that need one have one.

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
    /// Leave out for this project
    pub lid: Option<String>,
    /// A topic to favour
    pub about: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Recall {
    pub query: String,
    #[serde(flatten)]
    pub selection: Selection,
}

#[derive(Deserialize, JsonSchema)]
pub struct ListRecords {
    /// ListRecords projects instead
    pub entries: Option<bool>,
    #[serde(flatten)]
    pub selection: Selection,
}

#[derive(Deserialize, JsonSchema)]
pub struct Show {
    pub id: String,
    pub lid: Option<String>,
    pub offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Retire {
    /// Its id, or its whole text
    pub item: String,
    pub why: Option<String>,
    /// It was achieved
    pub done: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Selection {
    pub lid: Option<String>,
    /// Like decision,blocked
    #[serde(rename = "type")]
    types: Option<String>,
    agent: Option<String>,
    session: Option<String>,
    ticket: Option<String>,
    tag: Option<String>,
    file: Option<String>,
    /// A date, or like 7d
    since: Option<String>,
    until: Option<String>,
    /// Only what still holds
    active: Option<bool>,
    limit: Option<usize>,
    offset: Option<usize>,
}

impl Selection {
    pub fn filter(&self) -> Result<Filter, Problem> {
        // Models often fill in an argument that they mean to leave out.
        let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let types = match given(&self.types) {
            Some(words) => words.split(',').map(Filter::type_word).collect::<Result<_, _>>()?,
            None => Default::default(),
        };
        Ok(Filter {
            types,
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

/// The schema of `T`, without the keys that a model does not need.
pub fn schema<T: JsonSchema + 'static>() -> JsonObject {
    let mut schema = JsonObject::clone(&rmcp::handler::server::common::schema_for_type::<T>());
    schema.retain(|key, _| ["type", "properties", "required"].contains(&&**key));
    let properties = schema.get_mut("properties").and_then(|it| it.as_object_mut()).into_iter().flatten();
    for property in properties.filter_map(|(_, property)| property.as_object_mut()) {
        property.retain(|key, _| ["type", "description"].contains(&&**key));
        // An optional one has the types `["string", "null"]`, and `required` says as much in fewer bytes.
        if let Some(main_type) = property.get("type").and_then(|types| types.get(0)).cloned() {
            property["type"] = main_type;
        }
    }
    schema
}

pub fn read<T: DeserializeOwned + JsonSchema + 'static>(arguments: JsonObject) -> Result<T> {
    let schema = rmcp::handler::server::common::schema_for_type::<T>();
    refuse_unknown(&arguments, &schema)?;
    Ok(serde_json::from_value(arguments.into()).map_err(|error| refusal(&error.to_string(), &schema))?)
}

/// Ignoring a misspelled filter or link would give a wrong result that looks right.
pub fn refuse_unknown(arguments: &JsonObject, schema: &JsonObject) -> Result<(), Problem> {
    for key in arguments.keys() {
        if !argument_names(schema).any(|name| name == key) {
            return Err(refusal(&format!("there is no `{key}`"), schema));
        }
    }
    Ok(())
}

fn argument_names(schema: &JsonObject) -> impl Iterator<Item = &str> {
    let properties = schema.get("properties").and_then(|it| it.as_object());
    properties.into_iter().flatten().map(|(name, _)| name.as_str())
}

fn refusal(cause: &str, schema: &JsonObject) -> Problem {
    Problem::new(format!("bad arguments: {cause}"))
        .hint(format!("the arguments are {}", argument_names(schema).collect::<Vec<_>>().join(", ")))
}
