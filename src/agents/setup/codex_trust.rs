//! Whether Codex trusts a project's hooks. The other agents ask when they start, but `codex exec` just goes on
//! without the hooks.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::platform::variable;

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexUserConfig {
    hooks: CodexHooks,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexHooks {
    /// The hooks that are trusted, by `FILE:EVENT:GROUP:HANDLER`.
    state: toml::Table,
}

pub(super) fn trusts_hooks(project: &Path, home: &Path) -> bool {
    let dir = variable("CODEX_HOME").map_or_else(|| home.join(".codex"), PathBuf::from);
    let text = fs::read_to_string(dir.join("config.toml")).unwrap_or_default();
    let config: CodexUserConfig = toml::from_str(&text).unwrap_or_default();
    let file = project.join(".codex").join("hooks.json");
    ["session_start", "stop"].iter().all(|event| {
        let prefix = format!("{}:{event}:", file.display());
        config.hooks.state.keys().any(|key| key.starts_with(&prefix))
    })
}
