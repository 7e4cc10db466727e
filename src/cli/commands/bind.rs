use anyhow::{Result, bail};
use ulc::model::Lid;
use ulc::project::Precedence;
use ulc::{Command, Problem, hint};

use crate::cli::args::{lids, parse};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Binds the git work tree around you, or else the current directory, so that commands there need \
no --lid and no --ledger-dir. The binding follows the repository if you move it. A linked worktree follows its main \
checkout, and a submodule its parent, unless it has a binding of its own.

Examples:
  ulc use shop
  ulc use till --here                # one folder of a monorepo
  ulc use shop --ledger-dir .ledger  # a team's ledger
  ulc use --remove"
)]
pub struct Args {
    /// The entry to bind
    #[arg(value_name = "LID", required_unless_present_any = ["remove", "lid", "profile"], value_parser = parse::<Lid>, add = lids())]
    positional: Option<Lid>,
    /// The same as LID
    #[arg(long, conflicts_with = "positional", value_parser = parse::<Lid>, add = lids())]
    lid: Option<Lid>,
    /// Refused, with the reason
    #[arg(long, hide = true)]
    profile: bool,
    /// Bind this folder alone, and not the whole work tree
    #[arg(long)]
    here: bool,
    /// Remove the binding that applies here
    #[arg(long, conflicts_with_all = ["positional", "lid"])]
    remove: bool,
}

impl Args {
    pub fn named(&self) -> Option<Lid> {
        self.positional.clone().or(self.lid.clone())
    }

    pub fn run(self, context: &Context) -> Result<()> {
        if self.profile {
            let hint = hint![Command::new("wake --profile"), " prints it alone"];
            bail!(Problem::new("the profile is bound to no folder, since it joins every block").hint(hint));
        }
        let workspace = &context.workspace;
        let own_binding = workspace.binding()?.filter(|binding| binding.is_own);
        let Some(lid) = self.named() else {
            let binding =
                own_binding.filter(|it| !self.here || it.dir == workspace.cwd()).ok_or_else(|| {
                    Problem::new("this directory has no binding of its own")
                        .hint(hint![Command::new("list"), " marks the entry that applies here"])
                })?;
            workspace.unbind(&binding)?;
            return ui::print_line(&format!("Unbound: {} from {}", binding.dir.display(), binding.lid));
        };
        context.ledger().ensure_has(&lid)?;
        let dir = if self.here { workspace.existing_cwd()? } else { workspace.bindable_dir()? };
        // It is nearer, and would still win.
        if let Some(nearer) = own_binding.filter(|binding| binding.dir != dir && binding.dir.starts_with(dir))
        {
            workspace.unbind(&nearer)?;
            ui::note(&format!(
                "{} is no longer bound to {} by itself; --here does that",
                context.shorten(&nearer.dir),
                nearer.lid
            ));
        }
        workspace.bind(dir, &lid, Precedence::First)?;
        ui::print_line(&format!("Bound: {} to {lid}", dir.display()))
    }
}
