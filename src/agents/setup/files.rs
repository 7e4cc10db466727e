//! The agents' files as a plan leaves them. Nothing is written until the whole plan stands.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::{IndexMap, IndexSet};

use super::addition::{Addition, Removal};
use super::backups::{Backups, FOLDER};
use crate::agents::agent::ProjectFiles;
use crate::store::{Privacy, config_dir, real_path, replace_file};
use crate::text::{self, Encoding, Limit};

pub(super) struct Files {
    pub project: PathBuf,
    pub home: PathBuf,
    /// By real path, so that files which link to each other are one file.
    planned: IndexMap<PathBuf, FileChange>,
    pub backups: Backups,
}

/// One file, before and after the plan. For either text, `None` stands for no file.
pub struct FileChange {
    pub name: &'static str,
    /// The file that is really written, if `name` is a link.
    pub links_to: Option<PathBuf>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// What is added and what is removed, each in a word or two.
    pub added: IndexSet<&'static str>,
    pub removed: IndexSet<&'static str>,
    encoding: Encoding,
}

impl Files {
    pub fn new(project: PathBuf, home: &Path) -> Result<Self> {
        let backups = Backups::new(&config_dir(home));
        Ok(Files { project, home: real_path(home)?, planned: IndexMap::new(), backups })
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        real_path(&self.path_as_named(name))
    }

    /// Empty if there is no such file.
    pub fn text(&self, name: &'static str) -> Result<String> {
        let path = self.path(name)?;
        let text = match self.planned.get(&path) {
            Some(file) => file.after.clone(),
            None => self.read(name, &path)?.after,
        };
        Ok(text.unwrap_or_default())
    }

    pub fn holds(&self, addition: &Addition) -> Result<bool> {
        Ok(!matches!(addition.removed_from(&self.text(addition.file())?)?, Removal::NotPresent))
    }

    pub fn add(&mut self, addition: &Addition) -> Result<()> {
        let path = self.load(addition.file())?;
        let is_replacing = self.holds(addition)?;
        let file = &mut self.planned[&path];
        let Some(added) = addition.added_to(file.after.as_deref())? else { return Ok(()) };
        if is_replacing {
            file.removed.insert(addition.noun());
        } else {
            let after_removal = match addition.removed_from(&added)? {
                Removal::Keep(rest) => Some(rest),
                Removal::DeleteFile | Removal::NotPresent => None,
            };
            self.backups.note(&path, file.after.as_deref(), after_removal.as_deref());
        }
        file.after = Some(added);
        file.added.insert(addition.noun());
        Ok(())
    }

    pub fn remove(&mut self, addition: &Addition) -> Result<()> {
        let path = self.load(addition.file())?;
        let file = &mut self.planned[&path];
        // It may be there more than once, since someone may have copied a hook.
        loop {
            let rest = match addition.removed_from(file.after.as_deref().unwrap_or_default())? {
                Removal::NotPresent => return Ok(()),
                Removal::DeleteFile => None,
                Removal::Keep(rest) => Some(rest),
            };
            file.after = self.backups.restore(&path, rest);
            file.removed.insert(addition.noun());
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = &FileChange> {
        self.planned.values().filter(|file| file.is_changed())
    }

    pub fn write(&mut self) -> Result<()> {
        let changed = Vec::from_iter(self.planned.iter().filter(|(_, file)| file.is_changed()));
        let roots = [self.project.as_path(), &self.home];
        for (path, _) in changed.iter().filter(|(_, file)| file.before.is_none()) {
            // If a new file goes into an empty folder of the user's, removal must not take the folder for ulc's.
            let nearest_existing = folders_above(path, roots).find(|dir| dir.exists());
            if let Some(dir) = nearest_existing
                && is_empty(dir)
            {
                self.backups.note_as_users(dir, FOLDER);
            }
        }
        for (path, file) in &changed {
            match &file.after {
                Some(text) => replace_file(path, &file.encoding.encode(text), Privacy::Ordinary)?,
                None => fs::remove_file(path).with_context(|| format!("cannot remove {}", file.name))?,
            }
        }
        for (path, _) in changed.iter().filter(|(_, file)| file.after.is_none()) {
            remove_empty_folders(folders_above(path, roots), &mut self.backups);
        }
        self.backups.save()
    }

    fn path_as_named(&self, name: &str) -> PathBuf {
        match name.strip_prefix("~/") {
            Some(in_home) => self.home.join(in_home),
            None => self.project.join(name),
        }
    }

    /// Makes the file part of the plan, and returns its real path.
    fn load(&mut self, name: &'static str) -> Result<PathBuf> {
        let path = self.path(name)?;
        if !self.planned.contains_key(&path) {
            self.planned.insert(path.clone(), self.read(name, &path)?);
        }
        Ok(path)
    }

    fn read(&self, name: &'static str, path: &Path) -> Result<FileChange> {
        let file = if path.exists() { Some(text::read_file(path, Limit::FOREIGN_FILE)?) } else { None };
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
        let Ok(text) = self.text(file) else { return false };
        let mut imported = text.lines().filter_map(|line| line.trim().strip_prefix('@'));
        imported.any(|name| name.trim_start_matches("./") == other)
    }
}

impl FileChange {
    fn is_changed(&self) -> bool {
        self.before != self.after
    }
}

/// The folders that `path` is in, from the nearest up to just below the project or the home folder.
/// There are none for a file outside both.
fn folders_above<'a>(path: &'a Path, roots: [&'a Path; 2]) -> impl Iterator<Item = &'a Path> {
    let is_inside = move |dir: &&Path| !roots.contains(dir) && roots.iter().any(|root| dir.starts_with(root));
    path.ancestors().skip(1).take_while(is_inside)
}

/// Stops at the first that was the user's before ulc put a file in it.
fn remove_empty_folders<'a>(folders: impl Iterator<Item = &'a Path>, backups: &mut Backups) {
    for dir in folders.filter(|dir| is_empty(dir)) {
        if backups.is_users(dir, FOLDER) {
            backups.forget_as_users(dir, FOLDER);
            return;
        }
        _ = fs::remove_dir(dir);
    }
}

fn is_empty(dir: &Path) -> bool {
    dir.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
