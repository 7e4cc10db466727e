//! A bare `ulc update` on a terminal. Nothing is written until the last answer is in.

use anyhow::{Context, Result};
use rustyline::DefaultEditor;
use rustyline::config::{Behavior, Config};
use rustyline::error::ReadlineError;
use ulc::Problem;
use ulc::change::{Operation, Patch};
use ulc::debrief::Reply;
use ulc::model::{Draft, Lid, List, RecordType, field};

use crate::cli::context::agent_or;
use crate::cli::ui;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub enum Response {
    Answers(Answers),
    /// Someone pasted a chat's reply instead of piping it.
    Reply(String),
}

pub struct Answers {
    happened: Option<String>,
    /// With its reason, if one was given.
    decided: Option<(String, Option<String>)>,
    next: Option<String>,
}

pub fn ask(lid: &Lid) -> Result<Response> {
    // A plain read would cut a long line without a word, and take each line of a paste for an answer.
    let config = Config::builder().behavior(Behavior::PreferTerm).build();
    let mut editor = DefaultEditor::with_config(config).context("cannot use the terminal")?;
    ui::note(&format!("Updating {lid}. Enter skips a question; Ctrl-C saves nothing."));
    let mut ask = |question: &str| match editor.readline(&format!("{question} ")) {
        Ok(answer) => Ok(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty())),
        Err(ReadlineError::Eof) => Ok(None),
        // The editor has put the terminal right by now.
        Err(ReadlineError::Interrupted) => std::process::exit(INTERRUPTED),
        Err(error) => Err(error).context("cannot read the terminal"),
    };
    let happened = match ask("What happened?")? {
        Some(pasted) if Reply::is_in(&pasted) => return Ok(Response::Reply(pasted)),
        happened => happened,
    };
    let decided = match ask("What was decided?")? {
        Some(decision) => Some((decision, ask("Why?")?)),
        None => None,
    };
    Ok(Response::Answers(Answers { happened, decided, next: ask("What is next?")? }))
}

impl Answers {
    pub fn apply(self, patch: &mut Patch) -> Result<()> {
        let record = |draft: Draft| Operation::Record(draft.with(field::AGENT, agent_or("human")));
        if let Some(happened) = &self.happened {
            patch.apply(record(Draft::new(RecordType::Progress, happened)))?;
        }
        match &self.decided {
            Some((decision, Some(why))) => {
                patch.apply(record(Draft::new(RecordType::Decision, decision).with(field::WHY, &**why)))?;
            }
            Some((decision, None)) => {
                patch.apply(Operation::add(List::Notes, &format!("Decided: {decision}")))?;
                patch.warn(Problem::new("a decision needs its reason, so this one is kept as a note"));
            }
            None => {}
        }
        if let Some(next) = &self.next {
            let decision = self.decided.as_ref().map(|(decision, _)| decision);
            let state = self.happened.as_ref().or(decision).unwrap_or(next);
            patch.apply(record(Draft::new(RecordType::Handoff, state).with(field::NEXT, &**next)))?;
        }
        Ok(())
    }
}
