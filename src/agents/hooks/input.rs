//! What an agent tells a hook on stdin. Copilot writes its keys in camel case.

use std::path::PathBuf;

use crate::json::{Document, Node};

#[derive(Default)]
pub struct HookInput {
    pub session: Option<String>,
    pub(super) transcript: Option<PathBuf>,
    pub(super) start: Start,
    /// Whether the turn that has ended was begun by a hook.
    pub(super) was_begun_by_hook: bool,
    pub(super) is_planning: bool,
    pub(super) prompt: Option<String>,
    pub(super) answer: Option<String>,
    pub(super) tool: Option<String>,
}

/// Why a session starts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Start {
    #[default]
    New,
    /// The conversation so far is taken up again, or copied.
    Resumed,
    Cleared,
    Compacted,
}

impl HookInput {
    /// What cannot be read counts as not given, since a hook that fails can stop the agent.
    pub fn parse(json: String) -> Self {
        let Ok(document) = Document::parse(json, "stdin") else { return HookInput::default() };
        let root = document.root();
        let text = |keys: &[&str]| keys.iter().find_map(|key| root.get(key)?.text()).map(String::from);
        HookInput {
            session: text(&["session_id", "sessionId"]),
            transcript: text(&["transcript_path", "transcriptPath"]).map(PathBuf::from),
            start: match text(&["source"]).as_deref() {
                Some("resume" | "fork") => Start::Resumed,
                Some("clear") => Start::Cleared,
                Some("compact") => Start::Compacted,
                _ => Start::New,
            },
            was_begun_by_hook: root.get("stop_hook_active").and_then(Node::flag) == Some(true),
            is_planning: text(&["permission_mode"]).as_deref() == Some("plan"),
            prompt: text(&["prompt"]),
            answer: text(&["last_assistant_message", "prompt_response"]),
            tool: text(&["toolName"]),
        }
    }
}
