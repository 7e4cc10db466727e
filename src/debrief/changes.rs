//! The keys of an update object, as operations: what ends first, then what is new.

use crate::Problem;
use crate::change::{Author, Operation, Retirement};
use crate::json::{Kind, Node};
use crate::model::{Draft, List, RecordType, Severity, field};

const REMOVALS: [(&str, List); 3] =
    [("remove_goals", List::Goals), ("remove_constraints", List::Constraints), ("remove_notes", List::Notes)];
const ADDITIONS: [(&str, List); 3] =
    [("add_goals", List::Goals), ("add_constraints", List::Constraints), ("add_notes", List::Notes)];

pub(super) fn operations_in(update: Node, agent: &str) -> Result<Vec<Operation>, Problem> {
    let items = |key| update.get(key).into_iter().flat_map(Node::items);
    let mut operations = Vec::new();
    if let Some(summary) = update.get("summary") {
        operations.extend(plain_text(summary, "summary")?.map(|text| Operation::set_text("summary", &text)));
    }
    for item in items("retire") {
        operations.push(Operation::Retire(retirement(item, agent)?));
    }
    for (key, list) in REMOVALS {
        for item in items(key) {
            operations.extend(plain_text(item, key)?.map(|text| Operation::Remove { list, text }));
        }
    }
    for (key, list) in ADDITIONS {
        for item in items(key) {
            let Some(text) = plain_text(item, key)? else { continue };
            let severity = item.get("severity").and_then(Node::text).map(|word| word.parse()).transpose()?;
            operations.push(match (list, Severity::split_from(&text)) {
                (List::Constraints, Some((bare, shown))) => {
                    Operation::add_constraint(bare, severity.or(Some(shown)))
                }
                (List::Constraints, None) => Operation::add_constraint(&text, severity),
                _ => Operation::add(list, &text),
            });
        }
    }
    let mut records = Vec::new();
    for (number, item) in (1..).zip(items("records")) {
        let draft = Draft::read_without(item, Author::Chat.ignored_fields());
        records.push(
            draft.map_err(|it| it.about(format_args!("record {number}")))?.or_with(field::AGENT, agent),
        );
    }
    // Wherever the chat put its handoff, the rest of the reply is not work that came after it.
    records.sort_by_key(|draft| draft.record_type() == RecordType::Handoff);
    operations.extend(records.into_iter().map(Operation::Record));
    Ok(operations)
}

fn retirement(item: Node, agent: &str) -> Result<Retirement, Problem> {
    let malformed =
        || Problem::new(r#"each of `retire` is a handle, or {"item": "a handle", "why": "…", "done": true}"#);
    let text = |node: Node| {
        if node.kind().is_container() { Err(malformed()) } else { Ok(node.text().map(String::from)) }
    };
    let name = if item.kind() == Kind::Object { item.get("item") } else { Some(item) };
    if item.members().any(|member| !["item", "why", "done"].contains(&&*member.key())) {
        return Err(malformed());
    }
    Ok(Retirement {
        name: text(name.ok_or_else(malformed)?)?.ok_or_else(malformed)?,
        why: item.get("why").map(text).transpose()?.flatten(),
        is_done: item.get("done").map(|done| done.flag().ok_or_else(malformed)).transpose()?.unwrap_or(false),
        agent: agent.to_owned(),
    })
}

/// Text, or an object that has only `text` and a severity. `None` if it is blank.
pub(super) fn plain_text(node: Node, key: &str) -> Result<Option<String>, Problem> {
    let has_only_text =
        node.get("text").is_some() && node.members().all(|it| ["text", "severity"].contains(&&*it.key()));
    match node.kind() {
        Kind::Array => Err(Problem::new(format!("`{key}` has a list where text belongs"))),
        Kind::Object if !has_only_text => {
            Err(Problem::new(format!("`{key}` has an object where text belongs")))
        }
        _ => Ok(node.text().map(String::from)),
    }
}
