use anyhow::Result;

use crate::cli::args::WhichEntry;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Goes back one write each time, up to 20. It refuses rather than drop a hand edit or another \
machine's work. An entry that was deleted comes back.

Examples:
  ulc undo
  ulc undo --lid shop"
)]
pub struct Args {
    #[command(flatten)]
    entry: WhichEntry,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (ledger, lid) = (context.ledger(), context.lid(self.entry.lid)?);
        if let Some(undone) = ledger.undo(&lid)? {
            ui::note(&format!("for now, what was taken back is in {}", context.shorten(&undone)));
        }
        ui::print_saved(&format!("Restored: {}", ledger.path(&lid).display()));
        Ok(())
    }
}
