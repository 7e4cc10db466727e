//! Which entry, in which ledger, a folder is bound to. All of it is in the user's home, so nothing that comes
//! with a repository can choose an entry.

mod file;
mod stamp;
mod stored;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::file::BindingsFile;
use self::stored::StoredBinding;
use crate::model::Lid;
use crate::store::{main_checkout_of, real_path, superproject_of, work_tree_around};

/// A binding as it applies where the user stands.
#[derive(Clone)]
pub struct Binding {
    /// In a linked worktree, or a repository that has moved, this is not the folder that was bound.
    pub dir: PathBuf,
    pub lid: Lid,
    pub ledger_dir: PathBuf,
    /// False if it is that of a main checkout, or of the repository around a submodule.
    pub is_own: bool,
    stored: StoredBinding,
}

impl Binding {
    pub(super) fn has_moved(&self) -> bool {
        self.is_own && self.stored.stamp.is_some() && self.stored.dir != self.dir
    }
}

/// Where a new binding goes among those that the folder has in other ledgers. The first is the one used by default.
#[derive(Clone, Copy, PartialEq)]
pub enum Precedence {
    First,
    Last,
}

pub(super) struct Bindings {
    file: BindingsFile,
    usual_ledger: PathBuf,
    /// Of two for one folder, the earlier counts.
    stored: Vec<StoredBinding>,
}

impl Bindings {
    pub fn read(config_dir: &Path, usual_ledger: &Path) -> Result<Self> {
        let file = BindingsFile::in_dir(config_dir, usual_ledger);
        Ok(Bindings { stored: file.read()?, file, usual_ledger: usual_ledger.to_owned() })
    }

    /// The bindings that apply in `dir`, nearest first.
    pub fn around(&self, dir: &Path) -> Vec<Binding> {
        if self.stored.is_empty() {
            return Vec::new();
        }
        let Some(top) = work_tree_around(dir) else { return self.outside_git(dir) };
        let mut found = self.in_checkout(top, top, dir);
        if let Some(main) = main_checkout_of(top) {
            found.extend(self.in_checkout(&main, top, dir));
        } else if superproject_of(top).is_some()
            && let Some(parent) = top.parent()
        {
            found.extend(self.around(parent).into_iter().map(|binding| Binding { is_own: false, ..binding }));
        }
        found
    }

    /// The bindings that cover `dir`, which is in no repository.
    fn outside_git(&self, dir: &Path) -> Vec<Binding> {
        let mut found = Vec::new();
        for stored in &self.stored {
            if stored.stamp.is_none() && dir.starts_with(&stored.dir) {
                found.push(Binding {
                    dir: stored.dir.clone(),
                    lid: stored.lid.clone(),
                    ledger_dir: self.ledger_of(stored),
                    is_own: true,
                    stored: stored.clone(),
                });
            }
        }
        nearest_first(found)
    }

    /// The bindings that were made in `checkout` and cover `dir`, as they apply in the work tree `top`.
    /// That is `checkout` itself, or one of its linked worktrees.
    fn in_checkout(&self, checkout: &Path, top: &Path, dir: &Path) -> Vec<Binding> {
        let checkouts_stamp = stamp::of(checkout);
        let mut found = Vec::new();
        for stored in &self.stored {
            let Some(folder) = stored.folder_in(checkout, checkouts_stamp.as_deref()) else { continue };
            let bound = join(top, folder);
            if !dir.starts_with(&bound) {
                continue;
            }
            let ledger_dir = match &stored.ledger {
                Some(relative) if relative.is_relative() => team_ledger_dir(relative, checkout, top),
                _ => Some(self.ledger_of(stored)),
            };
            let Some(ledger_dir) = ledger_dir else { continue };
            let is_own = checkout == top;
            found.push(Binding {
                dir: bound,
                lid: stored.lid.clone(),
                ledger_dir,
                is_own,
                stored: stored.clone(),
            });
        }
        nearest_first(found)
    }

    /// Whether any folder is bound to `lid`, even one that is gone.
    pub fn has_any_for(&self, lid: &Lid, ledger: &Path) -> bool {
        self.stored.iter().any(|stored| self.is_for(stored, lid, ledger))
    }

    /// The folders that are bound to `lid`, and are still there.
    pub fn dirs_of<'a>(&'a self, lid: &'a Lid, ledger: &'a Path) -> impl Iterator<Item = &'a Path> {
        let bound = self.stored.iter().filter(move |it| self.is_for(it, lid, ledger) && it.is_in_place());
        bound.map(|it| &*it.dir)
    }

    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        self.stored.iter().map(|it| &*it.dir)
    }

    fn ledger_of(&self, stored: &StoredBinding) -> PathBuf {
        match &stored.ledger {
            Some(ledger) => stored.top().join(ledger),
            None => self.usual_ledger.clone(),
        }
    }

    fn is_for(&self, stored: &StoredBinding, lid: &Lid, ledger: &Path) -> bool {
        stored.lid == *lid && is_same_ledger(&self.ledger_of(stored), ledger)
    }

    /// Binds `dir` in `ledger`, in place of what it was bound to there.
    pub fn bind(&self, dir: &Path, lid: &Lid, ledger: &Path, precedence: Precedence) -> Result<()> {
        let new = self.stored_for(dir, lid, ledger)?;
        self.file.change(|all| {
            // Another process may have changed the file since it was read.
            let now = Bindings {
                stored: all.clone(),
                file: self.file.clone(),
                usual_ledger: self.usual_ledger.clone(),
            };
            let mut of_dir = now.around(dir);
            of_dir.retain(|binding| binding.dir == dir);
            for binding in &of_dir {
                if binding.is_own && is_same_ledger(&binding.ledger_dir, ledger) {
                    all.retain(|stored| *stored != binding.stored);
                }
            }
            let first_rival = all.iter().position(|stored| of_dir.iter().any(|it| it.stored == *stored));
            match (precedence, first_rival) {
                (Precedence::First, Some(index)) => all.insert(index, new),
                _ => all.push(new),
            }
        })
    }

    pub fn unbind(&self, binding: &Binding) -> Result<()> {
        self.file.change(|all| all.retain(|stored| *stored != binding.stored))
    }

    /// Unbinds each folder from `lid`, apart from those of `kept`. Returns the unbound folders that are still
    /// there.
    pub fn unbind_all_but(&self, kept: &[Binding], lid: &Lid, ledger: &Path) -> Result<Vec<PathBuf>> {
        let has_to_go = |stored: &StoredBinding| {
            self.is_for(stored, lid, ledger)
                && kept.iter().all(|binding| binding.stored != *stored && binding.dir != stored.dir)
        };
        let going: Vec<_> = self.stored.iter().filter(|it| has_to_go(it)).collect();
        if !going.is_empty() {
            self.file.change(|all| all.retain(|stored| !has_to_go(stored)))?;
        }
        Ok(going.into_iter().filter(|it| it.is_in_place()).map(|it| it.dir.clone()).collect())
    }

    /// Notes where a repository has moved to, and stamps one that was bound before it had a stamp.
    pub fn bring_up_to_date(&self, binding: &Binding) -> Result<()> {
        let is_current = binding.stored.dir == binding.dir
            && binding.stored.lid == binding.lid
            && (binding.stored.stamp.is_some() || work_tree_around(&binding.dir).is_none());
        if is_current || !binding.is_own {
            return Ok(());
        }
        let new = self.stored_for(&binding.dir, &binding.lid, &binding.ledger_dir)?;
        if new == binding.stored {
            return Ok(());
        }
        self.file.change(|all| {
            for stored in all {
                if *stored == binding.stored {
                    *stored = new.clone();
                }
            }
        })
    }

    /// Follows entries of `ledger` from their old lids to their new ones.
    pub fn follow(&self, renamed: &[(Lid, Lid)], ledger: &Path) -> Result<()> {
        let new_lid = |stored: &StoredBinding| {
            let (_, new) = renamed.iter().find(|(old, _)| *old == stored.lid)?;
            is_same_ledger(&self.ledger_of(stored), ledger).then(|| new.clone())
        };
        if self.stored.iter().all(|stored| new_lid(stored).is_none()) {
            return Ok(());
        }
        self.file.change(|all| {
            for stored in all {
                if let Some(new) = new_lid(stored) {
                    stored.lid = new;
                }
            }
        })
    }

    fn stored_for(&self, dir: &Path, lid: &Lid, ledger: &Path) -> Result<StoredBinding> {
        let top = work_tree_around(dir);
        let real_ledger = real_path(ledger)?;
        // A ledger inside the repository moves with it.
        let inside = top.and_then(|top| real_ledger.strip_prefix(top).ok());
        let is_usual = is_same_ledger(ledger, &self.usual_ledger);
        Ok(StoredBinding {
            dir: dir.to_owned(),
            lid: lid.clone(),
            ledger: (!is_usual).then(|| inside.unwrap_or(ledger).to_owned()),
            top: top.filter(|top| *top != dir).map(Path::to_owned),
            stamp: top.and_then(stamp::ensure),
        })
    }
}

/// Whether two paths lead to one ledger. One that is committed in a repository is the same in each of its worktrees.
pub(super) fn is_same_ledger(a: &Path, b: &Path) -> bool {
    if a == b {
        return true;
    }
    let (Ok(a), Ok(b)) = (real_path(a), real_path(b)) else { return false };
    in_main_checkout(&a).unwrap_or(a) == in_main_checkout(&b).unwrap_or(b)
}

/// The same place in the main checkout, if `path` is in a linked worktree.
fn in_main_checkout(path: &Path) -> Option<PathBuf> {
    let top = work_tree_around(path)?;
    Some(main_checkout_of(top)?.join(path.strip_prefix(top).ok()?))
}

/// Where a ledger that is inside a repository is, as seen from the work tree `top`. `None` if it leads out.
fn team_ledger_dir(relative: &Path, checkout: &Path, top: &Path) -> Option<PathBuf> {
    // Each worktree has its own copy of a team's ledger, once that is committed.
    let holder = [top, checkout].into_iter().find(|it| it.join(relative).exists()).unwrap_or(top);
    let dir = holder.join(relative);
    // A link that a later commit puts in the place of a team's ledger must not lead to the user's own.
    let real = real_path(&dir).ok()?;
    (real.starts_with(top) || real.starts_with(checkout)).then_some(dir)
}

fn nearest_first(mut bindings: Vec<Binding>) -> Vec<Binding> {
    bindings.sort_by_key(|binding| std::cmp::Reverse(binding.dir.components().count()));
    bindings
}

/// Joining an empty path would add a slash.
fn join(top: &Path, relative: &Path) -> PathBuf {
    top.components().chain(relative.components()).collect()
}
