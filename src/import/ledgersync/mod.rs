//! A LedgerSync project: `.ledgersync/ledger.jsonl` and the `config.yaml` beside it.

mod entry;

use std::path::Path;

use anyhow::{Result, bail};
use foldhash::HashSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use self::entry::record_from;
use super::{Source, Tally};
use crate::Problem;
use crate::change::{NewItem, Operation, Patch};
use crate::json::{self, Value};
use crate::model::{Identified, List, NewRecord, Record, Severity, field, is_placeholder};
use crate::project::ProjectDir;
use crate::store::real_path;
use crate::text::{self, Limit};

pub struct LedgerSync {
    config: Config,
    grounding: Vec<String>,
    records: Vec<NewRecord>,
    passed_over: Vec<Problem>,
}

/// YAML lets any of these be present and empty.
#[derive(Default, Deserialize)]
struct Config {
    project: Option<Project>,
    philosophy: Option<Philosophy>,
    constraints: Option<Vec<ConfiguredConstraint>>,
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
enum ConfiguredConstraint {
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
        let inner = dir.join(".ledgersync");
        let data = if inner.is_dir() { &inner } else { &dir };
        let (ledger, config) = (data.join("ledger.jsonl"), data.join("config.yaml"));
        if !ledger.exists() && !config.exists() {
            bail!(
                Problem::new(format!("there is no .ledgersync/ledger.jsonl in {}", dir.display()))
                    .hint("name the project's folder")
            );
        }
        let config = if config.exists() { read_config(&config)? } else { Config::default() };
        let mut source =
            LedgerSync { config, grounding: Vec::new(), records: Vec::new(), passed_over: Vec::new() };
        let root = if dir.ends_with(".ledgersync") { dir.parent().unwrap_or(&dir) } else { &dir };
        source.find_docs(&ProjectDir::new(root.to_owned()), bound);
        if ledger.exists() {
            source.read_records(&ledger)?;
        }
        Ok(source)
    }

    fn read_records(&mut self, path: &Path) -> Result<()> {
        let name = path.to_string_lossy();
        let lines = text::read_file(path, Limit::FOREIGN_FILE)?.text;
        json::for_each_in_batch(&lines, &name, |line, entry| match entry.map(record_from) {
            Ok(Ok(record)) => self.records.push(record),
            Ok(Err(error)) => {
                self.passed_over.push(Problem::from(error).about(format_args!("{name}, line {line}")))
            }
            // A syntax error already says where it is.
            Err(problem) => self.passed_over.push(problem),
        })?;
        Ok(())
    }

    fn find_docs(&mut self, root: &ProjectDir, bound: Option<&ProjectDir>) {
        let Some(philosophy) = &self.config.philosophy else { return };
        let base = bound.filter(|bound| root.path().starts_with(bound.path())).unwrap_or(root);
        for doc in philosophy.required.iter().chain(&philosophy.optional).flat_map(Paths::all) {
            let path = root.path().join(doc.replace('\\', "/"));
            // The doc has to be inside the LedgerSync project, even where its name is relative to a folder above.
            match root.stored_name(&path).and_then(|_| base.stored_name(&path)) {
                Ok(name) => self.grounding.push(name),
                Err(error) => self.passed_over.push(error.into()),
            }
        }
    }

    /// Adds those that the entry does not have, and has not retired.
    fn add_constraints(&self, patch: &mut Patch) -> Result<()> {
        let retired: HashSet<_> = patch.entry().records().filter_map(Record::retired_item).collect();
        for constraint in self.config.constraints.iter().flatten() {
            let (ConfiguredConstraint::Plain(text) | ConfiguredConstraint::Detailed { text, .. }) =
                constraint;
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
        Ok(())
    }

    fn add_records(&self, patch: &mut Patch) -> Result<Tally> {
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
        match &self.config.project {
            Some(project) => (filled(&project.name), filled(&project.description)),
            None => (None, None),
        }
    }

    fn passed_over(&self) -> &[Problem] {
        &self.passed_over
    }

    fn add_to(&self, patch: &mut Patch) -> Result<Tally> {
        let (_name, summary) = self.project();
        if let Some(summary) = summary
            && is_placeholder(&patch.entry().summary())
        {
            patch.apply(Operation::set_text("summary", summary))?;
        }
        self.add_constraints(patch)?;
        for doc in &self.grounding {
            if !patch.has_item(List::Grounding, doc)? {
                patch.apply(Operation::add(List::Grounding, doc))?;
            }
        }
        self.add_records(patch)
    }
}
