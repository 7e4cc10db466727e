//! `ulc template`: the source of a built-in template.

use anyhow::Result;
use ulc::wake::{BUILT_IN_TEMPLATES, built_in_template};

use crate::cli::args::one_of;
use crate::cli::ui;

#[derive(clap::Args)]
#[command(
    after_help = "Each file in ~/.ulc/templates is a template too, and replaces a built-in one of the same name. If the \
file is named *.xml.j2, *.md.j2 or *.json.j2, the text that it inserts is escaped for that format.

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
