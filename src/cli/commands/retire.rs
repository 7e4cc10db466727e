//! `ulc retire`: ending items, by name or from a checklist.

use anyhow::{Result, bail};
use ulc::change::{Author, Effect, Operation, Retirement};
use ulc::model::{Item, Lid, List, Outcome};
use ulc::{Command, Problem, hint, text};

use crate::cli::Context;
use crate::cli::args::WhichEntry;
use crate::cli::context::or_stdin;
use crate::cli::ui::{self, DefaultAnswer, Keyboard};

#[derive(clap::Args)]
#[command(
    after_help = "A retired item no longer appears in the block. The log keeps its words, the date and the reason, and `ulc recall` \
still finds it. On a terminal, leave out ITEM to pick from a checklist of everything in force.

Examples:
  ulc retire \"tests failing on Windows\" --why \"Fixed in 0.2\"
  ulc retire \"Ship guest checkout\" --done
  ulc retire 0A3F n7k2q9
  ulc retire"
)]
pub struct Args {
    /// An id, a handle from `ulc debrief`, or enough of the item's text to single it out
    #[arg(value_name = "ITEM")]
    items: Vec<String>,

    #[command(flatten)]
    pub entry: WhichEntry,

    /// Why it no longer holds; - reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,

    /// It was achieved, rather than dropped
    #[arg(long)]
    done: bool,

    /// Who retires it [default: $ULC_AGENT, the agent whose shell this is, or human]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

impl Args {
    pub fn run(mut self, context: &Context) -> Result<()> {
        let lid = context.lid(self.entry.lid())?;
        self.why = self.why.as_deref().map(or_stdin).transpose()?;
        self.agent.get_or_insert_with(|| context.agent_or("human"));
        let retirements = if self.items.is_empty() {
            self.ticked_off_checklist(context, &lid)?
        } else {
            self.items.iter().map(|name| self.retirement(name, self.done)).collect()
        };
        let operations = retirements.into_iter().map(Operation::Retire).collect();
        let outcome = context.workspace.update(&lid, Author::Person, |patch| patch.apply_all(operations))?;
        ui::warn_all(&outcome.report.warnings);
        for effect in &outcome.report.effects {
            if let Effect::Retired { kind, text, outcome, .. } = effect {
                let verb = if *outcome == Outcome::Done { "Done" } else { "Retired" };
                ui::print_saved(&format!("{verb}: {kind} \"{}\"", text::excerpt(text, 200)));
            }
        }
        if !outcome.is_changed {
            ui::print_line(&format!("No changes: {}", context.ledger().path(&lid).display()))?;
        }
        Ok(())
    }

    fn retirement(&self, name: &str, is_done: bool) -> Retirement {
        let agent = self.agent.clone().unwrap_or_default();
        Retirement { name: name.to_owned(), why: self.why.clone(), is_done, agent }
    }

    fn ticked_off_checklist(&mut self, context: &Context, lid: &Lid) -> Result<Vec<Retirement>> {
        let entry = context.ledger().read(lid)?;
        let Some(mut keyboard) = Keyboard::unless_scripted() else {
            let hint =
                hint!["name it by its text or its handle; ", Command::new("debrief").of(lid), " lists them"];
            bail!(
                Problem::new("nothing to retire was named, and there is no terminal for a checklist")
                    .hint(hint)
            );
        };
        let chosen = ui::checklist("What no longer holds?", &context.workspace, &entry)?;
        if !chosen.is_empty() && self.why.is_none() {
            self.why = keyboard.ask("Why? (Enter skips)")?.filter(|why| !why.is_empty());
        }
        let mut retirements = Vec::new();
        for item in chosen {
            let is_goal = matches!(&item, Item::InList(item) if item.list == List::Goals);
            let question = format!("Was \"{}\" achieved?", text::excerpt(&item.text(), 60));
            let is_done = self.done || (is_goal && keyboard.confirm(&question, DefaultAnswer::Yes)?);
            retirements.push(self.retirement(&item.exact_name(), is_done));
        }
        Ok(retirements)
    }
}
