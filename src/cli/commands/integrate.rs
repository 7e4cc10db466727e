//! `ulc integrate`: setting up coding agents, and checking their set-up.

use std::process::ExitCode;

use anyhow::Result;
use ulc::agents::{AGENTS, Access, Agent, Checkup, FileChange, Health, Integration, SetupAction, SetupFault};

use crate::cli::Context;
use crate::cli::args;
use crate::cli::ui::{self, BOLD, DIM, PLAIN, Page, RED};

#[derive(clap::Args)]
#[command(
    arg_required_else_help = true,
    after_help = "Gives each agent three things: a marked passage in its instructions file; hooks that give it the block \
and remind it to record its work; and the ulc MCP server, whose tools it may use without asking. No permission to run \
shell commands is granted. The passage holds nothing from your ledger, so it is safe to commit.

Examples:
  ulc integrate claude-code codex
  ulc integrate --all --dry-run
  ulc integrate --check
  ulc integrate --all --remove"
)]
pub struct Args {
    /// The agents to set up; codex's AGENTS.md also serves Jules
    #[arg(value_name = "AGENT", required_unless_present_any = ["all", "check"], value_parser = args::agent())]
    agents: Vec<&'static Agent>,

    /// Set up every agent
    #[arg(long, conflicts_with = "agents")]
    all: bool,

    /// Grant only the tools that read; the agent then records through the shell
    #[arg(long, conflicts_with_all = ["no_mcp", "remove"])]
    read_only: bool,

    /// Leave the MCP server out; the agent then records through the shell
    #[arg(long, conflicts_with_all = ["mcp", "remove"])]
    no_mcp: bool,

    /// Register the MCP server, which is the default
    #[arg(long, hide = true)]
    mcp: bool,

    /// Remove everything that `ulc integrate` added
    #[arg(long)]
    remove: bool,

    /// Show the diff, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Say what is set up and what is missing; exit 1 if something is broken
    #[arg(long, conflicts_with_all = ["read_only", "no_mcp", "remove", "dry_run"])]
    check: bool,

    /// With --check, print JSON
    #[arg(long, requires = "check")]
    json: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        if self.check {
            return self.check_set_up(context);
        }
        let agents = if self.all { AGENTS.iter().collect() } else { self.agents.clone() };
        let mut integration = Integration::plan(&context.workspace, &agents, self.action())?;
        if !self.dry_run {
            integration.carry_out()?;
        }
        self.print_changes(&integration)?;
        Ok(ExitCode::SUCCESS)
    }

    fn check_set_up(&self, context: &Context) -> Result<ExitCode> {
        let checkup = Checkup::of(&context.workspace, &self.agents)?;
        if self.json {
            ui::print_json(&checkup)?;
        } else {
            print_checkup(&checkup)?;
        }
        Ok(if checkup.is_broken() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn print_changes(&self, integration: &Integration) -> Result<()> {
        let mut page = Page::for_stdout();
        for file in integration.changes() {
            if self.dry_run {
                let before = file.before.as_deref().unwrap_or_default();
                let after = file.after.as_deref().unwrap_or_default();
                ui::diff(&mut page, file.name, before, after);
            } else {
                put_change(&mut page, file);
            }
        }
        if integration.changes().next().is_none() {
            page.put(PLAIN, &format!("No changes: {}", integration.project().display())).end_line();
        }
        let granted = if self.dry_run { "Would grant, with no prompt:" } else { "Granted, with no prompt:" };
        put_list(&mut page, granted, &integration.grants);
        put_list(&mut page, "What only you can do:", &integration.steps);
        page.print()
    }

    fn action(&self) -> SetupAction {
        if self.remove {
            SetupAction::Remove
        } else if self.no_mcp {
            SetupAction::Add(Access::None)
        } else if self.read_only {
            SetupAction::Add(Access::Read)
        } else {
            SetupAction::Add(Access::Write)
        }
    }
}

fn put_list<'a>(page: &mut Page, heading: &str, lines: impl IntoIterator<Item = &'a String>) {
    for (number, line) in lines.into_iter().enumerate() {
        if number == 0 {
            page.end_line().put(BOLD, heading).end_line();
        }
        page.put(PLAIN, "- ").wrap("  ", PLAIN, line);
    }
}

fn put_change(page: &mut Page, file: &FileChange) {
    let verb = match (&file.before, &file.after) {
        (None, _) => "Created",
        (_, None) => "Deleted",
        _ => "Updated",
    };
    page.put(PLAIN, &format!("{verb}: {}", file.name));
    if let Some(target) = &file.links_to {
        page.put(PLAIN, &format!(" -> {}", target.display()));
    }
    let mut phrases = Vec::new();
    let added: Vec<_> = file.added.iter().copied().collect();
    let removed = file.removed.difference(&file.added).copied().collect();
    for (verb, nouns) in [("set", added), ("removed", removed)] {
        if !nouns.is_empty() {
            phrases.push(format!("{verb}: {}", nouns.join(", ")));
        }
    }
    page.put(DIM, &format!(" ({})", phrases.join("; "))).end_line();
}

fn print_checkup(checkup: &Checkup) -> Result<()> {
    let mut page = Page::for_stdout();
    if !checkup.faults.is_empty() {
        page.put(BOLD, "every agent: ").put(RED, "broken").end_line();
        put_faults(&mut page, &checkup.faults);
    }
    for finding in &checkup.agents {
        let (style, word) = match finding.health {
            Health::Ready => (PLAIN, "set up"),
            Health::Broken => (RED, "broken"),
            Health::NotSetUp => (DIM, "not set up"),
        };
        page.put(BOLD, &format!("{}: ", finding.agent)).put(style, word).end_line();
        for line in &finding.set_up {
            page.put(DIM, "  has    ").wrap(MARGIN, PLAIN, line);
        }
        put_faults(&mut page, &finding.faults);
        for line in &finding.notes {
            page.put(DIM, "  note   ").wrap(MARGIN, PLAIN, line);
        }
    }
    page.print()
}

const MARGIN: &str = "         ";

fn put_faults(page: &mut Page, faults: &[SetupFault]) {
    for with_one_fix in faults.chunk_by(|a, b| a.fix == b.fix) {
        for fault in with_one_fix {
            page.put(RED, "  fault  ").wrap(MARGIN, PLAIN, &fault.cause);
        }
        page.put(BOLD, "  fix    ").wrap(MARGIN, PLAIN, &with_one_fix[0].fix);
    }
}
