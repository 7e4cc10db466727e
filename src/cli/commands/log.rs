use anyhow::Result;
use ulc::model::{self, Filter, Listed, time};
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

    /// Every entry, less other projects' private ones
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
        let (entries, broken) = match self.all {
            true => context.reach(None)?.open_all(),
            false => (vec![context.ledger().read(&context.lid(self.entry.lid())?)?], Vec::new()),
        };
        ui::warn_all(&broken);
        let (filter, page) = (
            self.filters.into_filter(context),
            model::Paging { offset: self.offset, limit: limit(self.limit), oldest_first: self.reverse },
        );
        let (records, has_more) = model::timeline(&entries, &filter, page);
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

fn draw(mut page: Page, records: &[Listed], names_entries: bool) -> Page {
    let mut last_day = None;
    for Listed { lid, logged } in records {
        let record = logged.record;
        let stored = record.at().unwrap_or_default();
        let at = time::parse(&stored);
        let day = at.map_or("undated".into(), |at| at.format("%F %a").to_string());
        if last_day.as_ref() != Some(&day) {
            page.put(PLAIN, if last_day.is_some() { "\n" } else { "" }).put(BOLD, &day).end_line();
            last_day = Some(day);
        }
        let clock =
            at.filter(|_| stored.contains(':')).map(|at| at.format("%R").to_string()).unwrap_or_default();
        page.put(DIM, &format!("  {clock:5} ")).bullet(logged);
        let type_word = page.short(&record.type_word(), 20);
        page.put(Page::colour_of(logged), &format!("{type_word:9} "));
        let label = record.label();
        let retired_kind = record.retired_kind();
        let words: Vec<_> = retired_kind.as_deref().into_iter().chain(label.as_deref()).collect();
        let prefix = if words.is_empty() { String::new() } else { format!("({}) ", words.join(", ")) };
        let text = prefix + &page.short(&record.text(), TEXT_BYTES);
        page.wrap(MARGIN, if logged.is_active() { PLAIN } else { DIM }, &text);
        for name in ["why", "next"] {
            if let Some(value) = record.gist(name, REASON_BYTES, &mut page.redactor) {
                let line = format!("{name}: {}", page.short(&value, REASON_BYTES));
                page.put(DIM, MARGIN).wrap(MARGIN, DIM, &line);
            }
        }

        let mut facts = vec![record.id().into_owned()];
        facts.extend(names_entries.then(|| lid.to_string()));
        facts.extend(record.agent().into_iter().chain(record.field("ticket")).map(String::from));
        facts.extend(
            record.list("tags").filter(|tag| Some(tag) != label.as_ref()).map(|tag| format!("#{tag}")),
        );
        // Times are shown as stored, so one from another zone would look out of order.
        facts.extend(
            at.filter(|at| time::has_offset(&stored) && !time::is_local(*at))
                .map(|at| format!("UTC{}", at.offset())),
        );
        facts.extend(logged.ending());
        let facts = page.short(&facts.join(" · "), TEXT_BYTES);
        page.put(DIM, MARGIN).wrap(MARGIN, DIM, &facts);
    }
    page
}
