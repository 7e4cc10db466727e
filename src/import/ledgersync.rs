//! A LedgerSync project: `.ledgersync/ledger.jsonl` and the `config.yaml` beside it.

use std::path::Path;

use anyhow::{Result, bail};
use foldhash::HashSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Source, Tally};
use crate::Problem;
use crate::change::{NewItem, Operation, Patch};
use crate::json::{self, Edit, Kind, Node, Value};
use crate::model::{Draft, Identified, List, Record, RecordType, Severity, field, is_placeholder, time};
use crate::project::ProjectDir;
use crate::store::real_path;
use crate::text::{self, Limit};

pub struct LedgerSync {
    config: Config,
    grounding: Vec<String>,
    records: Vec<Draft>,
    passed_over: Vec<Problem>,
}

/// YAML lets any of these be present and empty.
#[derive(Default, Deserialize)]
struct Config {
    project: Option<Project>,
    philosophy: Option<Philosophy>,
    constraints: Option<Vec<Constraint>>,
}

#[derive(Deserialize)]
struct Project {
    name: Option<String>,
    description: Option<String>,
}

#[derive(Deserialize)]
struct Philosophy {
    required: Option<Paths>,
    optional: Option<Paths>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Paths {
    Many(Vec<String>),
    One(String),
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Constraint {
    Plain(String),
    Detailed {
        #[serde(rename(deserialize = "description"), alias = "text")]
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        severity: Option<String>,
        #[serde(flatten)]
        other: IndexMap<String, serde_json::Value>,
    },
}

impl LedgerSync {
    /// `dir` is the project, or its `.ledgersync`. Docs are stored relative to `bound`, if that holds the project.
    pub fn read(dir: &Path, bound: Option<&ProjectDir>) -> Result<Self> {
        if !dir.is_dir() {
            bail!(Problem::new(format!("{} is not a folder", dir.display())).hint("check the path"));
        }
        let dir = real_path(dir)?;
        let data = Some(dir.join(".ledgersync")).filter(|inner| inner.is_dir()).unwrap_or(dir.clone());
        let (ledger, config) = (data.join("ledger.jsonl"), data.join("config.yaml"));
        if !ledger.exists() && !config.exists() {
            bail!(
                Problem::new(format!("there is no .ledgersync/ledger.jsonl in {}", dir.display()))
                    .hint("name the project's folder")
            );
        }
        let config = config.exists().then(|| read_config(&config)).transpose()?.unwrap_or_default();
        let mut source =
            LedgerSync { config, grounding: Vec::new(), records: Vec::new(), passed_over: Vec::new() };
        let root = dir.parent().filter(|_| dir.ends_with(".ledgersync")).unwrap_or(&dir);
        source.find_docs(&ProjectDir::new(root.to_owned()), bound);
        if ledger.exists() {
            let name = ledger.to_string_lossy();
            json::for_each_in_batch(
                &text::read_file(&ledger, Limit::FOREIGN_FILE)?.text,
                &name,
                |line, item| match item.and_then(|item| {
                    record(item).map_err(|it| Problem::from(it).about(format_args!("{name}, line {line}")))
                }) {
                    Ok(record) => source.records.push(record),
                    Err(problem) => source.passed_over.push(problem),
                },
            )?;
        }
        Ok(source)
    }

    fn find_docs(&mut self, root: &ProjectDir, bound: Option<&ProjectDir>) {
        let lists = self.config.philosophy.iter().flat_map(|it| [&it.required, &it.optional]).flatten();
        let base = bound.filter(|bound| root.path().starts_with(bound.path())).unwrap_or(root);
        for doc in lists.flat_map(Paths::all) {
            let path = root.path().join(doc.replace('\\', "/"));
            match root.stored_name(&path).and_then(|_| base.stored_name(&path)) {
                Ok(name) => self.grounding.push(name),
                Err(error) => self.passed_over.push(error.into()),
            }
        }
    }
}

impl Paths {
    fn all(&self) -> &[String] {
        match self {
            Paths::Many(paths) => paths,
            Paths::One(path) => std::slice::from_ref(path),
        }
    }
}

fn read_config(path: &Path) -> Result<Config> {
    let yaml = text::read_file(path, Limit::FOREIGN_FILE)?.text;
    let explain = |error: serde_saphyr::Error| {
        Problem::new(format!("{}: {}", path.display(), error.without_snippet()))
            .hint("correct the file, and import again")
    };
    Ok(serde_saphyr::from_str::<Option<Config>>(&yaml).map_err(explain)?.unwrap_or_default())
}

impl Source for LedgerSync {
    fn project(&self) -> (Option<&str>, Option<&str>) {
        fn filled(text: &Option<String>) -> Option<&str> {
            text.as_deref().filter(|text| !text.trim().is_empty())
        }
        self.config.project.as_ref().map_or((None, None), |it| (filled(&it.name), filled(&it.description)))
    }

    fn passed_over(&self) -> &[Problem] {
        &self.passed_over
    }

    fn add_to(&self, patch: &mut Patch) -> Result<Tally> {
        if let Some(summary) = self.project().1.filter(|_| is_placeholder(&patch.entry().summary())) {
            patch.apply(Operation::set_text("summary", summary))?;
        }
        let retired: HashSet<_> = patch.entry().records().filter_map(Record::retired_item).collect();
        for constraint in self.config.constraints.iter().flatten() {
            let (Constraint::Plain(text) | Constraint::Detailed { text, .. }) = constraint;
            let was_retired = retired.contains(&(List::Constraints, List::Constraints.key_of(text)));
            if !text.trim().is_empty() && !was_retired && !patch.has_item(List::Constraints, text)? {
                let whole = Value::of(constraint);
                let item = NewItem {
                    text: text.clone(),
                    severity: Severity::of(whole.parse()?.root()),
                    whole: Some(whole),
                };
                patch.apply(Operation::Add { list: List::Constraints, item })?;
            }
        }
        for doc in &self.grounding {
            if !patch.has_item(List::Grounding, doc)? {
                patch.apply(Operation::add(List::Grounding, doc))?;
            }
        }
        let mut known: HashSet<_> = patch.entry().records().map(|record| record.import_key()).collect();
        let mut tally = Tally::default();
        for record in &self.records {
            if known.insert(record.import_key()) && !patch.has_forgotten_record(record) {
                let id = patch.reserve_id(record);
                patch.apply(Operation::Import(record.clone().with(field::ID, id)))?;
                tally.added += 1;
            } else {
                tally.known += 1;
            }
        }
        Ok(tally)
    }
}

/// Takes values out of a LedgerSync entry, and can then say what is left.
struct Taker<'a> {
    entry: Node<'a>,
    taken: Edit,
}

impl<'a> Taker<'a> {
    /// A value is taken only if `read` makes sense of it, so one of an odd shape stays with the rest.
    fn take<T>(&mut self, path: &str, read: impl FnOnce(Node<'a>) -> Option<T>) -> Option<T> {
        let path = json::Path::dotted(path);
        let value = read(path.find(self.entry)?)?;
        self.taken.remove(&path).ok().map(|()| value)
    }

    fn text(&mut self, path: &str) -> Option<String> {
        self.take(path, |node| node.text().filter(|_| !node.kind().is_container()).map(String::from))
    }

    fn list(&mut self, path: &str) -> Vec<String> {
        let is_plain = |node: Node| node.items().all(|item| !item.kind().is_container());
        self.take(path, |node| is_plain(node).then(|| node.texts().map(String::from).collect()))
            .unwrap_or_default()
    }
}

fn record(entry: Node) -> Result<Draft> {
    let mut taker = Taker { entry, taken: Edit::default() };
    let summary = taker.text("action.summary").or_else(|| taker.text("summary"));
    let why = taker.text("reasoning.intent");
    let Some(text) = summary.or(why.clone()) else {
        bail!(
            Problem::new("the entry has no summary and no intent")
                .hint("give it an action.summary, and import again")
        );
    };
    let alternatives = taker.list("reasoning.considerations");
    let is_handoff =
        taker.take("entryType", |it| it.text().filter(|it| it.eq_ignore_ascii_case("handoff"))).is_some();
    let artifacts = entry.get("artifacts").into_iter().flat_map(Node::items);
    let record_type = match () {
        _ if is_handoff => RecordType::Handoff,
        _ if alternatives.is_empty() => RecordType::Progress,
        _ => RecordType::Decision,
    };
    let at = taker.take("timestamp", |it| it.text().filter(|it| time::parse(it).is_some()).map(String::from));
    let confidence =
        taker.take("reasoning.confidence", |it| it.number().filter(|it| (0.0..=1.0).contains(it)));
    let files: Vec<_> =
        artifacts.filter_map(|it| it.get("path").unwrap_or(it).as_str().map(String::from)).collect();
    let source =
        taker.text("id").unwrap_or_else(|| format!("ledger.jsonl#{:016x}", entry.fingerprint() as u64));
    let mut record = Draft::new(record_type, text)
        .with(field::AT, at)
        .with(field::WHY, why)
        .with(field::ALTERNATIVES, alternatives)
        .with(field::UNCERTAINTIES, taker.list("reasoning.uncertainties"))
        .with(field::CONFIDENCE, confidence)
        .with(field::NEXT, next_step(&mut taker))
        .with(field::FILES, files)
        .with(field::TAGS, taker.list("tags"))
        .with(field::SEVERITY, taker.take("severity", |it| Severity::of_word(&it.text()?)))
        .with(field::DOCS, taker.list("grounding.philosophyRefs"))
        .with(field::ALIGNMENT, taker.text("grounding.alignmentNotes"))
        .with(field::AGENT, taker.text("agent.name").or_else(|| taker.text("agent")))
        .with(field::MODEL, taker.text("agent.model"))
        .with(field::SESSION, taker.text("session.id"))
        .with(field::SOURCE, source);
    let rest = taker.taken.apply_to(entry)?.parse()?;
    let is_emptied = |member: &Node| member.kind() == Kind::Object && member.members().next().is_none();
    let rest: IndexMap<_, _> =
        rest.root().members().filter(|it| !is_emptied(it)).map(|it| (it.key(), it)).collect();
    if !rest.is_empty() {
        record.keep_other("ledgersync", Value::of(&rest));
    }
    Ok(record)
}

/// A handoff's notes, and whatever it says stands in the way.
fn next_step(taker: &mut Taker) -> Option<String> {
    let blockers = json::Path::dotted("sessionSummary.blockers").find(taker.entry).and_then(Node::text);
    let parts: Vec<_> = taker
        .text("sessionSummary.handoffNotes")
        .into_iter()
        .chain(blockers.map(|it| format!("Blockers: {it}")))
        .collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}
