//! Setting and removing an entry's fields.

use anyhow::{Result, bail};

use super::{Effect, Patch};
use crate::json::{Node, Path, Value};
use crate::model::{Field, SCHEMA_PATH, handle_of_value, time};
use crate::{Problem, hint, text};

impl Patch<'_> {
    pub(super) fn begin_entry(&mut self, project: &str, summary: &str) -> Result<()> {
        let now = time::format(self.now);
        let fields = [
            ("$schema", SCHEMA_PATH),
            ("lid", self.entry.lid().as_str()),
            ("project", project),
            ("summary", summary),
            ("created_at", &now),
            ("modified_at", &now),
        ];
        for (path, text) in fields {
            self.set(path, Value::of(text))?;
        }
        Ok(())
    }

    pub(super) fn set(&mut self, dotted: &str, value: Value) -> Result<()> {
        let path = Path::dotted(dotted);
        let parsed = value.parse()?;
        let new = parsed.root().as_str().map_or(value.to_string(), String::from);
        let field = Field::at(dotted);
        if field.is_some_and(|field| field.required) && parsed.root().text().is_none() {
            bail!(
                Problem::new(format!("`{dotted}` is required, and cannot be empty"))
                    .hint("give it some text")
            );
        }
        let old = path.find(self.entry.root());
        if old.is_some_and(|old| Value::of(&old) == value) {
            self.warn(Problem::new(format!("`{dotted}` already has that value")));
            return Ok(());
        }
        if let Some(expected) = field.and_then(|field| field.shape.expected_of(parsed.root())) {
            self.warn(
                Problem::new(format!("`{dotted}` should be {expected}"))
                    .hint(hint![self.command("undo"), " takes this back"]),
            );
        }
        if old.is_none()
            && let Some(meant) = Field::near_miss_of_entry(dotted)
        {
            self.warn(
                Problem::new(format!("`{dotted}` is not a field that ulc reads"))
                    .hint(format!("did you mean `{meant}`?")),
            );
        }
        self.edit.set(&path, value)?;
        if !text::credentials_in_field(dotted, &new).is_empty() {
            self.warn_of_credential(&format!("`{dotted}`"), &handle_of_value(&new));
        }
        let old = old.and_then(Node::text).map(String::from);
        self.report.effects.push(Effect::Set { path: dotted.to_owned(), old, new });
        Ok(())
    }

    pub(super) fn unset(&mut self, dotted: &str) -> Result<()> {
        let path = Path::dotted(dotted);
        if Field::at(dotted).is_some_and(|field| field.required) {
            bail!(
                Problem::new(format!("`{dotted}` is required")).hint(format!("--set {dotted}=… changes it"))
            );
        }
        if path.find(self.entry.root()).is_none() {
            self.warn(Problem::new(format!("there is no `{dotted}` to remove")));
            return Ok(());
        }
        self.report.effects.push(Effect::Unset { path: dotted.to_owned() });
        self.edit.remove(&path)
    }
}
