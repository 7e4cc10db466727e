//! `ulc integrate`: plans every change to a project's agent files, so that one refusal leaves all of them untouched.

mod addition;
mod backups;
mod check;
mod codex_trust;
mod files;
mod layout;
mod marked;
mod passage;
mod server;
mod settings;
mod survey;

use std::path::Path;

use anyhow::{Result, bail};

use self::addition::Addition;
pub use self::check::{Checkup, Health, SetupFault};
pub use self::files::FileChange;
use self::files::Files;
pub use self::passage::PassageForm;
use self::server::{ExistingServer, ServerForm};
use super::{AGENTS, Access, Agent};
use crate::project::Workspace;
use crate::{Problem, text};

#[derive(Clone, Copy, PartialEq)]
pub enum SetupAction {
    Add(Access),
    Remove,
}

/// The changes that `integrate` is to make, and what to tell the user of them.
pub struct Integration {
    files: Files,
    /// What each agent may now do without asking.
    pub grants: Vec<String>,
    /// What only the user can do.
    pub steps: Vec<String>,
}

impl Integration {
    pub fn plan(workspace: &Workspace, agents: &[&'static Agent], action: SetupAction) -> Result<Self> {
        let mut plan = Integration { files: files_of(workspace)?, grants: Vec::new(), steps: Vec::new() };
        let (named, others): (Vec<_>, Vec<_>) = AGENTS.iter().partition(|agent| agents.contains(agent));
        let bystanders: Vec<_> = others.into_iter().filter(|agent| plan.is_bystander(agent)).collect();
        for agent in &named {
            plan.change_settings(agent, action, &named)?;
            plan.change_hooks_for_subfolders(agent, action, workspace)?;
        }
        match action {
            SetupAction::Add(access) => {
                let served: Vec<_> =
                    AGENTS.iter().filter(|it| named.contains(it) || bystanders.contains(it)).collect();
                layout::arrange(&mut plan.files, &served, &[])?;
                for agent in &named {
                    plan.explain(agent, access, workspace);
                }
                plan.steps.extend(steps_for_project(workspace, &plan.files)?);
            }
            SetupAction::Remove => layout::arrange(&mut plan.files, &bystanders, &named)?,
        }
        Ok(plan)
    }

    pub fn project(&self) -> &Path {
        &self.files.project
    }

    pub fn changes(&self) -> impl Iterator<Item = &FileChange> {
        self.files.changes()
    }

    pub fn carry_out(&mut self) -> Result<()> {
        self.files.write()
    }

    /// Whether an agent that was not named has to keep the passage. One whose file is damaged does not count,
    /// so that it is no reason to refuse the others.
    fn is_bystander(&self, agent: &Agent) -> bool {
        let files = &self.files;
        agent.shares_instructions()
            && files.is_set_up(agent)
            && agent.source_of_passage(files).is_some()
            && agent.places(files).iter().all(|addition| files.passage_in(addition.file()).is_ok())
    }

    fn change_settings(
        &mut self,
        agent: &'static Agent,
        action: SetupAction,
        named: &[&Agent],
    ) -> Result<()> {
        let existing = self.files.server_of(agent)?;
        let action = self.within_users_server(agent, existing, action)?;
        let users_grants = self.users_grants(agent, existing, action)?;
        let mut wanted = match action {
            SetupAction::Add(access) => agent.settings(&[access]),
            SetupAction::Remove => Vec::new(),
        };
        if let Some(form) = self.form_of_server(agent, existing, action, named) {
            wanted.push(Addition::Server { server: &agent.server, form });
        }
        let mut possible = agent.settings(&Access::ALL);
        if let ExistingServer::Known(form) = existing {
            possible.push(Addition::Server { server: &agent.server, form });
        }
        for addition in possible.iter().rev() {
            if !wanted.contains(addition) && !users_grants.contains(addition) {
                self.files.remove(addition)?;
            }
        }
        // An entry that ulc does not recognise may run anything, so it is granted nothing.
        if matches!(existing, ExistingServer::UsersOther(_)) {
            wanted.retain(|addition| !addition.is_grant());
        }
        for addition in &wanted {
            self.files.add(addition)?;
        }
        Ok(())
    }

    /// What can be done of `action`, where the server is the user's and is not to be changed.
    fn within_users_server(
        &mut self,
        agent: &Agent,
        existing: ExistingServer,
        action: SetupAction,
    ) -> Result<SetupAction> {
        let Some(of_server) = existing.access_of_users() else { return Ok(action) };
        let file = agent.server.file();
        match action {
            SetupAction::Remove => {
                if self.files.is_set_up(agent) {
                    self.steps.push(format!(
                        "{}: the ulc server in {file} has settings of your own, so it stays; to turn it off, delete \
                         that entry",
                        agent.name
                    ));
                }
                Ok(action)
            }
            SetupAction::Add(access)
                if access < Access::Write && of_server == Access::Write && !agent.has_grants_apart() =>
            {
                let message =
                    format!("the ulc server in {file} has settings of your own, and would still write");
                bail!(Problem::new(message).hint("take --allow-write out of that entry, or delete the entry"))
            }
            SetupAction::Add(access) if existing == ExistingServer::UsersPlain(Access::Read) => {
                Ok(SetupAction::Add(access.min(of_server)))
            }
            SetupAction::Add(_) => Ok(action),
        }
    }

    /// The server's entry after `action`, or `None` for no entry. One that is shared has to give enough access
    /// for each agent that uses it.
    fn form_of_server(
        &self,
        agent: &Agent,
        existing: ExistingServer,
        action: SetupAction,
        named: &[&Agent],
    ) -> Option<ServerForm> {
        let unnamed_sharers = agent.sharers().filter(|it| !named.contains(it));
        let needs = unnamed_sharers.filter_map(|it| self.files.access_needed_by(it));
        let for_sharers = needs.max().unwrap_or(Access::None);
        match (action, existing) {
            (SetupAction::Add(access), _) => ServerForm::giving(access.max(for_sharers)),
            (SetupAction::Remove, ExistingServer::Known(form)) if form.access() == for_sharers => Some(form),
            (SetupAction::Remove, ExistingServer::Known(_)) => ServerForm::giving(for_sharers),
            (SetupAction::Remove, _) => None,
        }
    }

    /// The grants that were there before ulc gave any. A word in a list cannot be marked, so they are noted.
    fn users_grants(
        &mut self,
        agent: &Agent,
        existing: ExistingServer,
        action: SetupAction,
    ) -> Result<Vec<Addition>> {
        let files = &mut self.files;
        let has_marked_server =
            matches!(existing, ExistingServer::Known(ServerForm::Reading | ServerForm::Writing));
        let ulc_has_granted =
            files.access_by_hook(agent).is_some() || (has_marked_server && files.has_start_hook(agent));
        let mut users = Vec::new();
        for addition in agent.settings(&Access::ALL) {
            let Addition::Grant { file, grant } = addition else { continue };
            let path = files.path(file.name)?;
            if !ulc_has_granted && files.holds(&addition)? {
                files.backups.note_as_users(&path, grant.word);
            }
            if files.backups.is_users(&path, grant.word) {
                users.push(addition);
            }
            if action == SetupAction::Remove {
                files.backups.forget_as_users(&path, grant.word);
            }
        }
        Ok(users)
    }

    fn change_hooks_for_subfolders(
        &mut self,
        agent: &Agent,
        action: SetupAction,
        workspace: &Workspace,
    ) -> Result<()> {
        let hooks = agent.hooks_for_subfolders();
        let files = &mut self.files;
        if hooks.is_empty() || files.project == files.home {
            return Ok(());
        }
        match action {
            SetupAction::Add(_) => {
                for hook in &hooks {
                    files.add(hook)?;
                }
            }
            SetupAction::Remove => {
                let another_project_needs_them =
                    workspace.bound_dirs()?.any(|dir| dir != files.project && agent.has_hooks_in(dir));
                if !another_project_needs_them {
                    for hook in hooks.iter().rev() {
                        files.remove(hook)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Notes what `agent` may now do, and the steps that are left to the user.
    fn explain(&mut self, agent: &Agent, access: Access, workspace: &Workspace) {
        let purpose = match self.files.access_granted(agent, access) {
            Access::None => None,
            Access::Read => Some("to read"),
            Access::Write => Some("to read, record and retire"),
        };
        if agent.can_be_granted
            && let Some(purpose) = purpose
        {
            self.grants.push(format!("{}: the ulc server's tools, {purpose}", agent.name));
        }

        let mut steps = Vec::from_iter(agent.by_hand.iter().map(|step| step.to_string()));
        steps.extend(self.files.step_for_users_server(agent, access));
        steps.extend(self.files.vetoes(agent, access).iter().map(|veto| veto.step(agent)));
        // Without the tools that write, it records through its shell, which the sandbox confines.
        if access != Access::Write
            && let Some(step) = agent.sandbox_step
        {
            let folders = [workspace.ledger.dir(), &workspace.ledger.sessions_dir()]
                .map(|dir| format!("'{}'", dir.display()))
                .join(", ");
            steps.push(step.replace("{folders}", &folders));
        }
        self.steps.extend(steps.iter().map(|step| format!("{}: {step}", agent.name)));
    }
}

fn files_of(workspace: &Workspace) -> Result<Files> {
    let project = match workspace.binding()? {
        Some(binding) => binding.dir,
        None => workspace.bindable_dir()?.to_owned(),
    };
    Files::new(project, workspace.home())
}

fn steps_for_project(workspace: &Workspace, files: &Files) -> Result<Vec<String>> {
    let mut steps = Vec::new();
    if files.project == files.home {
        steps.push(
            "this is your home folder, so these files apply to every project; if that is not meant, use --remove".into(),
        );
    }
    steps.extend(step_to_bind(workspace)?);
    Ok(steps)
}

fn step_to_bind(workspace: &Workspace) -> Result<Option<String>> {
    if !workspace.has_default_ledger() {
        let ledger = workspace.ledger.dir().to_string_lossy();
        let ledger = text::shell_word(&ledger);
        return Ok(Some(format!(
            "make this the ledger that agents find here: ulc use LID --ledger-dir {ledger}"
        )));
    }
    if workspace.binding()?.is_none() {
        return Ok(Some("bind this project, or hooks print nothing: ulc use LID".into()));
    }
    Ok(None)
}
