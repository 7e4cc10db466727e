//! Ticking things off a list of everything that is in force.

use anyhow::{Context, Result};
use inquire::ui::RenderConfig;
use inquire::{InquireError, MultiSelect};
use ulc::model::{Branches, Current, Entry, Item, List, NoteDates, time};
use ulc::project::Workspace;
use ulc::text;

use super::{INTERRUPTED, Page};

/// The columns that the cursor and the box take.
const MARGIN: usize = 8;

/// The items that the person ticks. Escape ticks none, and Ctrl-C ends the program.
pub fn checklist<'a>(question: &str, workspace: &Workspace, entry: &'a Entry) -> Result<Vec<Item<'a>>> {
    let log = entry.log();
    let dates = entry.note_dates();
    let repository = workspace.repository(entry.lid());
    let mut items = Current::of(&log, repository.as_ref().map(|it| it as &dyn Branches)).items(&log);
    if items.is_empty() {
        super::note("nothing is in force");
        return Ok(items);
    }
    // Oldest first. Goals, constraints and instructions have no date, and most are as old as the entry.
    items.sort_by_cached_key(|item| match item {
        Item::InList(note) if note.list == List::Notes => {
            dates.of(&note.text).map_or(i64::MAX, |it| it.time().timestamp_millis())
        }
        Item::InList(_) => i64::MIN,
        Item::Record(logged) => logged.millis,
    });
    let room = Page::for_stderr().room_after(MARGIN).unwrap_or(72);
    let lines = items.iter().map(|item| line_for(item, &dates, room)).collect();
    let rows = terminal_size::terminal_size()
        .map_or(15, |(_, height)| usize::from(height.0).saturating_sub(4).max(3));
    let colours = if super::wants_colour(std::io::stderr()) {
        RenderConfig::default_colored()
    } else {
        RenderConfig::empty()
    };
    let answer = MultiSelect::new(question, lines)
        // Space ticks an item, so typing a filter of two words would tick one by accident.
        .without_filtering()
        .with_page_size(rows)
        .with_help_message("↑↓ move, Space ticks, Enter goes on, Esc leaves")
        .with_formatter(&|ticked| text::count(ticked.len(), "item"))
        .with_render_config(colours)
        .raw_prompt();
    match answer {
        Ok(ticked) => Ok(ticked.iter().map(|option| items[option.index].clone()).collect()),
        Err(InquireError::OperationCanceled) => Ok(Vec::new()),
        Err(InquireError::OperationInterrupted) => std::process::exit(INTERRUPTED),
        Err(error) => Err(error).context("cannot use the terminal"),
    }
}

fn line_for(item: &Item, dates: &NoteDates, room: usize) -> String {
    let date = match item {
        Item::InList(note) if note.list == List::Notes => {
            dates.of(&note.text).map(|it| time::date_of(&time::format(it.time())))
        }
        Item::InList(_) => None,
        Item::Record(logged) => logged.record.date(),
    };
    let start = format!("{:10}  {:11} ", date.unwrap_or_default(), text::one_line(&item.kind(), 11));
    let text = text::one_line(&text::for_terminal(&item.text()), room.saturating_sub(start.len()).max(20));
    text::for_terminal(&(start + &text)).into_owned()
}
