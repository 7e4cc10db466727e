//! The agents' files as a plan leaves them. Nothing is written until the whole plan stands.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::{IndexMap, IndexSet};

use super::originals::Originals;
use super::part::{Part, Removal};
use crate::agents::agent::ProjectFiles;
use crate::store::{Privacy, config_dir, real_path, replace_file};
use crate::text::{self, Encoding, Limit};

pub(super) struct Files {
    pub project: PathBuf,
    pub home: PathBuf,
    /// By real path, so that files which link to each other are one file.
    planned: IndexMap<PathBuf, FileChange>,
    pub originals: Originals,
}

/// `None` stands for no file.
pub struct FileChange {
    pub name: &'static str,
    /// The file that is really written, if `name` is a link.
    pub links_to: Option<PathBuf>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// In a word or two each.
    pub added: IndexSet<&'static str>,
    pub removed: IndexSet<&'static str>,
    encoding: Encoding,
}

impl Files {
    pub fn new(project: PathBuf, home: &Path) -> Result<Self> {
        let originals = Originals::new(&config_dir(home));
        Ok(Files { project, home: real_path(home)?, planned: IndexMap::new(), originals })
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        real_path(&self.path_as_named(name))
    }

    /// Empty if there is no such file.
    pub fn text(&self, name: &'static str) -> Result<String> {
        let path = self.path(name)?;
        Ok(match self.planned.get(&path) {
            Some(file) => file.after.clone(),
            None => self.read(name, &path)?.after,
        }
        .unwrap_or_default())
    }

    pub fn holds(&self, part: &Part) -> Result<bool> {
        Ok(!matches!(part.removed_from(&self.text(part.file())?)?, Removal::NotPresent))
    }

    pub fn add(&mut self, part: &Part) -> Result<()> {
        let (path, is_replacing) = (self.load(part.file())?, self.holds(part)?);
        let file = &mut self.planned[&path];
        let Some(added) = part.added_to(file.after.as_deref())? else { return Ok(()) };
        if is_replacing {
            file.removed.insert(part.noun());
        } else {
            let after_removal = match part.removed_from(&added)? {
                Removal::Keep(rest) => Some(rest),
                Removal::DeleteFile | Removal::NotPresent => None,
            };
            self.originals.note(&path, file.after.as_deref(), after_removal.as_deref());
        }
        file.after = Some(added);
        file.added.insert(part.noun());
        Ok(())
    }

    pub fn remove(&mut self, part: &Part) -> Result<()> {
        let path = self.load(part.file())?;
        let file = &mut self.planned[&path];
        // Someone may have copied a hook.
        loop {
            let rest = match part.removed_from(file.after.as_deref().unwrap_or_default())? {
                Removal::NotPresent => return Ok(()),
                Removal::DeleteFile => None,
                Removal::Keep(rest) => Some(rest),
            };
            file.after = self.originals.restore(&path, rest);
            file.removed.insert(part.noun());
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = &FileChange> {
        self.planned.values().filter(|file| file.is_changed())
    }

    pub fn write(&mut self) -> Result<()> {
        let changed = Vec::from_iter(self.planned.iter().filter(|(_, file)| file.is_changed()));
        let roots = [self.project.as_path(), &self.home];
        for (path, _) in changed.iter().filter(|(_, file)| file.before.is_none()) {
            // Removal would take an empty folder for one of its own.
            if let Some(dir) = folders_above(path, roots).find(|dir| dir.exists()).filter(|dir| is_empty(dir))
            {
                self.originals.note_as_users(dir, "");
            }
        }
        for (path, file) in &changed {
            match &file.after {
                Some(text) => replace_file(path, &file.encoding.encode(text), Privacy::Ordinary)?,
                None => fs::remove_file(path).with_context(|| format!("cannot remove {}", file.name))?,
            }
        }
        for (path, _) in changed.iter().filter(|(_, file)| file.after.is_none()) {
            for dir in folders_above(path, roots).filter(|dir| is_empty(dir)) {
                if self.originals.is_users(dir, "") {
                    self.originals.forget_as_users(dir, "");
                    break;
                }
                _ = fs::remove_dir(dir);
            }
        }
        self.originals.save()
    }

    fn path_as_named(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/").map_or_else(|| self.project.join(name), |name| self.home.join(name))
    }

    fn load(&mut self, name: &'static str) -> Result<PathBuf> {
        let path = self.path(name)?;
        if !self.planned.contains_key(&path) {
            self.planned.insert(path.clone(), self.read(name, &path)?);
        }
        Ok(path)
    }

    fn read(&self, name: &'static str, path: &Path) -> Result<FileChange> {
        let file = path.exists().then(|| text::read_file(path, Limit::FOREIGN_FILE)).transpose()?;
        let encoding = file.as_ref().map(|file| file.encoding).unwrap_or_default();
        let before = file.map(|file| file.text);
        Ok(FileChange {
            name,
            links_to: (path != self.path_as_named(name)).then(|| path.to_owned()),
            after: before.clone(),
            before,
            added: IndexSet::new(),
            removed: IndexSet::new(),
            encoding,
        })
    }
}

impl ProjectFiles for Files {
    fn has(&self, file: &str) -> bool {
        let named = self.path_as_named(file);
        match self.path(file).ok().and_then(|path| self.planned.get(&path)) {
            Some(planned) => planned.after.is_some() || named.is_symlink(),
            None => named.symlink_metadata().is_ok(),
        }
    }

    fn has_above(&self, file: &str) -> bool {
        self.project.ancestors().skip(1).any(|dir| dir.join(file).exists())
    }

    fn imports(&self, file: &'static str, other: &str) -> bool {
        let names_it =
            |word: &str| word.strip_prefix('@').is_some_and(|it| it.trim_start_matches("./") == other);
        self.text(file).is_ok_and(|text| text.lines().any(|line| names_it(line.trim())))
    }
}

impl FileChange {
    fn is_changed(&self) -> bool {
        self.before != self.after
    }
}

/// From the nearest up to, and without, the project or the home folder. There are none for a file outside both.
fn folders_above<'a>(path: &'a Path, roots: [&'a Path; 2]) -> impl Iterator<Item = &'a Path> {
    let is_inside = move |dir: &&Path| !roots.contains(dir) && roots.iter().any(|root| dir.starts_with(root));
    path.ancestors().skip(1).take_while(is_inside)
}

fn is_empty(dir: &Path) -> bool {
    dir.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
