//! A bare `ulc update` on a terminal. Nothing is written until the last answer is in.

use anyhow::{Context, Result};
use rustyline::DefaultEditor;
use rustyline::config::{Behavior, Config};
use rustyline::error::ReadlineError;
use ulc::change::{Author, Operation, Patch, Retirement};
use ulc::debrief::Reply;
use ulc::model::{Entry, Item, List, Named, NewRecord, RecordType, field, time};
use ulc::project::Workspace;
use ulc::{Problem, text};

use crate::cli::ui;

/// What came of the questions.
pub enum Interview {
    Answers(Answers),
    /// Someone pasted a chat's reply instead of piping it.
    Reply(String),
}

pub struct Answers {
    happened: Option<String>,
    decided: Option<Decided>,
    /// The exact names of what no longer holds.
    ended: Vec<String>,
    next: Option<String>,
}

struct Decided {
    text: String,
    why: Option<String>,
    replaces: Vec<String>,
}

struct Interviewer<'a> {
    editor: DefaultEditor,
    workspace: &'a Workspace,
    entry: &'a Entry,
}

pub fn ask(workspace: &Workspace, entry: &Entry) -> Result<Interview> {
    // Without a line editor, the terminal would silently cut a long line, and take each line of a paste for an answer.
    let config = Config::builder().behavior(Behavior::PreferTerm).build();
    let editor = DefaultEditor::with_config(config).context("cannot use the terminal")?;
    let mut interviewer = Interviewer { editor, workspace, entry };
    ui::note(&format!("Updating {}. Enter skips a question; Ctrl-C saves nothing.", entry.lid()));
    let happened = match interviewer.ask("What happened?")? {
        Some(pasted) if Reply::is_in(&pasted) => return Ok(Interview::Reply(pasted)),
        happened => happened,
    };
    let decided = match interviewer.ask("What was decided?")? {
        Some(text) => Some(interviewer.about_decision(text)?),
        None => None,
    };
    let ended = interviewer.ask_for_items("What no longer holds?", None)?;
    let next = interviewer.ask("What is next?")?;
    Ok(Interview::Answers(Answers { happened, decided, ended, next }))
}

impl Interviewer<'_> {
    fn ask(&mut self, question: &str) -> Result<Option<String>> {
        match self.editor.readline(&format!("{question} ")) {
            Ok(answer) if answer.trim().is_empty() => Ok(None),
            Ok(answer) => Ok(Some(answer.trim().to_owned())),
            Err(ReadlineError::Eof) => Ok(None),
            // The editor has put the terminal right by now.
            Err(ReadlineError::Interrupted) => std::process::exit(ui::INTERRUPTED),
            Err(error) => Err(error).context("cannot read the terminal"),
        }
    }

    fn about_decision(&mut self, text: String) -> Result<Decided> {
        let why = self.ask("Why?")?;
        let alike = self.workspace.most_alike(self.entry, &text).map(Item::Record);
        if let Some(alike) = &alike {
            ui::note(&format!(
                "It resembles \"{}\". Answer y if it replaces that.",
                text::one_line(&alike.text(), 200)
            ));
        }
        Ok(Decided { text, why, replaces: self.ask_for_items("What does it replace?", alike)? })
    }

    /// Asks until the answer names something in force, or is empty.
    fn ask_for_items(&mut self, question: &str, suggested: Option<Item>) -> Result<Vec<String>> {
        let patch = Patch::new(self.entry, Author::Person, time::now());
        while let Some(answer) = self.ask(&format!("{question} (some of its words, or ? for a list)"))? {
            let items = match answer.to_lowercase().trim_end_matches('.') {
                "n" | "no" | "none" | "nothing" | "-" => Vec::new(),
                "y" | "yes" if suggested.is_some() => Vec::from_iter(suggested),
                "?" => ui::checklist(question, self.workspace, self.entry)?,
                _ => match patch.find(&answer) {
                    Ok(Named::InForce(items)) => items,
                    Ok(_) => {
                        ui::note("That has already ended.");
                        continue;
                    }
                    Err(problem) => {
                        ui::note(&problem.message);
                        continue;
                    }
                },
            };
            for item in &items {
                ui::note(&format!("  - {}: {}", item.kind(), text::one_line(&item.text(), 200)));
            }
            return Ok(items.iter().map(Item::exact_name).collect());
        }
        Ok(Vec::new())
    }
}

impl Answers {
    pub fn apply(self, agent: &str, patch: &mut Patch) -> Result<()> {
        let record = |new_record: NewRecord| Operation::Record(new_record.with(field::AGENT, agent));
        if let Some(happened) = &self.happened {
            patch.apply(record(NewRecord::new(RecordType::Progress, happened)))?;
        }
        let mut ended = self.ended.clone();
        match &self.decided {
            Some(Decided { text, why: Some(why), replaces }) => {
                let decision = NewRecord::new(RecordType::Decision, text).with(field::WHY, &**why);
                patch.apply(record(decision.with(field::SUPERSEDES, replaces.clone())))?;
                ended.retain(|name| !replaces.contains(name));
            }
            Some(Decided { text, why: None, replaces }) => {
                patch.apply(Operation::add(List::Notes, &format!("Decided: {text}")))?;
                patch.warn(Problem::new("a decision needs its reason, so this one is kept as a note"));
                ended.extend_from_slice(replaces);
            }
            None => {}
        }
        for name in ended {
            patch.apply(Operation::Retire(Retirement {
                name,
                why: None,
                is_done: false,
                agent: agent.to_owned(),
            }))?;
        }
        if let Some(next) = &self.next {
            let decision = self.decided.as_ref().map(|decided| &decided.text);
            let state = self.happened.as_ref().or(decision).unwrap_or(next);
            patch.apply(record(NewRecord::new(RecordType::Handoff, state).with(field::NEXT, &**next)))?;
        }
        Ok(())
    }
}
