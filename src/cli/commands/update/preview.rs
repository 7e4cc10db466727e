//! Showing what a chat's reply would change, and letting the person leave out single lines of it.

use anyhow::{Result, bail};
use ulc::change::{Author, Effect, Report};
use ulc::debrief::Reply;
use ulc::{Problem, text};

use crate::cli::Context;
use crate::cli::ui::{self, BOLD, Keyboard, Page, RecordDetail};

#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    Ask,
    NotNeeded,
}

/// Shows the reply's changes. If it has to ask, it goes on until the person has agreed to what is left of them.
pub fn review(context: &Context, reply: &mut Reply, consent: Consent) -> Result<()> {
    let mut keyboard = if consent == Consent::Ask { Keyboard::open() } else { None };
    loop {
        let outcome =
            context.workspace.preview(&reply.lid, Author::Chat, |patch| reply.apply(patch))?.outcome;
        if outcome.is_changed {
            let mut page = Page::for_stderr();
            page.put(BOLD, &format!("Changes to {}:", reply.lid)).end_line();
            for (number, effects) in numbered(&outcome.report, reply) {
                // The numbers are only of use to someone who can type them.
                let number = if keyboard.is_some() { Some(number) } else { None };
                ui::effects(&mut page, number, effects, RecordDetail::EveryField);
            }
            page.tell();
        }
        ui::warn_all(&outcome.report.warnings);
        if !outcome.is_changed || consent == Consent::NotNeeded {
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
            ReviewDecision::Apply => return Ok(()),
            ReviewDecision::Drop(numbers) => reply.drop_changes(&numbers),
            ReviewDecision::Reject => bail!(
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

enum ReviewDecision {
    Apply,
    Reject,
    /// Leave out the changes with these numbers.
    Drop(Vec<usize>),
}

fn ask(keyboard: &mut Keyboard, shown: &[usize]) -> Result<ReviewDecision> {
    ui::note("To leave out lines, type their numbers.");
    loop {
        let answer = keyboard.ask("Apply? [y/N]")?.unwrap_or_default().to_lowercase();
        match answer.as_str() {
            "y" | "yes" => return Ok(ReviewDecision::Apply),
            "" | "n" | "no" => return Ok(ReviewDecision::Reject),
            _ => {}
        }
        if let Some(numbers) = numbers_in(&answer, shown) {
            return Ok(ReviewDecision::Drop(numbers));
        }
        ui::note(&format!("\"{}\" is not y, n, or the numbers of lines above", text::clip(&answer, 40)));
    }
}

/// `None` unless every word of `answer` is one of the numbers that were `shown`.
fn numbers_in(answer: &str, shown: &[usize]) -> Option<Vec<usize>> {
    let words = answer.split([' ', ',']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok().filter(|number| shown.contains(number))).collect()
}
