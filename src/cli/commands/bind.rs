use anyhow::Result;
use ulc::model::Lid;
use ulc::{Command, Problem, hint};

use crate::cli::args::{lids, parse};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Binds the git work tree around you, or else the current directory, so that commands there need \
no --lid. A linked worktree follows its main checkout unless it has a binding of its own.

Examples:
  ulc use shop
  ulc use --remove"
)]
pub struct Args {
    /// The entry to bind
    #[arg(value_name = "LID", required_unless_present_any = ["remove", "lid"], value_parser = parse::<Lid>, add = lids())]
    positional: Option<Lid>,

    /// The same as LID
    #[arg(long, conflicts_with = "positional", value_parser = parse::<Lid>, add = lids())]
    lid: Option<Lid>,

    /// Remove the binding that applies here
    #[arg(long, conflicts_with_all = ["positional", "lid"])]
    remove: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let workspace = &context.workspace;
        let own_binding = workspace.own_binding()?;
        let Some(lid) = self.positional.or(self.lid) else {
            let binding = own_binding.ok_or_else(|| {
                Problem::new("this directory has no binding of its own")
                    .hint(hint![Command::new("list"), " marks the entry that applies here"])
            })?;
            workspace.bind(&binding.dir, None)?;
            return ui::print_line(&format!("Unbound: {} from {}", binding.dir.display(), binding.lid));
        };
        context.ledger().ensure_has(&lid)?;
        let dir = workspace.bindable_dir()?;
        // A binding from before this was a repository would be nearer, and would still win.
        if let Some(nearer) = own_binding.filter(|binding| binding.dir != dir && binding.dir.starts_with(dir))
        {
            workspace.bind(&nearer.dir, None)?;
        }
        workspace.bind(dir, Some(&lid))?;
        ui::print_line(&format!("Bound: {} to {lid}", dir.display()))
    }
}
