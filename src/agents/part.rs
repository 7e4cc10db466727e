//! One thing that ulc puts into one of an agent's files.

use anyhow::Result;

use super::settings::Settings;
use super::table::{Hook, Instructions, Server};
use super::{with_passage, without_passage};

pub(super) enum Part {
    Passage(&'static Instructions),
    Hook(&'static Hook, String),
    Server(&'static Server),
}

impl Part {
    pub fn file(&self) -> &'static str {
        match self {
            Part::Passage(instructions) => instructions.file,
            Part::Hook(hook, _) => hook.file,
            Part::Server(server) => server.file,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Part::Passage(_) => "instructions",
            Part::Hook(..) => "session-start hook",
            Part::Server(_) => "MCP server",
        }
    }

    /// `None` if it is there already.
    pub fn added_to(&self, text: Option<&str>) -> Result<Option<String>> {
        let settings = || Settings::parse(text.unwrap_or_default(), self.file());
        match self {
            Part::Passage(it) => Ok(with_passage(text.unwrap_or(it.header), it.file)?),
            Part::Hook(hook, command) => settings()?.with_hook(hook, command),
            Part::Server(server) => settings()?.with_server(server),
        }
    }

    /// `None` if it is not there, and `Some(None)` if the file held nothing else.
    pub fn removed_from(&self, text: &str) -> Result<Option<Option<String>>> {
        let settings = || Settings::parse(text, self.file());
        let (rest, header) = match self {
            // A file that never had ulc in it is none of our business, even if it is broken.
            _ if !text.contains("ulc") => return Ok(None),
            Part::Passage(it) => (without_passage(text, it.file)?, it.header),
            Part::Hook(hook, command) => (settings()?.without_hook(hook, command)?, ""),
            Part::Server(server) => (settings()?.without_server(server)?, ""),
        };
        Ok(rest.map(|rest| Some(rest).filter(|rest| rest.replace('\r', "") != header)))
    }
}
