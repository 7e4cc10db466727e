//! `ulc integrate`: plans every change to a project's agent files, so that one refusal leaves all of them untouched.

mod check;
mod files;
mod layout;
mod marked;
mod originals;
mod part;
mod passage;
mod server;
mod settings;
mod survey;

use std::path::Path;

use anyhow::{Result, bail};

pub use self::check::{Checkup, Fault, Health};
pub use self::files::FileChange;
use self::files::Files;
use self::part::Part;
pub use self::passage::PassageForm;
use self::server::{Form, Found};
use super::{AGENTS, Access, Agent};
use crate::project::Workspace;
use crate::{Problem, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Add(Access),
    Remove,
}

pub struct Integration {
    files: Files,
    /// What each agent may now do without asking.
    pub grants: Vec<String>,
    /// What only the user can do.
    pub steps: Vec<String>,
}

impl Integration {
    pub fn plan(workspace: &Workspace, agents: &[&'static Agent], action: Action) -> Result<Self> {
        let mut plan = Integration { files: files_of(workspace)?, grants: Vec::new(), steps: Vec::new() };
        let (named, others): (Vec<_>, Vec<_>) = AGENTS.iter().partition(|agent| agents.contains(agent));
        let bystanders: Vec<_> = others.into_iter().filter(|agent| plan.is_bystander(agent)).collect();
        for agent in &named {
            plan.change_settings(agent, action, &named)?;
            plan.change_hooks_for_subfolders(agent, action, workspace)?;
        }
        match action {
            Action::Add(access) => {
                let served: Vec<_> =
                    AGENTS.iter().filter(|it| named.contains(it) || bystanders.contains(it)).collect();
                layout::arrange(&mut plan.files, &served, &[])?;
                named.iter().for_each(|agent| plan.explain(agent, access, workspace));
                plan.steps.extend(steps_for_project(workspace, &plan.files)?);
            }
            Action::Remove => layout::arrange(&mut plan.files, &bystanders, &named)?,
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

    /// An agent that was not named, and has to keep the passage. Its damaged file is no reason to refuse.
    fn is_bystander(&self, agent: &Agent) -> bool {
        let files = &self.files;
        agent.shares_instructions()
            && files.is_set_up(agent)
            && agent.source_of_passage(files).is_some()
            && agent.places(files).iter().all(|part| files.passage_in(part.file()).is_ok())
    }

    fn change_settings(&mut self, agent: &'static Agent, action: Action, named: &[&Agent]) -> Result<()> {
        let found = self.files.server_of(agent)?;
        let action = self.within_users_server(agent, found, action)?;
        let users_grants = self.users_grants(agent, found, action)?;
        let mut wanted = match action {
            Action::Add(access) => agent.settings(&[access]),
            Action::Remove => Vec::new(),
        };
        let mut possible = agent.settings(&Access::ALL);
        let server = |form| Part::Server { server: &agent.server, form };
        wanted.extend(self.form_of_server(agent, found, action, named).map(server));
        if let Found::Known(form) = found {
            possible.push(server(form));
        }
        for part in
            possible.iter().rev().filter(|part| !wanted.contains(part) && !users_grants.contains(part))
        {
            self.files.remove(part)?;
        }
        if matches!(found, Found::UsersOther(_)) {
            wanted.retain(|part| !part.is_grant());
        }
        wanted.iter().try_for_each(|part| self.files.add(part))
    }

    /// What can be done of `action`, where the server is the user's and is not to be changed.
    fn within_users_server(&mut self, agent: &Agent, found: Found, action: Action) -> Result<Action> {
        let (Some(of_server), file) = (found.access_of_users(), agent.server.file()) else {
            return Ok(action);
        };
        match action {
            Action::Remove => {
                if self.files.is_set_up(agent) {
                    self.steps.push(format!(
                        "{}: the ulc server in {file} has settings of your own, so it stays; to turn it off, delete \
                         that entry",
                        agent.name
                    ));
                }
                Ok(action)
            }
            Action::Add(access)
                if access < Access::Write && of_server == Access::Write && !agent.has_grants_apart() =>
            {
                let message =
                    format!("the ulc server in {file} has settings of your own, and would still write");
                bail!(Problem::new(message).hint("take --allow-write out of that entry, or delete the entry"))
            }
            Action::Add(access) if found == Found::UsersPlain(Access::Read) => {
                Ok(Action::Add(access.min(of_server)))
            }
            Action::Add(_) => Ok(action),
        }
    }

    /// A server that is shared has to do for each agent that uses it.
    fn form_of_server(&self, agent: &Agent, found: Found, action: Action, named: &[&Agent]) -> Option<Form> {
        let for_sharers = agent
            .sharers()
            .filter(|it| !named.contains(it))
            .filter_map(|it| self.files.access_needed_by(it))
            .max();
        let for_sharers = for_sharers.unwrap_or(Access::None);
        match (action, found) {
            (Action::Add(access), _) => Form::giving(access.max(for_sharers)),
            (Action::Remove, Found::Known(form)) if form.access() == for_sharers => Some(form),
            (Action::Remove, Found::Known(_)) => Form::giving(for_sharers),
            (Action::Remove, _) => None,
        }
    }

    /// The grants that were there before ulc gave any. A word in a list cannot be marked, so they are noted.
    fn users_grants(&mut self, agent: &Agent, found: Found, action: Action) -> Result<Vec<Part>> {
        let files = &mut self.files;
        let has_marked_server = matches!(found, Found::Known(Form::Reading | Form::Writing));
        let has_granted =
            files.access_by_hook(agent).is_some() || (has_marked_server && files.has_start_hook(agent));
        let mut users = Vec::new();
        for part in agent.settings(&Access::ALL) {
            let Part::Grant { file, grant } = part else { continue };
            let path = files.path(file.name)?;
            if !has_granted && files.holds(&part)? {
                files.originals.note_as_users(&path, grant.word);
            }
            if files.originals.is_users(&path, grant.word) {
                users.push(part);
            }
            if action == Action::Remove {
                files.originals.forget_as_users(&path, grant.word);
            }
        }
        Ok(users)
    }

    fn change_hooks_for_subfolders(
        &mut self,
        agent: &Agent,
        action: Action,
        workspace: &Workspace,
    ) -> Result<()> {
        let (parts, files) = (agent.hooks_for_subfolders(), &mut self.files);
        if parts.is_empty() || files.project == files.home {
            return Ok(());
        }
        if action != Action::Remove {
            return parts.iter().try_for_each(|part| files.add(part));
        }
        if workspace.bound_dirs()?.any(|dir| dir != files.project && agent.has_hooks_in(dir)) {
            return Ok(());
        }
        parts.iter().rev().try_for_each(|part| files.remove(part))
    }

    fn explain(&mut self, agent: &Agent, access: Access, workspace: &Workspace) {
        let tools = match self.files.access_granted(agent, access) {
            _ if !agent.can_be_granted => None,
            Access::None => None,
            Access::Read => Some("to read"),
            Access::Write => Some("to read, record and retire"),
        };
        self.grants.extend(tools.map(|tools| format!("{}: the ulc server's tools, {tools}", agent.name)));

        let mut steps = Vec::from_iter(agent.by_hand.iter().map(|step| step.to_string()));
        steps.extend(self.files.step_for_users_server(agent, access));
        steps.extend(self.files.vetoes(agent, access).iter().map(|veto| veto.step(agent)));
        if access != Access::Write {
            let folders = [workspace.ledger.dir(), &workspace.ledger.sessions_dir()]
                .map(|dir| format!("'{}'", dir.display()))
                .join(", ");
            steps.extend(agent.sandbox_step.map(|step| step.replace("{folders}", &folders)));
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
    Ok(if !workspace.has_default_ledger() {
        let ledger = workspace.ledger.dir().to_string_lossy();
        Some(format!(
            "make this the ledger that agents find here: ulc use LID --ledger-dir {}",
            text::shell_word(&ledger)
        ))
    } else if workspace.binding()?.is_none() {
        Some("bind this project, or hooks print nothing: ulc use LID".into())
    } else {
        None
    })
}
