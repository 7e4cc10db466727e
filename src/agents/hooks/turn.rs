//! The end of a turn: keeping the answer in case it is the last, and now and then a reminder to record.

use xxhash_rust::xxh3::xxh3_64;

use super::{Hook, output, transcript};
use crate::agents::Access;
use crate::agents::agent::ReminderShape;
use crate::model::{Branches, time};
use crate::project::{Recorded, Reminder, Repository, Session};
use crate::store::{LastAnswer, LastWords};

const TURNS_BETWEEN_REMINDERS: u32 = 8;

/// Why an agent is reminded to record.
enum ReminderCause {
    Commit,
    ManyTurns,
}

impl Hook<'_> {
    pub fn on_stop(&self, tools: Access) -> Option<String> {
        let (hooks, id) = self.own_session()?;
        let sessions = self.workspace.sessions();
        let repository = self.workspace.repository(self.lid);
        let mut session = sessions.read(id).unwrap_or_default();
        let recorded = std::mem::take(&mut session.recorded_in_this_turn);
        let answers_a_reminder = session.reminder.take().is_some_and(|it| self.was_begun_by(it));

        // "Handoff recorded" and "Nothing to record" say nothing of where things stand.
        if recorded != Recorded::Handoff && !answers_a_reminder {
            self.keep_answer(id, repository.as_ref().and_then(Branches::current));
        }
        let mut cause = None;
        if !answers_a_reminder && !self.input.was_begun_by_hook {
            if recorded == Recorded::Nothing {
                session.turns += 1;
            }
            cause = cause_for_reminder(&session, repository.as_ref());
        }
        // In a headless run, the answer to a reminder would be printed in place of the real one.
        if cause.is_some() && (self.input.is_planning || self.is_headless(hooks)) {
            cause = None;
        }
        if cause.is_some() {
            session.reminder = Some(Reminder { after_prompt: self.digest_of_prompt() });
            session.turns = 0;
        }
        if cause.is_some() || answers_a_reminder || session.reflog_end.is_none() {
            session.reflog_end = repository.as_ref().map(Repository::reflog_end);
        }
        // A reminder that could not be noted would come again and again.
        sessions.write(id, &session).ok()?;
        let text = reminder_text(cause?, tools, &hooks.reminder);
        Some(output::reminder(self.agent, &hooks.reminder, &text))
    }

    /// Whether this turn answers `reminder`. If the turn used a tool, Gemini does not say that a hook began it,
    /// but it does give the same prompt again.
    fn was_begun_by(&self, reminder: Reminder) -> bool {
        self.input.was_begun_by_hook
            || (reminder.after_prompt.is_some() && reminder.after_prompt == self.digest_of_prompt())
    }

    fn digest_of_prompt(&self) -> Option<u64> {
        self.input.prompt.as_ref().map(|prompt| xxh3_64(prompt.as_bytes()))
    }

    fn keep_answer(&self, session: &str, branch: Option<&str>) {
        let answer = match (&self.input.answer, &self.input.transcript) {
            (Some(text), _) => LastAnswer::beginning_of(text),
            (None, Some(path)) if self.agent.hooks.as_ref().is_some_and(|it| it.answer_is_in_transcript) => {
                LastAnswer::InTranscript { path: path.clone(), size_then: transcript::size_of(path) }
            }
            (None, _) => return,
        };
        let words =
            LastWords { agent: self.agent.name.into(), session: session.into(), at: time::now(), answer };
        self.workspace.ledger.keep_last_words(self.lid, branch, &words);
    }
}

fn cause_for_reminder(session: &Session, repository: Option<&Repository>) -> Option<ReminderCause> {
    if let Some(repository) = repository
        && let Some(end) = session.reflog_end
        && repository.has_commit_after(end)
    {
        Some(ReminderCause::Commit)
    } else if session.turns >= TURNS_BETWEEN_REMINDERS {
        Some(ReminderCause::ManyTurns)
    } else {
        None
    }
}

fn reminder_text(cause: ReminderCause, tools: Access, shape: &ReminderShape) -> String {
    let since = match cause {
        ReminderCause::Commit => "There has been a commit",
        ReminderCause::ManyTurns => "Several turns have passed",
    };
    let (add, retire) = match tools {
        Access::Write => ("ledger_add", "ledger_retire"),
        Access::Read | Access::None => {
            ("`ulc add --from -`, as the project's instructions show", "`ulc retire`")
        }
    };
    let end = match shape {
        ReminderShape::BlockThatHidesTheAnswer => {
            "Then give your last answer again, since this turn hides it."
        }
        ReminderShape::Context | ReminderShape::Block => "Then stop.",
    };
    format!(
        "{since} since this session last wrote to the project's ledger. Record a handoff with its next step, and \
         any decisions with their reasons, using {add}. End what no longer holds with {retire}. Leave out what is \
         not worth keeping, and do no other work. {end}"
    )
}
