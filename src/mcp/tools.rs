//! The table of tools, and the one that writes.

use anyhow::Result;
use rmcp::model::{JsonObject, ToolAnnotations};
use ulc::change::{Author, Operation};
use ulc::json::Document;
use ulc::model::{Draft, RecordType, field};
use ulc::text::{Limit, Redactor};

use super::{Scope, arguments, read};

pub struct Tool {
    pub name: &'static str,
    title: &'static str,
    description: &'static str,
    schema: fn() -> JsonObject,
    pub run: fn(&Scope, JsonObject, &mut Redactor) -> Result<String>,
    pub writes: bool,
}

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "ledger_resume",
        title: "Get the project's context",
        description: "Returns the project's context block: its goals, constraints, the decisions in force \
            with their reasons, open blockers, the latest handoff and the paths of its grounding \
            docs. Call it when you start work, or after losing context.",
        schema: arguments::schema::<arguments::Resume>,
        run: |scope, given, _| read::resume(scope, arguments::read(given)?),
        writes: false,
    },
    Tool {
        name: "ledger_recall",
        title: "Search the ledger",
        description: "Searches decisions, reasons, notes, goals and constraints by keyword, best match \
            first. Call it before you choose an approach, to see whether it was already decided, \
            tried or ruled out. A superseded hit names what replaced it.",
        schema: arguments::schema::<arguments::Recall>,
        run: |scope, given, redactor| read::recall(scope, arguments::read(given)?, redactor),
        writes: false,
    },
    Tool {
        name: "ledger_list",
        title: "List recent records",
        description: "Names the entries (projects) that this server has, then lists their records, newest \
            first. Filter by type, agent, tag, file or date to see what happened recently or to \
            one file.",
        schema: arguments::schema::<arguments::List>,
        run: |scope, given, redactor| read::list(scope, arguments::read(given)?, redactor),
        writes: false,
    },
    Tool {
        name: "ledger_show",
        title: "Show one record",
        description: "Returns one record whole, by its id, with the records that it replaced and those \
            that replaced it. Use it for a record that another result cut short.",
        schema: arguments::schema::<arguments::Show>,
        run: |scope, given, redactor| read::show(scope, arguments::read(given)?, redactor),
        writes: false,
    },
    Tool {
        name: "ledger_add",
        title: "Append a record",
        description: "Appends one record to this project's log and returns its id. Record each decision \
            with its `why`, and a `handoff` with `next` before you stop. It cannot edit or \
            delete: to replace a decision give its id in `supersedes`, and to end a blocker give \
            its id in `resolves`.",
        schema: add_schema,
        run: add,
        writes: true,
    },
];

impl Tool {
    pub fn describe(&self) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new()
            .read_only(!self.writes)
            .destructive(false)
            .idempotent(!self.writes)
            .open_world(false);
        rmcp::model::Tool::new(self.name, self.description, (self.schema)())
            .with_title(self.title)
            .with_annotations(hints)
    }
}

fn add_schema() -> JsonObject {
    let not_offered = [Author::Agent.ignored_fields(), &[field::SOURCE, field::DETAILS]].concat();
    let mut schema = ulc::model::record_schema(&not_offered);
    schema["properties"][field::TYPE.name]["enum"] = RecordType::words_to_add().collect();
    schema.as_object().cloned().unwrap_or_default()
}

/// Writes to the server's own entry alone, whatever else `--all` lets it read.
fn add(scope: &Scope, mut given: JsonObject, redactor: &mut Redactor) -> Result<String> {
    let lid = scope.entry(None)?;
    // Models pass what they have seen on other tools and records.
    let is_ignored = |key: &str| Author::Agent.ignored_fields().iter().any(|field| field.name == key);
    given.retain(|key, value| !(is_ignored(key) || (key == "lid" && value == lid.as_str())));
    arguments::refuse_unknown(&given, &add_schema())?;
    let json = serde_json::to_string(&given)?;
    Limit::INPUT.check(json.len() as u64, "the record")?;
    let arguments = Document::parse(json, "the arguments")?;
    let draft = Draft::read(arguments.root())?.or_with(field::AGENT, &*scope.agent);
    let outcome =
        scope.workspace.update(&lid, Author::Agent, |patch| patch.apply(Operation::Record(draft)))?;
    let warnings = outcome
        .report
        .warnings
        .iter()
        .take(10)
        .map(|it| format!("\nwarning: {}", redactor.one_line(&it.message, 300, "a warning")));
    let warnings: String = warnings.collect();
    Ok(redactor.one_line(&outcome.report.record_ids().concat(), 250, "the id") + &warnings)
}
