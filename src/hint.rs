//! What to do about a problem. Its commands stay commands until a front end prints them,
//! so that each can be aimed at the ledger that the problem is in.

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::text;

/// Joins words and [`Command`]s into a [`Hint`]: `hint![Command::new("list"), " shows them all"]`.
#[macro_export]
macro_rules! hint {
    ($($part:expr),+ $(,)?) => {
        $crate::Hint::default()$(.then($part))+
    };
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hint(Vec<HintPart>);

#[derive(Clone, Debug, PartialEq)]
enum HintPart {
    Words(String),
    Command(Command),
    OneOf(&'static [&'static str]),
}

/// A run of `ulc`, as the arguments that follow the program's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Command(Vec<String>);

impl Command {
    /// `words` is a subcommand and any fixed flags, with spaces between them.
    pub fn new(words: &'static str) -> Self {
        Command(words.split(' ').map(String::from).collect())
    }

    pub fn arg(mut self, argument: impl AsRef<str>) -> Self {
        self.0.push(argument.as_ref().to_owned());
        self
    }

    pub fn flag(self, name: &str, value: impl AsRef<str>) -> Self {
        self.arg(name).arg(value)
    }

    fn as_typed(&self, ledger_dir: Option<&Path>) -> String {
        let mut line = String::from("ulc");
        if let Some(dir) = ledger_dir {
            line.extend([" --ledger-dir ", &text::shell_word(&dir.to_string_lossy())]);
        }
        for argument in &self.0 {
            line.extend([" ", &text::shell_word(argument)]);
        }
        line
    }
}

impl Hint {
    pub fn one_of(words: &'static [&'static str]) -> Self {
        Hint(vec![HintPart::OneOf(words)])
    }

    pub fn then(mut self, more: impl Into<Hint>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// Whether the hint lists the words that are allowed, which helps a model as much as a person.
    pub fn lists_choices(&self) -> bool {
        self.0.iter().any(|part| matches!(part, HintPart::OneOf(_)))
    }

    /// The hint as it is printed. Each command names `ledger_dir`, if there is one, since it would otherwise
    /// change the usual ledger when pasted.
    pub fn text(&self, ledger_dir: Option<&Path>) -> String {
        let mut text = String::new();
        for (at, part) in self.0.iter().enumerate() {
            match part {
                HintPart::Words(words) => text.push_str(words),
                HintPart::OneOf(words) => text.extend(["use one of ", &words.join(", ")]),
                HintPart::Command(command) => {
                    // A command that ends the hint, after a colon or alone, is left bare so that it can be pasted.
                    let stands_alone = at + 1 == self.0.len() && (text.is_empty() || text.ends_with(": "));
                    let quote = if stands_alone { "" } else { "`" };
                    text.extend([quote, &command.as_typed(ledger_dir), quote]);
                }
            }
        }
        text
    }
}

impl From<&str> for Hint {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<String> for Hint {
    fn from(words: String) -> Self {
        Hint(vec![HintPart::Words(words)])
    }
}

impl From<Command> for Hint {
    fn from(command: Command) -> Self {
        Hint(vec![HintPart::Command(command)])
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(None))
    }
}

impl Serialize for Hint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
