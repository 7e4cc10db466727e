//! Which agent is writing, and in which session.

use super::{AGENTS, Agent};
use crate::change::{Caller, Channel};
use crate::platform::{self, variable};
use crate::project::Sessions;

const HUMAN: &str = "human";

/// The agent whose shell this is, or `None` for a person's. `given_name` is one that the user has set for writers.
pub fn caller_in_shell(
    sessions: &Sessions,
    given_name: Option<String>,
    is_at_terminal: bool,
) -> Option<Caller> {
    if given_name.as_deref() == Some(HUMAN) {
        return None;
    }
    let marked: Vec<_> = AGENTS.iter().filter(|agent| agent.has_marked_shell(is_at_terminal)).collect();
    let (agent, session) = match marked[..] {
        [] => return None,
        [only] => (only, only.session_in_variable().or_else(|| session_noted_for(sessions, only))),
        // One agent has started another, and the variables of both are set.
        [first, ..] => match nearest_session(sessions, &marked) {
            Some((inner, session)) => (inner, inner.session_in_variable().or(Some(session))),
            // Codex's sandbox hides the processes above it, and Codex is the first in the table.
            None => (first, first.session_in_variable()),
        },
    };
    Some(Caller { agent: given_name.unwrap_or(agent.name.into()), session, channel: Channel::Shell })
}

/// `session` is the one that came with the request.
pub fn caller_over_mcp(
    sessions: &Sessions,
    given_name: Option<String>,
    client: Option<&str>,
    session: Option<String>,
) -> Caller {
    let agent = client.and_then(Agent::of_mcp_client);
    let session = match (session, agent) {
        (Some(session), _) => Some(session),
        // The server's variables date from its start, so what a hook has noted comes before them.
        (None, Some(agent)) => session_noted_for(sessions, agent).or_else(|| agent.session_in_variable()),
        (None, None) => None,
    };
    let name = agent.map(|agent| agent.name).or(client).unwrap_or("mcp");
    let given_name = given_name.filter(|given| given != HUMAN);
    Caller { agent: given_name.unwrap_or(name.into()), session, channel: Channel::Mcp }
}

/// The closest process above this one that a hook has seen to be one of `agents`, with its session.
fn nearest_session(sessions: &Sessions, agents: &[&'static Agent]) -> Option<(&'static Agent, String)> {
    for process in platform::ancestors() {
        if let Some(noted) = sessions.of_process(process.id)
            && let Some(agent) = agents.iter().find(|agent| agent.name == noted.agent)
        {
            return Some((agent, noted.session));
        }
    }
    None
}

fn session_noted_for(sessions: &Sessions, agent: &'static Agent) -> Option<String> {
    nearest_session(sessions, &[agent]).map(|(_, session)| session)
}

impl Agent {
    pub fn of_mcp_client(name: &str) -> Option<&'static Agent> {
        AGENTS.iter().find(|agent| agent.identity.mcp_clients.contains(&name))
    }

    pub(super) fn session_in_variable(&self) -> Option<String> {
        self.identity.session_variable.and_then(variable)
    }

    fn has_marked_shell(&self, is_at_terminal: bool) -> bool {
        let is_persons_terminal_in_editor =
            self.identity.marks_editor_terminals && is_at_terminal && self.session_in_variable().is_none();
        variable(self.identity.shell_variable).is_some() && !is_persons_terminal_in_editor
    }
}
