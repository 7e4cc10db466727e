use anyhow::Result;
use serde::Serialize;
use ulc::model::Lid;
use ulc::text::Redactor;

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Paste the prompt at the end of a conversation, then pipe the chat's reply to `ulc update`.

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
        let prompt = ulc::debrief::prompt(&context.ledger().read(&lid)?, &mut redactor);
        ui::warn_all(&redactor.warning());
        if self.json { ui::print_json(&Output { lid, prompt }) } else { ui::print(&prompt) }
    }
}
