//! Short questions for the person at the terminal.
//!
//! Answers are read a line at a time and the terminal's mode is never changed, so there is
//! nothing to put right after Ctrl-C.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};

use anyhow::{Context, Result, bail};
use ulc::{Problem, platform, text};

use super::{BOLD, CYAN, DIM, PLAIN, Page};

pub struct Keyboard(BufReader<File>);

impl Keyboard {
    /// `None` if no one would see the question, or could answer it.
    pub fn open() -> Option<Self> {
        io::stderr()
            .is_terminal()
            .then(platform::open_keyboard)?
            .ok()
            .map(|file| Keyboard(BufReader::new(file)))
    }

    /// The same, and `None` too if stdin is a pipe or a file, as it is in a script.
    pub fn unless_scripted() -> Option<Self> {
        Keyboard::open().filter(|_| io::stdin().is_terminal())
    }

    /// The answer without spaces around it, or `None` after Ctrl-D.
    pub fn ask(&mut self, question: &str) -> Result<Option<String>> {
        let mut page = Page::for_stderr();
        page.put(BOLD, question).put(PLAIN, " ");
        page.tell();
        let mut line = Vec::new();
        if self.0.read_until(b'\n', &mut line).context("cannot read the terminal")? == 0 {
            super::note("");
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&line).trim().to_owned()))
    }

    pub fn confirm(&mut self, question: &str, default: bool) -> Result<bool> {
        loop {
            let answer = self.ask(&format!("{question} {}", if default { "[Y/n]" } else { "[y/N]" }))?;
            match answer.map(|answer| answer.to_lowercase()).as_deref() {
                Some("") => return Ok(default),
                Some("y" | "yes") => return Ok(true),
                Some("n" | "no") | None => return Ok(false),
                Some(_) => {}
            }
        }
    }

    /// The place of the option that the person picks, by its number or by the start of its name.
    pub fn choose(&mut self, question: &str, options: &[(String, String)]) -> Result<usize> {
        let mut page = Page::for_stderr();
        let widest = options.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        for (number, (name, about)) in (1..).zip(options) {
            page.put(CYAN, &format!("{number:>3}  "))
                .put(PLAIN, &format!("{name:widest$}  "))
                .put(DIM, &text::one_line(about, 60))
                .end_line();
        }
        page.tell();
        loop {
            let Some(answer) = self.ask(&format!("{question} [1-{}]", options.len()))? else {
                bail!(Problem::new("no entry was chosen").hint("name one with --lid"));
            };
            let by_number = answer
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1))
                .filter(|at| *at < options.len());
            let by_name = options.iter().position(|(name, _)| *name == answer);
            let mut by_start =
                (0..options.len()).filter(|at| !answer.is_empty() && options[*at].0.starts_with(&answer));
            if let Some(at) = by_number.or(by_name).or(by_start.next().filter(|_| by_start.next().is_none()))
            {
                return Ok(at);
            }
        }
    }
}
