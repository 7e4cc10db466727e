use anyhow::Result;
use serde::Serialize;
use ulc::model::{Listed, Logged, RecordId, time};
use ulc::project::Reach;

use crate::cli::Context;
use crate::cli::args::{ShowSecrets, WhichEntry};
use crate::cli::ui::{self, BOLD, DIM, PLAIN, Page};

#[derive(clap::Args)]
#[command(
    after_help = "A whole id is looked for in every entry, so a record from `ulc recall` needs no --lid.

Examples:
  ulc show 0A3F
  ulc show 20270109-1630-0A3F --json"
)]
pub struct Args {
    /// The record's id, or any unique ending of it
    id: String,

    #[command(flatten)]
    pub entry: WhichEntry,

    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secrets: ShowSecrets,
}

#[derive(Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    record: Listed<'a>,
    chain: Chain<'a>,
}

/// Each nearest first.
#[derive(Serialize)]
struct Chain<'a> {
    replaces: Vec<Listed<'a>>,
    replaced_by: Vec<Listed<'a>>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let reach = match self.entry.lid() {
            None if RecordId::has_form(&self.id) => context.reach(None)?,
            flag => Reach::only(context.ledger(), context.lid_for_output_that_names_it(flag)?)?,
        };
        let entry = reach.entry_with_record(&self.id)?;
        let log = entry.log();
        let logged = log.find(&self.id)?;
        let (earlier, later): (_, Vec<_>) =
            (log.ancestors(logged.index), log.successors(logged.index).collect());
        if self.json {
            let listed = |logged| Listed { lid: entry.lid(), logged };
            let chain = Chain {
                replaces: earlier.into_iter().map(listed).collect(),
                replaced_by: later.into_iter().map(listed).collect(),
            };
            return self.secrets.print_json(&Output { record: listed(logged), chain });
        }

        let (mut page, record) = (self.secrets.page(), logged.record);
        page.put(Page::colour_of(&logged), &record.type_word()).put(BOLD, &format!(" {}", record.id()));
        page.put(
            DIM,
            &format!(" · {} · {}", entry.lid(), logged.ending().unwrap_or(logged.standing.word().into())),
        )
        .end_line()
        .end_line();
        page.put(PLAIN, "  ").wrap("  ", BOLD, &record.text()).end_line();
        let fields: Vec<_> =
            record.fields().filter(|(name, _)| !["id", "type", "text"].contains(&&**name)).collect();
        let width = fields.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(16);
        for (name, value) in fields {
            let value = page.field(&name, &value);
            page.put(DIM, &format!("  {name:width$}  ")).wrap(&" ".repeat(width + 4), PLAIN, &value);
        }
        if !(earlier.is_empty() && later.is_empty()) {
            let chain: Vec<_> = later.into_iter().rev().chain([logged]).chain(earlier).collect();
            draw_chain(page.end_line(), &chain, logged.index);
        }
        self.secrets.print(page)
    }
}

/// Newest at the top, each joined to what ended it.
fn draw_chain(page: &mut Page, chain: &[Logged], shown: usize) {
    for (at, logged) in chain.iter().enumerate() {
        let record = logged.record;
        if let Some((later, above)) = logged.ended_by.zip(at.checked_sub(1).map(|above| chain[above])) {
            let by = if later.id() == above.record.id() { String::new() } else { format!("{} ", later.id()) };
            page.put(DIM, &format!("  │ {by}{}", logged.standing.verb())).end_line();
        }
        let date = record.at().map(|at| time::date_of(&at) + "  ").unwrap_or_default();
        page.put(PLAIN, "  ").bullet(logged).put(DIM, &format!("{}  {date}", record.id()));
        let text = page.short(&record.text(), 100);
        page.put(if logged.index == shown { BOLD } else { PLAIN }, &text);
        page.put(ui::CYAN, if logged.index == shown { "  ◀ this" } else { "" }).end_line();
    }
}
