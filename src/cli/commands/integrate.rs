use anyhow::Result;
use ulc::agents::{AGENTS, Action, Agent, Integration};

use crate::cli::Context;
use crate::cli::args;
use crate::cli::ui::{self, BOLD, DIM, PLAIN, Page};

#[derive(clap::Args)]
#[command(
    after_help = "Adds one marked passage to each agent's instructions, and a session-start hook where the agent \
has a dependable one. The passage holds nothing from your ledger, so it is safe to commit.

Examples:
  ulc integrate claude-code codex
  ulc integrate --all --mcp --dry-run
  ulc integrate --all --remove"
)]
pub struct Args {
    /// The agents to set up; codex's AGENTS.md also serves Jules
    #[arg(value_name = "AGENT", required_unless_present = "all", value_parser = args::agent())]
    agents: Vec<&'static Agent>,

    /// Every agent
    #[arg(long, conflicts_with = "agents")]
    all: bool,

    /// Also register the MCP server
    #[arg(long)]
    mcp: bool,

    /// Take out all that integrate put in, the MCP server included
    #[arg(long)]
    remove: bool,

    /// Show the diff, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let agents = if self.all { AGENTS.iter().collect() } else { self.agents };
        let action = if self.remove { Action::Remove } else { Action::Add { with_server: self.mcp } };
        let integration = Integration::plan(&context.workspace, &agents, action)?;
        if !self.dry_run {
            integration.carry_out()?;
        }
        let mut page = Page::for_stdout();
        for file in integration.changes() {
            let (before, after) = (file.before.as_deref(), file.after.as_deref());
            if self.dry_run {
                ui::diff(&mut page, file.name, before.unwrap_or_default(), after.unwrap_or_default());
                continue;
            }
            let verb = match (before, after) {
                (None, _) => "Created",
                (_, None) => "Deleted",
                _ => "Updated",
            };
            page.put(PLAIN, &format!("{verb}: {}", file.name))
                .put(
                    PLAIN,
                    &file.links_to.as_ref().map(|it| format!(" -> {}", it.display())).unwrap_or_default(),
                )
                .put(DIM, &format!(" ({})", file.parts.join(", ")))
                .end_line();
        }
        if integration.changes().next().is_none() {
            page.put(PLAIN, &format!("No changes: {}", integration.project.display())).end_line();
        }
        if !integration.steps.is_empty() {
            page.end_line().put(BOLD, "What only you can do:").end_line();
            integration.steps.iter().for_each(|step| _ = page.put(PLAIN, "- ").wrap("  ", PLAIN, step));
        }
        page.print()
    }
}
