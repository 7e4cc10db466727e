use std::path::PathBuf;

use anyhow::Result;
use ulc::meaning::Unavailable;
use ulc::model::{RecordId, RecordType, Standing};
use ulc::recall::{Focus, Found, Hit, Query, Subject, recall, telling_fields};
use ulc::{Command, hint, text};

use crate::cli::Context;
use crate::cli::args::{Filters, ShowSecrets, WhichEntry, WordsFlag, limit};
use crate::cli::ui::{self, BOLD, CYAN, DIM, PLAIN, Page};

#[derive(clap::Args)]
#[command(
    after_help = "Searches records, notes, goals, constraints and summaries. Ask in plain words: nothing in a \
question is syntax. Other projects' private entries are left out. It searches by words, and also by meaning once \
you have installed the model.

Environment:
  HF_ENDPOINT   a mirror of Hugging Face to download the model from

Examples:
  ulc recall --install-model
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

    /// Download the embedding model (24 MB), or copy it from a folder, to search by meaning too
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, conflicts_with_all = ["question", "json", "words"])]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    install_model: Option<Option<PathBuf>>,

    #[command(flatten)]
    pub search: Search,
}

// What `recall` and `ask` share.
#[derive(clap::Args)]
#[command(mut_arg("lid", |arg| arg.help("Search this entry alone [default: every entry]")))]
pub struct Search {
    /// What to look for
    #[arg(required = true, allow_hyphen_values = true)]
    question: Option<String>,

    /// More of the question, so that it needs no quotes
    #[arg(value_name = "WORDS")]
    more: Vec<String>,

    #[command(flatten)]
    pub entry: WhichEntry,
    /// Search every entry, which is the default
    #[arg(long, hide = true, conflicts_with_all = ["lid", "profile"])]
    all: bool,

    #[command(flatten)]
    pub words: WordsFlag,

    #[command(flatten)]
    filters: Filters,
}

impl Search {
    pub fn question(&self) -> String {
        self.question.iter().chain(&self.more).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    pub fn run(self, context: &Context, limit: usize, everything_up_to: Option<usize>) -> Result<Found> {
        let reach = context.reach(self.entry.lid())?;
        let query = Query {
            question: &self.question(),
            filter: self.filters.into_filter(context),
            meaning: context.workspace.meaning(),
            limit,
            everything_up_to,
        };
        let found = recall(&reach, query)?;
        ui::warn_all(&found.broken);
        ui::warn_all(&found.without_meaning.as_ref().map(Unavailable::warning));
        Ok(found)
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        if let Some(folder) = self.install_model {
            return super::install_model::run(context, folder.as_deref());
        }
        if RecordId::has_form(&self.search.question()) {
            ui::advise(hint![
                "to see the record with that id: ",
                Command::new("show").arg(self.search.question())
            ]);
        }
        let found = self.search.run(context, limit(self.limit), None)?;
        let hits = found.hits();
        if self.json {
            return self.secrets.print_json(&hits);
        }
        if hits.is_empty() {
            tell_of_no_matches(context, &found);
        }
        self.secrets.print(draw_hits(self.secrets.page(), &found, &hits))
    }
}

const MARGIN: &str = "    ";
const TEXT_BYTES: usize = 400;
const REASON_BYTES: usize = 240;

pub fn tell_of_no_matches(context: &Context, found: &Found) {
    ui::note(&match found.private {
        0 => "no matches".to_owned(),
        private => format!(
            "no matches; {} left out (name one with --lid to search it)",
            text::count(private, "private entry")
        ),
    });
    if let Some(hint) = context.workspace.hint_at_model() {
        ui::hint(&hint);
    }
}

pub fn draw_hits(mut page: Page, found: &Found, hits: &[Hit]) -> Page {
    let ranker = &found.ranker;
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
        let focus = Focus::on(hit, ranker);
        let text = focus.best_stretch(&page.field("text", &text), TEXT_BYTES);
        page.wrap_marked(MARGIN, if standing == Standing::Active { BOLD } else { DIM }, &text, marks);
        if let Subject::Record { logged, current } = &hit.subject {
            for (name, value) in
                telling_fields(logged.record, &["why"], Some(&focus), &mut page.redactor).iter().take(3)
            {
                let line = format!("{name}: {}", focus.best_stretch(&page.field(name, value), REASON_BYTES));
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
