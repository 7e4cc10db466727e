//! Text may start with a dash, so a flag whose value was forgotten would take the next flag as its text.

use std::ffi::OsString;

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::Cli;

/// Flags that people try on any command, and that must never be saved as a record.
const HABITS: [&str; 3] = ["--dry-run", "--json", "--yes"];

/// Refuses arguments in which a flag would be stored as text. Anything after `--` is text on purpose.
pub fn refuse_flag_as_text(args: &[OsString]) -> Result<(), clap::Error> {
    let args: Vec<_> =
        args.iter().map(|arg| arg.to_str().unwrap_or_default()).take_while(|arg| *arg != "--").collect();
    let Some(name @ ("init" | "update" | "add" | "retire")) = subcommand(&args) else { return Ok(()) };
    if name == "add"
        && let Some(habit) = args.iter().find(|arg| HABITS.contains(arg))
    {
        return Err(usage_error(&format!("add has no {habit}"), "put -- before it"));
    }
    if let Some((flag, next)) = flag_followed_by_flag(name, &args) {
        let message = format!("{flag} needs a value, but is followed by {next}");
        return Err(usage_error(&message, &format!("write {flag}={next}")));
    }
    Ok(())
}

fn usage_error(message: &str, remedy: &str) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\nhint: to store that text, {remedy}\n"))
}

/// A flag of `subcommand` that takes a value, and the other flag that stands where the value should.
fn flag_followed_by_flag<'a>(subcommand: &str, args: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let suspects: Vec<_> = args
        .array_windows()
        .filter(|[flag, next]| flag.starts_with("--") && next.starts_with("--"))
        .collect();
    // Building every command's flags is slow, and most command lines have no suspects.
    if suspects.is_empty() {
        return None;
    }
    let mut cli = Cli::command();
    cli.build();
    let command = cli.find_subcommand(subcommand)?;
    let find = |flag: &str| command.get_arguments().find(|arg| arg.get_long() == flag.strip_prefix("--"));
    for &[flag, next] in suspects {
        let takes_value = find(flag).is_some_and(|arg| arg.get_action().takes_values());
        let next_without_value = next.split_once('=').map_or(next, |(name, _)| name);
        if takes_value && find(next_without_value).is_some() {
            return Some((flag, next));
        }
    }
    None
}

/// The first word that is not the program's name, a flag, or the value of the one flag that can come before it.
fn subcommand<'a>(args: &[&'a str]) -> Option<&'a str> {
    for &[previous, arg] in args.array_windows() {
        if previous != "--ledger-dir" && !arg.starts_with('-') {
            return Some(arg);
        }
    }
    None
}
