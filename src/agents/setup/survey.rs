//! What ulc puts into an agent's settings, and how much of that is there.

use anyhow::Result;

use super::addition::Addition;
use super::files::Files;
use super::passage::PassageForm;
use super::server::{ExistingServer, ServerForm};
use super::settings::Settings;
use crate::agents::agent::Veto;
use crate::agents::{AGENTS, Access, Agent, Event};

impl Agent {
    /// Its hooks and grants in the project, for any of `accesses`. What depends on the access comes last, so that
    /// it can be changed in the order that [`super::backups`] needs: last in, first out.
    pub(super) fn settings(&self, accesses: &[Access]) -> Vec<Addition> {
        let Some(hooks) = &self.hooks else { return Vec::new() };
        let always = [Event::Start, Event::Prompt, Event::Compact];
        let mut additions =
            Vec::from_iter(always.into_iter().filter_map(|event| self.hook(event, Access::None)));
        for grant in self.grants {
            if accesses.iter().any(|access| grant.needed_for.contains(access)) {
                additions.push(Addition::Grant { file: hooks.file, grant });
            }
        }
        if accesses.contains(&Access::Write) {
            additions.extend(self.hook(Event::Permit, Access::Write));
        }
        additions.extend(accesses.iter().filter_map(|access| self.hook(Event::Stop, *access)));
        additions
    }

    /// Its hooks in the user's own settings, which all projects share.
    pub(super) fn hooks_for_subfolders(&self) -> Vec<Addition> {
        let Some(hooks) = &self.hooks else { return Vec::new() };
        let Some(file) = hooks.file_for_subfolders else { return Vec::new() };
        let addition =
            |setting| Addition::Hook { file, setting, command: self.command_for_subfolders(setting.event) };
        hooks.events.iter().map(addition).collect()
    }

    pub(super) fn hook(&self, event: Event, access: Access) -> Option<Addition> {
        let hooks = self.hooks.as_ref()?;
        Some(Addition::Hook {
            file: hooks.file,
            setting: hooks.setting(event)?,
            command: self.command(event, access),
        })
    }

    /// Whether its grants are settings of their own. If not, any grant is part of the server's entry.
    pub(super) fn has_grants_apart(&self) -> bool {
        self.settings(&[Access::Write]).iter().any(Addition::is_grant)
    }

    /// The other agents that take their server from the same entry.
    pub(super) fn sharers(&self) -> impl Iterator<Item = &'static Agent> {
        AGENTS.iter().filter(move |other| *other != self && other.server == self.server)
    }
}

impl Veto {
    pub(super) fn step(&self, agent: &Agent) -> String {
        let file = agent.hooks.as_ref().map_or("its settings", |hooks| hooks.file.name);
        format!("take `{}` out of `{}` in {file}", self.value, self.path)
    }
}

impl Files {
    /// The access that it was set up with, as its end-of-turn hook tells.
    pub(super) fn access_by_hook(&self, agent: &Agent) -> Option<Access> {
        Access::ALL.into_iter().find(|access| self.has_hook(agent, Event::Stop, *access))
    }

    pub(super) fn has_start_hook(&self, agent: &Agent) -> bool {
        let Some(hook) = agent.hook(Event::Start, Access::None) else { return false };
        self.text(hook.file()).is_ok_and(|text| text.contains(&agent.start_command()))
    }

    /// The first release wrote an entry that a user might write too. It is ulc's if that release set the agent up.
    pub(super) fn server_of(&self, agent: &Agent) -> Result<ExistingServer> {
        let text = self.text(agent.server.file())?;
        let existing =
            if text.contains("ulc") { agent.server.find_in(&text)? } else { ExistingServer::Nothing };
        if existing == ExistingServer::Known(ServerForm::OfFirstRelease) {
            let is_ulcs =
                self.is_of_first_release(agent) || agent.sharers().any(|it| self.is_of_first_release(it));
            if !is_ulcs {
                return Ok(ExistingServer::UsersPlain(Access::Read));
            }
        }
        Ok(existing)
    }

    /// The access that ulc's own entry for it gives.
    pub(super) fn access_by_server(&self, agent: &Agent) -> Option<Access> {
        match self.server_of(agent) {
            Ok(ExistingServer::Known(form)) => Some(form.access()),
            _ => None,
        }
    }

    /// How much of the `wanted` access it has with no prompt.
    pub(super) fn access_granted(&self, agent: &Agent, wanted: Access) -> Access {
        if self.vetoes(agent, wanted).iter().any(|veto| veto.is_about_server) {
            return Access::None;
        }
        let of_server = match self.server_of(agent) {
            Ok(ExistingServer::Known(form)) => form.access(),
            Ok(ExistingServer::UsersPlain(access)) if agent.has_grants_apart() => access,
            _ => Access::None,
        };
        of_server.min(wanted)
    }

    pub(super) fn step_for_users_server(&self, agent: &Agent, wanted: Access) -> Option<String> {
        let is_users = self.server_of(agent).is_ok_and(|existing| existing.access_of_users().is_some());
        if !is_users || self.access_granted(agent, wanted) >= wanted {
            return None;
        }
        Some(format!(
            "the ulc server in {} has settings of your own, so it stays as it is; to have it set up and \
             granted, delete that entry and run integrate again",
            agent.server.file()
        ))
    }

    /// The user's settings that stand in the way of the `wanted` access.
    pub(super) fn vetoes(&self, agent: &Agent, wanted: Access) -> Vec<&'static Veto> {
        let Some(settings) = self.settings_with_hooks(agent) else { return Vec::new() };
        let mut vetoes = Vec::new();
        for veto in agent.vetoes {
            let matters = wanted != Access::None || !veto.is_about_server;
            let is_set = settings.get(veto.path).is_some_and(|it| it.texts().any(|text| text == veto.value));
            if matters && is_set {
                vetoes.push(veto);
            }
        }
        vetoes
    }

    fn settings_with_hooks(&self, agent: &Agent) -> Option<Settings> {
        let file = agent.hooks.as_ref()?.file;
        Settings::parse(&self.text(file.name).ok()?, file).ok()
    }

    /// What it needs of a server that it shares.
    pub(super) fn access_needed_by(&self, sharer: &Agent) -> Option<Access> {
        if let Some(access) = self.access_by_hook(sharer) {
            return Some(access);
        }
        // With no end-of-turn hook, it was set up by the first release, or by a teammate whose hooks are not committed.
        if self.has_start_hook(sharer) || self.has_own_passage(sharer) {
            self.access_by_server(sharer)
        } else {
            None
        }
    }

    /// Whether anything is there that can only be for this agent.
    pub(super) fn is_set_up(&self, agent: &Agent) -> bool {
        let has_hooks = |it: &Agent| self.has_start_hook(it) || self.access_by_hook(it).is_some();
        // Claude Code's hooks are not committed, so in a clone the server that it shares may be all that is left.
        let is_first_of_sharers = AGENTS.iter().find(|it| it.server == agent.server) == Some(agent);
        let has_server =
            is_first_of_sharers && !agent.sharers().any(has_hooks) && self.access_by_server(agent).is_some();
        has_hooks(agent) || has_server || self.has_own_passage(agent)
    }

    fn has_own_passage(&self, agent: &Agent) -> bool {
        let has_passage =
            |addition: &Addition| self.passage_in(addition.file()).is_ok_and(|passage| passage.is_some());
        agent.places_of_its_own(self).iter().any(has_passage)
    }

    fn is_of_first_release(&self, agent: &Agent) -> bool {
        if self.has_start_hook(agent) {
            return self.access_by_hook(agent).is_none();
        }
        let is_old = |addition: &Addition| {
            matches!(self.passage_in(addition.file()), Ok(Some(PassageForm::OfFirstRelease)))
        };
        agent.places(self).iter().any(is_old)
    }

    fn has_hook(&self, agent: &Agent, event: Event, access: Access) -> bool {
        agent.hook(event, access).is_some_and(|addition| self.holds(&addition).unwrap_or(false))
    }
}
