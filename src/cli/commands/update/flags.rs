//! The flags of `ulc update` that change an entry, and the operations that they stand for.

use anyhow::Result;
use clap::builder::BoolishValueParser;
use ulc::change::Operation;
use ulc::json::Value;
use ulc::model::{List, Severity};

use crate::cli::args;
use crate::cli::context::or_stdin;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Changes")]
pub struct PatchFlags {
    /// Add a note on where things stand; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_note: Vec<String>,

    /// Delete the note with this text; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_note: Vec<String>,

    /// Add a goal; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_goal: Vec<String>,

    /// Delete the goal with this text; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_goal: Vec<String>,

    /// Add a constraint; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_constraint: Vec<String>,

    /// The severity of the constraints being added
    #[arg(long, requires = "add_constraint", ignore_case = true, value_parser = args::severity())]
    severity: Option<Severity>,

    /// Delete the constraint with this text; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_constraint: Vec<String>,

    /// Add a standing instruction for a model; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_instruction: Vec<String>,

    /// Delete the instruction with this text; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_instruction: Vec<String>,

    /// Replace the summary
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    summary: Option<String>,

    /// Change the project's name
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    project: Option<String>,

    /// Set the tone of a model's answers
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    tone: Option<String>,

    /// Set the form of a model's answers
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    format: Option<String>,

    /// Set whether a model should ask rather than guess
    #[arg(long, value_name = "yes|no", hide_possible_values = true, value_parser = BoolishValueParser::new())]
    ask_when_uncertain: Option<bool>,

    /// Archive the entry, or bring it back; `ulc list` hides an archived entry, and `ulc recall` still searches it
    #[arg(long, value_name = "yes|no", hide_possible_values = true, value_parser = BoolishValueParser::new())]
    archived: Option<bool>,
    /// Set any field except log; VALUE is read as JSON if it is valid JSON and the field does not hold text; can be repeated
    #[arg(long, value_name = "A.B=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// Remove a field; can be repeated
    #[arg(long, value_name = "A.B")]
    unset: Vec<String>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text.split_once('=').ok_or("there is no =\nhint: write it like wake.budget=6000")?;
    Ok((path.trim().to_owned(), value.to_owned()))
}

impl PatchFlags {
    pub fn is_empty(&self) -> bool {
        *self == PatchFlags::default()
    }

    pub fn operations(&self) -> Vec<Operation> {
        let mut operations = Vec::new();
        operations.extend(self.set.iter().map(|(path, value)| Operation::set_typed(path, value)));
        operations.extend(self.unset.iter().map(|path| Operation::Unset { path: path.clone() }));
        let texts = [
            ("summary", &self.summary),
            ("project", &self.project),
            ("style.tone", &self.tone),
            ("style.format", &self.format),
        ];
        for (path, text) in texts {
            if let Some(text) = text {
                operations.push(Operation::set_text(path, text));
            }
        }
        for (path, flag) in
            [("style.ask_when_uncertain", self.ask_when_uncertain), ("archived", self.archived)]
        {
            if let Some(flag) = flag {
                operations.push(Operation::Set { path: path.into(), value: Value::of(&flag) });
            }
        }
        let removals = [
            (List::Goals, &self.remove_goal),
            (List::Constraints, &self.remove_constraint),
            (List::Instructions, &self.remove_instruction),
            (List::Notes, &self.remove_note),
        ];
        for (list, texts) in removals {
            operations.extend(texts.iter().map(|text| Operation::remove(list, text)));
        }
        operations.extend(self.add_instruction.iter().map(|it| Operation::add(List::Instructions, it)));
        operations.extend(self.add_goal.iter().map(|goal| Operation::add(List::Goals, goal)));
        operations.extend(self.add_constraint.iter().map(|it| Operation::add_constraint(it, self.severity)));
        operations.extend(self.add_note.iter().map(|note| Operation::add(List::Notes, note)));
        operations
    }

    /// Replaces each text of `-` with stdin. Call it before the ledger is locked, since stdin may take a while.
    pub fn read_stdin(&mut self) -> Result<()> {
        let texts = self
            .add_note
            .iter_mut()
            .chain(&mut self.add_goal)
            .chain(&mut self.add_constraint)
            .chain(&mut self.add_instruction)
            .chain(&mut self.summary);
        for text in texts {
            *text = or_stdin(text)?;
        }
        Ok(())
    }
}
