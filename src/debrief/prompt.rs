//! What `ulc debrief` prints.

use std::fmt::Write;

use super::KEY;
use crate::json::Value;
use crate::model::{Entry, RecordType, Severity};
use crate::text::{self, Redactor};

/// Follows the example in the prompt, so that `update` can tell the prompt from a reply.
pub(super) const AFTER_EXAMPLE: &str = "Fill in the lists, and leave empty what did not change.";
/// For the list of records. The whole prompt stays well under what a chat page would detach.
const LIST_BYTES: usize = 6_000;
const LINE_BYTES: usize = 120;

pub fn prompt(entry: &Entry, redactor: &mut Redactor) -> String {
    let project = redactor.one_line(&entry.project(), LINE_BYTES, "the project's name");
    let (lid, types) = (Value::of(entry.lid()), RecordType::WORDS.join(", "));
    let mut prompt = format!(
        r#"Bring my ledger for {project} up to date with this conversation. Reply with one JSON code block of this form:

```json
{{"{KEY}": {{"lid": {lid}, "records": [], "add_notes": [],
  "add_goals": [], "remove_goals": [], "add_constraints": [], "remove_constraints": []}}}}
```

{AFTER_EXAMPLE} Include only what is new and what I agreed to, and no credentials.

- A record is {{"type": "decision", "text": "one line", "why": "the reason"}}. Types: {types}.
- A decision needs "why". It may list "alternatives" and "uncertainties".
- To replace a record listed below, add "supersedes": ["its id"]. To end a blocker or an alert, add "resolves": ["its id"].
- End with one "handoff" record that says where things stand, with the next step in "next".
- Notes, goals and constraints are plain strings. To remove one, quote it exactly.
"#
    );

    let log = entry.log();
    let is_listed =
        |it: RecordType| matches!(it, RecordType::Decision | RecordType::Blocked | RecordType::Alert);
    let mut live: Vec<_> =
        log.newest_first().filter(|it| it.is_active() && it.record_type.is_some_and(is_listed)).collect();
    live.sort_by_cached_key(|it| {
        (it.is(RecordType::Decision), it.record.severity().is_none_or(|it| it > Severity::High))
    });
    let end = prompt.len() + LIST_BYTES;
    for (listed, logged) in live.iter().enumerate() {
        if prompt.len() > end {
            _ = writeln!(prompt, "({} not listed.)", text::count(live.len() - listed, "older record"));
            break;
        }
        let (record, id) = (logged.record, logged.record.id());
        let line = format!("[{id}] {}: {}", record.type_word(), record.text());
        let heading = if listed == 0 { "\nIn force now:\n" } else { "" };
        _ = writeln!(
            prompt,
            "{heading}- {}",
            redactor.one_line(&line, LINE_BYTES + 32, format_args!("record {id}"))
        );
    }
    prompt
}
