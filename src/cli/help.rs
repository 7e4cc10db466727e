//! `ulc --help`: the commands in groups, which clap cannot do by itself, and the text below them.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Every day", &["init", "wake", "debrief", "update", "retire"]),
    ("Recording and finding", &["add", "log", "show", "recall", "ask", "list"]),
    ("Looking after an entry", &["use", "edit", "undo", "forget", "validate", "ground", "import"]),
    ("Coding agents", &["integrate", "mcp", "hook"]),
    ("Several machines", &["sync", "merge"]),
    ("Setting up", &["schema", "template", "completions", "man"]),
];

pub const THE_DAY: &str = "Examples:
  ulc init                # once, in the project's folder
  ulc wake | pbcopy       # start: paste the block into any chat
  ulc debrief | pbcopy    # end: ask the chat what changed, and what no longer holds
  pbpaste | ulc update    # review its answer, and keep it";

pub const ENVIRONMENT: &str = "Which entry:
  --lid or --profile, then $ULC_LID, then the entry bound to this directory (see `ulc use`),
  then the ledger's only entry. Otherwise a terminal asks, and a script gets an error.

Environment:
  ULC_LEDGER_DIR   the ledger's folder
  ULC_LID          the entry to use
  ULC_AGENT        who writes new records; human says that it is you, in an agent's shell too
  VISUAL, EDITOR   the editor for `ulc edit`
  NO_COLOR         turns colour off

Exit status:
  0 for success, with or without warnings; 1 for failure; 2 for wrong usage.";

/// `ulc` with its commands listed under the headings of [`GROUPS`].
pub fn grouped(ulc: Command) -> Command {
    let (heading, name_style) = (*ulc.get_styles().get_header(), *ulc.get_styles().get_literal());
    let width = ulc.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for name in names {
            let about =
                ulc.find_subcommand(name).and_then(Command::get_about).expect("each command is described");
            _ = writeln!(template, "  {name_style}{name:width$}{name_style:#}  {about}");
        }
    }
    _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    ulc.help_template(template)
}
