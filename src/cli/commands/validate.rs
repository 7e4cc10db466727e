use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use ulc::model::{Level, Lid};
use ulc::{Problem, in_parallel, text};

use crate::cli::args::{lids, parse};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Errors: a file that does not parse, or lacks a required field. Warnings: wrong shapes, \
placeholders, a stale state, bad links, repeated ids, missing files and docs, credentials and conflict copies.

Examples:
  ulc validate
  ulc validate --lid shop --strict"
)]
pub struct Args {
    /// Check this entry alone [default: every entry]
    #[arg(long, value_parser = parse::<Lid>, add = lids())]
    lid: Option<Lid>,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Output<'a> {
    ok: bool,
    entries: usize,
    errors: Vec<Finding<'a>>,
    warnings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    lid: &'a Lid,
    #[serde(flatten)]
    problem: Problem,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let listing = context.ledger().listing()?;
        let lids = self.lid.as_ref().map_or(&listing.lids[..], std::slice::from_ref);
        let mut output = Output { ok: true, entries: lids.len(), errors: Vec::new(), warnings: Vec::new() };
        for (lid, findings) in
            lids.iter().zip(in_parallel(lids, |lid| context.workspace.validate(lid, &listing)))
        {
            for (level, problem) in findings.0 {
                if level == Level::Error { &mut output.errors } else { &mut output.warnings }
                    .push(Finding { lid, problem });
            }
        }
        let orphans = listing.copies.iter().filter(|copy| self.lid.is_none() && !lids.contains(&copy.of));
        output.warnings.extend(orphans.map(|copy| Finding { lid: &copy.of, problem: copy.warning() }));
        output.ok = output.errors.is_empty() && (!self.strict || output.warnings.is_empty());

        if self.json {
            ui::print_json(&output)?;
        } else {
            output.errors.iter().for_each(|finding| ui::error(&finding.problem));
            ui::warn_all(output.warnings.iter().map(|finding| &finding.problem));
            let [entries, errors, warnings] =
                [(lids.len(), "entry"), (output.errors.len(), "error"), (output.warnings.len(), "warning")]
                    .map(|(count, noun)| text::count(count, noun));
            ui::print_line(&format!("Checked {entries}: {errors}, {warnings}"))?;
        }
        Ok(if output.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
