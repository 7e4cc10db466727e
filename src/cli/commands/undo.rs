//! `ulc undo`: taking back the last write.

use anyhow::Result;
use ulc::store::Undone;

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Each run takes back one more write, up to 20. It refuses if that would lose a hand edit or another \
machine's work. It also brings back an entry that was deleted.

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
        let ledger = context.ledger();
        let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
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
