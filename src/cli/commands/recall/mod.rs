//! `ulc recall`: searching the entries.

mod draw;
mod install_model;

use std::path::PathBuf;

use anyhow::Result;
use ulc::model::RecordId;
use ulc::recall::{Found, Query, recall};
use ulc::{Command, hint, text};

pub use self::draw::draw_hits;
use crate::cli::Context;
use crate::cli::args::{Filters, ShowSecrets, WhichEntry, WordsFlag, limit};
use crate::cli::ui;

#[derive(clap::Args)]
#[command(
    // clap would put <QUESTION> after --install-model, which takes none.
    override_usage = "ulc recall [OPTIONS] <QUESTION> [WORDS]...\n       ulc recall --install-model [FOLDER]",
    after_help = "Searches records, notes, goals, constraints and summaries. Ask in plain words; there are no \
operators or wildcards. Other projects' private entries are left out. It searches by words, and also by meaning once \
you have run `ulc recall --install-model`.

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

    /// Install the model for searching by meaning: download it (24 MB), or copy it from FOLDER
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, conflicts_with_all = ["question", "json", "words"])]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    // The outer option is the flag, and the inner one is its value.
    install_model: Option<Option<PathBuf>>,

    #[command(flatten)]
    pub search: SearchArgs,
}

// What `recall` and `ask` share.
#[derive(clap::Args)]
#[command(mut_arg("lid", |arg| arg.help("Search this entry alone [default: every entry]")))]
pub struct SearchArgs {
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

impl SearchArgs {
    pub fn question(&self) -> String {
        self.question.iter().chain(&self.more).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// A question may start with a dash, so clap takes the `-n4` of `ulc recall -n4 retries` for its first word.
    /// This takes it out again, unless it is the whole question or comes after `--`.
    fn take_leading_count(&mut self) -> Option<usize> {
        let first = self.question.as_deref()?;
        let count = first.strip_prefix("-n")?.trim_prefix('=').parse().ok()?;
        let is_among_flags = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == first);
        if !is_among_flags || self.more.is_empty() {
            return None;
        }
        self.question = Some(self.more.remove(0));
        Some(count)
    }

    /// `limit` and `everything_up_to` are as in [`Query`].
    pub fn run(self, context: &Context, limit: usize, everything_up_to: Option<usize>) -> Result<Found> {
        let reach = context.visible_entries(self.entry.lid())?;
        let query = Query {
            question: &self.question(),
            filter: self.filters.into_filter(context),
            meaning: context.workspace.meaning(),
            limit,
            everything_up_to,
        };
        let found = recall(&reach, query)?;
        ui::warn_all(&found.broken);
        if let Some(unavailable) = &found.without_meaning {
            ui::warn(&unavailable.warning());
        }
        Ok(found)
    }
}

impl Args {
    pub fn run(mut self, context: &Context) -> Result<()> {
        if let Some(folder) = self.install_model {
            return install_model::run(context, folder.as_deref());
        }
        if let Some(count) = self.search.take_leading_count() {
            self.limit = count;
        }
        let question = self.search.question();
        if RecordId::has_form(&question) {
            ui::advise(hint!["to see the record with that id: ", Command::new("show").arg(question)]);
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
