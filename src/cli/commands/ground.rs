use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use serde::Serialize;
use ulc::change::{Author, Operation, Patch};
use ulc::model::{Lid, List};
use ulc::project::ProjectDir;
use ulc::{Command, Problem, hint};

use crate::cli::args::{WhichEntry, lids, parse};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "A pasted block carries these docs whole; agents are given their paths. Each must be text, at \
most 1 MiB, and inside the directory that the entry is bound to.

Examples:
  ulc ground add docs/philosophy.md
  ulc ground list
  ulc ground remove docs/philosophy.md"
)]
pub struct Args {
    #[command(flatten)]
    entry: WhichEntry,

    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Add grounding docs
    Add {
        /// The docs, from where you stand
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// List the grounding docs
    List {
        /// The same as --lid
        #[arg(value_name = "LID", value_parser = parse::<Lid>, add = lids())]
        positional: Option<Lid>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove grounding docs from the entry; their files stay
    Remove {
        /// The docs, from where you stand or as they are listed
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
}

#[derive(Serialize)]
struct Doc {
    path: String,
    problem: Option<Problem>,
}

impl Args {
    pub fn named(&self) -> Option<Lid> {
        match &self.action {
            Action::List { positional: Some(lid), .. } => Some(lid.clone()),
            _ => self.entry.lid(),
        }
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let lid = context.lid(self.named())?;
        context.ledger().ensure_has(&lid)?;
        let project = context.workspace.project_dir(&lid)?.ok_or_else(|| ProjectDir::missing_for(&lid));
        let project = project.as_ref().map_err(Problem::clone);
        match self.action {
            Action::List { json, .. } => list(context, &lid, project, json),
            Action::Add { paths } => change(context, &lid, |patch| {
                paths.iter().try_for_each(|path| add(patch, project.clone()?, path))
            }),
            Action::Remove { paths } => change(context, &lid, |patch| {
                paths.iter().try_for_each(|path| remove(patch, project.clone().ok(), path))
            }),
        }
    }
}

fn change(context: &Context, lid: &Lid, build: impl FnOnce(&mut Patch) -> Result<()>) -> Result<()> {
    let report = context.ledger().update(lid, Author::Person, build)?.report;
    ui::warn_all(&report.warnings);
    let mut page = ui::Page::for_stdout();
    ui::effects(&mut page, None, &report.effects, true);
    page.print()
}

fn add(patch: &mut Patch, project: &ProjectDir, path: &Path) -> Result<()> {
    // A path as `ground list` prints it works from any subfolder too.
    let from_top = project.path().join(path);
    let name = project.stored_name(if !path.exists() && from_top.exists() { &from_top } else { path })?;
    if ulc::text::has_credential(&project.read(&name)?) {
        patch.warn(Problem::new(format!(
            "{name} has what looks like a credential; a block will have [redacted]"
        )));
    }
    patch.apply(Operation::add(List::Grounding, &name))
}

fn remove(patch: &mut Patch, project: Option<&ProjectDir>, path: &Path) -> Result<()> {
    let name = match project.and_then(|project| project.stored_name(path).ok()) {
        Some(name) if patch.has_item(List::Grounding, &name)? => name,
        _ => path.to_string_lossy().into_owned(),
    };
    patch.apply(Operation::remove(List::Grounding, &name))
}

fn list(context: &Context, lid: &Lid, project: Result<&ProjectDir, Problem>, json: bool) -> Result<()> {
    let problem = |path: &str| project.clone().and_then(|project| Ok(project.locate(path)?)).err();
    let entry = context.ledger().read(lid)?;
    let docs: Vec<_> =
        entry.texts(List::Grounding).map(|path| Doc { problem: problem(&path), path: path.into() }).collect();
    if json {
        return ui::print_json(&docs);
    }
    if docs.is_empty() {
        ui::advise(hint!["no grounding docs; ", Command::new("ground add PATH"), " adds one"]);
    }
    ui::warn_all(docs.iter().filter_map(|doc| doc.problem.as_ref()).take(if project.is_ok() {
        usize::MAX
    } else {
        1
    }));
    docs.iter().try_for_each(|doc| ui::print_line(&doc.path))
}
