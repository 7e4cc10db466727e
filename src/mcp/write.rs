//! The two tools that write. They reach the server's own entry alone, whatever else `--all` lets it read.

use anyhow::Result;
use rmcp::model::JsonObject;
use ulc::change::{Author, Effect, Operation, Report, Retirement};
use ulc::json::Document;
use ulc::model::{Field, List, NewRecord, Outcome, RecordType, field};
use ulc::text::{Limit, Redactor};

use super::{Scope, arguments};

/// The fields whose names do not say enough. Every word here is sent with each request to the model.
const EXPLAINED: [(Field, &str); 5] = [
    (field::WHY, "Required for a decision"),
    (field::NEXT, "A handoff's next step"),
    (field::SUPERSEDES, "Ids of what this replaces"),
    (field::RESOLVES, "Ids of blockers or questions that this ends"),
    (field::DOCS, "Grounding docs followed"),
];

/// The server knows these, so a model is not asked for them.
const KNOWN_TO_SERVER: [&str; 2] = [field::AGENT.name, field::SESSION.name];

fn accepted_fields() -> JsonObject {
    let of_imports = [field::SOURCE, field::SOURCE_DIR, field::SOURCE_STATUS, field::DETAILS];
    let refused = [Author::Agent.ignored_fields(), &of_imports].concat();
    ulc::model::record_schema(&refused).as_object().cloned().unwrap_or_default()
}

pub fn add_schema() -> JsonObject {
    let mut schema = accepted_fields();
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|name, _| !KNOWN_TO_SERVER.contains(&&**name));
        for property in properties.values_mut().filter_map(|property| property.as_object_mut()) {
            property.shift_remove("description");
        }
        for (field, description) in EXPLAINED {
            properties[field.name]["description"] = description.into();
        }
        properties[field::TYPE.name]["enum"] = RecordType::words_to_add().collect();
    }
    schema
}

pub fn add(scope: &Scope, mut given: JsonObject, redactor: &mut Redactor) -> Result<String> {
    let lid = scope.entry(None)?;
    // Models pass what they have seen on other tools and records, which is no reason to refuse.
    for ignored in Author::Agent.ignored_fields() {
        given.shift_remove(ignored.name);
    }
    if scope.knows_the_agent {
        given.retain(|key, _| !KNOWN_TO_SERVER.contains(&key.as_str()));
    }
    if given.get("lid").is_some_and(|given| given == lid.as_str()) {
        given.shift_remove("lid");
    }
    arguments::refuse_unknown(&given, &accepted_fields())?;
    let json = serde_json::to_string(&given)?;
    Limit::INPUT.check(json.len() as u64, "the record")?;
    let arguments = Document::parse(json, "the arguments")?;
    let new_record = NewRecord::read(arguments.root())?.or_with(field::AGENT, &*scope.caller.agent);
    let report = scope
        .workspace
        .update(&lid, Author::Agent, |patch| patch.apply(Operation::Record(new_record)))?
        .report;
    let mut result = redactor.one_line(&report.record_ids().concat(), 250, "the id");
    for effect in &report.effects {
        let Effect::Recorded { ends, .. } = effect else { continue };
        // A model knows which record it named by its id, but may not know that it has ended the user's goal.
        for ended in ends.iter().filter(|ended| ended.kind == List::Goals.noun()).take(10) {
            result += &format!("\nDone: goal \"{}\"", redactor.one_line(&ended.text, 200, "a goal"));
        }
    }
    Ok(result + &warnings_of(&report, redactor))
}

pub fn retire(scope: &Scope, given: arguments::Retire, redactor: &mut Redactor) -> Result<String> {
    let why = given.why.filter(|why| !why.trim().is_empty());
    Limit::INPUT.check(why.as_ref().map_or(0, String::len) as u64, "the reason")?;
    let is_done = given.done.unwrap_or(false);
    let agent = scope.caller.agent.clone();
    let retirement = Operation::Retire(Retirement { name: given.item, why, is_done, agent });
    let report =
        scope.workspace.update(&scope.entry(None)?, Author::Agent, |patch| patch.apply(retirement))?.report;
    let mut lines = Vec::new();
    for effect in &report.effects {
        if let Effect::Retired { kind, text, outcome, .. } = effect {
            let verb = if *outcome == Outcome::Done { "Done" } else { "Retired" };
            lines.push(format!("{verb}: {kind} \"{}\"", redactor.one_line(text, 200, kind)));
        }
    }
    let result = if lines.is_empty() { "Nothing changed.".into() } else { lines.join("\n") };
    Ok(result + &warnings_of(&report, redactor))
}

fn warnings_of(report: &Report, redactor: &mut Redactor) -> String {
    let warnings = report.warnings.iter().take(10);
    warnings.map(|it| format!("\nwarning: {}", redactor.one_line(&it.message, 300, "a warning"))).collect()
}
