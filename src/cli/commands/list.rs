use std::borrow::Cow;
use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;
use ulc::model::{Entry, Lid, time};
use ulc::project::Reach;
use ulc::store::Ledger;
use ulc::{hint, in_parallel, text};
use unicode_width::UnicodeWidthStr;

use crate::cli::Context;
use crate::cli::args::ShowSecrets;
use crate::cli::ui::{self, BOLD, DIM, GREEN, PLAIN, Page};

#[derive(clap::Args)]
#[command(
    after_help = "A * marks the entry that is bound to this directory. Any other that is private shows only its lid and date.

Examples:
  ulc list
  ulc list --json"
)]
pub struct Args {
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
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let ledger = context.ledger();
        // A broken bindings file is no reason not to list.
        let reach = Reach::all(ledger, context.chosen(None).ok().flatten())?;
        let row = |entry: &Entry| {
            let shown = |text: Cow<str>| if reach.may_show(entry) { text.into() } else { String::new() };
            Row {
                lid: entry.lid().clone(),
                project: shown(entry.project()),
                created_at: entry.created_at().into(),
                summary: shown(entry.summary()),
                file: ledger.path(entry.lid()).display().to_string(),
                modified_at: entry.modified_at().map(String::from),
                private: entry.is_private(),
            }
        };
        let read = |lid: &Lid| {
            let entry = reach.read(lid)?;
            Ok((entry.first_missing_field().map(|problem| reach.discreet(lid, problem)), row(&entry)))
        };
        let (mut rows, mut warnings) = (Vec::new(), reach.warnings.clone());
        for result in in_parallel(reach.lids(), read) {
            match result {
                Ok((missing, row)) => {
                    warnings.extend(missing);
                    rows.push(row);
                }
                Err(problem) => warnings.push(problem),
            }
        }
        ui::warn_all(&warnings);
        rows.sort_by_cached_key(|row| Reverse(time::parse(&row.created_at)));
        if self.json {
            return self
                .secrets
                .print_json(&Output { ledger_dir: ledger.dir().display().to_string(), entries: rows });
        }
        if reach.lids().is_empty() {
            ui::advise(hint![
                format!("no entries in {}\nhint: ", ledger.dir().display()),
                Ledger::first_init()
            ]);
        }
        let bound = context.workspace.binding().ok().flatten().map(|binding| binding.lid);
        self.secrets.print(draw(self.secrets.page(), &rows, bound))
    }
}

fn draw(mut page: Page, rows: &[Row], bound: Option<Lid>) -> Page {
    let cells: Vec<_> = rows
        .iter()
        .map(|row| {
            [
                row.lid.to_string(),
                text::one_line(&time::date_of(&row.created_at), 20),
                page.short(&row.project, 60),
            ]
        })
        .collect();
    let widths =
        [0, 1, 2].map(|column| cells.iter().map(|row| row[column].width()).max().unwrap_or(0).min(28));
    let room = page.room_after(widths.iter().sum::<usize>() + 8).unwrap_or(200);
    for (row, cells) in rows.iter().zip(&cells) {
        page.put(GREEN, if bound.as_ref() == Some(&row.lid) { "* " } else { "  " });
        for ((cell, width), style) in cells.iter().zip(widths).zip([BOLD, DIM, PLAIN]) {
            page.put(style, cell).put(PLAIN, &" ".repeat(width.saturating_sub(cell.width()) + 2));
        }
        let label = if row.private { "(private) " } else { "" };
        let summary = label.to_owned() + &page.short(&row.summary, room);
        page.put(DIM, &text::one_line(&summary, room)).end_line();
    }
    page
}
