//! Showing what a chat's reply would change, and letting the person leave out single lines of it.

use anyhow::{Result, bail};
use ulc::change::{Author, Effect, Report};
use ulc::debrief::Reply;
use ulc::{Problem, text};

use crate::cli::Context;
use crate::cli::ui::{self, BOLD, Keyboard, Page};

/// Shows the reply's changes. With `asks`, it goes on until the person has agreed to what is left of them.
pub fn review(context: &Context, reply: &mut Reply, asks: bool) -> Result<()> {
    let mut keyboard = if asks { Keyboard::open() } else { None };
    loop {
        let outcome =
            context.workspace.preview(&reply.lid, Author::Chat, |patch| reply.apply(patch))?.outcome;
        if outcome.is_changed {
            let mut page = Page::for_stderr();
            page.put(BOLD, &format!("Changes to {}:", reply.lid)).end_line();
            for (number, effects) in numbered(&outcome.report, reply) {
                ui::effects(&mut page, keyboard.is_some().then_some(number), effects, true);
            }
            page.tell();
        }
        ui::warn_all(&outcome.report.warnings);
        if !outcome.is_changed || !asks {
            return Ok(());
        }
        let Some(keyboard) = &mut keyboard else {
            bail!(
                Problem::new("there is no terminal to ask on, so nothing was changed")
                    .hint("add --yes to apply it")
            );
        };
        let shown: Vec<_> = numbered(&outcome.report, reply).map(|(number, _)| number).collect();
        match ask(keyboard, &shown)? {
            Answer::Yes => return Ok(()),
            Answer::Drop(numbers) => reply.drop_changes(&numbers),
            Answer::No => bail!(
                Problem::new("not applied, so nothing was changed")
                    .hint("give it the reply again, and answer y to keep it")
            ),
        }
    }
}

/// A change keeps its number when others are dropped.
fn numbered<'a>(report: &'a Report, reply: &Reply) -> impl Iterator<Item = (usize, &'a [Effect])> {
    report.by_operation().map(|(position, effects)| (reply.number_of(position), effects))
}

enum Answer {
    Yes,
    No,
    Drop(Vec<usize>),
}

fn ask(keyboard: &mut Keyboard, shown: &[usize]) -> Result<Answer> {
    ui::note("To leave out lines, type their numbers.");
    loop {
        let answer = keyboard.ask("Apply? [y/N]")?.unwrap_or_default().to_lowercase();
        let words = answer.split([' ', ',']).filter(|word| !word.is_empty());
        let numbers: Option<Vec<_>> =
            words.map(|word| word.parse().ok().filter(|it| shown.contains(it))).collect();
        match (answer.as_str(), numbers) {
            ("y" | "yes", _) => return Ok(Answer::Yes),
            ("" | "n" | "no", _) => return Ok(Answer::No),
            (_, Some(numbers)) => return Ok(Answer::Drop(numbers)),
            (other, None) => {
                ui::note(&format!("\"{}\" is not y, n, or the numbers of lines above", text::clip(other, 40)))
            }
        }
    }
}
