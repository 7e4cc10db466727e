//! The entry called `ulc` in an agent's list of MCP servers.

use anyhow::{Result, bail};
use serde::Deserialize;

use super::marked;
use super::settings::Settings;
use crate::agents::Access;
use crate::agents::agent::ServerEntry;
use crate::json::Node;
use crate::{Place, Problem};

/// The entries that ulc has ever written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ServerForm {
    Reading,
    Writing,
    OfFirstRelease,
}

/// What a file has under the name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ExistingServer {
    Nothing,
    /// One of ulc's forms. Only that of the first release could be the user's own too.
    Known(ServerForm),
    /// The user's entry, which runs `ulc mcp` and opens no more than ulc's would.
    UsersPlain(Access),
    /// Any other entry of the user's.
    UsersOther(Access),
}

#[derive(Deserialize)]
struct CodexProjectConfig {
    mcp_servers: Option<CodexServers>,
}

#[derive(Deserialize)]
struct CodexServers {
    ulc: Option<toml::Table>,
}

impl ServerForm {
    pub const ALL: [ServerForm; 3] = [ServerForm::Reading, ServerForm::Writing, ServerForm::OfFirstRelease];

    pub fn giving(access: Access) -> Option<ServerForm> {
        match access {
            Access::None => None,
            Access::Read => Some(ServerForm::Reading),
            Access::Write => Some(ServerForm::Writing),
        }
    }

    pub fn access(self) -> Access {
        if self == ServerForm::Writing { Access::Write } else { Access::Read }
    }
}

impl ExistingServer {
    /// What the server can do, if it is the user's.
    pub fn access_of_users(self) -> Option<Access> {
        match self {
            ExistingServer::UsersPlain(access) | ExistingServer::UsersOther(access) => Some(access),
            ExistingServer::Nothing | ExistingServer::Known(_) => None,
        }
    }
}

impl ServerEntry {
    pub(super) fn find_in(&self, text: &str) -> Result<ExistingServer> {
        for form in ServerForm::ALL {
            if self.removed_from(text, form)?.is_some() {
                return Ok(ExistingServer::Known(form));
            }
        }
        match self {
            ServerEntry::Json { file, path, .. } => {
                let settings = Settings::parse(text, *file)?;
                Ok(settings.get(path).map_or(ExistingServer::Nothing, judge_users_entry))
            }
            ServerEntry::Toml { file, .. } => {
                let Some(entry) = codex_entry(text, file)? else { return Ok(ExistingServer::Nothing) };
                let args = entry.get("args").and_then(toml::Value::as_array).into_iter().flatten();
                Ok(ExistingServer::UsersOther(access_given_by(args.filter_map(toml::Value::as_str))))
            }
        }
    }

    /// `None` if the file has a server of that name already.
    pub(super) fn added_to(&self, text: &str, form: ServerForm) -> Result<Option<String>> {
        let Some(entry) = self.entry(form) else { return Ok(None) };
        match self {
            ServerEntry::Json { file, path, .. } => Settings::parse(text, *file)?.with_value(path, &entry),
            ServerEntry::Toml { file, .. } if codex_entry(text, file)?.is_some() => Ok(None),
            ServerEntry::Toml { file, .. } => {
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
    pub(super) fn removed_from(&self, text: &str, form: ServerForm) -> Result<Option<String>> {
        let Some(entry) = self.entry(form) else { return Ok(None) };
        match self {
            ServerEntry::Json { file, path, .. } => Settings::parse(text, *file)?.without_value(path, &entry),
            ServerEntry::Toml { file, .. } => {
                // Finding ulc's lines is not enough, since a key that was added below them is in their table too.
                if codex_entry(text, file)? != codex_entry(&entry, file)? {
                    return Ok(None);
                }
                let lines = marked::with_line_ends_of(text, &entry);
                let Some(start) = text.find(&lines) else { return Ok(None) };
                Ok(Some(marked::without(text, start..start + lines.len())))
            }
        }
    }

    fn entry(&self, form: ServerForm) -> Option<String> {
        let args = if form == ServerForm::Writing { r#""mcp", "--allow-write""# } else { r#""mcp""# };
        match (self, form) {
            (ServerEntry::Json { first_value, .. }, ServerForm::OfFirstRelease) => {
                first_value.map(String::from)
            }
            (ServerEntry::Toml { .. }, ServerForm::OfFirstRelease) => None,
            (ServerEntry::Json { value: entry, .. } | ServerEntry::Toml { table: entry, .. }, _) => {
                Some(entry.replace("{args}", args))
            }
        }
    }
}

/// A clone can bring an entry called `ulc` that runs anything, and that must not be granted.
fn judge_users_entry(entry: Node) -> ExistingServer {
    let words: Vec<_> =
        ["command", "args"].iter().filter_map(|key| entry.get(key)).flat_map(Node::texts).collect();
    let access = access_given_by(words.iter().map(|word| &**word));
    let runs_ulc_mcp = words == ["ulc", "mcp"] || words == ["ulc", "mcp", "--allow-write"];
    if runs_ulc_mcp && entry.members().all(is_harmless) {
        ExistingServer::UsersPlain(access)
    } else {
        ExistingServer::UsersOther(access)
    }
}

/// Whether a member of an entry cannot change what the server does.
fn is_harmless(member: Node) -> bool {
    match &*member.key() {
        "type" | "command" | "args" | "alwaysLoad" | "timeout" | "trust" => true,
        "env" => member.members().all(|variable| variable.key() == "ULC_ADDED_BY"),
        _ => false,
    }
}

fn access_given_by<'a>(mut words: impl Iterator<Item = &'a str>) -> Access {
    if words.any(|word| word == "--allow-write") { Access::Write } else { Access::Read }
}

fn codex_entry(text: &str, name: &str) -> Result<Option<toml::Table>, Problem> {
    let config: CodexProjectConfig = toml::from_str(text).map_err(|error| {
        let place = Place::new(name, text, error.span().unwrap_or_default());
        Problem::new(error.message()).at(place).hint("correct the file")
    })?;
    Ok(config.mcp_servers.and_then(|servers| servers.ulc))
}
