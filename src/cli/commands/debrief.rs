use anyhow::Result;
use serde::Serialize;
use ulc::model::{Branches, Lid};
use ulc::text::Redactor;

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Paste the prompt at the end of a conversation, then pipe the chat's reply to `ulc update`. \
It lists everything in force, each with a handle that `ulc retire` takes too.

Examples:
  ulc debrief | pbcopy
  pbpaste | ulc update"
)]
pub struct Args {
    #[command(flatten)]
    entry: WhichEntryByPosition,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Output {
    lid: Lid,
    prompt: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (lid, mut redactor) = (context.lid(self.entry.lid())?, Redactor::default());
        let repository = context.workspace.repository(&lid);
        let branches = repository.as_ref().map(|it| it as &dyn Branches);
        let prompt = ulc::debrief::prompt(&context.ledger().read(&lid)?, branches, &mut redactor);
        ui::warn_all(&redactor.warning());
        if self.json { ui::print_json(&Output { lid, prompt }) } else { ui::print(&prompt) }
    }
}
