//! What ulc remembers of an agent's session between the runs of its hooks.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Workspace;
use crate::model::Lid;
use crate::platform::ProcessId;
use crate::store::{ScratchFile, paths_in};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_KEPT: u32 = 30;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// The turns that have ended since it last recorded something, or was reminded to.
    pub turns: u32,
    /// How far the work tree's reflog went at that time. A commit after that is new work.
    pub reflog_end: Option<u64>,
    pub recorded_in_this_turn: Recorded,
    /// Set from a reminder until the end of the turn that it began.
    pub reminder: Option<Reminder>,
    pub block: BlockState,
    /// How much of the agent's transcript has been looked through for a compaction.
    pub transcript_seen: u64,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recorded {
    #[default]
    Nothing,
    Something,
    Handoff,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reminder {
    /// A digest of the user's prompt in the turn before it, if the agent gives that.
    pub after_prompt: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockState {
    #[default]
    Unknown,
    Given {
        digest: u64,
    },
    /// Compaction or `/clear` has taken it out of the conversation.
    Lost,
}

/// The session that an agent's process is in now. An MCP server outlives `/clear`, and is not told of the new one.
#[derive(Serialize, Deserialize)]
pub struct SessionOfProcess {
    pub agent: String,
    pub session: String,
}

pub struct Sessions {
    dir: PathBuf,
}

impl Workspace {
    pub fn sessions(&self) -> Sessions {
        Sessions { dir: self.ledger.sessions_dir() }
    }

    /// Tells a session that it has written to the ledger, so that it is not reminded to.
    pub(super) fn note_recording(&self, session_id: &str, lid: &Lid, recorded: Recorded) {
        let sessions = self.sessions();
        let Some(mut session) = sessions.read(session_id) else { return };
        session.turns = 0;
        session.reflog_end = self.repository(lid).map(|repository| repository.reflog_end());
        if recorded > session.recorded_in_this_turn {
            session.recorded_in_this_turn = recorded;
        }
        _ = sessions.write(session_id, &session);
    }
}

impl Sessions {
    pub fn read(&self, id: &str) -> Option<Session> {
        self.file(id).read()
    }

    pub fn write(&self, id: &str, session: &Session) -> io::Result<()> {
        self.file(id).write(session)
    }

    pub fn of_process(&self, process: ProcessId) -> Option<SessionOfProcess> {
        self.file_of_process(process).read()
    }

    pub fn note_process(&self, process: ProcessId, session: &SessionOfProcess) {
        _ = self.file_of_process(process).write(session);
    }

    /// Deletes what is known of sessions that are long over. It looks once a day.
    pub fn tidy(&self) {
        let age = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
        let marker = ScratchFile(self.dir.join("tidied"));
        let has_looked_today = age(&marker.0).is_some_and(|age| age < DAY);
        if has_looked_today || marker.write(&true).is_err() {
            return;
        }
        for path in paths_in(&self.dir) {
            if age(&path).is_some_and(|age| age > DAY * DAYS_KEPT) {
                // This leaves the folder of last words, which stay until a handoff.
                _ = fs::remove_file(path);
            }
        }
    }

    /// An id comes from outside, so it is no part of a file's name.
    fn file(&self, id: &str) -> ScratchFile {
        ScratchFile(self.dir.join(format!("session-{:016x}.json", xxh3_64(id.as_bytes()))))
    }

    fn file_of_process(&self, process: ProcessId) -> ScratchFile {
        ScratchFile(self.dir.join(format!("process-{}-{}.json", process.number, process.started_at)))
    }
}
