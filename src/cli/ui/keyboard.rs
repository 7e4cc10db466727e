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

/// What Enter alone means.
#[derive(Clone, Copy, PartialEq)]
pub enum DefaultAnswer {
    Yes,
    No,
}

pub struct MenuOption {
    pub name: String,
    pub about: String,
}

impl Keyboard {
    /// `None` if no one would see the question, or could answer it.
    pub fn open() -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let file = platform::open_keyboard().ok()?;
        Some(Keyboard(BufReader::new(file)))
    }

    /// Like [`Keyboard::open`], but also `None` if stdin is a pipe or a file, as it is in a script.
    pub fn unless_scripted() -> Option<Self> {
        if io::stdin().is_terminal() { Keyboard::open() } else { None }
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

    pub fn confirm(&mut self, question: &str, default: DefaultAnswer) -> Result<bool> {
        let choices = match default {
            DefaultAnswer::Yes => "[Y/n]",
            DefaultAnswer::No => "[y/N]",
        };
        loop {
            let answer = self.ask(&format!("{question} {choices}"))?;
            match answer.map(|answer| answer.to_lowercase()).as_deref() {
                Some("") => return Ok(default == DefaultAnswer::Yes),
                Some("y" | "yes") => return Ok(true),
                Some("n" | "no") | None => return Ok(false),
                Some(_) => {}
            }
        }
    }

    /// The place of the option that the person picks, by its number or by the start of its name.
    pub fn choose(&mut self, question: &str, options: &[MenuOption]) -> Result<usize> {
        let mut page = Page::for_stderr();
        let widest = options.iter().map(|option| option.name.chars().count()).max().unwrap_or(0);
        for (number, MenuOption { name, about }) in (1..).zip(options) {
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
            if let Some(at) = option_meant_by(&answer, options) {
                return Ok(at);
            }
        }
    }
}

fn option_meant_by(answer: &str, options: &[MenuOption]) -> Option<usize> {
    if let Ok(number) = answer.parse::<usize>()
        && (1..=options.len()).contains(&number)
    {
        return Some(number - 1);
    }
    if let Some(at) = options.iter().position(|option| option.name == answer) {
        return Some(at);
    }
    let begun: Vec<_> = (0..options.len()).filter(|at| options[*at].name.starts_with(answer)).collect();
    match begun[..] {
        [only] if !answer.is_empty() => Some(only),
        _ => None,
    }
}
