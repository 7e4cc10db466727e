//! `ulc import`: bringing in decision records or a LedgerSync project.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Subcommand, ValueHint};
use ulc::Problem;
use ulc::change::Effect;
use ulc::import::adr::Collection;
use ulc::import::ledgersync::LedgerSync;
use ulc::import::{Source, import};
use ulc::model::{Lid, List};
use ulc::project::ProjectDir;
use ulc::store::real_path;

use super::init::bind_new_entry;
use crate::cli::Context;
use crate::cli::args::WhichEntry;
use crate::cli::context::ProjectExtent;
use crate::cli::ui::{self, PLAIN, Page, RecordDetail};

#[derive(clap::Args)]
#[command(
    after_help = "If the entry that --lid names does not exist, it is created. Importing again adds only what is new or changed.

Examples:
  ulc import adr docs/adr --lid shop --dry-run
  ulc import adr DECISIONS.md
  ulc import ledgersync . --lid shop"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntry,

    /// Show what would be added, and change nothing
    #[arg(long, global = true)]
    dry_run: bool,

    #[command(subcommand)]
    source: ImportSource,
}

#[derive(Subcommand)]
enum ImportSource {
    /// Decision records or RFCs, in Markdown, reStructuredText or AsciiDoc
    Adr {
        /// A folder of records, including its subfolders, or one file such as DECISIONS.md
        #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
        dir: PathBuf,
    },
    /// A LedgerSync project's entries, constraints and grounding docs
    Ledgersync {
        /// The project's folder, which has .ledgersync in it
        #[arg(value_hint = ValueHint::DirPath)]
        dir: PathBuf,
    },
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let workspace = &context.workspace;
        let lid = context.lid(self.entry.lid())?;
        context.refuse_agent_the_profile(&lid)?;
        let dir_to_bind = self.dir_to_bind(context, &lid)?;
        let project = workspace.project_dir(&lid)?.or(dir_to_bind.map(|dir| ProjectDir::new(dir.into())));
        let source: Box<dyn Source> = match &self.source {
            ImportSource::Adr { dir } => Box::new(Collection::read(dir, workspace.home())?),
            ImportSource::Ledgersync { dir } => Box::new(LedgerSync::read(dir, project.as_ref())?),
        };
        let outcome = import(context.ledger(), &lid, &*source, self.dry_run)?;
        let (report, tally) = (&outcome.report, &outcome.value);

        tell_of_passed_over(source.passed_over());
        ui::warn_all(&report.warnings);
        let has_added_docs = report.effects.iter().any(|it| matches!(it, Effect::Added(List::Grounding, _)));
        if has_added_docs && project.is_none() {
            ui::warn(&ProjectDir::missing_for(&lid));
        }

        let mut page = Page::for_stdout();
        let shown = report.effects.iter().filter(|effect| self.shows(effect));
        ui::effects(&mut page, None, shown, RecordDetail::TextAndLabel);
        if tally.created_entry && !self.dry_run {
            page.put(PLAIN, &format!("Created: {}", context.ledger().path(&lid).display())).end_line();
            context.unbind_others_from(&lid);
            if let Some(dir) = dir_to_bind {
                bind_new_entry(context, dir, &lid, ProjectExtent::WorkTree);
            }
        }
        let verb = if self.dry_run { "Dry run" } else { "Imported" };
        let passed_over = source.passed_over().len();
        let counts = format!("{} added, {} known, {passed_over} passed over", tally.added, tally.known);
        page.put(PLAIN, &format!("{verb}: {counts}")).end_line();
        page.print()
    }

    /// A new entry is bound to the work tree around us, if the source is inside it and no binding applies yet.
    fn dir_to_bind<'a>(&self, context: &'a Context, lid: &Lid) -> Result<Option<&'a Path>> {
        let Some(top) = context.workspace.work_tree() else { return Ok(None) };
        let (ImportSource::Adr { dir } | ImportSource::Ledgersync { dir }) = &self.source;
        let is_in_work_tree = real_path(dir).is_ok_and(|dir| dir.starts_with(top));
        let is_new_project = !lid.is_profile() && !context.ledger().has(lid);
        if is_in_work_tree && is_new_project && context.workspace.binding()?.is_none() {
            Ok(Some(top))
        } else {
            Ok(None)
        }
    }

    /// There may be hundreds of records, so only a dry run lists them.
    fn shows(&self, effect: &Effect) -> bool {
        match effect {
            Effect::Added(..) | Effect::Retired { .. } => true,
            Effect::Recorded { .. } => self.dry_run,
            _ => false,
        }
    }
}

/// Only what the person can do something about is a warning.
fn tell_of_passed_over(problems: &[Problem]) {
    for problem in problems {
        if problem.hint.is_some() {
            ui::warn(&problem.clone().about("passed over"));
        } else {
            ui::note(&format!("passed over {problem}"));
        }
    }
}
