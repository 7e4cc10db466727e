//! `ulc debrief`: the prompt that asks a chat what changed.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use serde::Serialize;
use ulc::debrief::Notes;
use ulc::model::{Branches, Lid};
use ulc::text::Redactor;

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Paste the prompt at the end of a conversation, then pipe the chat's reply to `ulc update`. \
The prompt lists everything in force, and gives each item a short handle, which `ulc retire` also accepts. While the entry \
is nearly empty, the prompt asks about the whole conversation. With --from it asks instead about notes that you already \
have, up to 256 KiB of them.

Examples:
  ulc debrief | pbcopy
  pbpaste | ulc update
  ulc debrief --from AGENTS.md memory-bank | claude -p | ulc update"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,

    /// Ask about these files, and the text files in these folders, instead of a conversation
    #[arg(long, value_name = "PATH", num_args = 1.., value_hint = ValueHint::AnyPath)]
    from: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct DebriefJson {
    lid: Lid,
    prompt: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
        let repository = context.workspace.repository(&lid);
        let branches = repository.as_ref().map(|it| it as &dyn Branches);
        let entry = context.ledger().read(&lid)?;
        let notes = if self.from.is_empty() { None } else { Some(Notes::read(&self.from)?) };
        for problem in notes.iter().flat_map(|notes| &notes.passed_over) {
            ui::warn(&problem.clone().about("passed over"));
        }
        let mut redactor = Redactor::default();
        let prompt = ulc::debrief::prompt(&entry, branches, notes.as_ref(), &mut redactor);
        match redactor.warning() {
            // The usual hint is `ulc forget`, which cannot erase from the person's own files.
            Some(warning) if notes.is_some() => ui::warn(&warning.hint("if it is real, revoke it")),
            warning => ui::warn_all(&warning),
        }
        if self.json { ui::print_json(&DebriefJson { lid, prompt }) } else { ui::print(&prompt) }
    }
}
