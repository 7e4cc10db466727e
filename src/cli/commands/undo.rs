use anyhow::Result;
use ulc::store::Undone;

use crate::cli::args::WhichEntryByPosition;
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
    pub entry: WhichEntryByPosition,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (ledger, lid) = (context.ledger(), context.lid_for_output_that_names_it(self.entry.lid())?);
        context.refuse_agent_the_profile(&lid)?;
        match ledger.undo(&lid)? {
            Undone::Deletion => {}
            Undone::Write(kept) => {
                ui::note(&format!("for now, what was taken back is in {}", context.shorten(&kept)))
            }
            Undone::Nothing => {
                ui::note(
                    "that write was of something forgotten, which does not come back; the next undo takes back the one before",
                );
                return ui::print_line(&format!("No changes: {}", ledger.path(&lid).display()));
            }
        }
        ui::print_saved(&format!("Restored: {}", ledger.path(&lid).display()));
        Ok(())
    }
}
