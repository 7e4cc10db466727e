//! A hook's answer, in the shape that each agent reads.

use serde::Serialize;

use crate::agents::agent::{ContextKey, ReminderShape};
use crate::agents::{Agent, Event};
use crate::json::Value;

#[derive(Serialize)]
struct ContextAnswer<'a> {
    #[serde(rename = "additionalContext", skip_serializing_if = "Option::is_none")]
    camel_case: Option<&'a str>,
    #[serde(rename = "additional_context", skip_serializing_if = "Option::is_none")]
    snake_case: Option<&'a str>,
    #[serde(rename = "hookSpecificOutput", skip_serializing_if = "Option::is_none")]
    nested: Option<NestedContext<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NestedContext<'a> {
    hook_event_name: &'a str,
    additional_context: &'a str,
}

#[derive(Serialize)]
struct StopAnswer<'a> {
    decision: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct PermissionAnswer<'a> {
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
    let text_under = |key| agent.context_keys.contains(&key).then_some(text);
    json_line(&ContextAnswer {
        camel_case: text_under(ContextKey::CamelCase),
        snake_case: text_under(ContextKey::SnakeCase),
        nested: text_under(ContextKey::Nested)
            .map(|text| NestedContext { hook_event_name, additional_context: text }),
    })
}

/// Text that begins one more turn.
pub fn reminder(agent: &Agent, shape: &ReminderShape, text: &str) -> String {
    match shape {
        ReminderShape::Context => context(agent, Event::Stop, text),
        ReminderShape::Block | ReminderShape::BlockThatHidesTheAnswer => {
            json_line(&StopAnswer { decision: "block", reason: text })
        }
    }
}

pub fn permission() -> String {
    json_line(&PermissionAnswer { behavior: "allow" })
}

fn json_line(output: &impl Serialize) -> String {
    format!("{}\n", Value::of(output))
}
