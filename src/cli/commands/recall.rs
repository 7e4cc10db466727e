use anyhow::Result;
use ulc::model::{RecordId, RecordType, Standing};
use ulc::recall::{Found, Hit, Subject, around_matches, recall, telling_fields};
use ulc::{Command, hint, text};

use crate::cli::Context;
use crate::cli::args::{Filters, ShowSecrets, WhichEntry, limit};
use crate::cli::ui::{self, BOLD, CYAN, DIM, PLAIN, Page};

#[derive(clap::Args)]
#[command(
    after_help = "Searches records, notes, goals, constraints and summaries. Ask in plain words: nothing in a \
question is syntax. Other projects' private entries are left out.

Examples:
  ulc recall \"how have I handled OCR across projects?\"
  ulc recall retry backoff --type decision --active
  ulc recall \"C++\" --lid engine --json"
)]
pub struct Args {
    /// How many hits to show; 0 for no limit
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 10)]
    limit: usize,

    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secrets: ShowSecrets,

    #[command(flatten)]
    pub search: Search,
}

// What `recall` and `ask` share.
#[derive(clap::Args)]
#[command(mut_arg("lid", |arg| arg.help("Search this entry alone [default: every entry]")))]
pub struct Search {
    /// What to look for
    #[arg(allow_hyphen_values = true)]
    question: String,

    /// More of the question, so that it needs no quotes
    #[arg(value_name = "WORDS")]
    more: Vec<String>,

    #[command(flatten)]
    pub entry: WhichEntry,
    /// Search every entry, which is the default
    #[arg(long, hide = true, conflicts_with_all = ["lid", "profile"])]
    all: bool,

    #[command(flatten)]
    filters: Filters,
}

impl Search {
    pub fn question(&self) -> String {
        [std::slice::from_ref(&self.question), &self.more].concat().join(" ")
    }

    pub fn run(self, context: &Context, limit: usize) -> Result<Found> {
        let found = recall(
            &context.reach(self.entry.lid())?,
            &self.question(),
            &self.filters.into_filter(context),
            limit,
        )?;
        ui::warn_all(&found.broken);
        Ok(found)
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        if RecordId::has_form(&self.search.question()) {
            ui::advise(hint![
                "to see the record with that id: ",
                Command::new("show").arg(self.search.question())
            ]);
        }
        let found = self.search.run(context, limit(self.limit))?;
        let hits = found.hits();
        if self.json {
            return self.secrets.print_json(&hits);
        }
        self.secrets.print(draw_hits(self.secrets.page(), &found, &hits))
    }
}

const MARGIN: &str = "    ";
const TEXT_BYTES: usize = 400;
const REASON_BYTES: usize = 240;

pub fn draw_hits(mut page: Page, found: &Found, hits: &[Hit]) -> Page {
    if hits.is_empty() {
        let private = format!(
            "; {} left out (name one with --lid to search it)",
            text::count(found.private, "private entry")
        );
        ui::note(&format!("no matches{}", if found.private > 0 { &private } else { "" }));
    }
    let ranker = &*found.ranker;
    let marks = |line: &str| ranker.highlights(line);
    for (number, hit) in (1..).zip(hits) {
        page.put(PLAIN, if number > 1 { "\n" } else { "" }).put(DIM, &format!("{number:>2}. "));
        let (kind, text, date, standing) = match &hit.subject {
            Subject::Statement(it) => (it.kind.to_owned(), it.text.clone(), None, it.standing),
            Subject::Record { logged, .. } => {
                let record = logged.record;
                let label = record.label().map(|label| format!(" ({label})")).unwrap_or_default();
                (record.kind() + &label, record.text(), record.date(), logged.standing)
            }
        };
        let text = around_matches(ranker, &page.field("text", &text), TEXT_BYTES);
        page.wrap_marked(MARGIN, if standing == Standing::Active { BOLD } else { DIM }, &text, marks);
        if let Subject::Record { logged, current } = &hit.subject {
            for (name, value) in
                telling_fields(logged.record, &["why"], Some(ranker), &mut page.redactor).iter().take(3)
            {
                let line =
                    format!("{name}: {}", around_matches(ranker, &page.field(name, value), REASON_BYTES));
                page.put(DIM, MARGIN).wrap_marked(MARGIN, PLAIN, &line, marks);
            }
            if let Some(current) = current {
                let (verb, said) = match current.record_type() {
                    Some(RecordType::Retired) => {
                        ("retired", current.why().unwrap_or("no reason given".into()))
                    }
                    _ => (standing.word(), current.text()),
                };
                let line = format!("{verb} by {}: {}", current.id(), page.short(&said, REASON_BYTES));
                page.put(DIM, MARGIN).wrap(MARGIN, CYAN, &line);
            }
        }
        let project = page.short(&hit.entry.project(), 60);
        let facts = [Some(project), date, Some(kind), Some(standing.word().into()), Some(hit.id().into())];
        let facts = page.short(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "), TEXT_BYTES);
        page.put(DIM, MARGIN).wrap(MARGIN, DIM, &facts);
    }
    page
}
