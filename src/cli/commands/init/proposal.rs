//! What a new entry starts with: what the flags give, then what the folder says, then what the person corrects.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ulc::model::{Entry, Lid, PLACEHOLDER};
use ulc::project::describe;
use ulc::store::main_checkout_of;
use ulc::{Command, Problem, hint, text};

use super::Args;
use crate::cli::Context;
use crate::cli::ui::{self, Keyboard};

pub struct Proposal {
    pub lid: Lid,
    pub project: String,
    pub summary: Option<String>,
    pub goals: Vec<String>,
    pub folder: FolderUses,
    /// What was taken from where.
    sources: Vec<String>,
}

#[derive(Default)]
pub struct FolderUses {
    /// The folder to take a summary from. The home folder is not read, and neither is another entry's.
    pub to_read: Option<PathBuf>,
    pub to_bind: Option<PathBuf>,
}

impl Proposal {
    pub fn for_folder(args: &Args, context: &Context) -> Result<Self> {
        if args.profile {
            return Ok(Proposal::for_profile(args));
        }
        let workspace = &context.workspace;
        let dir = args.extent().dir(workspace)?;
        // A linked worktree is usually named after its branch.
        let named_dir = main_checkout_of(dir).unwrap_or(dir.to_owned());
        let folder_name = named_dir.file_name().unwrap_or_default().to_string_lossy();
        let bound = context.binding_that_covers(dir, args.extent()).ok().flatten().map(|binding| binding.lid);
        let mut sources = Vec::new();

        let lid = match (args.named(), &bound) {
            (Some(lid), _) => lid,
            (None, Some(bound)) if args.force => bound.clone(),
            (None, Some(bound)) => bail!(already_bound(dir, bound, context)),
            (None, None) => {
                lid_for(args.project.as_deref().unwrap_or(&folder_name), &named_dir, args, context)?
            }
        };
        let is_named_after_folder =
            args.named().is_none() || Lid::from_name(&folder_name).as_ref() == Some(&lid);
        let project = match &args.project {
            Some(project) => project.clone(),
            None if is_named_after_folder => {
                sources.push(format!("the name \"{folder_name}\" is from the folder"));
                folder_name.into_owned()
            }
            None => lid.to_string(),
        };

        let is_a_project = !workspace.is_home(dir) && dir.parent().is_some();
        // Outside git, an entry with a name of its own may have nothing to do with the current directory.
        let is_meant =
            args.here || workspace.work_tree().is_some() || (is_named_after_folder && args.project.is_none());
        let mut folder = FolderUses::default();
        if is_a_project && bound.is_none_or(|bound| bound == lid) {
            folder.to_read = Some(dir.to_owned());
        }
        if is_a_project && is_meant {
            folder.to_bind = Some(dir.to_owned());
        }
        let summary = match (&args.summary, &folder.to_read) {
            (Some(summary), _) => Some(summary.clone()),
            (None, Some(dir)) => summary_from(dir, &mut sources),
            (None, None) => None,
        };
        // Scripts for the Node.js tool give --project, and expect a placeholder goal.
        let wants_placeholder = args.goals.is_empty() && args.project.is_some();
        let goals = if wants_placeholder { vec![PLACEHOLDER.into()] } else { args.goals.clone() };
        Ok(Proposal { lid, project, summary, goals, folder, sources })
    }

    fn for_profile(args: &Args) -> Self {
        let new = Entry::new_profile();
        Proposal {
            lid: Lid::profile(),
            project: args.project.clone().unwrap_or(new.project().into()),
            summary: args.summary.clone().or(Some(new.summary().into())),
            goals: args.goals.clone(),
            folder: FolderUses::default(),
            sources: Vec::new(),
        }
    }

    pub fn tell_sources(&self) {
        for source in &self.sources {
            ui::note(source);
        }
    }

    /// On a terminal, asks about each thing that no flag has settled.
    pub fn let_person_correct(&mut self, args: &Args, context: &Context) -> Result<()> {
        let Some(mut keyboard) = Keyboard::unless_scripted() else {
            return Ok(());
        };
        // Before the first question, so that no one types answers that cannot be saved.
        context.ledger().ensure_can_create(&self.lid, args.force)?;
        ui::note("Enter keeps what is there; Ctrl-C saves nothing.");
        let mut ask =
            |question: &str| keyboard.ask(question).map(|answer| answer.filter(|it| !it.is_empty()));
        if let Some(name) = ask(&format!("Name [{}]:", self.project))? {
            // The lid follows the new name, unless a flag has settled which entry this is.
            if args.named().is_none()
                && !args.force
                && let Some(lid) = Lid::from_name(&name)
                && is_free(&lid, context)
            {
                self.lid = lid;
            }
            self.project = name;
        }
        if args.summary.is_none() {
            let question = match &self.summary {
                Some(summary) => format!("Summary [{}]:", text::one_line(summary, 40)),
                None => "Summary, in a sentence:".into(),
            };
            self.summary = ask(&question)?.or(self.summary.take());
        }
        if self.goals.is_empty() {
            self.goals.extend(ask("First goal:")?);
        }
        Ok(())
    }
}

fn summary_from(dir: &Path, sources: &mut Vec<String>) -> Option<String> {
    let mut warnings = Vec::new();
    let found = describe::summary_of(dir, &mut warnings);
    ui::warn_all(&warnings);
    let found = found?;
    sources.push(format!("the summary is from {}: {}", found.source, text::excerpt(&found.text, 400)));
    Some(found.text)
}

fn is_free(lid: &Lid, context: &Context) -> bool {
    context.ledger().ensure_can_create(lid, false).is_ok()
}

/// Two projects can have folders of one name. The second gets its parent's name in front.
fn lid_for(name: &str, dir: &Path, args: &Args, context: &Context) -> Result<Lid> {
    let ledger = context.ledger();
    let Some(lid) = Lid::from_name(name) else {
        bail!(
            Problem::new(format!("\"{name}\" has no letters to make a lid of"))
                .hint(Command::new("init my-project"))
        );
    };
    if is_free(&lid, context) {
        return Ok(lid);
    }
    if ledger.has(&lid) && context.workspace.project_dir(&lid)?.is_none() {
        if args.force {
            return Ok(lid);
        }
        // It may well be this project's, from another machine or an earlier clone.
        let hint = hint![
            "if it is this project's: ",
            Command::new("use").arg(&lid),
            "; otherwise: ",
            Command::new("init LID")
        ];
        bail!(Problem::new(format!("the entry {lid} already exists, and is bound to no folder")).hint(hint));
    }
    if let Some(other) = context.workspace.project_dir(&lid)? {
        ui::advise(hint![
            format!("{lid} is the entry of {}; if this is the same project: ", context.shorten(other.path())),
            Command::new("use").arg(&lid)
        ]);
    }
    Ok(free_variant_of(&lid, dir, context).unwrap_or(lid))
}

/// `lid` behind the name of `dir`'s parent, or else with a number after it.
fn free_variant_of(lid: &Lid, dir: &Path, context: &Context) -> Option<Lid> {
    let parent = dir.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let numbered = (2..100).map(|serial| format!("{lid} {serial}"));
    let names = [format!("{parent} {lid}")].into_iter().chain(numbered);
    names.filter_map(|name| Lid::from_name(&name)).find(|variant| is_free(variant, context))
}

fn already_bound(dir: &Path, lid: &Lid, context: &Context) -> Problem {
    let another =
        if context.workspace.cwd() == dir { Command::new("init LID") } else { Command::new("init --here") };
    Problem::new(format!("{} already has the entry {lid}", context.shorten(dir))).hint(hint![
        Command::new("wake"),
        " prints its block; for another entry: ",
        another
    ])
}
