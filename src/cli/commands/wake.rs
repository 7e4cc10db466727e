//! `ulc wake`: printing the block.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use ulc::agents::Agent;
use ulc::wake::{Format, Request, wake};

use crate::cli::args::{self, WhichEntryByPosition, WordsFlag};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "The summary, goals, constraints, style and instructions are always printed whole. The rest of the budget \
is filled in this order: the latest handoff, open blockers and questions, and the newest notes; then every decision and \
fact in force; then their reasons; then recent work and dead ends. The last line counts what was left out.

Examples:
  ulc wake | pbcopy
  ulc wake shop --about \"payments\" --budget 4000
  ulc wake --template markdown --file context.md"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,

    /// Choose what to include by its relevance to a topic, instead of by its age
    #[arg(long, value_name = "TOPIC", allow_hyphen_values = true)]
    about: Option<String>,
    #[command(flatten)]
    pub words: WordsFlag,

    /// The block's size, not counting grounding docs; 0 for no limit [default: the entry's wake.budget, or 8000]
    #[arg(long, value_name = "BYTES")]
    budget: Option<usize>,

    /// The template: text, markdown, xml, the name of one in ~/.ulc/templates, or a path
    #[arg(long, value_name = "NAME|PATH", value_hint = ValueHint::FilePath)]
    template: Option<String>,

    /// Print JSON, with no budget unless one is given
    #[arg(long, conflicts_with = "template")]
    json: bool,

    /// Also write the output to a file, which must be new or hold an earlier block
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,

    /// Let --file replace a file that has other text in it
    #[arg(long, requires = "file")]
    force: bool,

    /// Name the grounding docs, and leave their text out
    #[arg(long)]
    no_docs: bool,

    /// Leave your profile out; to do so every time, set the entry's wake.profile to false
    #[arg(long, conflicts_with = "profile")]
    no_profile: bool,
    /// Do not redact credentials
    #[arg(long)]
    show_secrets: bool,

    /// Answer an agent's session-start hook; prints nothing in a directory that is not bound
    #[arg(long, value_name = "AGENT", conflicts_with_all = ["json", "file"], value_parser = args::agent())]
    pub hook: Option<&'static Agent>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let request = Request {
            format: if self.json {
                Format::Json
            } else {
                self.template.map_or(Format::Usual, Format::Template)
            },
            budget: self.budget,
            cap: None,
            about: self.about,
            with_docs: !self.no_docs,
            show_secrets: self.show_secrets,
            without_profile: self.no_profile,
            without_last_words: self.file.is_some(),
            session: None,
        };
        if let Some(agent) = self.hook {
            super::hook::Args::answer_for_wake(context, agent, self.entry.lid(), request);
            return Ok(());
        }
        let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
        let block = wake(&context.workspace, &lid, &request)?;
        ui::warn_all(&block.warnings);
        if let Some(path) = &self.file {
            context.workspace.export(path, &block.text, self.force)?;
        }
        ui::print(&block.text)
    }
}
