//! Where the user stands, and the ledger and the bindings that apply there.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::ProjectDir;
use super::bindings::{Binding, Bindings, Precedence, is_same_ledger};
use crate::change::Caller;
use crate::meaning::{Meaning, ModelDir, RankBy, Wait};
use crate::model::{Lid, split_position};
use crate::store::{Ledger, config_dir, work_tree_around};
use crate::{Command, Hint, Problem, hint, text};

pub struct Workspace {
    pub ledger: Ledger,
    /// The coding agent that is writing, if it is not the person.
    pub caller: Option<Caller>,
    /// For a search, and for the check for a similar decision.
    pub rank_by: RankBy,
    /// Whether the ledger was named. Otherwise it is the one that the binding remembers, or the usual one.
    is_ledger_named: bool,
    home: PathBuf,
    /// With every link resolved, as bound directories are.
    cwd: PathBuf,
    bindings: Result<Bindings, Problem>,
    /// The bindings that apply here, in any ledger, nearest first.
    around: Vec<Binding>,
    /// The nearest of those in this ledger, once it has been asked for.
    binding: OnceLock<Option<Binding>>,
}

impl Workspace {
    pub fn new(home: PathBuf, ledger_dir: Option<PathBuf>, cwd: PathBuf) -> Self {
        let ledger = Ledger::new(usual_ledger_dir(&home), home.clone());
        Workspace::beside(&ledger, home, ledger_dir, cwd)
    }

    /// `sibling` is any ledger of this run, whose notices the new one shares.
    fn beside(sibling: &Ledger, home: PathBuf, named_dir: Option<PathBuf>, cwd: PathBuf) -> Self {
        let usual = usual_ledger_dir(&home);
        let bindings = Bindings::read(&config_dir(&home), &usual).map_err(Problem::from);
        let around = bindings.as_ref().map(|all| all.around(&cwd)).unwrap_or_default();
        let is_ledger_named = named_dir.is_some();
        let dir = match (named_dir, around.first()) {
            (Some(named), _) => named,
            (None, Some(nearest)) => nearest.ledger_dir.clone(),
            (None, None) => usual,
        };
        Workspace {
            ledger: sibling.at(dir),
            caller: None,
            rank_by: RankBy::WordsAndMeaning(Wait::Briefly),
            is_ledger_named,
            home,
            cwd,
            bindings,
            around,
            binding: OnceLock::new(),
        }
    }

    /// The same user in `cwd`, with the bindings as they are now.
    pub fn seen_from(&self, cwd: &Path) -> Self {
        let cwd = dunce::canonicalize(cwd).unwrap_or_else(|_| cwd.to_owned());
        let named_dir = self.is_ledger_named.then(|| self.ledger.dir().to_owned());
        self.moved(named_dir, cwd)
    }

    fn moved(&self, named_dir: Option<PathBuf>, cwd: PathBuf) -> Self {
        let moved = Workspace::beside(&self.ledger, self.home.clone(), named_dir, cwd);
        Workspace { caller: self.caller.clone(), rank_by: self.rank_by, ..moved }
    }

    /// The same place with the usual ledger, if `lid` is to be found there and not in this ledger.
    ///
    /// The profile is always there. Another entry is looked for there if this ledger lacks it, and was chosen only
    /// by a binding. The bound lid itself is never looked for there: on a branch that lacks the team's entry, that
    /// would open the user's own entry of the same name.
    pub fn holding(&self, lid: &Lid) -> Option<Self> {
        if self.has_usual_ledger() {
            return None;
        }
        let is_bound = self.around.first().is_some_and(|binding| binding.lid == *lid);
        let may_look_there = !self.is_ledger_named && !is_bound;
        let is_there =
            lid.is_profile() || (may_look_there && !self.ledger.has(lid) && self.usual_ledger().has(lid));
        is_there.then(|| self.with_usual_ledger())
    }

    /// The same place with the usual ledger, if this is a team's ledger that only a binding chose. Such a ledger
    /// travels with the team's own repository, so it is not what `ulc sync` means.
    pub fn for_sync(&self) -> Option<Self> {
        let is_the_teams =
            !self.is_ledger_named && !self.has_usual_ledger() && !self.ledger.has_sync_repository();
        is_the_teams.then(|| self.with_usual_ledger())
    }

    fn with_usual_ledger(&self) -> Self {
        self.moved(Some(usual_ledger_dir(&self.home)), self.cwd.clone())
    }

    /// `~/.ulc/ledger`, which has the profile.
    pub fn usual_ledger(&self) -> Ledger {
        self.ledger.at(usual_ledger_dir(&self.home))
    }

    pub fn model_dir(&self) -> ModelDir {
        ModelDir::under(&self.config_dir())
    }

    /// `None` if words are to rank alone. The time that a search may wait for the model is counted from this call.
    pub fn meaning(&self) -> Option<Meaning> {
        let RankBy::WordsAndMeaning(wait) = self.rank_by else { return None };
        let model = self.model_dir();
        model.is_installed().then(|| Meaning::new(model, wait))
    }

    /// For a search that found nothing: how to get the model, if that is all that kept it to words.
    pub fn hint_at_model(&self) -> Option<Hint> {
        let wants_meaning = cfg!(feature = "meaning") && matches!(self.rank_by, RankBy::WordsAndMeaning(_));
        if !wants_meaning || self.model_dir().is_installed() {
            return None;
        }
        let install = Command::new("recall --install-model");
        Some(hint![
            "this search was by words; to search by meaning too, download a small model once: ",
            install
        ])
    }

    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn config_dir(&self) -> PathBuf {
        config_dir(&self.home)
    }

    fn has_usual_ledger(&self) -> bool {
        self.ledger.dir() == usual_ledger_dir(&self.home)
    }

    /// Whether a `ulc` that starts here with no flags and no variables would find this ledger.
    pub fn has_default_ledger(&self) -> bool {
        match self.around.first() {
            Some(nearest) => is_same_ledger(&nearest.ledger_dir, self.ledger.dir()),
            None => self.has_usual_ledger(),
        }
    }

    pub(super) fn bindings(&self) -> Result<&Bindings, Problem> {
        self.bindings.as_ref().map_err(Problem::clone)
    }

    /// The nearest binding in this ledger: one of this work tree, its main checkout, or the repository around a
    /// submodule.
    pub fn binding(&self) -> Result<Option<Binding>> {
        let bindings = self.bindings()?;
        Ok(self.binding.get_or_init(|| self.find_binding(bindings)).clone())
    }

    fn find_binding(&self, bindings: &Bindings) -> Option<Binding> {
        let nearest = self.around.iter().find(|it| is_same_ledger(&it.ledger_dir, self.ledger.dir()))?;
        let mut binding = nearest.clone();
        // A teammate or a sync tool may have brought the entry under a new name.
        binding.lid = self.ledger.lid_now(binding.lid);
        // Until the new place is noted, a copy would pass for the repository that has moved.
        if binding.has_moved() {
            _ = bindings.bring_up_to_date(&binding);
        }
        Some(binding)
    }

    /// The git work tree around here. The home folder does not count even if dotfiles make it one:
    /// binding it would hand its entry to every folder below.
    pub fn work_tree(&self) -> Option<&Path> {
        work_tree_around(&self.cwd).filter(|top| !self.is_home(top))
    }

    pub fn is_home(&self, dir: &Path) -> bool {
        dunce::canonicalize(&self.home).is_ok_and(|home| home == dir)
    }

    /// The git work tree, or else the current directory.
    pub fn bindable_dir(&self) -> Result<&Path, Problem> {
        let cwd = self.existing_cwd()?;
        Ok(self.work_tree().unwrap_or(cwd))
    }

    pub fn existing_cwd(&self) -> Result<&Path, Problem> {
        if !self.cwd.is_absolute() {
            return Err(Problem::new("the current directory no longer exists").hint("cd to the project"));
        }
        Ok(&self.cwd)
    }

    pub fn bind(&self, dir: &Path, lid: &Lid, precedence: Precedence) -> Result<()> {
        self.bindings()?.bind(dir, lid, self.ledger.dir(), precedence)
    }

    pub fn unbind(&self, binding: &Binding) -> Result<()> {
        self.bindings()?.unbind(binding)
    }

    /// For a new entry: unbinds the other folders that were bound to a deleted one of that name, and returns them.
    pub fn unbind_others_from(&self, lid: &Lid) -> Result<Vec<PathBuf>> {
        self.bindings()?.unbind_all_but(&self.around, lid, self.ledger.dir())
    }

    /// Whether the user stands in some project, and nothing says that it is the one of `lid`.
    pub fn is_in_another_project_than(&self, lid: &Lid) -> Result<bool> {
        Ok(match self.binding()? {
            Some(binding) => binding.lid != *lid,
            None => !self.around.is_empty() || self.work_tree().is_some(),
        })
    }

    /// The entries in the usual place for a team's ledger, if no one has chosen anything here yet.
    pub fn unchosen_team_ledger(&self) -> Option<(PathBuf, Vec<Lid>)> {
        if self.is_ledger_named || !self.around.is_empty() {
            return None;
        }
        let dir = self.work_tree()?.join(".ledger");
        // A link does not count, since it could lead to the user's own ledger.
        let is_folder = dir.symlink_metadata().ok()?.is_dir();
        let lids = self.ledger.at(dir.clone()).listing_by_name().ok()?.lids;
        (is_folder && !lids.is_empty()).then_some((dir, lids))
    }

    /// Every folder that is bound, in any ledger.
    pub fn bound_dirs(&self) -> Result<impl Iterator<Item = &Path>> {
        Ok(self.bindings()?.dirs())
    }

    /// Points the bindings of entries that were renamed at their new lids.
    pub fn follow_renaming(&self, renamed: &[(Lid, Lid)]) -> Result<()> {
        self.bindings()?.follow(renamed, self.ledger.dir())
    }

    /// For a command that writes anyway. The binding works without it, so a home that is read-only does no harm.
    pub(super) fn bring_binding_up_to_date(&self) {
        if let (Ok(bindings), Ok(Some(binding))) = (self.bindings(), self.binding()) {
            _ = bindings.bring_up_to_date(&binding);
        }
    }

    /// A file named from where the user stands, as the bound project knows it. Any other name stays as it is.
    pub fn file_in_project(&self, typed: &str) -> String {
        match self.named_from_top(typed) {
            Some(name) if !name.is_empty() => name,
            _ => typed.to_owned(),
        }
    }

    fn named_from_top(&self, typed: &str) -> Option<String> {
        let Ok(Some(Binding { dir: top, .. })) = self.binding() else { return None };
        let (path, position) = split_position(typed);
        let is_from_top_already = Path::new(path).is_relative() && top.join(path).exists();
        if is_from_top_already {
            return None;
        }
        let real = dunce::canonicalize(self.cwd.join(path)).ok()?;
        Some(text::with_forward_slashes(real.strip_prefix(top).ok()?) + position)
    }

    /// Of the directories bound to an entry, the one that the user stands in, or else the first.
    pub fn project_dir(&self, lid: &Lid) -> Result<Option<ProjectDir>> {
        let dir = match self.binding()? {
            Some(here) if here.lid == *lid => Some(here.dir),
            _ => self.bindings()?.dirs_of(lid, self.ledger.dir()).next().map(Path::to_owned),
        };
        Ok(dir.map(ProjectDir::new))
    }
}

fn usual_ledger_dir(home: &Path) -> PathBuf {
    config_dir(home).join("ledger")
}
