//! `ulc list`: where each project stands.

mod table;

use std::borrow::Cow;
use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;
use ulc::model::time::{self, Time};
use ulc::model::{Entry, Lid};
use ulc::project::VisibleEntries;
use ulc::{Command, Problem, hint, in_parallel};

use crate::cli::Context;
use crate::cli::args::ShowSecrets;
use crate::cli::ui;

#[derive(clap::Args)]
#[command(
    after_help = "Shows when each project was last active, its open blockers and questions, and its next step or \
else its summary. A * marks the entry that is bound to this directory. The text of any other private entry is left out.

Examples:
  ulc list
  ulc list --all --json"
)]
pub struct Args {
    /// Also show archived entries, and your profile if it is in this ledger
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secrets: ShowSecrets,
}

#[derive(Serialize)]
struct ListJson {
    ledger_dir: String,
    entries: Vec<ListedEntry>,
}

#[derive(Serialize)]
struct ListedEntry {
    lid: Lid,
    project: String,
    created_at: String,
    summary: String,
    file: String,
    modified_at: Option<String>,
    private: bool,
    archived: bool,
    active_at: Option<Time>,
    next: Option<String>,
    next_may_be_done: bool,
    blockers: usize,
    questions: usize,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (ledger, now) = (context.ledger(), time::now());
        // A broken bindings file is no reason not to list.
        let reach = VisibleEntries::all(ledger, context.chosen(None).ok().flatten())?;
        let read = |lid: &Lid| -> Result<_, Problem> {
            let entry = reach.read(lid)?;
            let missing = entry.first_missing_field().map(|problem| reach.discreet(lid, problem));
            Ok((ListedEntry::of(&entry, context, reach.may_show(&entry), now), missing))
        };
        let mut rows = Vec::new();
        let mut warnings = reach.warnings.clone();
        let mut archived = 0;
        for result in in_parallel(reach.lids(), read) {
            match result {
                Ok((row, _)) if row.archived && !self.all => archived += 1,
                Ok((row, _)) if row.lid.is_profile() && !self.all => {}
                Ok((row, missing)) => {
                    warnings.extend(missing);
                    rows.push(row);
                }
                Err(problem) => warnings.push(problem),
            }
        }
        ui::warn_all(&warnings);
        rows.sort_by_key(|row| Reverse(row.active_at));
        if self.json {
            return self
                .secrets
                .print_json(&ListJson { ledger_dir: ledger.dir().display().to_string(), entries: rows });
        }
        let bound = context.workspace.binding().ok().flatten().map(|binding| binding.lid);
        self.secrets.print(table::draw(self.secrets.page(), &rows, bound, now))?;
        if archived > 0 {
            ui::advise(hint![format!("{archived} archived: "), Command::new("list --all")]);
        } else if rows.is_empty() && warnings.is_empty() {
            ui::advise(hint![
                format!("no entries in {}\nhint: ", ledger.dir().display()),
                Command::new("init")
            ]);
        }
        Ok(())
    }
}

impl ListedEntry {
    fn of(entry: &Entry, context: &Context, may_show: bool, now: Time) -> Self {
        let shown = |text: Cow<str>| if may_show { text.into() } else { String::new() };
        let overview = context.workspace.overview(entry, now);
        let next = if may_show { overview.next } else { None };
        ListedEntry {
            lid: entry.lid().clone(),
            project: shown(entry.project()),
            created_at: entry.created_at().into(),
            summary: shown(entry.summary()),
            file: context.ledger().path(entry.lid()).display().to_string(),
            modified_at: entry.modified_at().map(String::from),
            private: entry.is_private(),
            archived: entry.is_archived(),
            active_at: overview.active_at,
            next_may_be_done: next.is_some() && overview.next_may_be_done,
            next,
            blockers: overview.blockers,
            questions: overview.questions,
        }
    }
}
