use std::process::ExitCode;

use anyhow::Result;
use ulc::model::Lid;
use ulc::project::Reach;
use ulc::store::ConflictCopy;
use ulc::{Problem, sync};

use crate::cli::args::WhichEntryByPosition;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    mut_arg("positional", |arg| arg.help("Merge this entry alone [default: every entry]")),
    after_help = "Folds each copy of an entry into the entry, from the version at which the two parted. Where both \
changed one value, the later side wins and the other value becomes a note. Each copy then moves to .local/merged in \
the ledger. Writes that an editor saved over are restored too.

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
        let listing = context.ledger().listing()?;
        let is_wanted = |lid: &Lid| only.as_ref().is_none_or(|wanted| wanted == lid);
        let reach = Reach::all_of(context.ledger(), Vec::new(), context.chosen(only.clone())?);
        let discreet =
            |lid: &Lid, error: anyhow::Error| anyhow::Error::from(reach.discreet(lid, error.into()));
        let mut results = Vec::new();
        for lid in listing.lids.iter().filter(|lid| is_wanted(lid)) {
            results.extend(match context.ledger().read(lid) {
                Ok(_) => self.restore(context, lid).transpose(),
                Err(error) => Some(self.resolve(context, lid, error).map_err(|it| discreet(lid, it))),
            });
        }
        results.extend(
            listing
                .copies
                .iter()
                .filter(|copy| is_wanted(&copy.of))
                .map(|copy| self.fold_in(context, copy).map_err(|it| discreet(&copy.of, it))),
        );
        if results.is_empty() {
            only.as_ref().map(|lid| context.ledger().ensure_has(lid)).transpose()?;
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

    /// For an entry that has just been read, which leaves a notice if writes were saved over.
    fn restore(&self, context: &Context, lid: &Lid) -> Result<Option<String>> {
        let ledger = context.ledger();
        if !ledger.take_notices().contains_key(lid) {
            return Ok(None);
        }
        if !self.dry_run {
            ledger.lock()?.open(lid)?;
            context.tell_notices();
        }
        Ok(Some(format!("the writes that were saved over into {lid}")))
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
