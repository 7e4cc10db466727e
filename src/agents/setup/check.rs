//! `ulc integrate --check`: what is set up for each agent, and what `integrate` would have to put right.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::files::{FileChange, Files};
use super::part::{PASSAGE, Part};
use super::server::{Form, Found};
use super::{Action, Integration, files_of, step_to_bind};
use crate::agents::{AGENTS, Access, Agent};
use crate::platform::variable;
use crate::project::Workspace;
use crate::{Problem, text};

#[derive(Serialize)]
pub struct Checkup {
    /// What keeps every agent from the ledger.
    pub faults: Vec<Fault>,
    pub agents: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Finding {
    pub agent: &'static str,
    pub health: Health,
    /// Such as "AGENTS.md: ulc's passage".
    pub set_up: Vec<String>,
    pub faults: Vec<Fault>,
    /// What works, but not as well as it could.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Fault {
    pub cause: String,
    pub fix: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ready,
    Broken,
    NotSetUp,
}

impl Checkup {
    /// With no agents `named`, one that was never set up is no fault.
    pub fn of(workspace: &Workspace, named: &[&'static Agent]) -> Result<Self> {
        let files = files_of(workspace)?;
        let mut agents = Vec::new();
        for agent in AGENTS.iter().filter(|agent| named.is_empty() || named.contains(agent)) {
            agents.push(Finding::of(agent, !named.is_empty(), workspace, &files));
        }
        let is_in_use = agents.iter().any(|finding| finding.health != Health::NotSetUp);
        let faults = if is_in_use { faults_of_project(workspace)? } else { Vec::new() };
        Ok(Checkup { faults, agents })
    }

    pub fn is_broken(&self) -> bool {
        !self.faults.is_empty() || self.agents.iter().any(|finding| !finding.faults.is_empty())
    }
}

impl Finding {
    fn of(agent: &'static Agent, is_named: bool, workspace: &Workspace, files: &Files) -> Self {
        let mut finding = Finding {
            agent: agent.name,
            health: Health::NotSetUp,
            set_up: Vec::new(),
            faults: Vec::new(),
            notes: Vec::new(),
        };
        // With no hooks and no server, a passage that others share is all that there is to have.
        let may_be_set_up = is_named && agent.hooks.is_none() && agent.source_of_passage(files).is_some();
        if !files.is_set_up(agent) && !may_be_set_up && !has_damaged_settings(agent, files) {
            let fix = command_for(agent, Access::Write);
            if is_named {
                finding.faults.push(Fault { cause: "nothing of ulc's is there".into(), fix });
            } else {
                finding.notes.push(format!("to set it up: {fix}"));
            }
            return finding;
        }
        let access = access_meant_for(agent, files);
        finding.set_up = what_is_there(agent, access, files);
        let fix = command_for(agent, access);
        match Integration::plan(workspace, &[agent], Action::Add(access)) {
            Ok(plan) => {
                let own = plan.changes().filter(|change| agent.has_file(change.name));
                finding.faults.extend(own.map(|change| Fault { cause: lack_in(change), fix: fix.clone() }));
                finding.notes.extend(plan.files.step_for_users_server(agent, access));
            }
            Err(error) => {
                finding.faults.push(Fault::from(error, &format!("correct the file, then run {fix}")))
            }
        }
        for veto in files.vetoes(agent, access) {
            let cause = format!("`{}` turns off what ulc has set up", veto.path);
            finding.faults.push(Fault { cause, fix: veto.step(agent) });
        }
        if access != Access::Write {
            let write = command_for(agent, Access::Write);
            finding
                .notes
                .push(format!("it records through the shell; for the tools that need no prompt: {write}"));
        }
        if agent.name == "codex" && !codex_trusts(&files.project, &files.home) {
            finding.notes.extend(agent.by_hand.iter().map(|step| format!("not yet trusted: {step}")));
        }
        finding.health = if finding.faults.is_empty() { Health::Ready } else { Health::Broken };
        finding
    }
}

impl Fault {
    fn from(error: anyhow::Error, fix: &str) -> Self {
        Fault { cause: text::excerpt(&Problem::from(error).to_string(), 500), fix: fix.into() }
    }
}

impl Agent {
    fn has_file(&self, name: &str) -> bool {
        let parts = self.settings(&Access::ALL).into_iter().chain(self.hooks_for_subfolders());
        let instructions =
            self.instructions.iter().flat_map(|it| [Some(it.file), it.apart.map(|it| it.file())]);
        parts
            .map(|part| part.file())
            .chain(instructions.flatten())
            .chain([self.server.file()])
            .any(|it| it == name)
    }
}

fn faults_of_project(workspace: &Workspace) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    if !is_on_path() {
        let fix = "add its folder to PATH where you start agents".into();
        faults
            .push(Fault { cause: "ulc is not on PATH, where hooks and servers are looked for".into(), fix });
    }
    if let Some(fix) = step_to_bind(workspace)? {
        faults.push(Fault { cause: "agents find no entry in this folder".into(), fix });
    } else if let Some(binding) = workspace.binding()?
        && let Err(error) = workspace.ledger.read(&binding.lid)
    {
        faults.push(Fault::from(error, "correct the entry, or bind another: ulc use LID"));
    }
    Ok(faults)
}

fn is_on_path() -> bool {
    let name = format!("ulc{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(&name).is_file())
}

/// Such a file hides whether the agent is set up.
fn has_damaged_settings(agent: &Agent, files: &Files) -> bool {
    agent.sharers().next().is_none() && files.server_of(agent).is_err()
}

fn access_meant_for(agent: &Agent, files: &Files) -> Access {
    if let Some(access) = files.access_by_hook(agent) {
        return access;
    }
    match files.server_of(agent) {
        Ok(Found::Known(Form::Reading)) => Access::Read,
        // Only a hook could say that the server was wanted.
        Ok(Found::Nothing) if agent.hooks.is_none() && agent.source_of_passage(files).is_some() => {
            Access::None
        }
        _ => Access::Write,
    }
}

fn command_for(agent: &Agent, access: Access) -> String {
    let flag = match access {
        Access::None => " --no-mcp",
        Access::Read => " --read-only",
        Access::Write => "",
    };
    format!("ulc integrate {}{flag}", agent.name)
}

fn what_is_there(agent: &'static Agent, access: Access, files: &Files) -> Vec<String> {
    let mut by_file: IndexMap<&str, Vec<&str>> = IndexMap::new();
    by_file.extend(agent.source_of_passage(files).map(|file| (file, vec![PASSAGE])));
    let mut parts = agent.settings(&[access]);
    parts.extend(Form::ALL.map(|form| Part::Server { server: &agent.server, form }));
    parts.extend(agent.hooks_for_subfolders());
    for part in parts.iter().filter(|part| files.holds(part).unwrap_or(false)) {
        let nouns = by_file.entry(part.file()).or_default();
        if !nouns.contains(&part.noun()) {
            nouns.push(part.noun());
        }
    }
    by_file.iter().map(|(file, nouns)| format!("{file}: {}", nouns.join(", "))).collect()
}

fn lack_in(change: &FileChange) -> String {
    let mut phrases = Vec::new();
    for noun in change.added.union(&change.removed) {
        phrases.push(match (change.added.contains(noun), change.removed.contains(noun)) {
            (true, true) => format!("{noun} out of date"),
            (true, false) => format!("{noun} missing"),
            (false, _) => format!("{noun} no longer needed"),
        });
    }
    format!("{}: {}", change.name, phrases.join(", "))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexConfig {
    hooks: CodexHooks,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexHooks {
    /// By `FILE:EVENT:GROUP:HANDLER`.
    state: toml::Table,
}

/// The other agents ask when they start. `codex exec` just goes on without the hooks.
fn codex_trusts(project: &Path, home: &Path) -> bool {
    let dir = variable("CODEX_HOME").map_or_else(|| home.join(".codex"), PathBuf::from);
    let text = fs::read_to_string(dir.join("config.toml")).unwrap_or_default();
    let config: CodexConfig = toml::from_str(&text).unwrap_or_default();
    let file = project.join(".codex").join("hooks.json");
    ["session_start", "stop"].iter().all(|event| {
        config.hooks.state.keys().any(|key| key.starts_with(&format!("{}:{event}:", file.display())))
    })
}
