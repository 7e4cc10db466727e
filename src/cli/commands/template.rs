use anyhow::Result;
use ulc::wake::{BUILT_IN_TEMPLATES, built_in_template};

use crate::cli::args::one_of;
use crate::cli::ui;

#[derive(clap::Args)]
#[command(
    after_help = "A file in ~/.ulc/templates overrides or adds to the built-in ones. One named *.xml.j2, *.md.j2 or \
*.json.j2 has its text escaped for that format.

Examples:
  mkdir -p ~/.ulc/templates && ulc template text > ~/.ulc/templates/mine.j2
  ulc wake --template mine"
)]
pub struct Args {
    /// The template to print
    #[arg(value_name = "NAME", value_parser = one_of(BUILT_IN_TEMPLATES.map(|(name, ..)| name), built_in_template))]
    source: &'static str,
}

impl Args {
    pub fn run(self) -> Result<()> {
        ui::print(self.source)
    }
}
