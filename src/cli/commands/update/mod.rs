//! `ulc update`: changing an entry by flags, by a chat's reply or by questions.

mod flags;
mod preview;
mod questions;

use std::io::IsTerminal;

use anyhow::{Result, bail};
use ulc::change::{Author, Patch};
use ulc::debrief::Reply;
use ulc::model::Lid;
use ulc::store::Preview;
use ulc::{Command, Problem, hint};

use self::flags::PatchFlags;
use self::preview::Consent;
use self::questions::Interview;
use crate::cli::Context;
use crate::cli::args::{WhichEntryByPosition, WordsFlag, parse};
use crate::cli::context::read_stdin;
use crate::cli::ui::{self, Page};

#[derive(clap::Args)]
#[command(
    after_help = "With none of the flags under Changes, update reads a chat's reply to `ulc debrief` from stdin, shows what \
it would change, and asks before saving. On a terminal with nothing piped in, it asks you a few short questions instead. \
To read a note, goal, constraint, instruction or summary from stdin, give - as its text. The --remove flags delete an \
item, whereas `ulc retire` keeps its words and your reason in the log.

Examples:
  ulc update --add-note \"Cart API merged\"
  ulc update --add-goal \"Ship guest checkout\"
  ulc update --add-constraint \"Never store card numbers\" --severity critical
  ulc update --set private=true --set wake.budget=6000
  ulc update thesis --archived yes
  ulc update --profile --tone Blunt --add-instruction \"Use British spelling\"
  pbpaste | ulc update"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,

    /// Show the diff, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Apply a piped reply without asking
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    pub words: WordsFlag,

    #[command(flatten)]
    flags: PatchFlags,
    /// Give the entry another lid; it keeps its history and bindings, and other machines rename it at their next sync
    #[arg(long, value_name = "NEW", help_heading = "Changes", value_parser = parse::<Lid>)]
    rename: Option<Lid>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        if !self.flags.is_empty() || self.rename.is_some() {
            return self.apply_flags(context);
        }
        if !std::io::stdin().is_terminal() {
            return self.apply_reply(context, &read_stdin()?);
        }
        let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
        // Before the first question, so that no one types answers that cannot be saved.
        let entry = context.ledger().read(&lid)?;
        match questions::ask(&context.workspace, &entry)? {
            Interview::Reply(pasted) => self.apply_reply(context, &pasted),
            Interview::Answers(answers) => {
                let apply = |patch: &mut Patch| answers.apply(&context.agent_or("human"), patch);
                ui::warn_all(&self.finish(context, &lid, Author::Person, apply)?);
                Ok(())
            }
        }
    }

    fn apply_flags(mut self, context: &Context) -> Result<()> {
        let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
        // This is checked first, so that a refusal leaves the other changes unmade too.
        if let Some(new) = &self.rename {
            context.ledger().ensure_can_rename(&lid, new)?;
        }
        if !self.flags.is_empty() {
            self.flags.read_stdin()?;
            if self.yes {
                ui::note("with change flags, no reply is read from stdin");
            }
            let apply = |patch: &mut Patch| patch.apply_all(self.flags.operations());
            ui::warn_all(&self.finish(context, &lid, Author::Person, apply)?);
        }
        match self.rename {
            Some(new) if self.dry_run => ui::print_line(&format!("Would rename: {lid} to {new}")),
            Some(new) => rename(context, lid, new),
            None => Ok(()),
        }
    }

    fn apply_reply(&self, context: &Context, pasted: &str) -> Result<()> {
        if pasted.trim().is_empty() {
            bail!(
                Problem::new("nothing to change: no flags, and nothing on stdin")
                    .hint(Command::new("update --add-note").arg("What happened"))
            );
        }
        let mut reply = Reply::find_in(pasted, &context.agent_or("chat"))?;
        let holding = context.workspace.holding(&reply.lid).map(|workspace| Context { workspace });
        let context = holding.as_ref().unwrap_or(context);
        // The chat may have begun before the entry was renamed.
        reply.lid = context.ledger().lid_now(reply.lid);
        let lid = reply.lid.clone();
        self.ensure_reply_is_meant_for(context, &lid)?;
        let consent = if self.yes || self.dry_run { Consent::NotNeeded } else { Consent::Ask };
        preview::review(context, &mut reply, consent)?;
        // The review has shown the warnings.
        self.finish(context, &lid, Author::Chat, |patch| reply.apply(patch))?;
        Ok(())
    }

    /// A reply names its own entry, which may not be one that the person meant to change.
    fn ensure_reply_is_meant_for(&self, context: &Context, lid: &Lid) -> Result<()> {
        if let Some(named) = self.entry.lid() {
            if named != *lid {
                bail!(
                    Problem::new(format!("the reply is for {lid}, not for {named}"))
                        .hint("check that it came from the right chat, or do not name an entry")
                );
            }
            return Ok(());
        }
        // What is in the profile is told to every later chat, in every project.
        if lid.is_profile() {
            bail!(
                Problem::new("the reply is for your profile, which a reply changes only if you say so")
                    .hint(hint!["if you asked for that, pipe it to: ", Command::new("update --profile")])
            );
        }
        // The review would quote the private entry's text.
        let is_elsewhere = context.named(None)?.as_ref() != Some(lid)
            && context.workspace.is_in_another_project_than(lid)?;
        if is_elsewhere && context.ledger().read(lid).is_ok_and(|entry| entry.is_private()) {
            bail!(
                Problem::new(format!("the reply is for {lid}, which is private and not this project's"))
                    .hint(hint!["if that is right, pipe it to: ", Command::new("update").of(lid)])
            );
        }
        Ok(())
    }

    /// Saves the patch, or shows its diff, and returns its warnings.
    fn finish(
        &self,
        context: &Context,
        lid: &Lid,
        author: Author,
        build: impl FnOnce(&mut Patch) -> Result<()>,
    ) -> Result<Vec<Problem>> {
        let path = context.ledger().path(lid).display().to_string();
        let outcome = if self.dry_run {
            let Preview { outcome, before, after } = context.workspace.preview(lid, author, build)?;
            if let Some(after) = after {
                let mut page = Page::for_stdout();
                ui::diff(&mut page, &path, before.document().text(), after.document().text());
                page.print()?;
            }
            outcome
        } else {
            context.workspace.update(lid, author, build)?
        };
        if !outcome.is_changed {
            ui::print_line(&format!("No changes: {path}"))?;
        } else if !self.dry_run {
            ui::print_saved(&format!("Updated: {path}"));
        }
        Ok(outcome.report.warnings)
    }
}

fn rename(context: &Context, old: Lid, new: Lid) -> Result<()> {
    let ledger = context.ledger();
    let had_that_name = ledger.read(&old)?.names().contains(&new);
    ledger.rename(&old, &new)?;
    ui::print_saved(&format!("Renamed: {old} to {}", ledger.path(&new).display()));
    ui::note("undo does not take a rename back; to go back, rename it again");
    if !had_that_name {
        context.unbind_others_from(&new);
    }
    if let Err(error) = context.workspace.follow_renaming(&[(old, new)]) {
        ui::warn(&error.into());
    }
    Ok(())
}
