//! `ulc add`: appending one record, or a batch of them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use ulc::change::{Author, Effect, Operation, Patch, Report};
use ulc::model::{Lid, NewRecord, RecordType, Severity, Standing, field, noun_for};
use ulc::text::{self, Limit};
use ulc::{Problem, json};

use crate::cli::args::{self, WhichEntry, WordsFlag};
use crate::cli::context::{or_stdin, read_stdin};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Prints the new record's id. A record is never changed; a later one supersedes or resolves it. \
To name a record, give its id, or any ending of the id that no other has.

Examples:
  ulc add decision \"Use Postgres for orders\" --why \"Refunds need transactions\"
  ulc add fact \"The bank settles at 17:00 UTC\"
  ulc add blocked \"No sandbox key from the bank\"
  ulc add done \"Got the sandbox key\" --resolves 0A3F
  ulc add handoff \"Cart is finished\" --next \"Start on payments\"
  ulc add --from records.jsonl"
)]
pub struct Args {
    /// What kind of record it is
    #[arg(value_name = "TYPE", required_unless_present = "from", ignore_case = true)]
    #[arg(value_parser = args::record_type())]
    record_type: Option<RecordType>,

    /// What was decided, done or found; - reads it from stdin
    #[arg(required_unless_present = "from", allow_hyphen_values = true)]
    text: Option<String>,

    #[command(flatten)]
    pub entry: WhichEntry,

    /// Add every record in a file of JSON Lines or a JSON array, in one write; - reads stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record_type", "text", "FieldFlags"])]
    from: Option<PathBuf>,

    #[command(flatten)]
    pub words: WordsFlag,

    #[command(flatten)]
    provenance: Provenance,

    #[command(flatten)]
    fields: FieldFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Fields")]
struct FieldFlags {
    /// The reason, which a decision must have; - reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,

    /// Something else that was considered; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    alternative: Vec<String>,

    /// Something that is still in doubt; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    uncertainty: Vec<String>,

    /// How sure you are, from 0 to 1
    #[arg(long, value_name = "0..1", allow_negative_numbers = true)]
    confidence: Option<f64>,

    /// The next step
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Option<String>,

    /// A file concerned, as PATH or PATH:LINE; can be repeated
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::FilePath)]
    file: Vec<String>,

    /// A label to filter by; can be repeated
    #[arg(long)]
    tag: Vec<String>,

    /// How much it matters; high and critical decisions are the last to be left out of a block
    #[arg(long, ignore_case = true, value_parser = args::severity())]
    severity: Option<Severity>,

    /// A grounding doc that guided it; can be repeated
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::FilePath)]
    doc: Vec<String>,

    /// How it follows those docs
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    alignment: Option<String>,

    /// What this replaces: an id, a handle, or a piece of its text; can be repeated
    #[arg(long, value_name = "ITEM")]
    supersedes: Vec<String>,

    /// A blocker, alert, question or goal that this ends; can be repeated
    #[arg(long, value_name = "ITEM")]
    resolves: Vec<String>,
}

// In a batch, each of these fills in the records that lack that field.
#[derive(clap::Args)]
#[command(next_help_heading = "Provenance")]
struct Provenance {
    /// Who writes it [default: $ULC_AGENT, the agent whose shell this is, or human]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,

    /// The model behind the agent
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// The session that it comes from [default: that of the agent whose shell this is]
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    /// A ticket or issue
    #[arg(long, value_name = "ID")]
    ticket: Option<String>,
}

impl Args {
    pub fn run(mut self, context: &Context) -> Result<ExitCode> {
        self.provenance.agent.get_or_insert_with(|| context.agent_or("human"));
        let lid = context.lid(self.entry.lid())?;
        if let Some(from) = &self.from {
            return add_batch(context, &lid, from, &self.provenance);
        }
        let text = or_stdin(&self.text.unwrap_or_default())?;
        let record = NewRecord::new(self.record_type.unwrap_or_default(), text);
        let mut record = self.provenance.fill(self.fields.fill(record, context)?);
        let mut names = Vec::new();
        let outcome = context.workspace.update(&lid, Author::Person, |patch| {
            for (field, _) in Standing::LINKS {
                let linked: Vec<_> =
                    record.list(field).iter().flat_map(|value| names_in(value, patch)).collect();
                record.set(field, linked);
                names.extend_from_slice(record.list(field));
            }
            patch.apply(Operation::Record(record))
        })?;
        tell_what_texts_meant(&outcome.report, &names);
        ui::warn_all(&outcome.report.warnings);
        ui::print_saved(&outcome.report.record_ids().concat());
        Ok(ExitCode::SUCCESS)
    }
}

/// The names in a flag's value. It is split at its commas only if the whole names nothing and no part has a space.
fn names_in(value: &str, patch: &Patch) -> Vec<String> {
    let parts: Vec<_> = value.split(',').map(|part| part.trim().to_owned()).collect();
    let is_a_list =
        parts.len() > 1 && patch.find(value).is_err() && parts.iter().all(|part| !part.contains(' '));
    if is_a_list { parts } else { vec![value.to_owned()] }
}

/// Says what each link that was given as text has ended, since the text may have matched the wrong item.
fn tell_what_texts_meant(report: &Report, names: &[String]) {
    let is_named_by_id =
        |id: &str| names.iter().any(|name| id.to_lowercase().ends_with(&name.to_lowercase()));
    for effect in &report.effects {
        let Effect::Recorded { ends, .. } = effect else { continue };
        for ended in ends.iter().filter(|ended| !is_named_by_id(&ended.id)) {
            ui::note(&format!(
                "{} the {} \"{}\"",
                ended.standing.verb(),
                noun_for(&ended.kind),
                text::excerpt(&ended.text, 200)
            ));
        }
    }
}

fn add_batch(context: &Context, lid: &Lid, from: &Path, provenance: &Provenance) -> Result<ExitCode> {
    let (name, input) = read_batch(from)?;
    let mut failures = Vec::new();
    let mut number = 0;
    let outcome = context.workspace.update(lid, Author::Batch, |patch| {
        json::for_each_in_batch(&input, &name, |line, item| {
            number += 1;
            if let Err(error) = add_from_batch(patch, item, provenance) {
                failures.push(Problem::from(error).about(format_args!("line {line}, record {number}")));
            }
        })?;
        Ok(())
    })?;
    if number == 0 {
        bail!(
            Problem::new(format!("there are no records in {name}"))
                .hint("give a JSON array, or one object on each line")
        );
    }
    tell_of_batch(&outcome.report, &failures);
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The name that messages give the batch, and its text.
fn read_batch(from: &Path) -> Result<(String, String)> {
    if from.as_os_str() == "-" {
        return Ok(("stdin".into(), read_stdin()?));
    }
    let name = from.to_string_lossy().into_owned();
    let file = File::open(from).with_context(|| format!("cannot read {name}"))?;
    let input = text::read_stream(file, &name, Limit::INPUT)?;
    Ok((name, input))
}

fn add_from_batch(
    patch: &mut Patch,
    item: Result<json::Node, Problem>,
    provenance: &Provenance,
) -> Result<()> {
    let record = provenance.fill(NewRecord::read(item?)?);
    patch.apply(Operation::Record(record))
}

fn tell_of_batch(report: &Report, failures: &[Problem]) {
    ui::warn_all(&report.warnings);
    for failure in failures {
        ui::error(failure);
    }
    let ids = report.record_ids();
    if !ids.is_empty() {
        ui::print_saved(&ids.join("\n"));
    }
    let added = report.effects.iter().filter(|it| matches!(it, Effect::Recorded { .. })).count();
    ui::note(&format!("{added} added, {} failed", failures.len()));
    if !ids.is_empty() && !failures.is_empty() {
        ui::note("the others are saved, so send only the failed ones again");
    }
}

impl FieldFlags {
    fn fill(self, new_record: NewRecord, context: &Context) -> Result<NewRecord> {
        let in_project =
            |files: &[String]| Vec::from_iter(files.iter().map(|it| context.workspace.file_in_project(it)));
        Ok(new_record
            .with(field::WHY, self.why.as_deref().map(or_stdin).transpose()?)
            .with(field::ALTERNATIVES, self.alternative)
            .with(field::UNCERTAINTIES, self.uncertainty)
            .with(field::CONFIDENCE, self.confidence)
            .with(field::NEXT, self.next)
            .with(field::FILES, in_project(&self.file))
            .with(field::TAGS, self.tag)
            .with(field::SEVERITY, self.severity)
            .with(field::DOCS, in_project(&self.doc))
            .with(field::ALIGNMENT, self.alignment)
            .with(field::SUPERSEDES, self.supersedes)
            .with(field::RESOLVES, self.resolves))
    }
}

impl Provenance {
    fn fill(&self, new_record: NewRecord) -> NewRecord {
        new_record
            .or_with(field::AGENT, self.agent.clone())
            .or_with(field::MODEL, self.model.clone())
            .or_with(field::SESSION, self.session.clone())
            .or_with(field::TICKET, self.ticket.clone())
    }
}
