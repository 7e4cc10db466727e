//! Who may do what. No other code decides by the way in which a change arrived.
//! What a coding agent may not do, whichever way it writes, is in `caller`.

use super::Operation;
use crate::json::Value;
use crate::model::{
    FORGOTTEN_KEY, Field, Item, Lid, List, NAMES_KEY, NameMatching, NewRecord, REVISION_KEY, RecordType,
    field,
};
use crate::{Command, Problem, hint};

/// Where a change comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    /// Flags, and answers to questions.
    Person,
    /// The records of `add --from`.
    Batch,
    /// A chat's reply, which a person reviews.
    Chat,
    /// An agent over MCP, whose writes no one reviews.
    Agent,
    Import,
    Merge,
}

/// The ways in which a change can end something.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WayOfEnding {
    Superseding,
    /// By a record of this type.
    Resolving(RecordType),
    Retiring,
    RetiringAsDone,
}

impl Author {
    pub(super) fn permit(self, operation: &Operation, lid: &Lid) -> Result<(), Problem> {
        use Author::*;
        let allowed: &[Author] = match operation {
            Operation::Begin { .. } => &[Person, Import],
            Operation::Set { path, .. } if path == "summary" => &[Person, Chat, Import],
            Operation::Set { .. } | Operation::Unset { .. } => &[Person],
            Operation::Add { list: List::Notes, .. } => &[Person, Chat, Merge],
            Operation::Add { list: List::Goals | List::Constraints, .. } => &[Person, Chat, Import],
            Operation::Add { list: List::Instructions | List::Grounding, .. } => &[Person, Import],
            Operation::Remove { list: List::Goals | List::Constraints | List::Notes, .. } => &[Person, Chat],
            Operation::Remove { .. } => &[Person],
            Operation::Retire(_) => &[Person, Chat, Agent, Import],
            // A batch may be another log, exported whole.
            Operation::Record(new_record) if new_record.record_type() == RecordType::Retired => &[Batch],
            Operation::Record(_) => &[Person, Batch, Chat, Agent, Merge],
            Operation::Import(_) => &[Import],
            Operation::Carry(_) => &[Merge],
        };
        if !allowed.contains(&self) {
            return Err(Problem::new(format!("{} may not make that change", self.noun()))
                .hint(hint!["a person can, with ", Command::new("edit").of(lid)]));
        }
        match operation {
            // This is how a copied file is made to say which entry it now is.
            Operation::Set { path, value } if path == "lid" && *value == Value::of(lid) => Ok(()),
            Operation::Set { path, .. } | Operation::Unset { path } => permit_field(path),
            _ => Ok(()),
        }
    }

    /// Models tend to call a decision resolved or done once they have carried it out. That would take it out of
    /// the block although it still holds.
    pub(super) fn permit_ending(self, item: &Item, way: WayOfEnding) -> Result<(), Problem> {
        if !item.is(RecordType::Decision) {
            return Ok(());
        }
        match way {
            WayOfEnding::Resolving(_) if self.is_model() => Err(Problem::new(format!(
                "`resolves` is for blockers, alerts and questions, but {} is a decision; \
                 leave it out, or use `supersedes` if it no longer holds",
                item.exact_name()
            ))),
            WayOfEnding::RetiringAsDone if self == Author::Agent => Err(Problem::new(format!(
                "{} is a decision, which still holds once it is carried out; \
                 if it no longer holds, retire it without `done`",
                item.exact_name()
            ))),
            _ => Ok(()),
        }
    }

    /// A piece of text fits by luck too often for anyone but a person who sees the result.
    pub(super) fn name_matching(self) -> NameMatching {
        if self == Author::Person { NameMatching::PieceOfText } else { NameMatching::WholeText }
    }

    /// Whether it is an error to remove something that was never there. A reply applies whole or not at all,
    /// whereas a flag that removes nothing is only worth a warning.
    pub(super) fn must_name_what_was_there(self) -> bool {
        self == Author::Chat
    }

    /// Whether the writer of `new_record` is a coding agent, which has been told to name files and to test.
    /// In a shell, an agent is known by the name on its record.
    pub(super) fn is_coding_agent(self, new_record: &NewRecord) -> bool {
        match self {
            Author::Agent => true,
            Author::Person | Author::Batch => {
                new_record.get(field::AGENT).is_some_and(|name| !matches!(&*name, "human" | "chat"))
            }
            Author::Chat | Author::Import | Author::Merge => false,
        }
    }

    /// The fields of a record that ulc sets whatever this author says. A model's idea of the time
    /// and of ids is not to be trusted.
    pub fn ignored_fields(self) -> &'static [Field] {
        use field::*;
        if self.is_model() { &[ID, AT, ORDERED_AT, BRANCH, RETIRED_KIND, RETIRED_AS, NOTED_AT] } else { &[] }
    }

    /// Whether a routine record that is the last in the log is passed over. A reply can be pasted twice by
    /// accident, and a command is run twice on purpose.
    pub(super) fn may_repeat_itself_by_accident(self) -> bool {
        self == Author::Chat
    }

    /// Whether what this author writes is likely to be copied from output in which credentials were replaced.
    /// A person who types `[redacted]` may be doing just that.
    pub(super) fn may_have_read_redacted_text(self) -> bool {
        self.is_model() || self == Author::Batch
    }

    /// Someone who says a forgotten thing again means it. An import or a batch may only be reading an old file.
    pub(super) fn may_add_what_was_forgotten(self) -> bool {
        !matches!(self, Author::Import | Author::Batch)
    }

    /// A merge brings changes that were dated where they were made.
    pub(super) fn dates_the_entry(self) -> bool {
        self != Author::Merge
    }

    fn is_model(self) -> bool {
        matches!(self, Author::Chat | Author::Agent)
    }

    fn noun(self) -> &'static str {
        match self {
            Author::Person => "a command",
            Author::Batch => "a batch",
            Author::Chat => "a chat's reply",
            Author::Agent => "an agent",
            Author::Import => "an import",
            Author::Merge => "a merge",
        }
    }
}

/// Some fields are not for anyone to set.
fn permit_field(dotted: &str) -> Result<(), Problem> {
    match dotted.split('.').next() {
        Some("lid") => Err(Problem::new("`lid` follows the file's name").hint("use --rename NEW")),
        Some("log") => Err(Problem::new("`log` is append-only")
            .hint(hint![Command::new("add"), " appends a record, and can supersede another"])),
        Some(FORGOTTEN_KEY) => {
            Err(Problem::new(format!("`{FORGOTTEN_KEY}` keeps what was erased from coming back"))
                .hint("leave it as it is; what you add again yourself stays"))
        }
        Some(NAMES_KEY) => {
            Err(Problem::new(format!("`{NAMES_KEY}` is set by --rename")).hint("leave it out"))
        }
        Some(REVISION_KEY) => {
            Err(Problem::new(format!("`{REVISION_KEY}` is set by each write")).hint("leave it out"))
        }
        _ if dotted.split('.').any(str::is_empty) => {
            Err(Problem::new(format!("\"{dotted}\" is not a field's name")).hint("write it like style.tone"))
        }
        _ => Ok(()),
    }
}
