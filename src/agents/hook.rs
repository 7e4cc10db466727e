//! Context in the shape that an agent's session-start hook must print.

use serde::Serialize;

use super::Agent;
use super::table::ContextKey;
use crate::json::Value;

#[derive(Serialize)]
struct Output<'a> {
    #[serde(rename = "additionalContext", skip_serializing_if = "Option::is_none")]
    camel_case: Option<&'a str>,
    #[serde(rename = "additional_context", skip_serializing_if = "Option::is_none")]
    snake_case: Option<&'a str>,
    #[serde(rename = "hookSpecificOutput", skip_serializing_if = "Option::is_none")]
    nested: Option<Nested<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Nested<'a> {
    hook_event_name: &'a str,
    additional_context: &'a str,
}

pub fn hook_output(agent: &Agent, context: &str) -> String {
    let under = |key| agent.reads.contains(&key).then_some(context);
    let output = Output {
        camel_case: under(ContextKey::CamelCase),
        snake_case: under(ContextKey::SnakeCase),
        nested: under(ContextKey::Nested)
            .map(|it| Nested { hook_event_name: "SessionStart", additional_context: it }),
    };
    format!("{}\n", Value::of(&output))
}
