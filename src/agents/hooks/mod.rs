//! Answering an agent's hooks. [`block`] gets the block into the conversation once, and [`turn`] acts on the
//! end of each turn.

mod block;
mod input;
mod output;
mod transcript;
mod turn;

pub use self::input::HookInput;
pub use self::transcript::answer_in_transcript;
use super::agent::{HeadlessSign, Hooks};
use super::{Agent, Event};
use crate::model::Lid;
use crate::platform::{self, variable};
use crate::project::Workspace;

/// One run of a hook, in a folder that has an entry. Each answer is what to print, if anything.
pub struct Hook<'a> {
    pub agent: &'static Agent,
    pub input: &'a HookInput,
    pub workspace: &'a Workspace,
    pub lid: &'a Lid,
}

impl Hook<'_> {
    /// Whether a hook from the user's own settings is needed: the project is set up, and the agent was started
    /// where it does not read the project's settings.
    pub fn stands_in_for_the_projects(&self) -> bool {
        let binding = self.workspace.binding().ok().flatten();
        !self.agent.has_hooks_in(self.workspace.cwd())
            && binding.is_some_and(|binding| self.agent.has_hooks_in(&binding.dir))
    }

    /// The session, unless the input names none, or it is another agent that runs this one's hook.
    fn own_session(&self) -> Option<(&'static Hooks, &str)> {
        let (hooks, id) = (self.agent.hooks.as_ref()?, self.input.session.as_deref()?);
        let is_borrowed = hooks.borrowers.iter().any(|name| variable(name).is_some())
            && self.agent.session_in_variable().as_deref() != Some(id);
        (!is_borrowed).then_some((hooks, id))
    }

    fn is_headless(&self, hooks: &Hooks) -> bool {
        match hooks.headless {
            HeadlessSign::VariableIs(name, value) => variable(name).as_deref() == Some(value),
            HeadlessSign::CodexTranscript => {
                self.input.transcript.as_deref().is_none_or(transcript::codex_is_headless)
            }
            HeadlessSign::PromptBeginsWith(start) => {
                self.input.prompt.as_ref().is_some_and(|prompt| prompt.starts_with(start))
            }
            HeadlessSign::CopilotProcess => copilot_is_headless(),
        }
    }
}

/// The start hook's answer when there is no entry, and so no [`Hook`].
pub fn context_at_start(agent: &Agent, text: &str) -> String {
    output::context(agent, Event::Start, text)
}

/// Lets the tools of the ulc server run, and leaves any other request to the user.
pub fn permit(input: &HookInput) -> Option<String> {
    input.tool.as_deref()?.starts_with("ulc/ledger_").then(output::permission)
}

/// Copilot does not tell its hooks, so this goes by how it was started.
fn copilot_is_headless() -> bool {
    let Some(copilot) = platform::calling_program() else { return false };
    // Short flags can be joined, as in `-sp`.
    let gives_prompt = |argument: &str| {
        argument.starts_with("--prompt")
            || (argument.starts_with('-') && !argument.starts_with("--") && argument.ends_with('p'))
    };
    let is_the_cli = variable("COPILOT_CLI_BINARY_VERSION").is_some();
    copilot.arguments.iter().any(|it| gives_prompt(&it.to_string_lossy()))
        || (is_the_cli && copilot.is_known_to_read_no_terminal())
}
