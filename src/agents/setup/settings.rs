//! ulc's hooks, grants and server in an agent's JSON settings, by the same lossless edit as entries.
//!
//! Each change gives the new text, or `None` if there is nothing to do.

use anyhow::{Result, bail};

use crate::Problem;
use crate::agents::agent::{Grant, HookSetting, SettingsFile};
use crate::json::{Document, Edit, Kind, Node, Path, Value};

pub(super) struct Settings {
    document: Document,
    file: SettingsFile,
}

impl Settings {
    pub fn parse(text: &str, file: SettingsFile) -> Result<Self> {
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        let document = Document::parse(text.to_owned(), file.name)?;
        if document.root().kind() != Kind::Object {
            bail!(
                Problem::new("settings should be an object")
                    .at(document.root().place())
                    .hint("correct the file")
            );
        }
        Ok(Settings { document, file })
    }

    /// The user may have put a path or a variable before the command, or flags after it.
    pub fn with_hook(&self, hook: &HookSetting, command: &str) -> Result<Option<String>> {
        if !self.handlers(hook, |own| own.contains(command)).is_empty() {
            return Ok(None);
        }
        let item = literal(&hook.item.replace("{command}", command));
        self.edited(|edit| edit.append(&list_of(hook), Value::of(&item.root()))).map(Some)
    }

    pub fn without_hook(&self, hook: &HookSetting, command: &str) -> Result<Option<String>> {
        let Some(path) = self.handlers(hook, |own| own.ends_with(command)).pop() else { return Ok(None) };
        self.without(path).map(Some)
    }

    pub fn with_grant(&self, grant: &Grant) -> Result<Option<String>> {
        if self.place_of(grant).is_some() {
            return Ok(None);
        }
        self.edited(|edit| edit.append(&Path::dotted(grant.list), Value::of(grant.word))).map(Some)
    }

    pub fn without_grant(&self, grant: &Grant) -> Result<Option<String>> {
        let Some(path) = self.place_of(grant) else { return Ok(None) };
        self.without(path).map(Some)
    }

    pub fn get(&self, dotted: &str) -> Option<Node<'_>> {
        Path::dotted(dotted).find(self.document.root())
    }

    pub fn has_value(&self, dotted: &str, json: &str) -> bool {
        self.get(dotted).is_some_and(|found| found.fingerprint() == literal(json).root().fingerprint())
    }

    /// Any value that is there stays as it is.
    pub fn with_value(&self, dotted: &str, json: &str) -> Result<Option<String>> {
        if self.get(dotted).is_some() {
            return Ok(None);
        }
        self.edited(|edit| edit.set(&Path::dotted(dotted), Value::of(&literal(json).root()))).map(Some)
    }

    pub fn without_value(&self, dotted: &str, json: &str) -> Result<Option<String>> {
        if !self.has_value(dotted, json) {
            return Ok(None);
        }
        self.without(Path::dotted(dotted)).map(Some)
    }

    /// The text after `change`. Empty settings first get the key that the agent requires.
    fn edited(&self, change: impl FnOnce(&mut Edit) -> Result<()>) -> Result<String> {
        let mut edit = Edit::default();
        if let Some((key, json)) = self.file.required
            && self.document.root().members().next().is_none()
        {
            edit.set(&Path::dotted(key), Value::of(&literal(json).root()))?;
        }
        change(&mut edit)?;
        edit.apply(&self.document)
    }

    fn place_of(&self, grant: &Grant) -> Option<Path> {
        let at =
            self.get(grant.list)?.items().position(|item| item.as_str().as_deref() == Some(grant.word))?;
        Some(Path::dotted(grant.list).item(at))
    }

    /// Where a wanted command is run: an item of the list, or one handler of an item that has others.
    fn handlers(&self, hook: &HookSetting, is_wanted: impl Fn(&str) -> bool) -> Vec<Path> {
        let list = list_of(hook);
        let runs_it =
            |node: Node| node.get("command").and_then(Node::as_str).is_some_and(|own| is_wanted(&own));
        let mut found = Vec::new();
        for (at, item) in list.find(self.document.root()).into_iter().flat_map(Node::items).enumerate() {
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
        while let Some(parent) = path.parent()
            && parent.parent().is_some()
            && parent.find(self.document.root()).is_some_and(|node| self.holds_only_one_value(node))
        {
            path = parent;
        }
        let mut edit = Edit::default();
        edit.remove(&path)?;
        let rest = edit.apply(&self.document)?;
        Ok(if Settings::parse(&rest, self.file)?.says_nothing() { String::new() } else { rest })
    }

    fn holds_only_one_value(&self, node: Node) -> bool {
        let values = if node.kind() == Kind::Array { node.items().count() } else { node.members().count() };
        let has_comment = self.document.comments().any(|(at, _)| node.span().contains(&at));
        values == 1 && !has_comment
    }

    /// Whether there is no more than the key that the agent requires.
    fn says_nothing(&self) -> bool {
        let is_required = |member: Node| {
            self.file.required.is_some_and(|(key, json)| member.key() == key && self.has_value(key, json))
        };
        self.document.root().members().all(is_required) && self.document.comments().next().is_none()
    }
}

fn list_of(hook: &HookSetting) -> Path {
    Path::dotted("hooks").key(hook.name)
}

fn literal(json: &str) -> Document {
    Document::parse(json.to_owned(), "the agent table").expect("the table's JSON parses")
}
