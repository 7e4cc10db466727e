//! Notes, hints, warnings and errors, all of which go to stderr.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anstyle::Style;
use ulc::text::{self, Redactor, for_terminal};
use ulc::{Hint, Place, Problem};
use unicode_width::UnicodeWidthStr;

use super::{BOLD, CYAN, DIM, PLAIN, Page, RED, YELLOW};

/// More than this many warnings would bury the first, which is usually the cause of the rest.
const MOST_WARNINGS: usize = 100;

pub fn note(message: &str) {
    let mut page = Page::for_stderr();
    page.put(DIM, message).end_line();
    page.tell();
}

/// A note that has a command in it.
pub fn advise(advice: Hint) {
    note(&spelled_out(&advice));
}

/// A hint that follows a note.
pub fn hint(hint: &Hint) {
    let mut page = Page::for_stderr();
    draw_hint(&mut page, hint);
    page.tell();
}

pub fn error(problem: &Problem) {
    tell("error", RED, problem);
}

pub fn warn(problem: &Problem) {
    tell("warning", YELLOW, problem);
}

pub fn warn_all<'a>(problems: impl IntoIterator<Item = &'a Problem>) {
    let mut problems = problems.into_iter();
    for problem in problems.by_ref().take(MOST_WARNINGS) {
        warn(problem);
    }
    match problems.count() {
        0 => {}
        more => note(&format!("and {}", text::count(more, "more warning"))),
    }
}

fn tell(level: &str, colour: Style, problem: &Problem) {
    // Credentials are redacted on a terminal too, since people paste an error into a chat to ask what it means.
    let mut page = Page::for_stderr().with_redactor(Redactor::default());
    page.put(colour.bold(), level).put(BOLD, ": ").put(BOLD, &problem.message).end_line();
    if let Some(place) = &problem.place {
        draw_place(&mut page, place, colour);
    }
    if let Some(hint) = &problem.hint {
        draw_hint(&mut page, hint);
    }
    page.tell();
}

fn draw_hint(page: &mut Page, hint: &Hint) {
    page.put(CYAN.bold(), "hint").put(PLAIN, ": ").put(PLAIN, &spelled_out(hint)).end_line();
}

/// The file, line and column, and then the excerpt of that line with carets under its marked part.
fn draw_place(page: &mut Page, place: &Place, colour: Style) {
    let number = place.line.to_string();
    let gutter = " ".repeat(number.len());
    let position = format!("{}:{}:{}", place.file, place.line, place.column);
    page.put(CYAN, &format!("{gutter}--> ")).put(PLAIN, &position).end_line();

    let Some(excerpt) = &place.excerpt else { return };
    // The parts are escaped before they are measured, so that the carets line up with what is printed.
    let escaped = |part: &str| for_terminal(part).replace('\t', "    ").replace('\n', " ");
    let (before, marked, after) =
        (escaped(&excerpt.before), escaped(&excerpt.marked), escaped(&excerpt.after));
    page.put(CYAN, &format!("{number} | ")).put(PLAIN, &format!("{before}{marked}{after}")).end_line();
    page.put(CYAN, &format!("{gutter} | ")).put(PLAIN, &" ".repeat(before.width()));
    page.put(colour.bold(), &"^".repeat(marked.width().max(1))).end_line();
}

/// The `--ledger-dir` that the commands in hints have to repeat.
static LEDGER_DIR: Mutex<Option<PathBuf>> = Mutex::new(None);

/// From now on, the commands in hints name this ledger, or none.
pub fn hint_at_ledger(dir: Option<&Path>) {
    *LEDGER_DIR.lock().unwrap_or_else(PoisonError::into_inner) = dir.map(Path::to_owned);
}

fn spelled_out(hint: &Hint) -> String {
    hint.text(LEDGER_DIR.lock().unwrap_or_else(PoisonError::into_inner).as_deref())
}
