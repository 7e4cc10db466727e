//! `ulc schema`: the JSON Schema of an entry.

use anyhow::Result;

use crate::cli::ui;

#[derive(clap::Args)]
#[command(
    after_help = "The $schema field of a new entry points at a copy in the ledger, so that editors can complete its fields.

Examples:
  ulc schema > entry.schema.json
  ulc update --set '$schema=.local/entry.schema.json'    # for an entry that has none"
)]
pub struct Args {
    /// Changes nothing: the schema is JSON
    #[arg(long, hide = true)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        ui::print(&ulc::model::schema())
    }
}
