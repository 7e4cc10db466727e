//! `ulc sync`: exchanging entries with a git remote.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use ulc::store::real_path;
use ulc::sync::{Arrival, Synced, sync};

use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Commits, fetches, merges field by field and pushes, with your own git. Private entries are \
synced too, so use a private remote. A remote that holds anything but a ledger is refused. If a sync is cut short, \
the next one finishes it.

Examples:
  ulc sync --remote git@example.com:me/ledger.git    # once, on each machine
  ulc sync"
)]
pub struct Args {
    /// The git remote; later syncs remember it
    #[arg(long, value_name = "URL", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    remote: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let mut synced = Synced::default();
        let result = sync(context.ledger(), self.remote.map(with_absolute_path).as_deref(), &mut synced);
        ui::warn_all(&synced.warnings);
        for (lid, problem) in &synced.left_behind {
            let problem = context.ledger().without_private_text(lid, problem.clone());
            ui::error(&problem.about(format_args!("{lid} was not synced")));
        }
        if let Err(error) = context.workspace.follow_renaming(&synced.renamed) {
            ui::warn(&error.into());
        }
        for (old, new) in &synced.renamed {
            ui::print_line(&format!("Renamed: {old} to {new}"))?;
        }
        for (lid, received) in &synced.received {
            let verb = match received {
                Arrival::Added => "Added",
                Arrival::Updated => "Updated",
                Arrival::Merged => "Merged",
                Arrival::Deleted => "Deleted",
            };
            ui::print_line(&format!("{verb}: {lid}"))?;
        }
        // What a sync did before it failed is reported first.
        result?;
        ui::print_line(&format!("Synced: {} received, {} sent", synced.received.len(), synced.sent.len()))?;
        Ok(if synced.left_behind.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Git runs in the ledger's folder, where a relative path would mean something else.
fn with_absolute_path(remote: String) -> String {
    // Both `https://host/…` and `host:path` have a colon.
    let is_path = Path::new(&remote).exists() || !remote.contains(':');
    match real_path(Path::new(&remote)) {
        Ok(path) if is_path => path.display().to_string(),
        _ => remote,
    }
}
