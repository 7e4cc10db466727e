//! `ulc integrate --check`: what is set up for each agent, and what `integrate` would have to put right.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;

use super::addition::{Addition, PASSAGE};
use super::files::{FileChange, Files};
use super::server::{ExistingServer, ServerForm};
use super::{Integration, SetupAction, codex_trust, files_of, step_to_bind};
use crate::agents::agent::Instructions;
use crate::agents::{AGENTS, Access, Agent};
use crate::project::Workspace;
use crate::{Problem, text};

#[derive(Serialize)]
pub struct Checkup {
    /// What keeps every agent from the ledger.
    pub faults: Vec<SetupFault>,
    pub agents: Vec<AgentCheckup>,
}

/// How one agent is set up.
#[derive(Serialize)]
pub struct AgentCheckup {
    pub agent: &'static str,
    pub health: Health,
    /// Such as "AGENTS.md: ulc's passage".
    pub set_up: Vec<String>,
    pub faults: Vec<SetupFault>,
    /// What works, but not as well as it could.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct SetupFault {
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
            let is_named = !named.is_empty();
            // With no hooks and no server, a passage that others share is all that there is to have.
            let may_be_set_up =
                is_named && agent.hooks.is_none() && agent.source_of_passage(&files).is_some();
            if files.is_set_up(agent) || may_be_set_up || has_damaged_settings(agent, &files) {
                agents.push(AgentCheckup::of_set_up(agent, workspace, &files));
            } else {
                agents.push(AgentCheckup::not_set_up(agent, is_named));
            }
        }
        let is_in_use = agents.iter().any(|checkup| checkup.health != Health::NotSetUp);
        let faults = if is_in_use { faults_of_project(workspace)? } else { Vec::new() };
        Ok(Checkup { faults, agents })
    }

    pub fn is_broken(&self) -> bool {
        !self.faults.is_empty() || self.agents.iter().any(|checkup| !checkup.faults.is_empty())
    }
}

impl AgentCheckup {
    fn not_set_up(agent: &Agent, is_named: bool) -> Self {
        let fix = command_for(agent, Access::Write);
        let mut faults = Vec::new();
        let mut notes = Vec::new();
        if is_named {
            faults.push(SetupFault { cause: "nothing of ulc's is there".into(), fix });
        } else {
            notes.push(format!("to set it up: {fix}"));
        }
        AgentCheckup { agent: agent.name, health: Health::NotSetUp, set_up: Vec::new(), faults, notes }
    }

    /// Whatever `integrate` would change for the agent is a fault.
    fn of_set_up(agent: &'static Agent, workspace: &Workspace, files: &Files) -> Self {
        let access = access_meant_for(agent, files);
        let fix = command_for(agent, access);
        let mut faults = Vec::new();
        let mut notes = Vec::new();
        match Integration::plan(workspace, &[agent], SetupAction::Add(access)) {
            Ok(plan) => {
                for change in plan.changes().filter(|change| agent.has_file(change.name)) {
                    faults.push(SetupFault { cause: lack_in(change), fix: fix.clone() });
                }
                notes.extend(plan.files.step_for_users_server(agent, access));
            }
            Err(error) => {
                faults.push(SetupFault::of_error(error, &format!("correct the file, then run {fix}")))
            }
        }
        for veto in files.vetoes(agent, access) {
            let cause = format!("`{}` turns off what ulc has set up", veto.path);
            faults.push(SetupFault { cause, fix: veto.step(agent) });
        }
        if access != Access::Write {
            let write = command_for(agent, Access::Write);
            notes.push(format!("it records through the shell; for the tools that need no prompt: {write}"));
        }
        if agent.name == "codex" && !codex_trust::trusts_hooks(&files.project, &files.home) {
            notes.extend(agent.by_hand.iter().map(|step| format!("not yet trusted: {step}")));
        }
        let health = if faults.is_empty() { Health::Ready } else { Health::Broken };
        AgentCheckup { agent: agent.name, health, set_up: what_is_there(agent, access, files), faults, notes }
    }
}

impl SetupFault {
    fn of_error(error: anyhow::Error, fix: &str) -> Self {
        SetupFault { cause: text::excerpt(&Problem::from(error).to_string(), 500), fix: fix.into() }
    }
}

impl Agent {
    fn has_file(&self, name: &str) -> bool {
        let mut settings = self.settings(&Access::ALL).into_iter().chain(self.hooks_for_subfolders());
        let mut instructions = self.instructions.iter().flat_map(Instructions::files);
        self.server.file() == name
            || settings.any(|it| it.file() == name)
            || instructions.any(|file| file == name)
    }
}

fn faults_of_project(workspace: &Workspace) -> Result<Vec<SetupFault>> {
    let mut faults = Vec::new();
    if !is_on_path() {
        let fix = "add its folder to PATH where you start agents".into();
        faults.push(SetupFault {
            cause: "ulc is not on PATH, where hooks and servers are looked for".into(),
            fix,
        });
    }
    if let Some(fix) = step_to_bind(workspace)? {
        faults.push(SetupFault { cause: "agents find no entry in this folder".into(), fix });
    } else if let Some(binding) = workspace.binding()?
        && let Err(error) = workspace.ledger.read(&binding.lid)
    {
        faults.push(SetupFault::of_error(error, "correct the entry, or bind another: ulc use LID"));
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

/// The access that the agent was set up with, as far as its files tell.
fn access_meant_for(agent: &Agent, files: &Files) -> Access {
    if let Some(access) = files.access_by_hook(agent) {
        return access;
    }
    match files.server_of(agent) {
        Ok(ExistingServer::Known(ServerForm::Reading)) => Access::Read,
        // It has the passage and no server, and no hook that could say that a server was wanted.
        Ok(ExistingServer::Nothing) if agent.hooks.is_none() && agent.source_of_passage(files).is_some() => {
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
    if let Some(file) = agent.source_of_passage(files) {
        by_file.insert(file, vec![PASSAGE]);
    }
    let mut additions = agent.settings(&[access]);
    additions.extend(ServerForm::ALL.map(|form| Addition::Server { server: &agent.server, form }));
    additions.extend(agent.hooks_for_subfolders());
    for addition in additions.iter().filter(|addition| files.holds(addition).unwrap_or(false)) {
        let nouns = by_file.entry(addition.file()).or_default();
        if !nouns.contains(&addition.noun()) {
            nouns.push(addition.noun());
        }
    }
    by_file.iter().map(|(file, nouns)| format!("{file}: {}", nouns.join(", "))).collect()
}

fn lack_in(change: &FileChange) -> String {
    let mut phrases = Vec::new();
    for noun in change.added.union(&change.removed) {
        let state = if !change.added.contains(noun) {
            "no longer needed"
        } else if change.removed.contains(noun) {
            "out of date"
        } else {
            "missing"
        };
        phrases.push(format!("{noun} {state}"));
    }
    format!("{}: {}", change.name, phrases.join(", "))
}
