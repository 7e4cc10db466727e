//! One thing that ulc puts into one of an agent's files.

use anyhow::Result;

use super::passage::PassageForm;
use super::server::Form;
use super::settings::Settings;
use crate::agents::Event;
use crate::agents::agent::{Grant, HookSetting, Server, SettingsFile};

pub(super) const PASSAGE: &str = "ulc's passage";

#[derive(PartialEq)]
pub(super) enum Part {
    Passage { file: &'static str, header: &'static str, passage: PassageForm },
    Hook { file: SettingsFile, setting: &'static HookSetting, command: String },
    Grant { file: SettingsFile, grant: &'static Grant },
    Server { server: &'static Server, form: Form },
}

pub(super) enum Removal {
    NotPresent,
    /// The file held nothing else.
    DeleteFile,
    Keep(String),
}

impl Part {
    pub fn file(&self) -> &'static str {
        match self {
            Part::Passage { file, .. } => file,
            Part::Hook { file, .. } | Part::Grant { file, .. } => file.name,
            Part::Server { server, .. } => server.file(),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Part::Passage { .. } => PASSAGE,
            _ if self.is_grant() => "permission",
            Part::Hook { setting, .. } if setting.event == Event::Stop => "end-of-turn hook",
            Part::Hook { setting, .. } if setting.event == Event::Start => "session-start hook",
            Part::Hook { .. } => "hook for compaction",
            Part::Grant { .. } | Part::Server { .. } => "MCP server",
        }
    }

    pub fn is_grant(&self) -> bool {
        match self {
            Part::Grant { .. } => true,
            Part::Hook { setting, .. } => setting.event == Event::Permit,
            Part::Passage { .. } | Part::Server { .. } => false,
        }
    }

    /// `None` if it is there already. No `text` stands for no file.
    pub fn added_to(&self, text: Option<&str>) -> Result<Option<String>> {
        let or_empty = text.unwrap_or_default();
        match self {
            Part::Passage { file, header, passage } => Ok(passage.added_to(text.unwrap_or(header), file)?),
            Part::Hook { file, setting, command } => {
                Settings::parse(or_empty, *file)?.with_hook(setting, command)
            }
            Part::Grant { file, grant } => Settings::parse(or_empty, *file)?.with_grant(grant),
            Part::Server { server, form } => server.added_to(or_empty, *form),
        }
    }

    pub fn removed_from(&self, text: &str) -> Result<Removal> {
        // A file that never had ulc in it is none of our business, even if it is broken.
        if !text.contains("ulc") {
            return Ok(Removal::NotPresent);
        }
        let rest = match self {
            Part::Passage { file, .. } => PassageForm::removed_from(text, file)?,
            Part::Hook { file, setting, command } => {
                Settings::parse(text, *file)?.without_hook(setting, command)?
            }
            Part::Grant { file, grant } => Settings::parse(text, *file)?.without_grant(grant)?,
            Part::Server { server, form } => server.removed_from(text, *form)?,
        };
        let header = if let Part::Passage { header, .. } = self { header } else { "" };
        Ok(match rest {
            None => Removal::NotPresent,
            Some(rest) if rest.replace('\r', "") == header => Removal::DeleteFile,
            Some(rest) => Removal::Keep(rest),
        })
    }
}
