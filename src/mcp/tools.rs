//! The table of tools. An agent sends all of it with every request, so each word has a cost.

use anyhow::Result;
use rmcp::model::{JsonObject, ToolAnnotations};
use ulc::text::Redactor;

use super::{Scope, arguments, read, write};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    schema: fn() -> JsonObject,
    pub run: fn(&Scope, JsonObject, &mut Redactor) -> Result<String>,
    pub writes: bool,
}

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "ledger_resume",
        description: "Get the project's context block: goals, constraints, decisions and the latest handoff.",
        schema: arguments::schema::<arguments::Resume>,
        run: |scope, given, _| read::resume(scope, arguments::read(given)?),
        writes: false,
    },
    Tool {
        name: "ledger_recall",
        description: "Search the ledger. Before you choose an approach, see whether it was decided or tried.",
        schema: arguments::schema::<arguments::Recall>,
        run: |scope, given, redactor| read::recall(scope, arguments::read(given)?, redactor),
        writes: false,
    },
    Tool {
        name: "ledger_list",
        description: "List records, newest first.",
        schema: arguments::schema::<arguments::ListRecords>,
        run: |scope, given, redactor| read::list(scope, arguments::read(given)?, redactor),
        writes: false,
    },
    Tool {
        name: "ledger_show",
        description: "Show one record whole, with what it replaced and what replaced it.",
        schema: arguments::schema::<arguments::Show>,
        run: |scope, given, redactor| read::show(scope, arguments::read(given)?, redactor),
        writes: false,
    },
    Tool {
        name: "ledger_add",
        description: "Record each decision, and a handoff before you stop. Returns the id.",
        schema: write::add_schema,
        run: write::add,
        writes: true,
    },
    Tool {
        name: "ledger_retire",
        description: "End a record or note that no longer holds, or mark a goal done. The log keeps its words.",
        schema: arguments::schema::<arguments::Retire>,
        run: |scope, given, redactor| write::retire(scope, arguments::read(given)?, redactor),
        writes: true,
    },
];

impl Tool {
    pub fn describe(&self) -> rmcp::model::Tool {
        // A hint that is left out has the protocol's default, and only a tool that writes can destroy.
        let hints = ToolAnnotations::new().open_world(false);
        let hints = if self.writes { hints.destructive(false) } else { hints.read_only(true) };
        rmcp::model::Tool::new(self.name, self.description, (self.schema)()).with_annotations(hints)
    }
}
