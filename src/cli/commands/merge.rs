//! `ulc merge`: mending conflict copies, conflict markers and writes that were saved over.

use std::process::ExitCode;

use anyhow::Result;
use ulc::model::Lid;
use ulc::project::VisibleEntries;
use ulc::store::ConflictCopy;
use ulc::{Problem, sync};

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    mut_arg("positional", |arg| arg.help("Merge this entry alone [default: every entry]")),
    after_help = "Merges each conflict copy into its entry, starting from the last version that they shared. If both \
changed the same value, the later change wins and the other value is kept as a note. The copy is then moved to \
.local/merged in the ledger. If an editor saved an old version over newer writes, those writes are restored too.

Examples:
  ulc merge
  ulc merge --markers    # after a git conflict in a team's ledger"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,
    /// Also merge the two sides of git's conflict markers
    #[arg(long)]
    markers: bool,

    /// Say what would be merged, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let only = self.entry.lid();
        let results = self.merge_all(context, only.as_ref())?;
        if results.is_empty() {
            if let Some(lid) = &only {
                context.ledger().ensure_has(lid)?;
            }
            ui::print_line("No changes: there is nothing to merge")?;
        }
        let verb = if self.dry_run { "Would merge" } else { "Merged" };
        let mut status = ExitCode::SUCCESS;
        for result in results {
            match result {
                Ok(what) => ui::print_line(&format!("{verb}: {what}"))?,
                Err(problem) => {
                    ui::error(&problem);
                    status = ExitCode::FAILURE;
                }
            }
        }
        Ok(status)
    }

    /// For each merge, a phrase that says what was merged, or why it failed. One failure does not stop the rest.
    fn merge_all(&self, context: &Context, only: Option<&Lid>) -> Result<Vec<Result<String, Problem>>> {
        let listing = context.ledger().listing()?;
        let is_wanted = |lid: &Lid| only.is_none_or(|wanted| wanted == lid);
        // An error must not quote another project's private entry.
        let reach = VisibleEntries::all_of(context.ledger(), Vec::new(), context.chosen(only.cloned())?);
        let mut results = Vec::new();
        for lid in listing.lids.iter().filter(|lid| is_wanted(lid)) {
            if let Err(error) = context.ledger().read(lid) {
                let result = self.resolve_markers(context, lid, error);
                results.push(result.map_err(|error| reach.discreet(lid, error.into())));
            } else if context.ledger().take_notices().contains_key(lid) {
                // Reading an entry leaves a notice if writes were saved over.
                results.push(self.restore_writes(context, lid).map_err(Problem::from));
            }
        }
        for copy in listing.copies.iter().filter(|copy| is_wanted(&copy.of)) {
            results.push(self.fold_in(context, copy).map_err(|error| reach.discreet(&copy.of, error.into())));
        }
        Ok(results)
    }

    fn restore_writes(&self, context: &Context, lid: &Lid) -> Result<String> {
        if !self.dry_run {
            // Opening an entry for writing is what restores them.
            context.ledger().lock()?.open(lid)?;
            context.tell_notices();
        }
        Ok(format!("the writes that were saved over into {lid}"))
    }

    /// For an entry that could not be read. If there are no markers to merge, `read_error` stands.
    fn resolve_markers(&self, context: &Context, lid: &Lid, read_error: anyhow::Error) -> Result<String> {
        if !self.markers {
            return Err(read_error);
        }
        let Some(merged) = sync::resolve_markers(context.ledger(), lid, self.dry_run)? else {
            return Err(read_error);
        };
        ui::warn_all(&merged.warnings);
        Ok(format!("the two sides of {lid}"))
    }

    fn fold_in(&self, context: &Context, copy: &ConflictCopy) -> Result<String> {
        if !self.dry_run {
            ui::warn_all(&sync::fold_in(context.ledger(), copy)?);
        }
        Ok(format!("\"{}\" into {}", copy.path.file_name().unwrap_or_default().display(), copy.of))
    }
}
