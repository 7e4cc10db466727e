//! The entry called `ulc` in an agent's list of MCP servers.

use anyhow::{Result, bail};
use serde::Deserialize;

use super::marked;
use super::settings::Settings;
use crate::agents::Access;
use crate::agents::agent::Server;
use crate::json::Node;
use crate::{Place, Problem};

/// The entries that ulc has ever written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Reading,
    Writing,
    OfFirstRelease,
}

/// What a file has under the name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    Nothing,
    /// One of ulc's forms. Only that of the first release could be the user's own too.
    Known(Form),
    /// The user's entry, which runs `ulc mcp` and opens no more than ulc's would.
    UsersPlain(Access),
    UsersOther(Access),
}

#[derive(Deserialize)]
struct CodexConfig {
    mcp_servers: Option<CodexServers>,
}

#[derive(Deserialize)]
struct CodexServers {
    ulc: Option<toml::Table>,
}

impl Form {
    pub const ALL: [Form; 3] = [Form::Reading, Form::Writing, Form::OfFirstRelease];

    pub fn giving(access: Access) -> Option<Form> {
        match access {
            Access::None => None,
            Access::Read => Some(Form::Reading),
            Access::Write => Some(Form::Writing),
        }
    }

    pub fn access(self) -> Access {
        if self == Form::Writing { Access::Write } else { Access::Read }
    }
}

impl Found {
    /// What the server can do, if it is the user's.
    pub fn access_of_users(self) -> Option<Access> {
        match self {
            Found::UsersPlain(access) | Found::UsersOther(access) => Some(access),
            Found::Nothing | Found::Known(_) => None,
        }
    }
}

impl Server {
    pub(super) fn find_in(&self, text: &str) -> Result<Found> {
        for form in Form::ALL {
            if self.removed_from(text, form)?.is_some() {
                return Ok(Found::Known(form));
            }
        }
        Ok(match self {
            Server::Json { file, path, .. } => {
                Settings::parse(text, *file)?.get(path).map_or(Found::Nothing, judge)
            }
            Server::Toml { file, .. } => codex_entry(text, file)?.map_or(Found::Nothing, |entry| {
                let args = entry.get("args").and_then(toml::Value::as_array).into_iter().flatten();
                Found::UsersOther(access_given_by(args.filter_map(toml::Value::as_str)))
            }),
        })
    }

    /// `None` if the file has a server of that name already.
    pub(super) fn added_to(&self, text: &str, form: Form) -> Result<Option<String>> {
        let Some(entry) = self.entry(form) else { return Ok(None) };
        match self {
            Server::Json { file, path, .. } => Settings::parse(text, *file)?.with_value(path, &entry),
            Server::Toml { file, .. } if codex_entry(text, file)?.is_some() => Ok(None),
            Server::Toml { file, .. } => {
                let added = marked::appended(text, &marked::with_line_ends_of(text, &entry));
                if codex_entry(&added, file).is_err() {
                    let problem = Problem::new(format!("{file} has its servers in one inline table"));
                    bail!(problem.hint("write each as [mcp_servers.NAME], then try again"));
                }
                Ok(Some(added))
            }
        }
    }

    /// `None` unless the file has the server in just this form.
    pub(super) fn removed_from(&self, text: &str, form: Form) -> Result<Option<String>> {
        let Some(entry) = self.entry(form) else { return Ok(None) };
        match self {
            Server::Json { file, path, .. } => Settings::parse(text, *file)?.without_value(path, &entry),
            Server::Toml { file, .. } => {
                // A key below ulc's lines is still in their table.
                let is_unchanged = codex_entry(text, file)? == codex_entry(&entry, file)?;
                let lines = marked::with_line_ends_of(text, &entry);
                let start = text.find(&lines).filter(|_| is_unchanged);
                Ok(start.map(|start| marked::without(text, start..start + lines.len())))
            }
        }
    }

    fn entry(&self, form: Form) -> Option<String> {
        let args = if form == Form::Writing { r#""mcp", "--allow-write""# } else { r#""mcp""# };
        match (self, form) {
            (Server::Json { first_value, .. }, Form::OfFirstRelease) => first_value.map(String::from),
            (Server::Toml { .. }, Form::OfFirstRelease) => None,
            (Server::Json { value: entry, .. } | Server::Toml { table: entry, .. }, _) => {
                Some(entry.replace("{args}", args))
            }
        }
    }
}

/// A clone can bring an entry called `ulc` that runs anything, and that must not be granted.
fn judge(entry: Node) -> Found {
    const HARMLESS_KEYS: [&str; 6] = ["type", "command", "args", "alwaysLoad", "timeout", "trust"];
    let is_harmless = |member: Node| {
        HARMLESS_KEYS.contains(&&*member.key())
            || (member.key() == "env" && member.members().all(|variable| variable.key() == "ULC_ADDED_BY"))
    };
    let words: Vec<_> =
        ["command", "args"].iter().filter_map(|key| entry.get(key)).flat_map(Node::texts).collect();
    let access = access_given_by(words.iter().map(|word| &**word));
    if entry.members().all(is_harmless)
        && (words == ["ulc", "mcp"] || words == ["ulc", "mcp", "--allow-write"])
    {
        Found::UsersPlain(access)
    } else {
        Found::UsersOther(access)
    }
}

fn access_given_by<'a>(mut words: impl Iterator<Item = &'a str>) -> Access {
    if words.any(|word| word == "--allow-write") { Access::Write } else { Access::Read }
}

fn codex_entry(text: &str, name: &str) -> Result<Option<toml::Table>, Problem> {
    let config: CodexConfig = toml::from_str(text).map_err(|error| {
        let place = Place::new(name, text, error.span().unwrap_or_default());
        Problem::new(error.message()).at(place).hint("correct the file")
    })?;
    Ok(config.mcp_servers.and_then(|servers| servers.ulc))
}
