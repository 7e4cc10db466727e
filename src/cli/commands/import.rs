use std::path::PathBuf;

use anyhow::Result;
use clap::{Subcommand, ValueHint};
use ulc::change::Effect;
use ulc::import::adr::Collection;
use ulc::import::ledgersync::LedgerSync;
use ulc::import::{Source, import};
use ulc::model::List;
use ulc::project::ProjectDir;
use ulc::store::real_path;

use super::init::bind_new_entry;
use crate::cli::Context;
use crate::cli::args::WhichEntry;
use crate::cli::ui::{self, PLAIN, Page};

#[derive(clap::Args)]
#[command(after_help = "Creates --lid's entry if need be. Running it again adds only what is new or changed.

Examples:
  ulc import adr docs/adr --lid shop --dry-run
  ulc import adr DECISIONS.md
  ulc import ledgersync . --lid shop")]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntry,

    /// Show what would be added, and change nothing
    #[arg(long, global = true)]
    dry_run: bool,

    #[command(subcommand)]
    format: Format,
}

#[derive(Subcommand)]
enum Format {
    /// Decision records or RFCs, in Markdown, reStructuredText or AsciiDoc
    Adr {
        /// The folder of the records, with the folders inside it; or one file, such as DECISIONS.md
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
        let (workspace, lid) = (&context.workspace, context.lid(self.entry.lid())?);
        context.refuse_agent_the_profile(&lid)?;
        let (Format::Adr { dir } | Format::Ledgersync { dir }) = &self.format;
        let is_in_work_tree =
            workspace.work_tree().is_some_and(|top| real_path(dir).is_ok_and(|dir| dir.starts_with(top)));
        let will_bind = is_in_work_tree
            && !lid.is_profile()
            && !context.ledger().has(&lid)
            && workspace.binding()?.is_none();
        let project = workspace
            .project_dir(&lid)?
            .or(workspace.work_tree().filter(|_| will_bind).map(|top| ProjectDir::new(top.into())));
        let source: Box<dyn Source> = match &self.format {
            Format::Adr { dir } => Box::new(Collection::read(dir, workspace.home())?),
            Format::Ledgersync { dir } => Box::new(LedgerSync::read(dir, project.as_ref())?),
        };
        let outcome = import(context.ledger(), &lid, &*source, self.dry_run)?;
        for problem in source.passed_over() {
            match problem.hint {
                Some(_) => ui::warn(&problem.clone().about("passed over")),
                None => ui::note(&format!("passed over {problem}")),
            }
        }
        ui::warn_all(&outcome.report.warnings);
        if project.is_none()
            && outcome.report.effects.iter().any(|it| matches!(it, Effect::Added(List::Grounding, _)))
        {
            ui::warn(&ProjectDir::missing_for(&lid));
        }

        let (mut page, tally) = (Page::for_stdout(), &outcome.value);
        let is_shown = |it: &&Effect| {
            matches!(it, Effect::Added(..) | Effect::Retired { .. })
                || (self.dry_run && matches!(it, Effect::Recorded { .. }))
        };
        ui::effects(&mut page, None, outcome.report.effects.iter().filter(is_shown), false);
        if tally.created_entry && !self.dry_run {
            page.put(PLAIN, &format!("Created: {}", context.ledger().path(&lid).display())).end_line();
            context.unbind_others_from(&lid);
            if let (true, Some(top)) = (will_bind, workspace.work_tree()) {
                bind_new_entry(context, top, &lid, false);
            }
        }
        let counts = format!(
            "{} added, {} known, {} passed over",
            tally.added,
            tally.known,
            source.passed_over().len()
        );
        page.put(PLAIN, &format!("{}: {counts}", if self.dry_run { "Dry run" } else { "Imported" }))
            .end_line();
        page.print()
    }
}
