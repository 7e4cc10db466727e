//! `ulc use`: binding a folder to an entry.

use anyhow::{Result, bail};
use ulc::model::Lid;
use ulc::project::{Binding, Precedence};
use ulc::{Command, Problem, hint};

use crate::cli::args::{lids, parse};
use crate::cli::context::ProjectExtent;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Binds the git work tree around you, or else the current directory, so that commands there need \
no --lid and no --ledger-dir. The binding follows the repository if you move it. A linked worktree follows its main \
checkout, and a submodule follows its parent, unless either has a binding of its own.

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
    /// Accepted only so that the error can say why the profile cannot be bound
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
        let extent = ProjectExtent::from_here_flag(self.here);
        let own_binding = context.workspace.binding()?.filter(|binding| binding.is_own);
        match self.named() {
            Some(lid) => bind(context, &lid, extent, own_binding),
            None => unbind(context, extent, own_binding),
        }
    }
}

fn bind(context: &Context, lid: &Lid, extent: ProjectExtent, own_binding: Option<Binding>) -> Result<()> {
    let workspace = &context.workspace;
    context.ledger().ensure_has(lid)?;
    let dir = extent.dir(workspace)?;
    // The binding of a folder inside `dir` is nearer, and would win over the new one.
    if let Some(nearer) = own_binding
        && nearer.dir != dir
        && nearer.dir.starts_with(dir)
    {
        workspace.unbind(&nearer)?;
        ui::note(&format!(
            "{} is no longer bound to {} by itself; --here does that",
            context.shorten(&nearer.dir),
            nearer.lid
        ));
    }
    workspace.bind(dir, lid, Precedence::First)?;
    ui::print_line(&format!("Bound: {} to {lid}", dir.display()))
}

fn unbind(context: &Context, extent: ProjectExtent, own_binding: Option<Binding>) -> Result<()> {
    let is_meant =
        |binding: &Binding| extent == ProjectExtent::WorkTree || binding.dir == context.workspace.cwd();
    let Some(binding) = own_binding.filter(is_meant) else {
        let hint = hint![Command::new("list"), " marks the entry that applies here"];
        bail!(Problem::new("this directory has no binding of its own").hint(hint));
    };
    context.workspace.unbind(&binding)?;
    ui::print_line(&format!("Unbound: {} from {}", binding.dir.display(), binding.lid))
}
