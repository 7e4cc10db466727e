//! What is wrong with an entry that parses.

use std::path::Path;

use chrono::TimeDelta;
use foldhash::HashSet;
use serde::Serialize;

use super::format::{CONSTRAINT, ENTRY, is_near_miss};
use super::time::{self, Time};
use super::{
    Entry, Field, Lid, List, Log, NoteDate, Record, RecordType, Shape, field, is_bare_placeholder,
    is_placeholder,
};
use crate::json::{Kind, Node};
use crate::{Command, Hint, Problem, hint, text};

const STALE_AFTER_DAYS: i64 = 30;
/// An excerpt has to be searched for credentials, so only this many findings get one.
const MOST_PLACED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
}

#[derive(Default)]
pub struct Findings(pub Vec<(Level, Problem)>);

impl Findings {
    /// The warnings, or else the first error.
    pub fn into_warnings(self) -> Result<Vec<Problem>, Problem> {
        let as_result = |(level, problem)| match level {
            Level::Error => Err(problem),
            Level::Warning => Ok(problem),
        };
        self.0.into_iter().map(as_result).collect()
    }

    pub fn warn(&mut self, problem: Problem) {
        self.0.push((Level::Warning, problem));
    }

    fn report(&mut self, level: Level, problem: Problem, node: Option<Node>) {
        let problem = match node {
            Some(node) if self.0.len() < MOST_PLACED => problem.at(node.place()),
            _ => problem,
        };
        self.0.push((level, problem));
    }

    fn warn_at(&mut self, node: Node, message: String, hint: impl Into<Hint>) {
        self.report(Level::Warning, Problem::new(message).hint(hint), Some(node));
    }
}

impl Entry {
    /// Required fields and shapes, outside the records.
    pub fn check_fields(&self) -> Findings {
        let mut findings = Findings::default();
        self.check_object(self.root(), ENTRY, "", &mut findings);
        let lid = self.lid();
        if let Some(node) = self.get("lid").filter(|node| node.text().is_some_and(|own| own != lid.as_str()))
        {
            let hint = lid.command_to_claim_name();
            findings.warn_at(
                node,
                format!("`lid` differs from the file's name, so the entry is {lid}"),
                hint,
            );
        }
        self.check_names_of_lists(&mut findings);
        for node in self.items(List::Constraints).filter(|node| node.kind() == Kind::Object) {
            self.check_object(node, CONSTRAINT, "constraints[].", &mut findings);
        }
        findings
    }

    /// A list whose name is misspelled is not read, and nothing else shows that while the real one is there too.
    fn check_names_of_lists(&self, findings: &mut Findings) {
        for list in
            self.root().members().filter(|it| it.kind() == Kind::Array && Field::at(&it.key()).is_none())
        {
            let Some(meant) = Field::near_miss_of_entry(&list.key()) else { continue };
            let belongs_deeper = meant.contains('.');
            if belongs_deeper || self.get(meant).is_some_and(|real| real.kind() == Kind::Array) {
                let message = format!("`{}` is not a field that ulc reads", list.key());
                findings.warn_at(list, message, format!("did you mean `{meant}`?"));
            }
        }
    }

    /// The first required field that is missing. It costs nothing if none is.
    pub fn first_missing_field(&self) -> Option<Problem> {
        let is_missing =
            |field: &Field| field.required && self.root().get(field.name).and_then(Node::text).is_none();
        if !ENTRY.iter().any(is_missing) {
            return None;
        }
        self.check_fields().into_warnings().err()
    }

    /// The fields, and whether the entry is fit to start a conversation.
    pub fn check_for_wake(&self, now: Time) -> Findings {
        let mut findings = self.check_fields();
        // Only work in progress needs goals, and can go stale.
        if self.is_archived() || self.lid().is_profile() {
            return findings;
        }
        let update = |flag, value: &str| Command::new("update").on(self.lid()).flag(flag, value);
        let mut warn = |message: &str, remedy: Command| {
            findings.warn(Problem::new(format!("{}: {message}", self.lid())).hint(remedy));
        };
        if is_placeholder(&self.summary()) {
            warn("the summary is still a TODO placeholder", update("--summary", "What this project is"));
        }
        let goals: Vec<_> = self.items_in_force(List::Goals).map(|goal| goal.text).collect();
        if let Some(goal) = goals.iter().find(|goal| is_placeholder(goal)) {
            let name = if is_bare_placeholder(goal) {
                goal.to_string()
            } else {
                List::Goals.handle_of(List::Goals.key_of(goal))
            };
            let remedy = match goals.len() {
                1 => update("--add-goal", "A real goal").flag("--remove-goal", name),
                _ => update("--remove-goal", &name),
            };
            warn("a goal is still a TODO placeholder", remedy);
        } else if goals.is_empty() {
            warn("there are no goals", update("--add-goal", "What the work is for"));
        }
        if let Some(age) = self.age_if_stale(now) {
            let message = format!("the last known state is stale, {} days old", age.num_days());
            warn(&message, update("--add-note", "Where things stand"));
        }
        findings
    }

    /// It goes by the newest note or record, since changing the tone, say, brings nothing up to date.
    fn age_if_stale(&self, now: Time) -> Option<TimeDelta> {
        let fresh_from = now - TimeDelta::days(STALE_AFTER_DAYS);
        // Neither tidying up nor a date from a clock that ran ahead is news.
        let is_past = |time: &Time| *time < now + TimeDelta::days(1);
        let is_news = |record: &Record| record.record_type() != Some(RecordType::Retired);
        let dates = self.note_dates();
        // A note that has no date yet was typed in since the last write.
        let of_notes = self
            .texts(List::Notes)
            .map(|note| dates.of(&note).map_or(now, NoteDate::time))
            .filter(is_past)
            .max();
        if of_notes.is_some_and(|newest| newest >= fresh_from)
            || self.record_times_after(fresh_from).any(|(record, time)| is_past(&time) && is_news(&record))
        {
            return None;
        }
        let of_records = self.records().filter(is_news).filter_map(|record| time::parse(&record.at()?));
        let newest =
            of_notes.max(of_records.filter(is_past).max()).or_else(|| time::parse(&self.as_of()?))?;
        (newest < fresh_from).then(|| now - newest)
    }

    /// Every record's fields, ids and links, and its files if the project's folder is known.
    pub fn check_log(&self, project_dir: Option<&Path>, findings: &mut Findings) {
        let mut ids = HashSet::default();
        for node in self.get("log").filter(|log| log.kind().is_container()).into_iter().flat_map(Node::items)
        {
            let Some(record) = Record::new(node) else {
                let hint = "write it as {\"type\": \"progress\", \"text\": \"…\"}";
                findings.warn_at(node, "this item of `log` is not a record, and is not shown".into(), hint);
                continue;
            };
            self.check_object(node, field::ALL, "log[].", findings);
            if !ids.insert(record.id()) {
                let message = format!("the id {} is repeated", record.id());
                findings.warn_at(
                    node.get("id").unwrap_or(node),
                    message,
                    "delete the copy, or give it another id",
                );
            }
        }
        let log = self.log();
        check_links(self.lid(), &log, findings);
        if let Some(dir) = project_dir {
            check_files(&log, dir, findings);
        }
    }

    fn check_object(&self, object: Node, fields: &[Field], prefix: &str, findings: &mut Findings) {
        let mut unknown_members = Vec::new();
        for member in object.members().filter(has_value) {
            let name = member.key();
            let Some(shape) = fields.iter().find(|field| field.name == name).map(|field| field.shape) else {
                unknown_members.push(member);
                continue;
            };
            if let Some(expected) = shape.expected_of(member) {
                let hint = hint!["the value is kept; ", Command::new("edit").of(self.lid()), " to change it"];
                findings.warn_at(member, format!("`{prefix}{name}` should be {expected}"), hint);
            } else if let Shape::Object(inner) = shape {
                self.check_object(member, inner, &format!("{name}."), findings);
            }
        }
        for field in fields.iter().filter(|field| field.required || !unknown_members.is_empty()) {
            if object.member(field.name).filter(has_value).is_none() {
                let near_miss = unknown_members.iter().find(|member| is_near_miss(&member.key(), field.name));
                self.report_missing(object, field, prefix, near_miss.copied(), findings);
            }
        }
    }

    fn report_missing(
        &self,
        object: Node,
        field: &Field,
        prefix: &str,
        near_miss: Option<Node>,
        findings: &mut Findings,
    ) {
        let (name, lid) = (field.name, self.lid());
        let level = if field.required && prefix.is_empty() { Level::Error } else { Level::Warning };
        let missing = || format!("{lid}: the required field `{prefix}{name}` is missing");
        match near_miss {
            Some(node) => {
                let message = if field.required {
                    format!("{}, but there is a `{}`", missing(), node.key())
                } else {
                    format!("`{}` is not a field that ulc reads", node.key())
                };
                findings.report(
                    level,
                    Problem::new(message).hint(format!("did you mean `{name}`?")),
                    Some(node),
                );
            }
            None if level == Level::Error => {
                let value = match field.shape {
                    _ if name == "lid" => lid.to_string(),
                    Shape::Time => time::now().date_naive().to_string(),
                    _ => "…".into(),
                };
                let hint = Command::new("update").on(lid).flag("--set", format!("{name}={value}"));
                findings.report(level, Problem::new(missing()).hint(hint), object.member(name));
            }
            None if field.required => {
                findings.warn_at(object, missing(), hint!["add it with ", Command::new("edit").of(lid)])
            }
            None => {}
        }
    }
}

/// `null` and blank text say no more than a missing field does.
fn has_value(node: &Node) -> bool {
    node.kind().is_container() || node.text().is_some()
}

fn check_links(lid: &Lid, log: &Log, findings: &mut Findings) {
    let edit = Command::new("edit").of(lid);
    for link in log.links() {
        let record = log.get(link.from).record;
        let node = record.node().get("supersedes").or(record.node().get("resolves")).unwrap_or(record.node());
        let (id, target) = (record.id(), text::excerpt(&link.target, 80));
        if link.to.is_none() {
            let message = format!("{id} has a dangling link: no one record has the id {target}");
            findings.warn_at(node, message, hint!["correct the id with ", edit.clone()]);
        } else if link.closes_circle {
            let message = format!("{id} has a circular link to {target}, which is kept in force");
            findings.warn_at(node, message, hint!["remove the link with ", edit.clone()]);
        }
    }
}

fn check_files(log: &Log, dir: &Path, findings: &mut Findings) {
    let mut seen = HashSet::default();
    for record in log.newest_first().filter(|logged| logged.is_active()).map(|logged| logged.record) {
        for path in record.paths() {
            if seen.insert(path.clone()) && !dir.join(&path).exists() {
                let node = record.node().get("files").unwrap_or(record.node());
                let message = format!("{} names {path}, which no longer exists", record.id());
                findings.warn_at(node, message, "if that outdates the record, add one that --supersedes it");
            }
        }
    }
}
