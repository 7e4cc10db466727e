//! The keys of an update object, as operations: what ends first, then what is new.

use crate::Problem;
use crate::change::{Author, Operation, Retirement};
use crate::json::{Kind, Node};
use crate::model::{List, NewRecord, RecordType, Severity, field};

const REMOVALS: [(&str, List); 3] =
    [("remove_goals", List::Goals), ("remove_constraints", List::Constraints), ("remove_notes", List::Notes)];
const ADDITIONS: [(&str, List); 3] =
    [("add_goals", List::Goals), ("add_constraints", List::Constraints), ("add_notes", List::Notes)];

pub(super) fn operations_in(update: Node, agent: &str) -> Result<Vec<Operation>, Problem> {
    let items = |key| update.get(key).into_iter().flat_map(Node::items);
    let mut operations = Vec::new();
    if let Some(summary) = update.get("summary")
        && let Some(text) = plain_text(summary, "summary")?
    {
        operations.push(Operation::set_text("summary", &text));
    }
    for item in items("retire") {
        operations.push(Operation::Retire(retirement(item, agent)?));
    }
    for (key, list) in REMOVALS {
        for item in items(key) {
            let Some(text) = plain_text(item, key)? else { continue };
            operations.push(Operation::Remove { list, text });
        }
    }
    for (key, list) in ADDITIONS {
        for item in items(key) {
            let Some(text) = plain_text(item, key)? else { continue };
            operations.push(addition(list, &text, item)?);
        }
    }
    let mut records = Vec::new();
    for (number, item) in (1..).zip(items("records")) {
        let new_record = NewRecord::read_without(item, Author::Chat.ignored_fields())
            .map_err(|problem| problem.about(format_args!("record {number}")))?;
        records.push(new_record.or_with(field::AGENT, agent));
    }
    // The handoff goes last, wherever the chat put it, so that the rest does not look like work done after it.
    records.sort_by_key(|new_record| new_record.record_type() == RecordType::Handoff);
    operations.extend(records.into_iter().map(Operation::Record));
    Ok(operations)
}

/// A constraint may have its severity in a key of `item`, or at the end of its text. The key wins.
fn addition(list: List, text: &str, item: Node) -> Result<Operation, Problem> {
    let in_key = item.get("severity").and_then(Node::text).map(|word| word.parse()).transpose()?;
    if list != List::Constraints {
        return Ok(Operation::add(list, text));
    }
    Ok(match Severity::split_from(text) {
        Some((bare, in_text)) => Operation::add_constraint(bare, in_key.or(Some(in_text))),
        None => Operation::add_constraint(text, in_key),
    })
}

fn retirement(item: Node, agent: &str) -> Result<Retirement, Problem> {
    read_retirement(item, agent).ok_or_else(|| {
        Problem::new(r#"each of `retire` is a handle, or {"item": "a handle", "why": "…", "done": true}"#)
    })
}

/// `None` if `item` has neither of the two forms.
fn read_retirement(item: Node, agent: &str) -> Option<Retirement> {
    let name = if item.kind() == Kind::Object { item.get("item")? } else { item };
    let why = item.get("why");
    let has_unknown_key = item.members().any(|member| !["item", "why", "done"].contains(&&*member.key()));
    if has_unknown_key || name.kind().is_container() || why.is_some_and(|why| why.kind().is_container()) {
        return None;
    }
    let is_done = match item.get("done") {
        Some(done) => done.flag()?,
        None => false,
    };
    Some(Retirement {
        name: name.text()?.into(),
        why: why.and_then(Node::text).map(String::from),
        is_done,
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
