//! `ulc ground`: listing and changing an entry's grounding docs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use serde::Serialize;
use ulc::change::{Author, Operation, Patch};
use ulc::model::{Entry, Lid, List};
use ulc::project::ProjectDir;
use ulc::{Command, Problem, hint};

use crate::cli::args::{WhichEntry, lids, parse};
use crate::cli::{Context, ui};

#[derive(clap::Args)]
#[command(
    after_help = "The block that `ulc wake` prints includes these docs whole. Coding agents are given only their paths. \
Each must be text, at most 1 MiB, and inside the directory that the entry is bound to.

Examples:
  ulc ground add docs/philosophy.md
  ulc ground list
  ulc ground remove docs/philosophy.md"
)]
pub struct Args {
    #[command(flatten)]
    entry: WhichEntry,

    #[command(subcommand)]
    command: GroundCommand,
}

#[derive(Subcommand)]
enum GroundCommand {
    /// Add grounding docs
    Add {
        /// The docs, relative to the current directory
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
        /// The docs, relative to the current directory or as `ulc ground list` prints them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
}

#[derive(Serialize)]
struct ListedDoc {
    path: String,
    problem: Option<Problem>,
}

impl Args {
    pub fn named(&self) -> Option<Lid> {
        match &self.command {
            GroundCommand::List { positional: Some(lid), .. } => Some(lid.clone()),
            _ => self.entry.lid(),
        }
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let lid = context.lid(self.named())?;
        context.ledger().ensure_has(&lid)?;
        let project = context.workspace.project_dir(&lid)?;
        match self.command {
            GroundCommand::List { json, .. } => {
                let docs = listed_docs(&context.ledger().read(&lid)?, project.as_ref());
                if json { ui::print_json(&docs) } else { print_docs(&docs, project.as_ref()) }
            }
            GroundCommand::Add { paths } => change(context, &lid, |patch| {
                let project = project.ok_or_else(|| ProjectDir::missing_for(&lid))?;
                for path in &paths {
                    add(patch, &project, path)?;
                }
                Ok(())
            }),
            GroundCommand::Remove { paths } => change(context, &lid, |patch| {
                for path in &paths {
                    remove(patch, project.as_ref(), path)?;
                }
                Ok(())
            }),
        }
    }
}

fn change(context: &Context, lid: &Lid, build: impl FnOnce(&mut Patch) -> Result<()>) -> Result<()> {
    let report = context.ledger().update(lid, Author::Person, build)?.report;
    ui::warn_all(&report.warnings);
    let mut page = ui::Page::for_stdout();
    ui::effects(&mut page, None, &report.effects, ui::RecordDetail::EveryField);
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

fn listed_docs(entry: &Entry, project: Option<&ProjectDir>) -> Vec<ListedDoc> {
    let mut docs = Vec::new();
    for path in entry.texts(List::Grounding) {
        let problem = match project {
            Some(project) => project.locate(&path).err().map(Problem::from),
            None => Some(ProjectDir::missing_for(entry.lid())),
        };
        docs.push(ListedDoc { path: path.into(), problem });
    }
    docs
}

fn print_docs(docs: &[ListedDoc], project: Option<&ProjectDir>) -> Result<()> {
    if docs.is_empty() {
        ui::advise(hint!["no grounding docs; ", Command::new("ground add PATH"), " adds one"]);
    }
    // Without a project's folder, every doc has the same problem.
    let most_warnings = if project.is_some() { usize::MAX } else { 1 };
    ui::warn_all(docs.iter().filter_map(|doc| doc.problem.as_ref()).take(most_warnings));
    for doc in docs {
        ui::print_line(&doc.path)?;
    }
    Ok(())
}
