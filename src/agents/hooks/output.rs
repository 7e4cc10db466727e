//! A hook's answer, in the shape that each agent reads.

use serde::Serialize;

use crate::agents::agent::{ContextKey, ReminderShape};
use crate::agents::{Agent, Event};
use crate::json::Value;

#[derive(Serialize)]
struct Context<'a> {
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

#[derive(Serialize)]
struct Decision<'a> {
    decision: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct Permission<'a> {
    behavior: &'a str,
}

/// Text for the model.
pub fn context(agent: &Agent, event: Event, text: &str) -> String {
    let setting = agent.hooks.as_ref().and_then(|hooks| hooks.setting(event));
    let hook_event_name = match setting {
        Some(setting) if event != Event::Start => setting.name,
        // VS Code reads Copilot's hook, and wants this spelling.
        _ => "SessionStart",
    };
    let under = |key| agent.context_keys.contains(&key).then_some(text);
    line(&Context {
        camel_case: under(ContextKey::CamelCase),
        snake_case: under(ContextKey::SnakeCase),
        nested: under(ContextKey::Nested).map(|text| Nested { hook_event_name, additional_context: text }),
    })
}

/// Text that begins one more turn.
pub fn reminder(agent: &Agent, shape: &ReminderShape, text: &str) -> String {
    match shape {
        ReminderShape::Context => context(agent, Event::Stop, text),
        ReminderShape::Block | ReminderShape::BlockThatHidesTheAnswer => {
            line(&Decision { decision: "block", reason: text })
        }
    }
}

pub fn permission() -> String {
    line(&Permission { behavior: "allow" })
}

fn line(output: &impl Serialize) -> String {
    format!("{}\n", Value::of(output))
}
