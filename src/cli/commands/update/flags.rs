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
    /// Add a note on where things stand; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_note: Vec<String>,

    /// Delete the note with this text; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_note: Vec<String>,

    /// Add a goal; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_goal: Vec<String>,

    /// Delete the goal with this text; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_goal: Vec<String>,

    /// Add a constraint; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_constraint: Vec<String>,

    /// The severity of the constraints being added
    #[arg(long, requires = "add_constraint", ignore_case = true, value_parser = args::severity())]
    severity: Option<Severity>,

    /// Delete the constraint with this text; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_constraint: Vec<String>,

    /// Add a standing instruction for a model; repeats
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_instruction: Vec<String>,

    /// Delete the instruction with this text; repeats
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

    /// Shelve the entry, or bring it back. It leaves `ulc list`, and stays in `ulc recall`
    #[arg(long, value_name = "yes|no", hide_possible_values = true, value_parser = BoolishValueParser::new())]
    archived: Option<bool>,
    /// Set any field but log; VALUE is JSON if it parses and the field is not text; repeats
    #[arg(long, value_name = "A.B=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// Remove a field; repeats
    #[arg(long, value_name = "A.B")]
    unset: Vec<String>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text.split_once('=').ok_or("there is no =\nhint: write it like wake.budget=6000")?;
    Ok((path.trim().to_owned(), value.to_owned()))
}

impl PatchFlags {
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
            operations.extend(text.iter().map(|text| Operation::set_text(path, text)));
        }
        for (path, flag) in
            [("style.ask_when_uncertain", self.ask_when_uncertain), ("archived", self.archived)]
        {
            operations.extend(flag.map(|flag| Operation::Set { path: path.into(), value: Value::of(&flag) }));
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

    /// Before the ledger is locked, since stdin may take a while.
    pub fn read_stdin(&mut self) -> Result<()> {
        for text in self
            .add_note
            .iter_mut()
            .chain(&mut self.add_goal)
            .chain(&mut self.add_constraint)
            .chain(&mut self.add_instruction)
            .chain(&mut self.summary)
        {
            *text = or_stdin(text)?;
        }
        Ok(())
    }
}
