use std::process::ExitCode;

use anyhow::Result;
use ulc::model::Lid;
use ulc::store::ConflictCopy;
use ulc::{Problem, sync};

use crate::cli::args::{lids, parse};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Records, notes and list items from both sides are kept. Where one value differs, the side changed \
later wins and the other value becomes a note. Each copy then moves to .local/merged in the ledger.

Examples:
  ulc merge
  ulc merge --markers    # after a git conflict in a team's ledger"
)]
pub struct Args {
    /// Merge this entry alone [default: every entry]
    #[arg(long, value_parser = parse::<Lid>, add = lids())]
    lid: Option<Lid>,

    /// Also merge the two sides of git's conflict markers
    #[arg(long)]
    markers: bool,

    /// Say what would be merged, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let listing = context.ledger().listing()?;
        let is_wanted = |lid: &Lid| self.lid.as_ref().is_none_or(|wanted| wanted == lid);
        let mut results = Vec::new();
        for lid in listing.lids.iter().filter(|lid| is_wanted(lid)) {
            results.extend(context.ledger().read(lid).err().map(|error| self.resolve(context, lid, error)));
        }
        results.extend(
            listing.copies.iter().filter(|copy| is_wanted(&copy.of)).map(|copy| self.fold_in(context, copy)),
        );
        if results.is_empty() {
            self.lid.as_ref().map(|lid| context.ledger().ensure_has(lid)).transpose()?;
            ui::print_line("No changes: there is nothing to merge")?;
        }
        let mut status = ExitCode::SUCCESS;
        for result in results {
            match result {
                Ok(what) => ui::print_line(&format!(
                    "{}: {what}",
                    if self.dry_run { "Would merge" } else { "Merged" }
                ))?,
                Err(error) => {
                    ui::error(&Problem::from(error));
                    status = ExitCode::FAILURE;
                }
            }
        }
        Ok(status)
    }

    /// For an entry that does not parse, because of `error`.
    fn resolve(&self, context: &Context, lid: &Lid, error: anyhow::Error) -> Result<String> {
        let merged =
            self.markers.then(|| sync::resolve_markers(context.ledger(), lid, self.dry_run)).transpose()?;
        ui::warn_all(&merged.flatten().ok_or(error)?.warnings);
        Ok(format!("the two sides of {lid}"))
    }

    fn fold_in(&self, context: &Context, copy: &ConflictCopy) -> Result<String> {
        if !self.dry_run {
            ui::warn_all(&sync::fold_in(context.ledger(), copy)?);
        }
        Ok(format!("\"{}\" into {}", copy.path.file_name().unwrap_or_default().display(), copy.of))
    }
}
