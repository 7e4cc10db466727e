mod proposal;

use std::path::Path;

use anyhow::Result;
use ulc::change::{Author, Operation};
use ulc::model::{Lid, List, PLACEHOLDER};
use ulc::project::{Precedence, describe};
use ulc::{Command, Problem, hint};

use self::proposal::Proposal;
use crate::cli::args::parse;
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Takes the lid and the name from the project's folder, and the summary from its manifest or its \
README. A terminal lets you correct them. The folder is the git work tree around you, or else the current directory. \
The new entry is bound to it; outside git, only if it is named after the folder or you add --here.

Examples:
  ulc init
  ulc init thesis
  ulc init --lid shop --project Shop --summary \"Checkout rewrite\" --goal \"Ship guest checkout\""
)]
pub struct Args {
    /// The entry's name, which is also its file's [default: the folder's]
    #[arg(value_name = "LID", value_parser = parse::<Lid>)]
    positional: Option<Lid>,
    /// The same as LID
    #[arg(long, conflicts_with = "positional", value_parser = parse::<Lid>)]
    lid: Option<Lid>,
    /// Create your profile, which any write to it does too
    #[arg(long, conflicts_with_all = ["positional", "lid", "here"])]
    profile: bool,
    /// The project's name. With this, nothing is asked [default: the folder's, or the lid]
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
    /// Take this folder for the project, such as one package of a monorepo
    #[arg(long)]
    here: bool,
    /// Start again if the entry exists; `ulc undo` brings the old one back
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn named(&self) -> Option<Lid> {
        self.profile.then(Lid::profile).or(self.positional.clone()).or(self.lid.clone())
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let mut proposal = Proposal::for_folder(&self, context)?;
        context.mention_team_ledger();
        proposal.tell_sources();
        if self.project.is_none() && !self.profile {
            proposal.let_person_correct(&self, context)?;
        }
        let Proposal { lid, project, summary, goals, folder, .. } = proposal;
        let is_summary_missing = summary.is_none();
        let mut operations =
            vec![Operation::Begin { project, summary: summary.unwrap_or(PLACEHOLDER.into()) }];
        operations.extend(goals.iter().map(|goal| Operation::add(List::Goals, goal)));
        operations.extend(self.constraints.iter().map(|it| Operation::add(List::Constraints, it)));
        let create = |patch: &mut ulc::change::Patch| patch.apply_all(operations);
        let is_new = !context.ledger().has(&lid);
        context.refuse_agent_the_profile(&lid)?;
        if self.force && !is_new {
            context.refuse_agent("start an entry again")?;
        }
        let outcome = context.ledger().lock()?.open(&lid)?.create(Author::Person, self.force, create)?;
        ui::warn_all(&outcome.report.warnings);
        ui::print_saved(&format!("Created: {}", context.ledger().path(&lid).display()));

        if is_new {
            context.unbind_others_from(&lid);
        }
        let is_bound =
            folder.to_bind.as_ref().is_some_and(|dir| bind_new_entry(context, dir, &lid, self.here));
        if is_bound && context.workspace.seen_from(context.workspace.cwd()).has_default_ledger() {
            ui::hint_at_ledger(None);
        }
        let on_entry = |command: Command| if is_bound { command } else { command.of(&lid) };
        if let Some(dir) = &folder.to_read {
            mention_what_can_be_brought_in(context, dir, &lid, &on_entry);
        }
        if is_summary_missing && self.project.is_none() {
            ui::advise(hint![
                "to say what the project is: ",
                on_entry(Command::new("update")).flag("--summary", "What it is")
            ]);
        }
        ui::advise(hint!["next, to start a conversation: ", on_entry(Command::new("wake"))]);
        Ok(())
    }
}

fn mention_what_can_be_brought_in(
    context: &Context,
    dir: &Path,
    lid: &Lid,
    on_entry: &dyn Fn(Command) -> Command,
) {
    let from_here = |name: &str| context.path_from_here(&dir.join(name));
    if let Some(name) = describe::decisions_in(dir) {
        let import = Command::new("import adr").arg(from_here(name)).on(lid);
        ui::advise(hint![format!("{name} has decision records; to bring them in: "), import]);
    }
    let notes = describe::agent_notes_in(dir);
    if !notes.is_empty() {
        let debrief = notes
            .iter()
            .fold(on_entry(Command::new("debrief")).arg("--from"), |it, name| it.arg(from_here(name)));
        ui::advise(hint![
            format!("found notes for agents in {}; to have a model distil them: ", notes.join(", ")),
            debrief
        ]);
    }
}

/// Binds `dir` to a new entry, unless it has one, and says whether it is bound to that entry now.
/// The entry is saved whatever happens here.
pub fn bind_new_entry(context: &Context, dir: &Path, lid: &Lid, is_here: bool) -> bool {
    let workspace = &context.workspace;
    let bind = || -> Result<bool> {
        match context.binding_that_covers(dir, is_here)? {
            Some(binding) if binding.lid == *lid => return Ok(true),
            Some(binding) => {
                let message = format!("{} stays bound to {}", context.shorten(&binding.dir), binding.lid);
                ui::warn(&Problem::new(message).hint(Command::new("use").arg(lid)));
                return Ok(false);
            }
            None => workspace.bind(dir, lid, Precedence::Last)?,
        }
        ui::note(&format!("bound {} to {lid}", context.shorten(dir)));
        Ok(true)
    };
    bind().unwrap_or_else(|error| {
        ui::warn(&error.into());
        false
    })
}
