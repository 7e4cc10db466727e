//! Getting the block into a conversation: at its start, and again when the agent has dropped it.

use xxhash_rust::xxh3::xxh3_64;

use super::input::Start;
use super::{Hook, output, transcript};
use crate::agents::Event;
use crate::platform;
use crate::project::{BlockState, Session, SessionOfProcess};

/// No agent lets a hook take text out of a conversation.
const REPLACES: &str = "This context block replaces any earlier one in this conversation.\n";

impl Hook<'_> {
    /// The most bytes that the block may have.
    pub fn cap(&self) -> usize {
        self.agent.cap - REPLACES.len()
    }

    pub fn on_start(&self, block: impl FnOnce() -> String) -> Option<String> {
        let Some((hooks, id)) = self.own_session() else {
            return Some(output::context(self.agent, Event::Start, &block()));
        };
        let sessions = self.workspace.sessions();
        let start = self.input.start;
        let mut session = sessions.read(id).unwrap_or_default();
        if start != Start::Compacted {
            self.begin(id, &mut session);
        }
        let text = if start == Start::Cleared && hooks.drops_block_after_clear {
            // The agent would throw this answer away, so the block is left to the next prompt's hook.
            session.block = BlockState::Lost;
            None
        } else {
            let block = block();
            let earlier = std::mem::replace(&mut session.block, state_after_giving(&block));
            match start {
                Start::Resumed if hooks.keeps_block_on_resume && earlier == session.block => None,
                Start::Resumed => Some([REPLACES, &block].concat()),
                Start::New | Start::Cleared | Start::Compacted => Some(block),
            }
        };
        _ = sessions.write(id, &session);
        text.map(|text| output::context(self.agent, Event::Start, &text))
    }

    /// For an agent whose start hook does not run again after compaction.
    pub fn on_compact(&self) {
        let Some((_, id)) = self.own_session() else { return };
        let sessions = self.workspace.sessions();
        _ = sessions.write(id, &Session { block: BlockState::Lost, ..sessions.read(id).unwrap_or_default() });
    }

    /// Gives the block again if the conversation has lost it.
    pub fn on_prompt(&self, block: impl FnOnce() -> String) -> Option<String> {
        let (hooks, id) = self.own_session()?;
        let sessions = self.workspace.sessions();
        let mut session = sessions.read(id)?;
        let seen_before = session.transcript_seen;
        // Gemini's hook for compaction runs before every request, so only its transcript tells of a real one.
        // In a headless run the block is in this very prompt, which the transcript does not have yet.
        if hooks.setting(Event::Compact).is_none()
            && let Some(path) = &self.input.transcript
            && !self.is_headless(hooks)
            && transcript::gemini_has_dropped_the_block(path, &mut session.transcript_seen)
        {
            session.block = BlockState::Lost;
        }
        if session.block != BlockState::Lost {
            if session.transcript_seen != seen_before {
                _ = sessions.write(id, &session);
            }
            return None;
        }
        let block = block();
        session.block = state_after_giving(&block);
        // The block is given only if that can be noted. Otherwise every prompt would bring another.
        sessions.write(id, &session).ok()?;
        Some(output::context(self.agent, Event::Prompt, &[REPLACES, &block].concat()))
    }

    fn begin(&self, id: &str, session: &mut Session) {
        let sessions = self.workspace.sessions();
        // What was committed while the session was not running is not its work.
        session.reflog_end = self.workspace.repository(self.lid).map(|repository| repository.reflog_end());
        if let Some(process) = platform::calling_program() {
            let noted = SessionOfProcess { agent: self.agent.name.into(), session: id.into() };
            sessions.note_process(process.id, &noted);
        }
        sessions.tidy();
    }
}

fn state_after_giving(block: &str) -> BlockState {
    BlockState::Given { digest: xxh3_64(block.as_bytes()) }
}
