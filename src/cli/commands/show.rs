//! `ulc show`: one record, with the chain that it is part of.

use anyhow::Result;
use serde::Serialize;
use ulc::model::{Lid, ListedRecord, Logged, RecordId, time};
use ulc::project::VisibleEntries;

use crate::cli::Context;
use crate::cli::args::{ShowSecrets, WhichEntry};
use crate::cli::ui::{self, BOLD, DIM, PLAIN, Page};

#[derive(clap::Args)]
#[command(
    after_help = "A whole id is looked for in every entry, so one that `ulc recall` printed needs no --lid.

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
struct ShowJson<'a> {
    #[serde(flatten)]
    record: ListedRecord<'a>,
    chain: Chain<'a>,
}

/// Each list begins with the record that is nearest to the one shown.
#[derive(Serialize)]
struct Chain<'a> {
    replaces: Vec<ListedRecord<'a>>,
    replaced_by: Vec<ListedRecord<'a>>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let reach = match self.entry.lid() {
            None if RecordId::has_form(&self.id) => context.visible_entries(None)?,
            flag => VisibleEntries::only(context.ledger(), context.lid_for_output_that_names_it(flag)?)?,
        };
        let entry = reach.entry_with_record(&self.id)?;
        let log = entry.log();
        let logged = log.find(&self.id)?;
        let earlier = log.ancestors(logged.index);
        let later: Vec<_> = log.successors(logged.index).collect();
        if self.json {
            let listed = |logged| ListedRecord { lid: entry.lid(), logged };
            let chain = Chain {
                replaces: earlier.into_iter().map(listed).collect(),
                replaced_by: later.into_iter().map(listed).collect(),
            };
            return self.secrets.print_json(&ShowJson { record: listed(logged), chain });
        }

        let mut page = self.secrets.page();
        draw_record(&mut page, entry.lid(), &logged);
        if !earlier.is_empty() || !later.is_empty() {
            let chain: Vec<_> = later.into_iter().rev().chain([logged]).chain(earlier).collect();
            draw_chain(page.end_line(), &chain, logged.index);
        }
        self.secrets.print(page)
    }
}

/// A heading, the text, and a table of the other fields.
fn draw_record(page: &mut Page, lid: &Lid, logged: &Logged) {
    let record = logged.record;
    let standing = logged.ending().unwrap_or(logged.standing.word().into());
    page.put(Page::colour_of(logged), &record.type_word()).put(BOLD, &format!(" {}", record.id()));
    page.put(DIM, &format!(" · {lid} · {standing}")).end_line().end_line();
    page.put(PLAIN, "  ").wrap("  ", BOLD, &record.text()).end_line();

    let fields: Vec<_> =
        record.fields().filter(|(name, _)| !["id", "type", "text"].contains(&&**name)).collect();
    let width = fields.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(16);
    for (name, value) in fields {
        let value = page.field(&name, &value);
        page.put(DIM, &format!("  {name:width$}  ")).wrap(&" ".repeat(width + 4), PLAIN, &value);
    }
}

/// Newest at the top, each joined to what ended it.
fn draw_chain(page: &mut Page, chain: &[Logged], shown: usize) {
    for (at, logged) in chain.iter().enumerate() {
        let record = logged.record;
        if at > 0
            && let Some(later) = logged.ended_by
        {
            // What ended it is named only if it is not the line above.
            let by = if later.id() == chain[at - 1].record.id() {
                String::new()
            } else {
                format!("{} ", later.id())
            };
            page.put(DIM, &format!("  │ {by}{}", logged.standing.verb())).end_line();
        }
        let date = record.at().map(|at| time::date_of(&at) + "  ").unwrap_or_default();
        page.put(PLAIN, "  ").bullet(logged).put(DIM, &format!("{}  {date}", record.id()));
        let text = page.short(&record.text(), 100);
        if logged.index == shown {
            page.put(BOLD, &text).put(ui::CYAN, "  ◀ this");
        } else {
            page.put(PLAIN, &text);
        }
        page.end_line();
    }
}
