//! Plans every change to a project's agent files, so that one refusal leaves all of them untouched.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::IndexMap;

use super::originals::Originals;
use super::part::Part;
use super::table::{Instructions, Server};
use super::{AGENTS, Agent, without_passage};
use crate::project::Workspace;
use crate::store::{Privacy, real_path, replace_file};
use crate::text::{self, Encoding, Limit};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Add { with_server: bool },
    Remove,
}

pub struct Integration {
    pub project: PathBuf,
    /// By real path, so that files which link to each other are one file.
    files: IndexMap<PathBuf, FileChange>,
    /// What only the user can do.
    pub steps: Vec<String>,
    originals: Originals,
}

/// `None` stands for no file.
pub struct FileChange {
    pub name: &'static str,
    /// The file that is really written, if `name` is a link.
    pub links_to: Option<PathBuf>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// What was added or removed, in a word or two each.
    pub parts: Vec<&'static str>,
    encoding: Encoding,
}

impl Integration {
    pub fn plan(workspace: &Workspace, agents: &[&'static Agent], action: Action) -> Result<Self> {
        let binding = workspace.binding()?;
        let mut plan = Integration {
            project: binding.as_ref().map_or(workspace.bindable_dir()?, |binding| &binding.dir).to_owned(),
            files: IndexMap::new(),
            steps: Vec::new(),
            originals: Originals::new(&workspace.config_dir()),
        };
        if action != Action::Remove && real_path(workspace.home())? == plan.project {
            let step = "this is your home folder, so these files apply to every project; \
                if that is not meant, use --remove";
            plan.steps.push(step.into());
        }
        for agent in agents {
            match action {
                Action::Add { with_server } => plan.add_agent(agent, with_server)?,
                Action::Remove => plan.remove_agent(agent, agents)?,
            }
        }
        let ledger = workspace.ledger.dir().to_string_lossy();
        plan.steps.iter_mut().for_each(|step| *step = step.replace("{ledger}", &ledger));
        if action != Action::Remove && !workspace.has_default_ledger() {
            plan.steps.push(format!(
                "make this the ledger that agents find here: ulc use LID --ledger-dir {}",
                text::shell_word(&ledger)
            ));
        } else if action != Action::Remove && binding.is_none() {
            plan.steps.push("bind this project, or hooks print nothing: ulc use LID".into());
        }
        Ok(plan)
    }

    pub fn changes(&self) -> impl Iterator<Item = &FileChange> {
        self.files.values().filter(|file| file.is_changed())
    }

    pub fn carry_out(&self) -> Result<()> {
        for (path, file) in self.files.iter().filter(|(_, file)| file.is_changed()) {
            match &file.after {
                Some(text) => replace_file(path, &file.encoding.encode(text), Privacy::Ordinary)?,
                None => {
                    fs::remove_file(path).with_context(|| format!("cannot remove {}", file.name))?;
                    // Only an empty folder can be removed this way.
                    let folders = path
                        .ancestors()
                        .skip(1)
                        .take_while(|dir| *dir != self.project && dir.starts_with(&self.project));
                    _ = folders.into_iter().try_for_each(fs::remove_dir);
                }
            }
        }
        self.originals.save()
    }

    fn add_agent(&mut self, agent: &'static Agent, with_server: bool) -> Result<()> {
        if !self.has_passage(agent)? {
            let existing =
                agent.instructions.iter().find(|it| self.project.join(it.file).symlink_metadata().is_ok());
            existing.or(agent.instructions.last()).map(|it| self.add(&Part::Passage(it))).transpose()?;
        }
        if let Some(hook) = &agent.hook {
            self.add(&Part::Hook(hook, agent.hook_command()))?;
        }
        let mut steps = agent.by_hand.to_vec();
        steps.extend(
            agent.overridden_by.filter(|(file, _)| self.project.join(file).exists()).map(|(_, step)| step),
        );
        match &agent.server {
            Ok(server) if with_server => self.add(&Part::Server(server))?,
            Err(step) if with_server => steps.push(step),
            _ => {}
        }
        self.steps.extend(steps.iter().map(|step| format!("{}: {step}", agent.name)));
        Ok(())
    }

    fn remove_agent(&mut self, agent: &'static Agent, leaving: &[&Agent]) -> Result<()> {
        let mut staying = Vec::new();
        for other in AGENTS.iter().filter(|other| leaving.iter().all(|it| it.name != other.name)) {
            // Another agent's broken file is no reason to refuse.
            staying.extend(self.is_set_up(other).unwrap_or(false).then_some(other));
        }
        let is_shared = |server: &&Server| {
            staying.iter().any(|it| it.server.as_ref().is_ok_and(|own| own.file == server.file))
        };
        if let Some(server) = agent.server.as_ref().ok().filter(|server| !is_shared(server)) {
            self.remove(&Part::Server(server))?;
        }
        if let Some(hook) = &agent.hook {
            self.remove(&Part::Hook(hook, agent.hook_command()))?;
        }
        let real = |it: &Instructions| real_path(&self.project.join(it.file)).ok();
        let shared: Vec<_> =
            staying.iter().filter(|it| it.hook.is_some()).flat_map(|it| it.instructions).map(real).collect();
        let own: Vec<_> = agent.instructions.iter().filter(|it| !shared.contains(&real(it))).collect();
        own.into_iter().try_for_each(|it| self.remove(&Part::Passage(it)))
    }

    /// Files can share a passage, so an agent's own hook is what shows that it was set up.
    fn is_set_up(&mut self, agent: &'static Agent) -> Result<bool> {
        let Some(hook) = &agent.hook else { return self.has_passage(agent) };
        let path = self.load(hook.file)?;
        Ok(self.files[&path].after.as_ref().is_some_and(|text| text.contains(&agent.hook_command())))
    }

    fn has_passage(&mut self, agent: &'static Agent) -> Result<bool> {
        for instructions in agent.instructions {
            let path = self.load(instructions.file)?;
            if without_passage(self.files[&path].after.as_deref().unwrap_or_default(), instructions.file)?
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add(&mut self, part: &Part) -> Result<()> {
        let path = self.load(part.file())?;
        let file = &mut self.files[&path];
        if let Some(added) = part.added_to(file.after.as_deref())? {
            self.originals.note(
                &path,
                file.after.as_deref(),
                part.removed_from(&added)?.flatten().as_deref(),
            );
            file.after = Some(added);
            file.parts.push(part.noun());
        }
        Ok(())
    }

    fn remove(&mut self, part: &Part) -> Result<()> {
        let path = self.load(part.file())?;
        let file = &mut self.files[&path];
        while let Some(rest) =
            file.after.as_deref().map(|text| part.removed_from(text)).transpose()?.flatten()
        {
            file.after = self.originals.restore(&path, rest);
            file.parts.push(part.noun());
        }
        Ok(())
    }

    fn load(&mut self, name: &'static str) -> Result<PathBuf> {
        let path = real_path(&self.project.join(name))?;
        if !self.files.contains_key(&path) {
            self.files.insert(path.clone(), FileChange::read(name, &path, path != self.project.join(name))?);
        }
        Ok(path)
    }
}

impl FileChange {
    fn is_changed(&self) -> bool {
        self.before != self.after
    }

    fn read(name: &'static str, path: &Path, is_linked: bool) -> Result<Self> {
        let file = path.exists().then(|| text::read_file(path, Limit::FOREIGN_FILE)).transpose()?;
        let encoding = file.as_ref().map(|file| file.encoding).unwrap_or_default();
        let before = file.map(|file| file.text);
        Ok(FileChange {
            name,
            links_to: is_linked.then(|| path.to_owned()),
            after: before.clone(),
            before,
            parts: Vec::new(),
            encoding,
        })
    }
}
