use anyhow::Result;
use ulc::change::{Author, Operation};
use ulc::model::{Lid, List, PLACEHOLDER};
use ulc::{Command, Problem};

use crate::cli::args::parse;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(after_help = "Inside a git work tree that has no entry yet, the new entry is bound to it.

Examples:
  ulc init --lid shop --project Shop --summary \"Checkout rewrite\"
  ulc init --lid shop --project Shop --goal \"Ship guest checkout\" --constraint \"No new services\"")]
pub struct Args {
    /// The entry's name, which is also its file's
    #[arg(long, value_parser = parse::<Lid>)]
    lid: Lid,

    /// The project's name
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    project: String,

    /// What the project is [default: a TODO placeholder]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    summary: Option<String>,

    /// A goal; repeat it for more [default: a TODO placeholder]
    #[arg(long = "goal", value_name = "TEXT", allow_hyphen_values = true)]
    goals: Vec<String>,

    /// A constraint; repeat it for more
    #[arg(long = "constraint", value_name = "TEXT", allow_hyphen_values = true)]
    constraints: Vec<String>,

    /// Start again if the entry exists; `ulc undo` brings the old one back
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(mut self, context: &Context) -> Result<()> {
        if self.goals.is_empty() {
            self.goals.push(PLACEHOLDER.into());
        }
        let summary = self.summary.unwrap_or(PLACEHOLDER.into());
        let mut operations = vec![Operation::Begin { project: self.project, summary }];
        operations.extend(self.goals.iter().map(|goal| Operation::add(List::Goals, goal)));
        operations.extend(self.constraints.iter().map(|it| Operation::add(List::Constraints, it)));
        let outcome =
            context
                .ledger()
                .lock()?
                .open(&self.lid)?
                .create(Author::Person, self.force, |patch| patch.apply_all(operations))?;
        ui::warn_all(&outcome.report.warnings);
        ui::print_saved(&format!("Created: {}", context.ledger().path(&self.lid).display()));
        bind_work_tree(context, &self.lid);
        Ok(())
    }
}

/// Binds the git work tree to a new entry, unless it has one. The entry is saved whatever happens here.
pub fn bind_work_tree(context: &Context, lid: &Lid) {
    let workspace = &context.workspace;
    let Some(work_tree) = workspace.work_tree() else { return };
    let bind = || -> Result<()> {
        match workspace.binding()?.filter(|binding| context.ledger().has(&binding.lid)) {
            None => {
                workspace.bind(work_tree, Some(lid))?;
                ui::note(&format!("bound {} to {lid}", context.shorten(work_tree)));
            }
            Some(binding) if binding.lid != *lid => {
                let message = format!("{} stays bound to {}", context.shorten(&binding.dir), binding.lid);
                ui::warn(&Problem::new(message).hint(Command::new("use").arg(lid)));
            }
            Some(_) => {}
        }
        Ok(())
    };
    bind().unwrap_or_else(|error| ui::warn(&error.into()));
}
