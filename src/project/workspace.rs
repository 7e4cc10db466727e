//! Where the user stands, and which entry that means. It never guesses: the wrong
//! project's block in a chat is a leak.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};

use super::ProjectDir;
use super::bindings::Bindings;
use crate::model::{Lid, split_position};
use crate::store::Ledger;
use crate::store::{main_checkout_of, work_tree_around};
use crate::{Command, Problem, hint};

pub struct Workspace {
    pub ledger: Ledger,
    home: PathBuf,
    /// With every link resolved, as bound directories are.
    cwd: PathBuf,
    bindings: OnceLock<Result<Vec<Binding>, Problem>>,
}

#[derive(Clone)]
pub struct Binding {
    pub dir: PathBuf,
    pub lid: Lid,
}

/// The entry to use when none was named.
pub enum Choice {
    Bound(Binding),
    Only(Lid),
    /// It takes a person to pick one of these.
    Undecided(Vec<Lid>),
}

impl Workspace {
    pub fn new(home: PathBuf, ledger_dir: Option<PathBuf>, cwd: PathBuf) -> Self {
        let ledger = Ledger::new(ledger_dir.unwrap_or_else(|| usual_ledger_dir(&home)), home.clone());
        Workspace { ledger, home, cwd, bindings: OnceLock::new() }
    }

    /// The same ledger as seen from `cwd`, with the bindings as they are now.
    pub fn seen_from(&self, cwd: &Path) -> Self {
        let cwd = dunce::canonicalize(cwd).unwrap_or_else(|_| cwd.to_owned());
        Workspace { ledger: self.ledger.clone(), home: self.home.clone(), cwd, bindings: OnceLock::new() }
    }

    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn config_dir(&self) -> PathBuf {
        self.home.join(".ulc")
    }

    /// Whether a `ulc` with no flags and no variables would find this ledger.
    pub fn has_usual_ledger(&self) -> bool {
        self.ledger.dir() == usual_ledger_dir(&self.home)
    }

    fn bindings(&self) -> Result<&[Binding], Problem> {
        let read = || Bindings::new(&self.config_dir(), &self.ledger).all().map_err(Problem::from);
        self.bindings.get_or_init(read).as_deref().map_err(Problem::clone)
    }

    /// The nearest binding at or above the current directory, no higher than its git work tree.
    pub fn own_binding(&self) -> Result<Option<Binding>> {
        let bindings = self.bindings()?;
        let top = (!bindings.is_empty()).then(|| work_tree_around(&self.cwd)).flatten();
        let mut dirs = self.cwd.ancestors().take_while(|dir| top.is_none_or(|top| dir.starts_with(top)));
        Ok(dirs.find_map(|dir| bindings.iter().find(|binding| binding.dir == dir)).cloned())
    }

    /// The directory's own binding, or in a linked worktree its main checkout's.
    pub fn binding(&self) -> Result<Option<Binding>> {
        let bindings = self.bindings()?;
        Ok(self.own_binding()?.or_else(|| {
            let top = work_tree_around(&self.cwd)?;
            let main = main_checkout_of(top)?;
            Some(Binding { dir: top.to_owned(), lid: bindings.iter().find(|it| it.dir == main)?.lid.clone() })
        }))
    }

    /// The entry that someone chose, as opposed to one that merely is the only one.
    pub fn named_or_bound(&self, named: Option<Lid>) -> Result<Option<Lid>> {
        named.map_or_else(|| Ok(self.binding()?.map(|binding| binding.lid)), |lid| Ok(Some(lid)))
    }

    pub fn choose(&self) -> Result<Choice> {
        if let Some(binding) = self.binding()? {
            if !self.ledger.has(&binding.lid) {
                let message = format!("{} is bound to {}, which is gone", binding.dir.display(), binding.lid);
                bail!(Problem::new(message).hint(hint![
                    Command::new("use LID"),
                    " binds another entry; ",
                    Command::new("list"),
                    " shows them"
                ]));
            }
            return Ok(Choice::Bound(binding));
        }
        let lids = self.ledger.listing()?.lids;
        let is_bound =
            |lid: &Lid| self.bindings().is_ok_and(|all| all.iter().any(|binding| binding.lid == *lid));
        // An agent in a repository that names no entry would otherwise be handed a private one.
        let is_private = |lid: &Lid| self.ledger.read(lid).is_ok_and(|entry| entry.is_private());
        Ok(match &lids[..] {
            [] => bail!(
                Problem::new(format!("there are no entries in {}", self.ledger.dir().display()))
                    .hint(Ledger::first_init())
            ),
            [only] if work_tree_around(&self.cwd).is_none() || !(is_bound(only) || is_private(only)) => {
                Choice::Only(only.clone())
            }
            _ => Choice::Undecided(lids),
        })
    }

    /// The git work tree around here. The home folder does not count even if dotfiles make it one:
    /// binding it would hand its entry to every folder below.
    pub fn work_tree(&self) -> Option<&Path> {
        work_tree_around(&self.cwd).filter(|top| dunce::canonicalize(&self.home).ok().as_deref() != Some(top))
    }

    /// The git work tree, or else the current directory.
    pub fn bindable_dir(&self) -> Result<&Path, Problem> {
        let gone = || Problem::new("the current directory no longer exists").hint("cd to the project");
        Some(self.work_tree().unwrap_or(&self.cwd)).filter(|dir| dir.is_absolute()).ok_or_else(gone)
    }

    /// Binds `dir`, or with no `lid` unbinds it.
    pub fn bind(&self, dir: &Path, lid: Option<&Lid>) -> Result<()> {
        Bindings::new(&self.config_dir(), &self.ledger).set(dir, lid)
    }

    /// A file named from where the user stands, as the bound project knows it. Any other name stays as it is.
    pub fn file_in_project(&self, typed: &str) -> String {
        let from_top = || {
            let (top, (path, position)) = (self.binding().ok()??.dir, split_position(typed));
            let here = dunce::canonicalize(self.cwd.join(path))
                .ok()
                .filter(|_| Path::new(path).is_absolute() || !top.join(path).exists())?;
            Some(crate::text::with_forward_slashes(here.strip_prefix(top).ok()?) + position)
        };
        from_top().filter(|name| !name.is_empty()).unwrap_or_else(|| typed.to_owned())
    }

    /// Of the directories bound to an entry, the one that the user stands in, or else the first.
    pub fn project_dir(&self, lid: &Lid) -> Result<Option<ProjectDir>> {
        let here = self.binding()?.filter(|binding| binding.lid == *lid);
        let first = self.bindings()?.iter().find(|binding| binding.lid == *lid && binding.dir.is_dir());
        Ok(here.or(first.cloned()).map(|binding| ProjectDir::new(binding.dir)))
    }
}

fn usual_ledger_dir(home: &Path) -> PathBuf {
    home.join(".ulc").join("ledger")
}
