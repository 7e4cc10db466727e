//! ulc's hook and server in an agent's JSON settings, by the same lossless edit as entries.

use anyhow::{Result, bail};

use super::table::{Hook, Server};
use crate::Problem;
use crate::json::{Document, Edit, Kind, Node, Path, Value};

const SERVER_PATH: &str = "mcpServers.ulc";

pub(super) struct Settings(Document);

impl Settings {
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let document = Document::parse(if text.trim().is_empty() { "{}\n" } else { text }.to_owned(), name)?;
        if document.root().kind() != Kind::Object {
            bail!(
                Problem::new("settings should be an object")
                    .at(document.root().place())
                    .hint("correct the file")
            );
        }
        Ok(Settings(document))
    }

    pub fn with_hook(&self, hook: &Hook, command: &str) -> Result<Option<String>> {
        if !self.handlers(hook, command).is_empty() {
            return Ok(None);
        }
        let mut edit = Edit::default();
        if hook.is_versioned && self.0.root().get("version").is_none() {
            edit.set(&Path::dotted("version"), Value::of(&1))?;
        }
        edit.append(
            &Path::dotted(hook.list),
            Value::of(&literal(&hook.item.replace("{command}", command)).root()),
        )?;
        edit.apply(&self.0).map(Some)
    }

    pub fn without_hook(&self, hook: &Hook, command: &str) -> Result<Option<String>> {
        let Some(handler) = self.handlers(hook, command).pop() else { return Ok(None) };
        let rest = self.without(handler)?;
        let is_only_version = literal(r#"{"version": 1}"#).root().fingerprint();
        let is_spent = hook.is_versioned && Settings::parse(&rest, hook.file)?.holds_only(is_only_version);
        Ok(Some(if is_spent { String::new() } else { rest }))
    }

    /// A server called `ulc` that the user set up is theirs, and stays as it is.
    pub fn with_server(&self, server: &Server) -> Result<Option<String>> {
        let (path, mut edit) = (Path::dotted(SERVER_PATH), Edit::default());
        if path.find(self.0.root()).is_some() {
            return Ok(None);
        }
        edit.set(&path, Value::of(&literal(server.value).root()))?;
        edit.apply(&self.0).map(Some)
    }

    pub fn without_server(&self, server: &Server) -> Result<Option<String>> {
        let (path, ours) = (Path::dotted(SERVER_PATH), literal(server.value).root().fingerprint());
        path.find(self.0.root())
            .filter(|found| found.fingerprint() == ours)
            .map(|_| self.without(path.clone()))
            .transpose()
    }

    /// Where `command` is run: an item of the list, or one handler of an item that has others.
    fn handlers(&self, hook: &Hook, command: &str) -> Vec<Path> {
        let list = Path::dotted(hook.list);
        let runs_it =
            |node: Node| node.get("command").and_then(Node::as_str).is_some_and(|own| own.ends_with(command));
        let mut found = Vec::new();
        for (at, item) in list.find(self.0.root()).into_iter().flat_map(Node::items).enumerate() {
            let handlers: Vec<_> = item.get("hooks").into_iter().flat_map(Node::items).collect();
            match handlers.iter().position(|handler| runs_it(*handler)) {
                Some(inner) if handlers.len() > 1 => found.push(list.item(at).key("hooks").item(inner)),
                Some(_) => found.push(list.item(at)),
                None if runs_it(item) => found.push(list.item(at)),
                None => {}
            }
        }
        found
    }

    /// The text without the value at `path` and whatever held nothing else. Empty if that is everything.
    fn without(&self, mut path: Path) -> Result<String> {
        let holds_one = |node: Node| {
            let children =
                if node.kind() == Kind::Array { node.items().count() } else { node.members().count() };
            children == 1 && !self.0.comments().any(|(at, _)| node.span().contains(&at))
        };
        while let Some(parent) =
            path.parent().filter(|it| it.parent().is_some() && it.find(self.0.root()).is_some_and(holds_one))
        {
            path = parent;
        }
        let mut edit = Edit::default();
        edit.remove(&path)?;
        let rest = edit.apply(&self.0)?;
        Ok(if rest.trim() == "{}" { String::new() } else { rest })
    }

    fn holds_only(&self, fingerprint: u128) -> bool {
        self.0.root().fingerprint() == fingerprint && self.0.comments().next().is_none()
    }
}

fn literal(json: &str) -> Document {
    Document::parse(json.to_owned(), "the agent table").expect("the table's JSON parses")
}
