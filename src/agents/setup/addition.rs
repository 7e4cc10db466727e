//! One thing that ulc puts into one of an agent's files.

use anyhow::Result;

use super::passage::PassageForm;
use super::server::ServerForm;
use super::settings::Settings;
use crate::agents::Event;
use crate::agents::agent::{Grant, HookSetting, ServerEntry, SettingsFile};

pub(super) const PASSAGE: &str = "ulc's passage";

#[derive(PartialEq)]
pub(super) enum Addition {
    Passage { file: &'static str, header: &'static str, passage: PassageForm },
    Hook { file: SettingsFile, setting: &'static HookSetting, command: String },
    Grant { file: SettingsFile, grant: &'static Grant },
    Server { server: &'static ServerEntry, form: ServerForm },
}

/// What taking an addition out does to a file.
pub(super) enum Removal {
    NotPresent,
    /// The file held nothing else.
    DeleteFile,
    Keep(String),
}

impl Addition {
    pub fn file(&self) -> &'static str {
        match self {
            Addition::Passage { file, .. } => file,
            Addition::Hook { file, .. } | Addition::Grant { file, .. } => file.name,
            Addition::Server { server, .. } => server.file(),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Addition::Passage { .. } => PASSAGE,
            Addition::Grant { .. } => "permission",
            Addition::Server { .. } => "MCP server",
            Addition::Hook { setting, .. } => match setting.event {
                Event::Start => "session-start hook",
                Event::Prompt | Event::Compact => "hook for compaction",
                Event::Stop => "end-of-turn hook",
                Event::Permit => "permission",
            },
        }
    }

    pub fn is_grant(&self) -> bool {
        match self {
            Addition::Grant { .. } => true,
            Addition::Hook { setting, .. } => setting.event == Event::Permit,
            Addition::Passage { .. } | Addition::Server { .. } => false,
        }
    }

    /// The file's new text, or `None` if it has this already. `text` is `None` if there is no file yet.
    pub fn added_to(&self, text: Option<&str>) -> Result<Option<String>> {
        let text = text.unwrap_or(self.header());
        match self {
            Addition::Passage { file, passage, .. } => Ok(passage.added_to(text, file)?),
            Addition::Hook { file, setting, command } => {
                Settings::parse(text, *file)?.with_hook(setting, command)
            }
            Addition::Grant { file, grant } => Settings::parse(text, *file)?.with_grant(grant),
            Addition::Server { server, form } => server.added_to(text, *form),
        }
    }

    pub fn removed_from(&self, text: &str) -> Result<Removal> {
        // A file that never had ulc in it is none of our business, even if it is broken.
        if !text.contains("ulc") {
            return Ok(Removal::NotPresent);
        }
        let rest = match self {
            Addition::Passage { file, .. } => PassageForm::removed_from(text, file)?,
            Addition::Hook { file, setting, command } => {
                Settings::parse(text, *file)?.without_hook(setting, command)?
            }
            Addition::Grant { file, grant } => Settings::parse(text, *file)?.without_grant(grant)?,
            Addition::Server { server, form } => server.removed_from(text, *form)?,
        };
        let Some(rest) = rest else { return Ok(Removal::NotPresent) };
        if rest.replace('\r', "") == self.header() {
            Ok(Removal::DeleteFile)
        } else {
            Ok(Removal::Keep(rest))
        }
    }

    /// What ulc begins a new file with, before the addition itself.
    fn header(&self) -> &'static str {
        match self {
            Addition::Passage { header, .. } => header,
            Addition::Hook { .. } | Addition::Grant { .. } | Addition::Server { .. } => "",
        }
    }
}
