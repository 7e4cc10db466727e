//! `ulc mcp`: starting the MCP server.

use anyhow::Result;
use ulc::agents::AGENTS;
use ulc::platform::variable;

use crate::cli::Context;
use crate::cli::args::{WhichEntryByPosition, WordsFlag};
use crate::mcp::{Server, serve};

#[derive(clap::Args)]
#[command(
    after_help = "Serves ledger_resume, ledger_recall, ledger_list and ledger_show on stdin and stdout. You need not \
run this yourself: `ulc integrate AGENT` sets an agent up to start it.

Examples:
  ulc mcp
  ulc mcp --all --allow-write",
    mut_arg("positional", |arg| arg.help("The entry [default: $ULC_LID, or the one bound here]"))
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,

    /// Also open every entry that is not private, for recall across projects
    #[arg(long)]
    all: bool,

    /// Add the tools ledger_add and ledger_retire, which delete nothing
    #[arg(long)]
    allow_write: bool,

    #[command(flatten)]
    pub words: WordsFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        serve(Server {
            workspace: context.agents_workspace(AGENTS.iter().filter_map(|agent| agent.project_variable)),
            named: context.named(self.entry.lid())?,
            opens_all: self.all,
            allows_write: self.allow_write,
            agent: variable("ULC_AGENT"),
        })
    }
}
