//! The marked passage in an agent's instruction file. The rest of that file is the user's.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{Place, Problem};

const START: &str = "<!-- ulc:start -->";
const END: &str = "<!-- ulc:end -->";

/// It holds nothing from the ledger or this machine, so it is safe to commit.
const BODY: &str = r#"
## Project ledger

This project's goals, constraints and decisions are kept with `ulc`. If `ulc` is not installed or has no entry for this folder, carry on without it.

- First run `ulc wake --no-docs`, unless its context block is already in the conversation.
- Read the grounding docs that the block lists. Honour them, and its constraints and decisions.
- Record each decision: `ulc add decision "<what>" --why "<reason>" --agent "<your name>"`
- To override a decision, say why, and add `--supersedes <its id>`.
- Before you stop: `ulc add handoff "<where things stand>" --next "<next step>" --agent "<your name>"`

"#;

/// Codex drops what comes after the first 32 KiB of instructions, so in a long file the passage goes first.
const LONG_FILE_BYTES: usize = 24_000;

/// `text` with the passage in it, or `None` if it is there already. `name` is for errors.
pub fn with_passage(text: &str, name: &str) -> Result<Option<String>, Problem> {
    if find(text, name)?.is_some() {
        return Ok(None);
    }
    let newline = newline_of(text);
    let passage = [START, "\n", BODY, END].concat().replace('\n', newline);
    let added = match text {
        "" => [&passage, newline].concat(),
        _ if text.len() > LONG_FILE_BYTES && !text.starts_with("---") => {
            [&passage, newline, newline, text].concat()
        }
        // The file ends as it did before, which is how removal knows what to leave.
        _ if text.ends_with('\n') => [text, newline, &passage, newline].concat(),
        _ => [text, newline, newline, &passage].concat(),
    };
    match find(&added, name)? {
        Some(_) => Ok(Some(added)),
        None => {
            Err(Problem::new(format!("{name} ends inside a code fence"))
                .hint("close the fence, then try again"))
        }
    }
}

/// `text` as it was before the passage, or `None` if it has none.
pub fn without_passage(text: &str, name: &str) -> Result<Option<String>, Problem> {
    let Some(passage) = find(text, name)? else { return Ok(None) };
    let (mut before, mut after) = (&text[..passage.start], &text[passage.end..]);
    let (newline, blank_line) = (newline_of(text), newline_of(text).repeat(2));
    if let Some(rest) =
        before.strip_suffix(&blank_line).filter(|_| after.is_empty() || after.starts_with(newline))
    {
        before = rest;
    } else {
        after = after
            .strip_prefix(&blank_line)
            .filter(|_| before.is_empty())
            .or(after.strip_prefix(newline))
            .unwrap_or(after);
    }
    Ok(Some([before, after].concat()))
}

fn newline_of(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// From the start marker to the end marker. Anything but one clean pair around our own words is refused.
fn find(text: &str, name: &str) -> Result<Option<Range<usize>>, Problem> {
    let refuse = |message: &str, span: &Range<usize>| {
        Err(Problem::new(message)
            .at(Place::new(name, text, span.clone()))
            .hint("keep what is yours, delete the rest of the passage with its markers, and try again"))
    };
    match &markers(text)[..] {
        [] => Ok(None),
        [(START, start), (END, end)] => {
            // Formatters change spacing and bullets, and that is no one's words.
            let words = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
            match words(&text[start.end..end.start]) == words(BODY) {
                true => Ok(Some(start.start..end.end)),
                false => refuse("the text between the ulc markers has been edited", start),
            }
        }
        [(_, only)] => refuse("this ulc marker has no partner", only),
        [.., (_, last)] => refuse("the ulc markers are doubled or out of order", last),
    }
}

/// The markers that stand alone on a line, outside code.
fn markers(text: &str) -> Vec<(&'static str, Range<usize>)> {
    if !text.contains("<!-- ulc:") {
        return Vec::new();
    }
    let events = Parser::new_ext(text, Options::empty()).into_offset_iter();
    let mut code = events
        .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
        .map(|(_, span)| span)
        .peekable();
    let (mut found, mut at) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        while code.next_if(|span| span.end <= at).is_some() {}
        let marker = [START, END].into_iter().find(|marker| line.trim_end() == *marker);
        if let Some(marker) = marker.filter(|_| code.peek().is_none_or(|span| span.start > at)) {
            found.push((marker, at..at + marker.len()));
        }
        at += line.len();
    }
    found
}
