//! `ulc forget`: erasing for good, and saying what could not be erased.

use anstyle::Style;
use anyhow::{Result, bail};
use ulc::model::{Lid, noun_for};
use ulc::store::{Described, Forgetting, GitHistory, Leftover};
use ulc::text::{self, Redactor};
use ulc::{Command, Problem, hint};

use crate::cli::Context;
use crate::cli::args::WhichEntry;
use crate::cli::context::or_stdin;
use crate::cli::ui::{self, BOLD, DIM, DefaultAnswer, Keyboard, PLAIN, Page, RED};

#[derive(clap::Args)]
#[command(
    after_help = "Erases an item from the entry and from its earlier versions, drafts and copies. Your other machines \
erase it at their next sync. This cannot be undone. You can also forget an item that has ended or was deleted, and the \
text of a field such as the summary. ulc cannot change git's old commits, so if it is a credential, revoke it as well. \
For something that has only stopped being true, use `ulc retire`.

Examples:
  ulc forget 0A3F
  ulc forget \"staging password\"
  pbpaste | ulc forget -    # keeps the words out of your shell's history"
)]
pub struct Args {
    /// An id, a handle from `ulc debrief`, or enough of the item's text to single it out; - reads it from stdin
    #[arg(value_name = "ITEM", required = true)]
    items: Vec<String>,
    #[command(flatten)]
    pub entry: WhichEntry,
    /// Erase without asking
    #[arg(long, short)]
    yes: bool,
}

/// More lines than this would push the question's subject off the screen.
const MOST_LISTED: usize = 15;

const MARGIN: &str = "               ";

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        context.refuse_agent("erase anything")?;
        let ledger = context.ledger();
        let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
        let names: Vec<_> = self.items.iter().map(|name| or_stdin(name)).collect::<Result<_>>()?;
        let plan = ledger.plan_forgetting(&lid, &names)?;
        show(&plan, &lid);
        if !self.yes {
            // A pipe on stdin means a script, unless it is only there to bring the name.
            let is_piped_name = self.items.iter().any(|name| name == "-");
            confirm(if is_piped_name { Keyboard::open() } else { Keyboard::unless_scripted() })?;
        }
        let leftovers = ledger.forget(&plan)?;
        let count = text::count(plan.in_entry.len() + plan.elsewhere.len(), "item");
        ui::print_saved(&format!("Forgot: {count} of {lid}"));
        ui::warn_all(&leftovers.iter().map(|it| warning_of(it, &lid, context)).collect::<Vec<_>>());
        tell_what_is_out_of_reach(context);
        Ok(())
    }
}

fn show(plan: &Forgetting, lid: &Lid) {
    let mut page = Page::for_stderr();
    let heading = format!("To erase from {lid}, and from its earlier versions, drafts and copies:");
    draw_section(&mut page, &heading, &plan.in_entry, RED, '-');
    let heading = format!("To erase from earlier versions, drafts or copies of {lid}:");
    draw_section(&mut page, &heading, &plan.elsewhere, RED, '-');
    draw_section(&mut page, "What that had replaced stays ended:", &plan.kept_ended, DIM, ' ');
    page.tell();
}

fn draw_section(page: &mut Page, heading: &str, things: &[Described], style: Style, sign: char) {
    if things.is_empty() {
        return;
    }
    page.put(BOLD, heading).end_line();
    for thing in things.iter().take(MOST_LISTED) {
        let kind = page.short(&thing.kind, 40);
        let text = thing.excerpt(&mut page.redactor, 200);
        page.put(style, &format!("  {sign} {kind:<10} ")).wrap(MARGIN, PLAIN, &text);
        for (name, value) in &thing.details {
            let line = format!("{name}: {}", page.short(value, 200));
            page.put(PLAIN, MARGIN).wrap(MARGIN, DIM, &line);
        }
    }
    if things.len() > MOST_LISTED {
        page.put(DIM, &format!("  and {} more", things.len() - MOST_LISTED)).end_line();
    }
}

fn confirm(keyboard: Option<Keyboard>) -> Result<()> {
    let Some(mut keyboard) = keyboard else {
        bail!(
            Problem::new("there is no terminal to ask on, so nothing was erased")
                .hint("add --yes to erase it")
        );
    };
    if !keyboard.confirm("Erase for good? This cannot be undone.", DefaultAnswer::No)? {
        let hint = hint![Command::new("retire"), " takes something out of the block, and keeps its words"];
        bail!(Problem::new("nothing was erased").hint(hint));
    }
    Ok(())
}

fn warning_of(leftover: &Leftover, lid: &Lid, context: &Context) -> Problem {
    match leftover {
        Leftover::Thing(thing @ Described { kind, handle, .. }) => {
            let text = thing.excerpt(&mut Redactor::default(), 80);
            Problem::new(format!("some of the same words are in the {} \"{text}\"", noun_for(kind)))
                .hint(hint!["to erase that too: ", Command::new("forget").arg(handle).on(lid)])
        }
        Leftover::Entry(other) => {
            Problem::new(format!("some of the same words are in the entry {other}, or its history"))
                .hint(hint!["to erase them there: ", Command::new("forget WORDS").on(other)])
        }
        Leftover::File(path) => {
            Problem::new(format!("some of the same words are still in {}", context.shorten(path))).hint(
                "they are in no item there; take them out by hand, or delete the file if it is a backup",
            )
        }
    }
}

fn tell_what_is_out_of_reach(context: &Context) {
    let git = match context.ledger().git_history() {
        Some(GitHistory::OfSync) => hint![
            "- git's history, here, on the remote and on your other machines. First run ",
            Command::new("sync"),
            " here and then on each of those, which erases it from their ledgers. To drop the history too, replace \
             the remote with an empty repository, and on each machine delete ",
            context.shorten(&context.ledger().dir().join(".git")),
            " and run ",
            Command::new("sync --remote URL"),
            ".\n"
        ],
        Some(GitHistory::Around(top)) => hint![format!(
            "- the history of the git repository {}, its remotes and its clones, if the entry was committed. Commit \
             this change; git-filter-repo can rewrite the earlier commits.\n",
            context.shorten(&top)
        )],
        None => hint![""],
    };
    ui::advise(hint![
        "Out of ulc's reach:\n",
        git,
        "- blocks that you pasted or saved, imported files, backups, a sync tool's old versions and your shell's \
         history.\nIf it was a credential, revoke it."
    ]);
}
