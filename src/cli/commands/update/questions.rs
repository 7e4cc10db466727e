//! A bare `ulc update` on a terminal. Nothing is written until the last answer is in.

use anyhow::Result;
use ulc::Problem;
use ulc::entry::{Lid, List, RecordType};
use ulc::patch::{Draft, Patch};

use crate::cli::context::agent_or;
use crate::cli::ui::{self, Keyboard};

pub struct Answers {
    happened: Option<String>,
    /// With its reason, if one was given.
    decided: Option<(String, Option<String>)>,
    next: Option<String>,
}

pub fn ask(lid: &Lid) -> Result<Answers> {
    let mut keyboard = Keyboard::open().ok_or_else(|| {
        Problem::new("there is no terminal to ask on").hint("ulc update --add-note \"What happened\"")
    })?;
    ui::note(&format!("Updating {lid}. Enter skips a question; Ctrl-C saves nothing."));
    let mut ask = |question| keyboard.ask(question).map(|answer| answer.filter(|answer| !answer.is_empty()));
    let happened = ask("What happened?")?;
    let decided = match ask("What was decided?")? {
        Some(decision) => Some((decision, ask("Why?")?)),
        None => None,
    };
    Ok(Answers { happened, decided, next: ask("What is next?")? })
}

impl Answers {
    pub fn apply(self, patch: &mut Patch) -> Result<()> {
        let by = |draft: Draft| draft.or_by(&agent_or("human"));
        if let Some(happened) = &self.happened {
            patch.add_record(by(Draft::new(RecordType::Progress, happened)))?;
        }
        if let Some((decision, why)) = &self.decided {
            match why {
                Some(_) => {
                    _ = patch.add_record(by(Draft {
                        why: why.clone(),
                        ..Draft::new(RecordType::Decision, decision)
                    }))?
                }
                // A decision needs its reason, but the words are kept all the same.
                None => patch.add_item(List::Notes, &format!("Decided: {decision}"))?,
            }
        }
        if let Some(next) = &self.next {
            let state = self
                .happened
                .as_ref()
                .or(self.decided.as_ref().map(|(decision, _)| decision))
                .unwrap_or(next);
            patch.add_record(by(Draft {
                next: Some(next.clone()),
                ..Draft::new(RecordType::Handoff, state)
            }))?;
        }
        Ok(())
    }
}
