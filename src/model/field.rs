//! A record's fields. A row here is all that a field needs to be checked, put in the schema,
//! and carried from a batch, a reply or MCP into the log. Rows are in the order of writing.

use super::format::{optional, required};
use super::{Field, Outcome, RecordType, Severity, Shape};

/// Makes a constant of each row, and [`ALL`] of them together.
macro_rules! record_fields {
    ($($name:ident = $field:expr;)+) => {
        $(pub const $name: Field = $field;)+
        pub const ALL: &[Field] = &[$($name),+];
    };
}

record_fields! {
    ID = optional("id", Shape::Text, "Set by ulc. Without one, a record answers to an id made from its content.");
    AT = optional("at", Shape::Time, "When it happened.");
    TYPE = required("type", Shape::Word(RecordType::WORDS), "What kind of record this is.");
    TEXT = required("text", Shape::Text, "What was decided, done or found.");
    WHY = optional("why", Shape::Text, "The reason.");
    ALTERNATIVES = optional("alternatives", Shape::Texts, "What else was considered.");
    UNCERTAINTIES = optional("uncertainties", Shape::Texts, "What is still in doubt.");
    CONFIDENCE = optional("confidence", Shape::Fraction, "How sure, from 0 to 1.");
    NEXT = optional("next", Shape::Text, "The next step.");
    FILES = optional("files", Shape::Texts, "Files concerned, as path or path:line.");
    TAGS = optional("tags", Shape::Texts, "Labels to filter by. A decision tagged proposed is shown as such.");
    SEVERITY = optional("severity", Shape::Word(Severity::WORDS), "High and critical decisions are the last to be left out.");
    DOCS = optional("docs", Shape::Texts, "The grounding docs that guided it.");
    ALIGNMENT = optional("alignment", Shape::Text, "How it follows those docs.");
    SUPERSEDES = optional("supersedes", Shape::Texts, "What it replaces: ids, or when it is added also handles or whole texts.");
    RESOLVES = optional("resolves", Shape::Texts, "The blockers, alerts, questions or goals that it ends, named in the same way.");
    RETIRED_KIND = optional("retired_kind", Shape::Text, "In a retired record: what was retired, such as goal or decision.");
    RETIRED_AS = optional("retired_as", Shape::Word(Outcome::WORDS), "In a retired record: whether it was achieved or dropped.");
    NOTED_AT = optional("noted_at", Shape::Text, "In a retired record: when the note was made.");
    AGENT = optional("agent", Shape::Text, "Who wrote it.");
    MODEL = optional("model", Shape::Text, "The model behind the agent.");
    SESSION = optional("session", Shape::Text, "The session it came from.");
    TICKET = optional("ticket", Shape::Text, "A ticket or issue.");
    BRANCH = optional("branch", Shape::Text, "The git branch that it was made on.");
    ORDERED_AT = optional("ordered_at", Shape::Time, "Set by ulc if an earlier record has a later time. It then gives the order.");
    SOURCE = optional("source", Shape::Text, "Where an import found it.");
    SOURCE_DIR = optional("source_dir", Shape::Text, "The folder that a document was imported from, which source is relative to.");
    SOURCE_STATUS = optional("source_status", Shape::Text, "An imported status that ulc does not know, in the author's words. It is shown beside the text.");
    DETAILS = optional("details", Shape::Text, "The rest of an imported document. Searched, but never in the block.");
}
