//! The command line: arguments in, text out. Each command has a file in `commands`.

mod args;
mod commands;
mod context;
mod forgotten_value;
mod help;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueHint};
use clap_complete::CompleteEnv;
use ulc::meaning::{RankBy, Wait};
use ulc::model::Lid;
use ulc::text;

use self::commands::*;
use self::context::Context;

/// Set by the scripts that `ulc completions` prints.
const COMPLETE_VARIABLE: &str = "ULC_COMPLETE";

/// Keep goals, constraints and decisions in plain files, and start any AI conversation with them
#[derive(Parser)]
#[command(name = "ulc", version, max_term_width = 100)]
#[command(after_help = help::THE_DAY, after_long_help = [help::THE_DAY, help::ENVIRONMENT].join("\n\n"))]
struct Cli {
    /// The ledger's folder [default: $ULC_LEDGER_DIR, the one bound here, or ~/.ulc/ledger]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, display_order = 900)]
    ledger_dir: Option<PathBuf>,

    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
// Only the command that runs has its flags built.
#[command(defer = true)]
enum CliCommand {
    /// Create an entry, from what this folder says
    Init(init::Args),
    /// Print the block that starts a conversation
    #[command(visible_alias = "summary")]
    Wake(wake::Args),
    /// Print the prompt that asks a chat what changed, and what no longer holds
    Debrief(debrief::Args),
    /// Change an entry: by flags, from a chat's reply, or by answering questions
    Update(Box<update::Args>),
    /// End what no longer holds: a note, goal, constraint, instruction or record
    Retire(retire::Args),
    /// Append a record to the log
    Add(Box<add::Args>),
    /// Show records, newest first
    Log(log::Args),
    /// Show one record whole, with what it replaced and what replaced it
    Show(show::Args),
    /// Search every entry, offline
    Recall(recall::Args),
    /// Have a model answer a question from what recall finds
    Ask(ask::Args),
    /// Show where each project stands, most recently active first
    List(list::Args),
    /// Bind this project to an entry
    Use(bind::Args),
    /// Open an entry in your editor
    Edit(edit::Args),
    /// Take back the last write
    Undo(undo::Args),
    /// Erase something for good, such as a secret that was pasted by mistake
    Forget(forget::Args),
    /// Check the entries for mistakes
    Validate(validate::Args),
    /// Choose the docs that say what the project stands for
    Ground(ground::Args),
    /// Set up coding agents to read and write the ledger
    Integrate(integrate::Args),
    /// Serve the ledger to an agent over MCP
    Mcp(mcp::Args),
    /// Answer an agent's hook
    Hook(hook::Args),
    /// Bring in decision records or a LedgerSync project
    Import(import::Args),
    /// Keep several machines in step through a git remote
    Sync(sync::Args),
    /// Fold in the conflict copies that Dropbox and the like leave
    Merge(merge::Args),
    /// Print the JSON Schema of an entry
    Schema(schema::Args),
    /// Print a built-in template to copy
    Template(template::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Write the man pages to a folder
    Man(man::Args),
}

pub fn main() -> ExitCode {
    CompleteEnv::with_factory(Cli::command).var(COMPLETE_VARIABLE).complete();
    let args: Vec<_> = std::env::args_os().collect();
    let cli = match forgotten_value::refuse_flag_as_text(&args).and_then(|()| Cli::try_parse_from(&args)) {
        Ok(cli) => cli,
        // The grouped help is built only now, so that no other run pays for it.
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            return tell_of_usage(
                &help::grouped(Cli::command()).try_get_matches_from(args).err().unwrap_or(error),
            );
        }
        Err(error) => return tell_of_usage(&error),
    };
    run(cli).unwrap_or_else(|error| {
        ui::error(&error.into());
        ExitCode::FAILURE
    })
}

/// Prints help, or a usage error. An error quotes the argument that it could not place, which may be a credential.
fn tell_of_usage(error: &clap::Error) -> ExitCode {
    let message = error.to_string();
    if error.use_stderr() && text::has_credential(&message) {
        ui::note(text::redacted(&message).trim_end());
    } else {
        _ = error.print();
    }
    ExitCode::from(error.exit_code() as u8)
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let Some(command) = cli.command else {
        _ = help::grouped(Cli::command()).print_help();
        return Ok(ExitCode::SUCCESS);
    };
    let mut context = Context::new(cli.ledger_dir)?;
    // The command may be about another ledger than the one that is bound here.
    let other_workspace = match &command {
        CliCommand::Sync(_) => context.workspace.for_sync(),
        other => match context.named(other.named_entry()) {
            Ok(Some(lid)) => context.workspace.holding(&lid),
            _ => None,
        },
    };
    context.workspace = other_workspace.unwrap_or(context.workspace);
    context.workspace.rank_by = command.rank_by();
    if command.writes() {
        context.find_caller();
    }
    let result = dispatch(command, &context);
    context.tell_notices();
    result
}

impl CliCommand {
    /// Whether it changes an entry, so that it matters whether a person or an agent is running it.
    fn writes(&self) -> bool {
        use CliCommand::*;
        matches!(self, Add(_) | Edit(_) | Forget(_) | Import(_) | Init(_) | Retire(_) | Undo(_) | Update(_))
    }

    /// Only a person who is searching waits for the model to read a whole ledger.
    fn rank_by(&self) -> RankBy {
        let until_done = Wait::UntilDone(ui::reading_progress);
        match self {
            CliCommand::Ask(ask::Args { search, .. }) | CliCommand::Recall(recall::Args { search, .. }) => {
                search.words.rank_by(until_done)
            }
            CliCommand::Wake(args) if args.hook.is_none() => args.words.rank_by(until_done),
            CliCommand::Wake(args) => args.words.rank_by(Wait::Briefly),
            CliCommand::Add(args) => args.words.rank_by(Wait::Briefly),
            CliCommand::Mcp(args) => args.words.rank_by(Wait::Briefly),
            CliCommand::Update(args) => args.words.rank_by(Wait::Briefly),
            _ => RankBy::WordsAndMeaning(Wait::Briefly),
        }
    }

    /// The entry that its arguments name, which may be in another ledger than the one bound here.
    fn named_entry(&self) -> Option<Lid> {
        match self {
            CliCommand::Add(args) => args.entry.lid(),
            CliCommand::Debrief(args) => args.entry.lid(),
            CliCommand::Edit(args) => args.entry.lid(),
            CliCommand::Forget(args) => args.entry.lid(),
            CliCommand::Import(args) => args.entry.lid(),
            CliCommand::Log(args) => args.entry.lid(),
            CliCommand::Mcp(args) => args.entry.lid(),
            CliCommand::Merge(args) => args.entry.lid(),
            CliCommand::Retire(args) => args.entry.lid(),
            CliCommand::Show(args) => args.entry.lid(),
            CliCommand::Undo(args) => args.entry.lid(),
            CliCommand::Update(args) => args.entry.lid(),
            CliCommand::Validate(args) => args.entry.lid(),
            CliCommand::Wake(args) => args.entry.lid(),
            CliCommand::Ask(ask::Args { search, .. }) | CliCommand::Recall(recall::Args { search, .. }) => {
                search.entry.lid()
            }
            CliCommand::Ground(args) => args.named(),
            CliCommand::Init(args) => args.named(),
            CliCommand::Use(args) => args.named(),
            CliCommand::Completions(_)
            | CliCommand::Hook(_)
            | CliCommand::Integrate(_)
            | CliCommand::List(_)
            | CliCommand::Man(_)
            | CliCommand::Schema(_)
            | CliCommand::Sync(_)
            | CliCommand::Template(_) => None,
        }
    }
}

fn dispatch(command: CliCommand, context: &Context) -> anyhow::Result<ExitCode> {
    match command {
        // These say what failed as they go, and leave only the status.
        CliCommand::Add(args) => return args.run(context),
        CliCommand::Integrate(args) => return args.run(context),
        CliCommand::Merge(args) => return args.run(context),
        CliCommand::Sync(args) => return args.run(context),
        CliCommand::Validate(args) => return args.run(context),

        CliCommand::Ask(args) => args.run(context),
        CliCommand::Completions(args) => args.run(),
        CliCommand::Debrief(args) => args.run(context),
        CliCommand::Edit(args) => args.run(context),
        CliCommand::Forget(args) => args.run(context),
        CliCommand::Ground(args) => args.run(context),
        CliCommand::Hook(args) => args.run(context),
        CliCommand::Import(args) => args.run(context),
        CliCommand::Init(args) => args.run(context),
        CliCommand::List(args) => args.run(context),
        CliCommand::Log(args) => args.run(context),
        CliCommand::Man(args) => args.run(),
        CliCommand::Mcp(args) => args.run(context),
        CliCommand::Recall(args) => args.run(context),
        CliCommand::Retire(args) => args.run(context),
        CliCommand::Schema(args) => args.run(),
        CliCommand::Show(args) => args.run(context),
        CliCommand::Template(args) => args.run(),
        CliCommand::Undo(args) => args.run(context),
        CliCommand::Update(args) => args.run(context),
        CliCommand::Use(args) => args.run(context),
        CliCommand::Wake(args) => args.run(context),
    }?;
    Ok(ExitCode::SUCCESS)
}
