//! Text may start with a dash, so a flag whose value was forgotten would take the next flag as its text.

use std::ffi::OsString;

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::Cli;

/// Flags that people try on any command, and that must never be saved as a record.
const HABITS: [&str; 3] = ["--dry-run", "--json", "--yes"];

pub fn refuse_flag_as_text(args: &[OsString]) -> Result<(), clap::Error> {
    let args: Vec<_> =
        args.iter().map(|arg| arg.to_str().unwrap_or_default()).take_while(|arg| *arg != "--").collect();
    let Some(name @ ("init" | "update" | "add" | "retire")) = subcommand(&args) else { return Ok(()) };
    let refuse = |message: String| Err(clap::Error::raw(ErrorKind::InvalidValue, message));
    if let Some(habit) = args.iter().find(|arg| name == "add" && HABITS.contains(arg)) {
        return refuse(format!("add has no {habit}\nhint: to store that text, put -- before it\n"));
    }
    let mut suspects = args.windows(2).filter(|pair| pair.iter().all(|arg| arg.starts_with("--"))).peekable();
    if suspects.peek().is_none() {
        return Ok(());
    }
    let mut cli = Cli::command();
    cli.build();
    let flag =
        |word: &str| cli.find_subcommand(name)?.get_arguments().find(|arg| arg.get_long() == word.get(2..));
    match suspects.find(|pair| {
        flag(pair[0]).is_some_and(|it| it.get_action().takes_values())
            && pair[1].split('=').next().and_then(flag).is_some()
    }) {
        Some([first, second]) => refuse(format!(
            "{first} needs a value, but is followed by {second}\nhint: to store that text, write {first}={second}\n"
        )),
        _ => Ok(()),
    }
}

/// The first word that is not the program's name, a flag, or the value of the one flag that can come before it.
fn subcommand<'a>(args: &[&'a str]) -> Option<&'a str> {
    let mut after_another = args.windows(2);
    after_another.find(|pair| pair[0] != "--ledger-dir" && !pair[1].starts_with('-')).map(|pair| pair[1])
}
