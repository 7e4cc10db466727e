//! Everything that reaches the terminal. Results go to stdout; all else goes to stderr.

mod checklist;
mod keyboard;
mod page;
mod progress;
mod review;
#[cfg(feature = "ask")]
mod waiting;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
pub use checklist::checklist;
pub use keyboard::Keyboard;
pub use page::Page;
#[cfg(feature = "meaning")]
pub use progress::download_progress;
pub use progress::reading_progress;
pub use review::{diff, effects};
use serde::Serialize;
use ulc::text::{self, Redactor, for_terminal};
use ulc::{Hint, Place, Problem};
use unicode_width::UnicodeWidthStr;
#[cfg(feature = "ask")]
pub use waiting::while_waiting;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// What a shell reports for a command that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

/// More than this many warnings would bury the first, which is usually the cause of the rest.
const MOST_WARNINGS: usize = 100;

/// Prints text that is already safe for a terminal. A reader that has gone away is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn print_line(line: &str) -> Result<()> {
    let mut page = Page::for_stdout();
    page.put(PLAIN, line).end_line();
    page.print()
}

/// Reports a write that has been saved. Failing now would make someone write it twice.
pub fn print_saved(line: &str) {
    print_line(line).unwrap_or_else(|error| warn(&Problem::new(format!("saved, but {error:#}"))));
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    Page::for_stdout().with_json(value)?.print()
}

fn wants_colour<S: anstream::stream::RawStream>(stream: S) -> bool {
    let choice = AutoStream::choice(&stream);
    // Making the stream is what turns escapes on in a Windows console.
    choice != ColorChoice::Never
        && AutoStream::new(stream, choice).current_choice() == ColorChoice::AlwaysAnsi
}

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
    problems.by_ref().take(MOST_WARNINGS).for_each(warn);
    match problems.count() {
        0 => {}
        more => note(&format!("and {}", text::count(more, "more warning"))),
    }
}

fn tell(level: &str, colour: Style, problem: &Problem) {
    // On a terminal too, since people paste an error into a chat to ask what it means.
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

fn draw_place(page: &mut Page, place: &Place, colour: Style) {
    let (number, gutter) = (place.line.to_string(), " ".repeat(place.line.to_string().len()));
    page.put(CYAN, &format!("{gutter}--> "))
        .put(PLAIN, &format!("{}:{}:{}", place.file, place.line, place.column))
        .end_line();
    let Some(excerpt) = &place.excerpt else { return };
    let shown = |part: &str| for_terminal(part).replace('\t', "    ").replace('\n', " ");
    let (before, marked) = (shown(&excerpt.before), shown(&excerpt.marked));
    page.put(CYAN, &format!("{number} | "))
        .put(PLAIN, &[&*before, &marked, &shown(&excerpt.after)].concat())
        .end_line();
    page.put(CYAN, &format!("{gutter} | ")).put(PLAIN, &" ".repeat(before.width()));
    page.put(colour.bold(), &"^".repeat(marked.width().max(1))).end_line();
}

static LEDGER_DIR: Mutex<Option<PathBuf>> = Mutex::new(None);

/// From now on, the commands in hints name this ledger, or none.
pub fn hint_at_ledger(dir: Option<&Path>) {
    *LEDGER_DIR.lock().unwrap_or_else(PoisonError::into_inner) = dir.map(Path::to_owned);
}

fn spelled_out(hint: &Hint) -> String {
    hint.text(LEDGER_DIR.lock().unwrap_or_else(PoisonError::into_inner).as_deref())
}
