//! `ulc validate`: checking the entries for mistakes.

use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use ulc::model::{Level, Lid};
use ulc::project::Validation;
use ulc::{Problem, text};

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    mut_arg("positional", |arg| arg.help("Check this entry alone [default: every entry]")),
    after_help = "It is an error if a file does not parse, or lacks a required field. There are warnings for values of the \
wrong shape, placeholders, a stale state, bad links, repeated ids, missing files and docs, credentials, conflict copies, \
writes that were saved over, and drafts that were never saved.

Examples:
  ulc validate
  ulc validate --lid shop --strict"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ValidateJson {
    ok: bool,
    entries: usize,
    errors: Vec<EntryProblem>,
    warnings: Vec<EntryProblem>,
}

#[derive(Serialize)]
struct EntryProblem {
    lid: Lid,
    #[serde(flatten)]
    problem: Problem,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let only = self.entry.lid();
        let Validation { entries, by_entry } =
            context.workspace.validate(only.as_ref(), context.chosen(only.clone()).ok().flatten())?;
        let mut output = ValidateJson { ok: true, entries, errors: Vec::new(), warnings: Vec::new() };
        for (lid, findings) in by_entry {
            for (level, problem) in findings.0 {
                let list = if level == Level::Error { &mut output.errors } else { &mut output.warnings };
                list.push(EntryProblem { lid: lid.clone(), problem });
            }
        }
        output.ok = output.errors.is_empty() && (!self.strict || output.warnings.is_empty());

        if self.json {
            ui::print_json(&output)?;
        } else {
            for finding in &output.errors {
                ui::error(&finding.problem);
            }
            ui::warn_all(output.warnings.iter().map(|finding| &finding.problem));
            let entries = text::count(entries, "entry");
            let errors = text::count(output.errors.len(), "error");
            let warnings = text::count(output.warnings.len(), "warning");
            ui::print_line(&format!("Checked {entries}: {errors}, {warnings}"))?;
        }
        Ok(if output.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
