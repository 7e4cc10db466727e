//! Credentials that are given by position, to a command or a function that is known to take one.

use super::rules::{CALLS_WITH_SECRET, COMMANDS_WITH_SECRET, READERS_OF_SECRET, is_among};
use super::spelling::{is_prose, parts};
use super::value::PossibleSecret;
use super::verdict::{is_identifier, stands_for_a_secret};
use super::{NEAR, Word, first_bytes, first_line, is_blank, span_in};

pub fn credential_after(word: Word<'_>) -> Option<&str> {
    let after = word.after();
    let value = if let Some(arguments) = after.strip_prefix('(').or(after.strip_prefix("=(")) {
        last_literal_of_call(word.text, arguments)?
    } else if ["echo", "printf"].contains(&word.text) {
        piped_to_a_reader(after)?
    } else {
        let command = COMMANDS_WITH_SECRET.iter().find(|command| command.name == word.text)?;
        nth_argument(after.strip_prefix(command.subcommand)?, command.arguments_before)?
    };
    let is_secret = value.text.len() >= 6 && !is_prose(value.text) && !is_identifier(value.text);
    (is_secret && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}

/// As in `login("me", "x")`. The first argument is a user, an address or what is to be signed.
fn last_literal_of_call<'a>(callee: &str, arguments: &'a str) -> Option<PossibleSecret<'a>> {
    if !is_among(parts(callee).last()?, CALLS_WITH_SECRET) {
        return None;
    }
    let line = first_line(first_bytes(arguments, NEAR));
    for (comma, _) in line.match_indices(',') {
        let value = PossibleSecret::at(arguments[comma + 1..].trim_start_matches(is_blank), None);
        // The rest of the line begins with the closing quote.
        if value.is_quoted && value.rest_of_line().get(1..).is_some_and(|rest| rest.starts_with(')')) {
            return Some(value);
        }
    }
    None
}

/// As in `echo "x" | docker login --password-stdin`.
fn piped_to_a_reader(arguments: &str) -> Option<PossibleSecret<'_>> {
    let (_, reader) = first_line(first_bytes(arguments, NEAR)).rsplit_once("| ")?;
    let is_reader = reader.split_whitespace().any(|word| READERS_OF_SECRET.contains(&word));
    if is_reader { nth_argument(arguments, 0) } else { None }
}

/// The argument after `skipped` others, not counting flags.
fn nth_argument(arguments: &str, skipped: usize) -> Option<PossibleSecret<'_>> {
    if !arguments.starts_with(is_blank) {
        return None;
    }
    let is_flag = |word: &str| word.starts_with('-') && is_prose(word);
    let words = first_line(first_bytes(arguments, NEAR)).split_whitespace();
    let word = words.filter(|word| !is_flag(word)).nth(skipped)?;
    Some(PossibleSecret::at(&arguments[span_in(arguments, word).start..], None))
}
