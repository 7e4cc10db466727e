//! `ulc log`: the records, as a timeline.

use anyhow::Result;
use ulc::model::{self, Filter, Lid, ListedRecord, Logged, time};
use ulc::{Command, hint};

use crate::cli::Context;
use crate::cli::args::{Filters, ShowSecrets, WhichEntryByPosition, limit};
use crate::cli::ui::{self, BOLD, DIM, PLAIN, Page};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ulc log
  ulc log thesis
  ulc log --type decision,blocked --active
  ulc log --all --since 7d --agent claude-code
  ulc log --file src/cart -n 0 --json")]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,

    /// Show the records of every entry, except other projects' private entries
    #[arg(long, conflicts_with_all = ["positional", "lid", "profile"])]
    all: bool,

    /// How many to show; 0 for no limit
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 20)]
    limit: usize,

    /// How many to skip
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    offset: usize,

    /// Start from the oldest
    #[arg(long)]
    reverse: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secrets: ShowSecrets,

    #[command(flatten)]
    filters: Filters,
}

const MARGIN: &str = "        │           ";
/// A timeline is for scanning. `ulc show` has the rest.
const TEXT_BYTES: usize = 500;
const REASON_BYTES: usize = 240;

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let entries = if self.all {
            let (entries, broken) = context.visible_entries(None)?.open_all();
            ui::warn_all(&broken);
            entries
        } else {
            vec![context.ledger().read(&context.lid(self.entry.lid())?)?]
        };
        let filter = self.filters.into_filter(context);
        let paging =
            model::Paging { offset: self.offset, limit: limit(self.limit), oldest_first: self.reverse };
        let (records, has_more) = model::timeline(&entries, &filter, paging);
        if self.json {
            return self.secrets.print_json(&records);
        }
        self.secrets.print(draw(self.secrets.page(), &records, self.all))?;
        match records.len() {
            0 if filter == Filter::default() && self.offset == 0 => {
                ui::advise(hint!["no records yet; ", Command::new("add"), " appends one"])
            }
            0 if self.offset > 0 => ui::note("no more records"),
            0 => ui::note("no records match"),
            shown if has_more => ui::note(&format!("there are more: --offset {}", self.offset + shown)),
            _ => {}
        }
        Ok(())
    }
}

fn draw(mut page: Page, records: &[ListedRecord], names_entries: bool) -> Page {
    let mut last_day = None;
    for ListedRecord { lid, logged } in records {
        let stored = logged.record.at().unwrap_or_default();
        let at = time::parse(&stored);
        let day = at.map_or("undated".into(), |at| at.format("%F %a").to_string());
        if last_day.as_ref() != Some(&day) {
            if last_day.is_some() {
                page.put(PLAIN, "\n");
            }
            page.put(BOLD, &day).end_line();
            last_day = Some(day);
        }
        let clock = match at {
            Some(at) if stored.contains(':') => at.format("%R").to_string(),
            _ => String::new(),
        };
        page.put(DIM, &format!("  {clock:5} "));
        draw_record(&mut page, logged);

        let lid = if names_entries { Some(*lid) } else { None };
        // Times are shown as stored, so one from another zone would look out of order without its offset.
        let foreign_time = at.filter(|at| time::has_offset(&stored) && !time::is_local(*at));
        let footer = page.short(&footer(logged, lid, foreign_time), TEXT_BYTES);
        page.put(DIM, MARGIN).wrap(MARGIN, DIM, &footer);
    }
    page
}

/// The record's type and text, and then its reason and its next step.
fn draw_record(page: &mut Page, logged: &Logged) {
    let record = logged.record;
    let type_word = page.short(&record.type_word(), 20);
    page.bullet(logged).put(Page::colour_of(logged), &format!("{type_word:9} "));
    let prefix = match (record.retired_kind(), record.label()) {
        (Some(kind), Some(label)) => format!("({kind}, {label}) "),
        (Some(word), None) | (None, Some(word)) => format!("({word}) "),
        (None, None) => String::new(),
    };
    let text = prefix + &page.short(&record.text(), TEXT_BYTES);
    page.wrap(MARGIN, if logged.is_active() { PLAIN } else { DIM }, &text);
    for name in ["why", "next"] {
        if let Some(value) = record.gist(name, REASON_BYTES, &mut page.redactor) {
            let line = format!("{name}: {}", page.short(&value, REASON_BYTES));
            page.put(DIM, MARGIN).wrap(MARGIN, DIM, &line);
        }
    }
}

/// The line under a record: its id, where it came from, its tags and how it ended.
fn footer(logged: &Logged, lid: Option<&Lid>, foreign_time: Option<time::Time>) -> String {
    let record = logged.record;
    let mut parts = vec![record.id().into_owned()];
    parts.extend(lid.map(Lid::to_string));
    parts.extend(record.agent().map(String::from));
    parts.extend(record.field("ticket").map(String::from));
    let label = record.label();
    for tag in record.list("tags") {
        if Some(&tag) != label.as_ref() {
            parts.push(format!("#{tag}"));
        }
    }
    if let Some(at) = foreign_time {
        parts.push(format!("UTC{}", at.offset()));
    }
    parts.extend(logged.ending());
    parts.join(" · ")
}
