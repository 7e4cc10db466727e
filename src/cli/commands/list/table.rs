//! The table that `ulc list` prints, fitted to the width of the terminal.

use std::borrow::Cow;

use anstyle::Style;
use ulc::model::Lid;
use ulc::model::time::Time;
use ulc::text;
use unicode_width::UnicodeWidthStr;

use super::ListedEntry;
use crate::cli::ui::{BOLD, DIM, GREEN, PLAIN, Page, YELLOW};

const LONGEST_CELL: usize = 200;
/// In a terminal, a long lid or name must not push the other rows' columns aside.
const WIDEST_NAME: usize = 24;
/// Other columns make way if the last one would have less room than this.
const LEAST_ROOM: usize = 32;
const GAP: usize = 2;

/// The text of one row, ready for a terminal.
struct Cells {
    lid: String,
    name: String,
    when: String,
    open_items: String,
    /// The next step, or else the summary.
    state: String,
}

/// A column of width 0 is left out. The last column has whatever room is left.
struct ColumnWidths {
    lid: usize,
    name: usize,
    when: usize,
    open_items: usize,
}

pub fn draw(mut page: Page, entries: &[ListedEntry], bound: Option<Lid>, now: Time) -> Page {
    let mut rows: Vec<_> = entries.iter().map(|entry| Cells::of(entry, &mut page, now)).collect();
    let mut widths = ColumnWidths::of(&rows);
    if widths.is_cramped_on(&page) {
        widths.name = 0;
    }
    // Once they are in the last column, one row's open items take no room from the other rows.
    if widths.is_cramped_on(&page) {
        widths.open_items = 0;
        for cells in rows.iter_mut().filter(|cells| !cells.open_items.is_empty()) {
            cells.state = format!("{}. {}", cells.open_items, cells.state);
        }
    }
    for (entry, cells) in entries.iter().zip(&rows) {
        page.put(GREEN, if bound.as_ref() == Some(&entry.lid) { "* " } else { "  " });
        let room = page.width().unwrap_or(usize::MAX).saturating_sub(GAP);
        let mut line = TableLine { page: &mut page, room };
        // A lid is for typing, so it is cut only by the edge of the window.
        line.put_whole(BOLD, &cells.lid, widths.lid);
        line.put_in_column(PLAIN, &cells.name, widths.name);
        line.put_in_column(DIM, &cells.when, widths.when);
        line.put_in_column(YELLOW, &cells.open_items, widths.open_items);
        line.put_whole(if entry.next.is_some() { PLAIN } else { DIM }, &cells.state, 0);
        page.end_line();
    }
    page
}

impl Cells {
    fn of(entry: &ListedEntry, page: &mut Page, now: Time) -> Self {
        // The project's name would only repeat a lid that is the same.
        let name = if entry.project == entry.lid.as_str() { "" } else { &entry.project };
        Cells {
            lid: text::for_terminal(entry.lid.as_str()).into_owned(),
            name: text::for_terminal(&page.short(name, 60)).into_owned(),
            when: entry.active_at.map(|at| ago(at, now)).unwrap_or_default(),
            open_items: open_items(entry),
            state: text::for_terminal(&state(entry, page)).into_owned(),
        }
    }
}

fn open_items(entry: &ListedEntry) -> String {
    let mut counts = Vec::new();
    if entry.blockers > 0 {
        counts.push(text::count(entry.blockers, "blocker"));
    }
    if entry.questions > 0 {
        counts.push(text::count(entry.questions, "question"));
    }
    counts.join(", ")
}

fn state(entry: &ListedEntry, page: &mut Page) -> String {
    let private = if entry.private { "(private) " } else { "" };
    let archived = if entry.archived { "(archived) " } else { "" };
    let (label, text) = match &entry.next {
        Some(next) if entry.next_may_be_done => ("Next (may be done): ", next),
        Some(next) => ("Next: ", next),
        None => ("", &entry.summary),
    };
    format!("{private}{archived}{label}{}", page.short(text, LONGEST_CELL))
}

impl ColumnWidths {
    fn of(rows: &[Cells]) -> Self {
        let widest = |cell: fn(&Cells) -> &str| rows.iter().map(|row| cell(row).width()).max().unwrap_or(0);
        ColumnWidths {
            lid: widest(|row| &row.lid).min(WIDEST_NAME),
            name: widest(|row| &row.name).min(WIDEST_NAME),
            when: widest(|row| &row.when),
            open_items: widest(|row| &row.open_items),
        }
    }

    fn is_cramped_on(&self, page: &Page) -> bool {
        // There is a gap before each of the five columns.
        let used = self.lid + self.name + self.when + self.open_items + 5 * GAP;
        page.width().is_some_and(|width| width < used + LEAST_ROOM)
    }
}

/// A line that is being filled from the left.
struct TableLine<'a> {
    page: &'a mut Page,
    room: usize,
}

impl TableLine<'_> {
    /// Puts as much of `text` as the line has room for, padded to `width`.
    fn put_whole(&mut self, style: Style, text: &str, width: usize) {
        let cell = fitted(text, self.room);
        self.room -= cell.width();
        let padding = (width.saturating_sub(cell.width()) + GAP).min(self.room);
        self.room -= padding;
        self.page.put(style, &cell).put(PLAIN, &" ".repeat(padding));
    }

    /// On a terminal, `text` is also cut to `width`.
    fn put_in_column(&mut self, style: Style, text: &str, width: usize) {
        if width == 0 {
            return;
        }
        let most = if self.page.width().is_some() { width.min(self.room) } else { self.room };
        self.put_whole(style, &fitted(text, most), width);
    }
}

/// `text` in at most `columns`, which for wide characters is not its length.
fn fitted(text: &str, columns: usize) -> Cow<'_, str> {
    if text.width() <= columns {
        return text.into();
    }
    let ends = text.char_indices().map(|(at, _)| at);
    match ends.take_while(|end| text[..*end].width() < columns).last() {
        Some(end) if end > 0 => format!("{}…", text[..end].trim_end()).into(),
        _ => "".into(),
    }
}

fn ago(then: Time, now: Time) -> String {
    let day = then.with_timezone(now.offset()).date_naive();
    match (now.date_naive() - day).num_days() {
        ..=0 => "today".into(),
        1 => "yesterday".into(),
        days @ 2..=30 => format!("{days} days ago"),
        _ => then.date_naive().to_string(),
    }
}
