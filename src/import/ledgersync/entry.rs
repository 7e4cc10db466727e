//! One entry of LedgerSync's `ledger.jsonl`, as a record. What no field of a record can hold is kept beside them.

use anyhow::{Result, bail};
use indexmap::IndexMap;

use crate::Problem;
use crate::json::{self, Edit, Kind, Node, Value};
use crate::model::{NewRecord, RecordType, Severity, field, time};

/// Takes values out of a LedgerSync entry, and can then say what is left.
struct EntryReader<'a> {
    entry: Node<'a>,
    taken: Edit,
}

impl<'a> EntryReader<'a> {
    /// A value is taken only if `read` makes sense of it, so one of an odd shape stays with the rest.
    fn take<T>(&mut self, path: &str, read: impl FnOnce(Node<'a>) -> Option<T>) -> Option<T> {
        let path = json::Path::dotted(path);
        let value = read(path.find(self.entry)?)?;
        self.taken.remove(&path).ok()?;
        Some(value)
    }

    fn text(&mut self, path: &str) -> Option<String> {
        self.take(path, |node| if node.kind().is_container() { None } else { node.text().map(String::from) })
    }

    fn list(&mut self, path: &str) -> Vec<String> {
        let is_plain = |node: Node| node.items().all(|item| !item.kind().is_container());
        self.take(path, |node| is_plain(node).then(|| node.texts().map(String::from).collect()))
            .unwrap_or_default()
    }

    /// What has not been taken, without the objects that taking has emptied.
    fn into_rest(self) -> Result<Option<Value>> {
        let rest = self.taken.apply_to(self.entry)?.parse()?;
        let mut members = IndexMap::new();
        for member in rest.root().members() {
            let is_emptied = member.kind() == Kind::Object && member.members().next().is_none();
            if !is_emptied {
                members.insert(member.key(), member);
            }
        }
        Ok(if members.is_empty() { None } else { Some(Value::of(&members)) })
    }
}

pub fn record_from(entry: Node) -> Result<NewRecord> {
    let mut reader = EntryReader { entry, taken: Edit::default() };
    let summary = reader.text("action.summary").or_else(|| reader.text("summary"));
    let why = reader.text("reasoning.intent");
    let Some(text) = summary.or(why.clone()) else {
        bail!(
            Problem::new("the entry has no summary and no intent")
                .hint("give it an action.summary, and import again")
        );
    };
    let alternatives = reader.list("reasoning.considerations");
    let is_handoff = reader
        .take("entryType", |node| node.text().filter(|word| word.eq_ignore_ascii_case("handoff")))
        .is_some();
    let record_type = if is_handoff {
        RecordType::Handoff
    } else if alternatives.is_empty() {
        RecordType::Progress
    } else {
        RecordType::Decision
    };
    let at = reader
        .take("timestamp", |node| node.text().filter(|text| time::parse(text).is_some()).map(String::from));
    let confidence = reader
        .take("reasoning.confidence", |node| node.number().filter(|number| (0.0..=1.0).contains(number)));
    let source =
        reader.text("id").unwrap_or_else(|| format!("ledger.jsonl#{:016x}", entry.fingerprint() as u64));
    let mut record = NewRecord::new(record_type, text)
        .with(field::AT, at)
        .with(field::WHY, why)
        .with(field::ALTERNATIVES, alternatives)
        .with(field::UNCERTAINTIES, reader.list("reasoning.uncertainties"))
        .with(field::CONFIDENCE, confidence)
        .with(field::NEXT, next_step(&mut reader))
        .with(field::FILES, files_of(entry))
        .with(field::TAGS, reader.list("tags"))
        .with(field::SEVERITY, reader.take("severity", |it| Severity::of_word(&it.text()?)))
        .with(field::DOCS, reader.list("grounding.philosophyRefs"))
        .with(field::ALIGNMENT, reader.text("grounding.alignmentNotes"))
        .with(field::AGENT, reader.text("agent.name").or_else(|| reader.text("agent")))
        .with(field::MODEL, reader.text("agent.model"))
        .with(field::SESSION, reader.text("session.id"))
        .with(field::SOURCE, source);
    if let Some(rest) = reader.into_rest()? {
        record.keep_other("ledgersync", rest);
    }
    Ok(record)
}

/// An artifact is a path, or an object with one. They are read and not taken, since they may say more than that.
fn files_of(entry: Node) -> Vec<String> {
    let artifacts = entry.get("artifacts").into_iter().flat_map(Node::items);
    artifacts.filter_map(|it| it.get("path").unwrap_or(it).as_str().map(String::from)).collect()
}

/// A handoff's notes, and whatever it says stands in the way.
fn next_step(reader: &mut EntryReader) -> Option<String> {
    let notes = reader.text("sessionSummary.handoffNotes");
    let blockers = json::Path::dotted("sessionSummary.blockers").find(reader.entry).and_then(Node::text);
    match (notes, blockers) {
        (Some(notes), Some(blockers)) => Some(format!("{notes} Blockers: {blockers}")),
        (None, Some(blockers)) => Some(format!("Blockers: {blockers}")),
        (notes, None) => notes,
    }
}
