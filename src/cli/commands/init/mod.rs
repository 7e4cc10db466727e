//! `ulc init`: creating an entry, and binding the project to it.

mod proposal;

use std::path::Path;

use anyhow::{Result, bail};
use ulc::change::{Author, Operation};
use ulc::model::{Lid, List, PLACEHOLDER};
use ulc::project::{Precedence, describe};
use ulc::{Command, Problem, hint};

use self::proposal::Proposal;
use crate::cli::args::parse;
use crate::cli::context::ProjectExtent;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "The project's folder is the git work tree around you, or else the current directory. The entry's lid \
and the project's name come from that folder's name, and the summary from its manifest or README. On a terminal you can \
correct them. The folder is then bound to the new entry. Outside git, it is bound only if the entry takes its name from the folder, \
or if you add --here.

Examples:
  ulc init
  ulc init thesis
  ulc init --lid shop --project Shop --summary \"Checkout rewrite\" --goal \"Ship guest checkout\""
)]
pub struct Args {
    /// The entry's name, which also names its file [default: the folder's name]
    #[arg(value_name = "LID", value_parser = parse::<Lid>)]
    positional: Option<Lid>,
    /// The same as LID
    #[arg(long, conflicts_with = "positional", value_parser = parse::<Lid>)]
    lid: Option<Lid>,
    /// Create your profile; the first write to it would also create it
    #[arg(long, conflicts_with_all = ["positional", "lid", "here"])]
    profile: bool,
    /// The project's name; giving it skips the questions [default: the folder's name, or the lid]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    project: Option<String>,
    /// What the project is [default: what the folder says, or a TODO placeholder]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    summary: Option<String>,
    /// A goal; repeat it for more [default with --project: a TODO placeholder]
    #[arg(long = "goal", value_name = "TEXT", allow_hyphen_values = true)]
    goals: Vec<String>,
    /// A constraint; repeat it for more
    #[arg(long = "constraint", value_name = "TEXT", allow_hyphen_values = true)]
    constraints: Vec<String>,
    /// Treat the current directory as the project, such as one package of a monorepo
    #[arg(long)]
    here: bool,
    /// Start again if the entry exists; `ulc undo` brings the old one back
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn named(&self) -> Option<Lid> {
        if self.profile { Some(Lid::profile()) } else { self.positional.clone().or(self.lid.clone()) }
    }

    fn extent(&self) -> ProjectExtent {
        ProjectExtent::from_here_flag(self.here)
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let mut proposal = Proposal::for_folder(&self, context)?;
        context.mention_team_ledger();
        proposal.tell_sources();
        if self.project.is_none() && !self.profile {
            proposal.let_person_correct(&self, context)?;
        }
        self.create(&proposal, context)?;

        let lid = &proposal.lid;
        let is_bound = match &proposal.folder.to_bind {
            Some(dir) => bind_new_entry(context, dir, lid, self.extent()),
            None => false,
        };
        // The binding remembers the ledger, so the commands in hints need not name it.
        if is_bound && context.workspace.seen_from(context.workspace.cwd()).has_default_ledger() {
            ui::hint_at_ledger(None);
        }
        let on_entry = |command: Command| if is_bound { command } else { command.of(lid) };
        if let Some(dir) = &proposal.folder.to_read {
            mention_what_can_be_brought_in(context, dir, lid, on_entry(Command::new("debrief")));
        }
        if proposal.summary.is_none() && self.project.is_none() {
            let update = on_entry(Command::new("update")).flag("--summary", "What it is");
            ui::advise(hint!["to say what the project is: ", update]);
        }
        ui::advise(hint!["next, to start a conversation: ", on_entry(Command::new("wake"))]);
        Ok(())
    }

    fn create(&self, proposal: &Proposal, context: &Context) -> Result<()> {
        let (ledger, lid) = (context.ledger(), &proposal.lid);
        let is_new = !ledger.has(lid);
        context.refuse_agent_the_profile(lid)?;
        if self.force && !is_new {
            context.refuse_agent("start an entry again")?;
        }
        let summary = proposal.summary.clone().unwrap_or(PLACEHOLDER.into());
        let mut operations = vec![Operation::Begin { project: proposal.project.clone(), summary }];
        operations.extend(proposal.goals.iter().map(|goal| Operation::add(List::Goals, goal)));
        operations.extend(self.constraints.iter().map(|it| Operation::add(List::Constraints, it)));
        let outcome = ledger
            .lock()?
            .open(lid)?
            .create(Author::Person, self.force, |patch| patch.apply_all(operations))?;
        ui::warn_all(&outcome.report.warnings);
        ui::print_saved(&format!("Created: {}", ledger.path(lid).display()));
        if is_new {
            context.unbind_others_from(lid);
        }
        Ok(())
    }
}

/// `debrief` is that command, aimed at the new entry.
fn mention_what_can_be_brought_in(context: &Context, dir: &Path, lid: &Lid, debrief: Command) {
    let from_here = |name: &str| context.path_from_here(&dir.join(name));
    if let Some(name) = describe::decisions_in(dir) {
        let import = Command::new("import adr").arg(from_here(name)).on(lid);
        ui::advise(hint![format!("{name} has decision records; to bring them in: "), import]);
    }
    let notes = describe::agent_notes_in(dir);
    if !notes.is_empty() {
        let mut debrief = debrief.arg("--from");
        for name in &notes {
            debrief = debrief.arg(from_here(name));
        }
        ui::advise(hint![
            format!("found notes for agents in {}; to have a model distil them: ", notes.join(", ")),
            debrief
        ]);
    }
}

/// Binds `dir` to a new entry, unless it already has one. Returns whether it is now bound to `lid`.
/// A failure is only a warning, since the entry has been saved.
pub fn bind_new_entry(context: &Context, dir: &Path, lid: &Lid, extent: ProjectExtent) -> bool {
    match bind_unless_taken(context, dir, lid, extent) {
        Ok(()) => true,
        Err(error) => {
            ui::warn(&error.into());
            false
        }
    }
}

fn bind_unless_taken(context: &Context, dir: &Path, lid: &Lid, extent: ProjectExtent) -> Result<()> {
    match context.binding_that_covers(dir, extent)? {
        Some(binding) if binding.lid == *lid => {}
        Some(binding) => {
            let message = format!("{} stays bound to {}", context.shorten(&binding.dir), binding.lid);
            bail!(Problem::new(message).hint(Command::new("use").arg(lid)));
        }
        None => {
            context.workspace.bind(dir, lid, Precedence::Last)?;
            ui::note(&format!("bound {} to {lid}", context.shorten(dir)));
        }
    }
    Ok(())
}
