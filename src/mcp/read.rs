//! The four tools that only read, as plain text within a size.

use std::fmt::Write as _;

use anyhow::{Result, bail};
use ulc::model::{Entry, Logged, Paging, timeline};
use ulc::project::VisibleEntries;
use ulc::recall::{Excerpts, Query};
use ulc::text::{self, Redactor};
use ulc::wake::{Request, wake};
use ulc::{Command, Problem, hint};

use super::{MAX_RESULT_BYTES, Scope, arguments};

/// Leaves room for the last lines of a result.
const BODY_BYTES: usize = MAX_RESULT_BYTES - 1_000;
const ITEM_BYTES: usize = 700;
const ENTRIES_ABOVE_RECORDS: usize = 20;

pub fn resume(scope: &Scope, given: arguments::Resume) -> Result<String> {
    let request = Request {
        cap: Some(BODY_BYTES),
        about: given.about.filter(|it| !it.is_empty()),
        session: scope.caller.session.clone(),
        ..Request::default()
    };
    let block = wake(&scope.workspace, &scope.entry(given.lid.as_deref())?, &request)?;
    for warning in &block.warnings {
        super::log_warning(warning);
    }
    Ok(block.text)
}

pub fn recall(scope: &Scope, given: arguments::Recall, redactor: &mut Redactor) -> Result<String> {
    let selection = &given.selection;
    let reach = scope.reach(selection.lid.as_deref())?;
    let offset = selection.offset();
    let limit = selection.limit(10);
    let query = Query {
        question: &given.query,
        filter: selection.filter()?,
        meaning: scope.workspace.meaning(),
        // One more than is shown tells whether there is another page.
        limit: offset.saturating_add(limit + 1),
        everything_up_to: None,
    };
    let found = ulc::recall::recall(&reach, query)?;
    let mut last_lines = line_on_unread(&reach, &found.broken)?;
    let all_hits = found.hits();
    if let Some(unavailable) = &found.without_meaning {
        _ = writeln!(last_lines, "\nwarning: {}", text::clip(&unavailable.warning().message, 300));
    } else if all_hits.is_empty() && scope.workspace.hint_at_model().is_some() {
        let install = Command::new("recall --install-model");
        let advice =
            hint!["This search is by words, so try others. The user can add search by meaning: ", install];
        _ = writeln!(last_lines, "{advice}");
    }
    let hits = all_hits.get(offset..).unwrap_or_default();
    let mut excerpts = Excerpts { max_bytes: ITEM_BYTES, redactor };
    let items = hits.iter().take(limit).map(|hit| excerpts.hit(hit, &found.ranker));
    Ok(page(String::new(), items, offset, hits.len() > limit) + &last_lines)
}

pub fn list(scope: &Scope, given: arguments::ListRecords, redactor: &mut Redactor) -> Result<String> {
    let selection = &given.selection;
    let reach = scope.reach(selection.lid.as_deref())?;
    let offset = selection.offset();
    let limit = selection.limit(20);
    let (entries, broken) = reach.open_all();
    let unread = line_on_unread(&reach, &broken)?;
    if given.entries == Some(true) {
        let items = entries.iter().skip(offset).take(limit).map(|entry| entry_line(entry, redactor));
        let has_more = entries.len() > offset.saturating_add(limit);
        return Ok(page(String::new(), items, offset, has_more) + &unread);
    }
    let head = if offset == 0 { head_of_first_page(&entries, redactor) } else { String::new() };
    let (records, has_more) =
        timeline(&entries, &selection.filter()?, Paging { offset, limit, oldest_first: false });
    let mut excerpts = Excerpts { max_bytes: ITEM_BYTES, redactor };
    let shows_lids = entries.len() > 1;
    let items = records.iter().map(|it| excerpts.record(&it.logged, shows_lids.then_some(it.lid.as_str())));
    Ok(page(head, items, offset, has_more) + &unread)
}

fn head_of_first_page(entries: &[Entry], redactor: &mut Redactor) -> String {
    let mut head = String::from("Entries:\n");
    for entry in entries.iter().take(ENTRIES_ABOVE_RECORDS) {
        head += &entry_line(entry, redactor);
    }
    if entries.len() > ENTRIES_ABOVE_RECORDS {
        head += "Call with entries=true for the rest.\n";
    }
    head + "\nRecords, newest first:\n"
}

fn entry_line(entry: &Entry, redactor: &mut Redactor) -> String {
    let project = redactor.short(&entry.project(), 300, "a summary");
    let summary = redactor.short(&entry.summary(), 300, "a summary");
    let line = format!("{} ({project}): {summary}", entry.lid());
    format!("- {}\n", redactor.one_line(&line, 300, "a summary"))
}

pub fn show(scope: &Scope, given: arguments::Show, redactor: &mut Redactor) -> Result<String> {
    let entry = scope.reach(given.lid.as_deref())?.entry_with_record(&given.id)?;
    let log = entry.log();
    let logged = log.find(&given.id)?;
    let id = logged.record.id();
    let mut whole = format!("lid: {}\nstanding: {}\n", entry.lid(), logged.standing.word());
    for (name, value) in logged.record.fields() {
        let value = redactor.clean_field(&name, &value, &id).replace('\n', "\n  | ");
        _ = writeln!(whole, "{}: {value}", redactor.one_line(&name, ITEM_BYTES, &id));
    }
    let mut excerpts = Excerpts { max_bytes: ITEM_BYTES / 2, redactor };
    let later: Vec<Logged> = log.successors(logged.index).collect();
    for (heading, chain) in [("Replaced by, in order", later), ("It replaced", log.ancestors(logged.index))] {
        if !chain.is_empty() {
            _ = writeln!(whole, "\n{heading}:");
            whole.extend(chain.iter().map(|logged| excerpts.record(logged, None)));
        }
    }
    let start = whole.floor_char_boundary(given.offset.unwrap_or(0));
    let end = whole.floor_char_boundary(start + BODY_BYTES);
    let mut shown = whole[start..end].to_owned();
    if end < whole.len() {
        shown += &line_to_go_on(end);
    }
    Ok(shown)
}

/// `text` with as many `items` as fit after it, and where to go on from.
fn page(mut text: String, items: impl Iterator<Item = String>, offset: usize, has_more: bool) -> String {
    let mut shown = 0;
    for item in items {
        if text.len() + item.len() > BODY_BYTES {
            return text + &line_to_go_on(offset + shown);
        }
        text += &item;
        shown += 1;
    }
    if shown == 0 {
        text += "Nothing found.\n";
    } else if has_more {
        text += &line_to_go_on(offset + shown);
    }
    text
}

fn line_to_go_on(offset: usize) -> String {
    format!("\nThere is more: call again with offset={offset}.\n")
}

/// A broken entry may be a private one, so among several it is counted and never named.
fn line_on_unread(reach: &VisibleEntries, broken: &[Problem]) -> Result<String> {
    match (reach.lids(), broken) {
        (_, []) => Ok(String::new()),
        ([only], [problem]) if reach.is_chosen(only) => bail!(problem.clone()),
        _ => {
            let count = text::count(broken.len(), "entry");
            Ok(format!(
                "\n{}\n",
                hint![count, " could not be read; ", Command::new("validate"), " says why."]
            ))
        }
    }
}
