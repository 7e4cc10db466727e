use std::borrow::Cow;
use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;
use ulc::model::time::{self, Time};
use ulc::model::{Entry, Lid};
use ulc::project::Reach;
use ulc::{Command, Problem, hint, in_parallel, text};
use unicode_width::UnicodeWidthStr;

use crate::cli::Context;
use crate::cli::args::ShowSecrets;
use crate::cli::ui::{self, BOLD, DIM, GREEN, PLAIN, Page, YELLOW};

#[derive(clap::Args)]
#[command(
    after_help = "Shows when each project was last active, its open blockers and questions, and its next step or \
else its summary. A * marks the entry that is bound to this directory. Any other that is private shows none of its text.

Examples:
  ulc list
  ulc list --all --json"
)]
pub struct Args {
    /// Archived entries too, and your profile if it is in this ledger
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secrets: ShowSecrets,
}

#[derive(Serialize)]
struct Output {
    ledger_dir: String,
    entries: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    lid: Lid,
    project: String,
    created_at: String,
    summary: String,
    file: String,
    modified_at: Option<String>,
    private: bool,
    archived: bool,
    active_at: Option<Time>,
    next: Option<String>,
    next_may_be_done: bool,
    blockers: usize,
    questions: usize,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (ledger, now) = (context.ledger(), time::now());
        // A broken bindings file is no reason not to list.
        let reach = Reach::all(ledger, context.chosen(None).ok().flatten())?;
        let read = |lid: &Lid| -> Result<_, Problem> {
            let entry = reach.read(lid)?;
            let missing = entry.first_missing_field().map(|problem| reach.discreet(lid, problem));
            Ok((Row::of(&entry, context, reach.may_show(&entry), now), missing))
        };
        let (mut rows, mut warnings, mut archived) = (Vec::new(), reach.warnings.clone(), 0);
        for result in in_parallel(reach.lids(), read) {
            match result {
                Ok((row, _)) if !self.all && (row.archived || row.lid.is_profile()) => {
                    archived += usize::from(row.archived)
                }
                Ok((row, missing)) => {
                    warnings.extend(missing);
                    rows.push(row);
                }
                Err(problem) => warnings.push(problem),
            }
        }
        ui::warn_all(&warnings);
        rows.sort_by_key(|row| Reverse(row.active_at));
        if self.json {
            return self
                .secrets
                .print_json(&Output { ledger_dir: ledger.dir().display().to_string(), entries: rows });
        }
        let bound = context.workspace.binding().ok().flatten().map(|binding| binding.lid);
        self.secrets.print(draw(self.secrets.page(), &rows, bound, now))?;
        if archived > 0 {
            ui::advise(hint![format!("{archived} archived: "), Command::new("list --all")]);
        } else if rows.is_empty() && warnings.is_empty() {
            ui::advise(hint![
                format!("no entries in {}\nhint: ", ledger.dir().display()),
                Command::new("init")
            ]);
        }
        Ok(())
    }
}

impl Row {
    fn of(entry: &Entry, context: &Context, may_show: bool, now: Time) -> Self {
        let shown = |text: Cow<str>| if may_show { text.into() } else { String::new() };
        let overview = context.workspace.overview(entry, now);
        let next = if may_show { overview.next } else { None };
        Row {
            lid: entry.lid().clone(),
            project: shown(entry.project()),
            created_at: entry.created_at().into(),
            summary: shown(entry.summary()),
            file: context.ledger().path(entry.lid()).display().to_string(),
            modified_at: entry.modified_at().map(String::from),
            private: entry.is_private(),
            archived: entry.is_archived(),
            active_at: overview.active_at,
            next_may_be_done: next.is_some() && overview.next_may_be_done,
            next,
            blockers: overview.blockers,
            questions: overview.questions,
        }
    }

    /// The project's name, unless the lid has said it.
    fn name(&self) -> &str {
        if self.project == self.lid.as_str() { "" } else { &self.project }
    }

    fn open_items(&self) -> String {
        let counts = [(self.blockers, "blocker"), (self.questions, "question")];
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| text::count(*count, noun))
            .collect();
        counts.join(", ")
    }

    fn last_column(&self, page: &mut Page) -> String {
        let marks = [(self.private, "(private) "), (self.archived, "(archived) ")];
        let marks: String = marks.iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| *mark).collect();
        let (label, text) = match &self.next {
            Some(next) if self.next_may_be_done => ("Next (may be done): ", next),
            Some(next) => ("Next: ", next),
            None => ("", &self.summary),
        };
        marks + label + &page.short(text, LONGEST_CELL)
    }
}

const LONGEST_CELL: usize = 200;
/// In a terminal, a long lid or name must not push the other rows' columns aside.
const WIDEST_NAME: usize = 24;
/// The names make way if the next steps would have less room than this.
const LEAST_ROOM: usize = 32;
const GAP: usize = 2;

fn draw(mut page: Page, rows: &[Row], bound: Option<Lid>, now: Time) -> Page {
    let mut table = Vec::new();
    for row in rows {
        let when = row.active_at.map(|at| ago(at, now)).unwrap_or_default();
        let cells = [
            row.lid.to_string(),
            page.short(row.name(), 60),
            when,
            row.open_items(),
            row.last_column(&mut page),
        ];
        table.push(cells.map(|cell| text::for_terminal(&cell).into_owned()));
    }
    let widest = |column: usize| table.iter().map(|cells| cells[column].width()).max().unwrap_or(0);
    let mut widths = [widest(0).min(WIDEST_NAME), widest(1).min(WIDEST_NAME), widest(2), widest(3), 0];
    let is_cramped = |widths: &[usize]| {
        let used: usize = widths.iter().map(|width| width + GAP).sum();
        page.width().is_some_and(|width| width < used + LEAST_ROOM)
    };
    if is_cramped(&widths) {
        widths[1] = 0;
    }
    // Then one row's open items take no room from the other rows.
    if is_cramped(&widths) {
        widths[3] = 0;
        for cells in table.iter_mut().filter(|cells| !cells[3].is_empty()) {
            cells[4] = format!("{}. {}", cells[3], cells[4]);
        }
    }
    for (row, cells) in rows.iter().zip(&table) {
        let last_style = if row.next.is_some() { PLAIN } else { DIM };
        let mut room = page.width().unwrap_or(usize::MAX).saturating_sub(GAP);
        page.put(GREEN, if bound.as_ref() == Some(&row.lid) { "* " } else { "  " });
        for (column, style) in [BOLD, PLAIN, DIM, YELLOW, last_style].into_iter().enumerate() {
            let most = match column {
                // A lid is for typing, so it is cut only by the edge of the window.
                0 | 4 => room,
                _ if widths[column] == 0 => continue,
                _ if page.width().is_none() => room,
                _ => widths[column].min(room),
            };
            let cell = fitted(&cells[column], most);
            let padding = (widths[column].saturating_sub(cell.width()) + GAP).min(room - cell.width());
            page.put(style, &cell).put(PLAIN, &" ".repeat(padding));
            room -= cell.width() + padding;
        }
        page.end_line();
    }
    page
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
