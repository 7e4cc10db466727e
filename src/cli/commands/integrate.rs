use std::process::ExitCode;

use anyhow::Result;
use ulc::agents::{AGENTS, Access, Action, Agent, Checkup, Fault, FileChange, Health, Integration};

use crate::cli::Context;
use crate::cli::args;
use crate::cli::ui::{self, BOLD, DIM, PLAIN, Page, RED};

#[derive(clap::Args)]
#[command(
    arg_required_else_help = true,
    after_help = "Gives each agent a marked passage in its instructions, hooks that bring the block and remind it to \
record, and the ulc MCP server, whose tools it may then use without asking. No shell command is granted. The passage \
holds nothing from your ledger, so it is safe to commit.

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

    /// Every agent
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

    /// Take out all that integrate put in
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
            let checkup = Checkup::of(&context.workspace, &self.agents)?;
            if self.json {
                ui::print_json(&checkup)?
            } else {
                print_checkup(&checkup)?
            }
            return Ok(if checkup.is_broken() { ExitCode::FAILURE } else { ExitCode::SUCCESS });
        }
        let agents = if self.all { AGENTS.iter().collect() } else { self.agents.clone() };
        let mut integration = Integration::plan(&context.workspace, &agents, self.action())?;
        if !self.dry_run {
            integration.carry_out()?;
        }
        let mut page = Page::for_stdout();
        for file in integration.changes() {
            if self.dry_run {
                let [before, after] = [&file.before, &file.after].map(|it| it.as_deref().unwrap_or_default());
                ui::diff(&mut page, file.name, before, after);
            } else {
                tell_of_change(&mut page, file);
            }
        }
        if integration.changes().next().is_none() {
            page.put(PLAIN, &format!("No changes: {}", integration.project().display())).end_line();
        }
        let granted = if self.dry_run { "Would grant, with no prompt:" } else { "Granted, with no prompt:" };
        for (heading, lines) in
            [(granted, &integration.grants), ("What only you can do:", &integration.steps)]
        {
            if !lines.is_empty() {
                page.end_line().put(BOLD, heading).end_line();
                lines.iter().for_each(|line| _ = page.put(PLAIN, "- ").wrap("  ", PLAIN, line));
            }
        }
        page.print()?;
        Ok(ExitCode::SUCCESS)
    }

    fn action(&self) -> Action {
        if self.remove {
            Action::Remove
        } else if self.no_mcp {
            Action::Add(Access::None)
        } else if self.read_only {
            Action::Add(Access::Read)
        } else {
            Action::Add(Access::Write)
        }
    }
}

fn tell_of_change(page: &mut Page, file: &FileChange) {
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
    let removed = file.removed.difference(&file.added).copied().collect();
    for (verb, nouns) in [("set", Vec::from_iter(file.added.iter().copied())), ("removed", removed)] {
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
        finding.set_up.iter().for_each(|line| _ = page.put(DIM, "  has    ").wrap(MARGIN, PLAIN, line));
        put_faults(&mut page, &finding.faults);
        finding.notes.iter().for_each(|line| _ = page.put(DIM, "  note   ").wrap(MARGIN, PLAIN, line));
    }
    page.print()
}

const MARGIN: &str = "         ";

fn put_faults(page: &mut Page, faults: &[Fault]) {
    for with_one_fix in faults.chunk_by(|a, b| a.fix == b.fix) {
        with_one_fix
            .iter()
            .for_each(|fault| _ = page.put(RED, "  fault  ").wrap(MARGIN, PLAIN, &fault.cause));
        page.put(BOLD, "  fix    ").wrap(MARGIN, PLAIN, &with_one_fix[0].fix);
    }
}
