//! Flags that several commands share, so that one idea has one flag everywhere.

use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap_complete::{ArgValueCandidates, CompletionCandidate};
use serde::Serialize;
use ulc::Problem;
use ulc::agents::{AGENTS, Agent};
use ulc::meaning::{RankBy, Wait};
use ulc::model::{Bound, Filter, Lid, RecordType, Severity};
use ulc::text::Redactor;

use super::Context;
use super::ui::{self, Page};

#[derive(clap::Args)]
pub struct WhichEntry {
    /// The entry [default: $ULC_LID, the one bound here, or the only one]
    #[arg(long, global = true, value_parser = parse::<Lid>, add = lids())]
    lid: Option<Lid>,
    /// Use your profile: the entry whose style, instructions, constraints and facts are in every block
    #[arg(long, global = true, conflicts_with = "lid")]
    profile: bool,
}

impl WhichEntry {
    pub fn lid(&self) -> Option<Lid> {
        if self.profile { Some(Lid::profile()) } else { self.lid.clone() }
    }
}

#[derive(clap::Args)]
#[command(mut_arg("lid", |arg| arg.help("The same as LID")))]
pub struct WhichEntryByPosition {
    /// The entry [default: $ULC_LID, the one bound here, or the only one]
    #[arg(value_name = "LID", conflicts_with_all = ["lid", "profile"], value_parser = parse::<Lid>, add = lids())]
    positional: Option<Lid>,
    #[command(flatten)]
    flags: WhichEntry,
}

impl WhichEntryByPosition {
    pub fn lid(&self) -> Option<Lid> {
        self.positional.clone().or(self.flags.lid())
    }
}

#[derive(clap::Args)]
pub struct ShowSecrets {
    /// Do not redact credentials, even when the output is not a terminal
    #[arg(long)]
    show_secrets: bool,
}

impl ShowSecrets {
    pub fn page(&self) -> Page {
        let page = Page::for_stdout();
        if self.show_secrets { page.with_redactor(Redactor::new(true)) } else { page }
    }

    /// Warns if anything was redacted, since a script that copies the output would not otherwise know.
    pub fn print(&self, page: Page) -> anyhow::Result<()> {
        if page.redactor.has_redacted() {
            let message = "redacted what looks like a credential, since the output is not a terminal";
            ui::warn(&Problem::new(message).hint("add --show-secrets to get the text as it is stored"));
        }
        page.print()
    }

    pub fn print_json(&self, value: &impl Serialize) -> anyhow::Result<()> {
        self.print(self.page().with_json(value)?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// Only these types, separated by commas
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',', value_parser = type_word, add = record_types())]
    types: Vec<String>,

    /// Only records by this agent
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,

    /// Only records from this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    /// Only records for this ticket
    #[arg(long, value_name = "ID")]
    ticket: Option<String>,

    /// Only records with this tag; repeat it to require several
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,

    /// Only records that name this file, or a file in this folder
    #[arg(long, value_name = "PATH")]
    file: Option<String>,

    /// Only records from this date or age on: 2027-01-31, today, yesterday, 12h, 7d, 2w
    #[arg(long, value_name = "WHEN", value_parser = parse::<Bound>)]
    since: Option<Bound>,

    /// Only records up to and including this date or age
    #[arg(long, value_name = "WHEN", value_parser = parse::<Bound>)]
    until: Option<Bound>,

    /// Leave out what is superseded, resolved or retired
    #[arg(long)]
    active: bool,
}

impl Filters {
    pub fn into_filter(self, context: &Context) -> Filter {
        let Filters { types, agent, session, ticket, tags, file, since, until, active } = self;
        let file = file.map(|file| context.workspace.file_in_project(&file));
        Filter { types, agent, session, ticket, tags, file, since, until, active_only: active }
    }
}

#[derive(clap::Args)]
pub struct WordsFlag {
    /// Compare by words alone, even if the embedding model is installed
    #[arg(long)]
    words: bool,
}

impl WordsFlag {
    pub fn rank_by(&self, wait: Wait) -> RankBy {
        if self.words { RankBy::Words } else { RankBy::WordsAndMeaning(wait) }
    }
}

/// For `-n`, where 0 is no limit.
pub fn limit(number: usize) -> usize {
    if number == 0 { usize::MAX } else { number }
}

/// Parses a value so that clap's error ends in the problem's hint.
pub fn parse<T: FromStr<Err = Problem>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|problem: Problem| problem.with_hint_text())
}

fn type_word(word: &str) -> Result<String, String> {
    Filter::type_word(word).map_err(|problem| problem.with_hint_text())
}

pub fn severity() -> impl TypedValueParser<Value = Severity> {
    one_of(Severity::WORDS.iter().copied(), Severity::of_word)
}

pub fn record_type() -> impl TypedValueParser<Value = RecordType> {
    one_of(RecordType::words_to_add(), RecordType::of_word)
}

pub fn agent() -> impl TypedValueParser<Value = &'static Agent> {
    one_of(AGENTS.iter().map(|agent| agent.name), Agent::named)
}

/// A parser that accepts one of `words`. Help and completion list them.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    words: impl IntoIterator<Item = &'static str>,
    value_of: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    let words = clap::builder::PossibleValuesParser::new(words.into_iter().map(PossibleValue::new));
    words.try_map(move |word| value_of(&word).ok_or("not a known word"))
}

fn record_types() -> ArgValueCandidates {
    ArgValueCandidates::new(|| RecordType::WORDS.iter().map(CompletionCandidate::new).collect())
}

pub fn lids() -> ArgValueCandidates {
    ArgValueCandidates::new(|| {
        // The line being completed arrives as arguments, and may name another ledger.
        let ledger_dir = std::env::args_os().skip_while(|arg| arg != "--ledger-dir").nth(1);
        let listing = Context::new(ledger_dir.map(Into::into)).and_then(|context| context.ledger().listing());
        listing
            .unwrap_or_default()
            .lids
            .iter()
            .filter(|lid| !lid.is_profile())
            .map(|lid| CompletionCandidate::new(lid.as_str()))
            .collect()
    })
}
