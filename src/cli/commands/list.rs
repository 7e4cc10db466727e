use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;
use ulc::model::{Entry, Lid, time};
use ulc::store::Ledger;
use ulc::{Problem, hint, in_parallel, text};
use unicode_width::UnicodeWidthStr;

use crate::cli::Context;
use crate::cli::ui::{self, BOLD, DIM, GREEN, PLAIN, Page};

#[derive(clap::Args)]
#[command(after_help = "A * marks the entry that is bound to this directory.

Examples:
  ulc list
  ulc list --json")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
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
        let listing = ledger.listing_by_name()?;
        let row = |entry: Entry| Row {
            lid: entry.lid().clone(),
            project: entry.project().into(),
            created_at: entry.created_at().into(),
            summary: entry.summary().into(),
            file: ledger.path(entry.lid()).display().to_string(),
            modified_at: entry.modified_at().map(String::from),
            private: entry.is_private(),
        };
        let (mut rows, mut warnings) =
            (Vec::new(), Vec::from_iter(listing.copies.iter().map(|copy| copy.warning())));
        for read in in_parallel(&listing.lids, |lid| {
            ledger.read(lid).map(|entry| (entry.first_missing_field(), row(entry)))
        }) {
            match read {
                Ok((missing, row)) => {
                    warnings.extend(missing);
                    rows.push(row);
                }
                Err(error) => warnings.push(Problem::from(error)),
            }
        }
        ui::warn_all(&warnings);
        rows.sort_by_cached_key(|row| Reverse(time::parse(&row.created_at)));
        if self.json {
            return ui::print_json(&Output { ledger_dir: ledger.dir().display().to_string(), entries: rows });
        }
        if listing.lids.is_empty() {
            ui::advise(hint![
                format!("no entries in {}\nhint: ", ledger.dir().display()),
                Ledger::first_init()
            ]);
        }
        draw(&rows, context.workspace.binding().ok().flatten().map(|binding| binding.lid)).print()
    }
}

fn draw(rows: &[Row], bound: Option<Lid>) -> Page {
    let cells: Vec<_> = rows
        .iter()
        .map(|row| {
            [
                row.lid.to_string(),
                text::one_line(&time::date_of(&row.created_at), 20),
                text::one_line(&row.project, 60),
            ]
        })
        .collect();
    let widths =
        [0, 1, 2].map(|column| cells.iter().map(|row| row[column].width()).max().unwrap_or(0).min(28));
    let mut page = Page::for_stdout();
    let room = page.room_after(widths.iter().sum::<usize>() + 8).unwrap_or(200);
    for (row, cells) in rows.iter().zip(&cells) {
        page.put(GREEN, if bound.as_ref() == Some(&row.lid) { "* " } else { "  " });
        for ((cell, width), style) in cells.iter().zip(widths).zip([BOLD, DIM, PLAIN]) {
            page.put(style, cell).put(PLAIN, &" ".repeat(width.saturating_sub(cell.width()) + 2));
        }
        let summary = if row.private { format!("(private) {}", row.summary) } else { row.summary.clone() };
        page.put(DIM, &text::one_line(&summary, room)).end_line();
    }
    page
}
