//! Which entry, in which ledger, a folder is bound to. All of it is in the user's home, so nothing that comes
//! with a repository can choose an entry.

mod file;
mod stamp;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::file::{BindingsFile, Stored};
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
    stored: Stored,
}

impl Binding {
    pub(super) fn has_moved(&self) -> bool {
        self.is_own && self.stored.stamp.is_some() && self.stored.dir != self.dir
    }
}

/// Which ledger a folder means by default, where it is bound in several.
#[derive(Clone, Copy, PartialEq)]
pub enum Precedence {
    First,
    Last,
}

pub(super) struct Bindings {
    file: BindingsFile,
    usual_ledger: PathBuf,
    /// Of two for one folder, the earlier counts.
    stored: Vec<Stored>,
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
        let Some(top) = work_tree_around(dir) else {
            let outside_git = self.stored.iter().filter(|it| it.stamp.is_none() && dir.starts_with(&it.dir));
            return nearest_first(
                outside_git.map(|stored| self.placed(stored, stored.dir.clone(), None, true)),
            );
        };
        let mut found = self.in_checkout(top, top, dir);
        if let Some(main) = main_checkout_of(top) {
            found.extend(self.in_checkout(&main, top, dir));
        } else if let (Some(_), Some(parent)) = (superproject_of(top), top.parent()) {
            found.extend(self.around(parent).into_iter().map(|binding| Binding { is_own: false, ..binding }));
        }
        found
    }

    /// Those made in `checkout` that cover `dir`, as they apply in `top`, which is it or one of its worktrees.
    fn in_checkout(&self, checkout: &Path, top: &Path, dir: &Path) -> Vec<Binding> {
        let own_stamp = stamp::of(checkout);
        let here = |stored: &Stored| {
            let bound = join(top, stored.folder_in(checkout, own_stamp.as_deref())?);
            dir.starts_with(&bound)
                .then(|| self.placed(stored, bound, Some((checkout, top)), checkout == top))
        };
        // A link that a later commit puts in the place of a team's ledger must not lead to the user's own.
        let stays_inside = |it: &Binding| {
            let is_inside = |real: PathBuf| real.starts_with(top) || real.starts_with(checkout);
            it.stored
                .ledger
                .as_ref()
                .is_none_or(|ledger| ledger.is_absolute() || real_path(&it.ledger_dir).is_ok_and(is_inside))
        };
        nearest_first(self.stored.iter().filter_map(here).filter(stays_inside))
    }

    fn placed(
        &self,
        stored: &Stored,
        dir: PathBuf,
        checkouts: Option<(&Path, &Path)>,
        is_own: bool,
    ) -> Binding {
        let ledger_dir = match (&stored.ledger, checkouts) {
            (None, _) => self.usual_ledger.clone(),
            // Each worktree has its own copy of a team's ledger, once that is committed.
            (Some(relative), Some((checkout, top))) if relative.is_relative() => {
                let holder = [top, checkout].into_iter().find(|it| it.join(relative).exists());
                holder.unwrap_or(top).join(relative)
            }
            (Some(ledger), _) => stored.top().join(ledger),
        };
        Binding { dir, lid: stored.lid.clone(), ledger_dir, is_own, stored: stored.clone() }
    }

    /// Even if its folder is gone.
    pub fn has_any_for(&self, lid: &Lid, ledger: &Path) -> bool {
        self.stored.iter().any(|it| it.lid == *lid && is_same_ledger(&self.ledger_of(it), ledger))
    }

    /// The folders that are bound to `lid`, and are still there.
    pub fn dirs_of<'a>(&'a self, lid: &'a Lid, ledger: &'a Path) -> impl Iterator<Item = &'a Path> {
        let named = self.stored.iter().filter(move |it| it.lid == *lid && it.is_in_place());
        named.filter(move |it| is_same_ledger(&self.ledger_of(it), ledger)).map(|it| &*it.dir)
    }

    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        self.stored.iter().map(|it| &*it.dir)
    }

    fn ledger_of(&self, stored: &Stored) -> PathBuf {
        stored.ledger.as_ref().map_or(self.usual_ledger.clone(), |ledger| stored.top().join(ledger))
    }

    /// Binds `dir` in `ledger`, in place of what it was bound to there.
    pub fn bind(&self, dir: &Path, lid: &Lid, ledger: &Path, precedence: Precedence) -> Result<()> {
        let new = self.stored_for(dir, lid, ledger)?;
        let is_replaced =
            |it: &&Binding| it.is_own && it.dir == dir && is_same_ledger(&it.ledger_dir, ledger);
        self.file.change(|all| {
            let now = Bindings {
                stored: all.clone(),
                file: self.file.clone(),
                usual_ledger: self.usual_ledger.clone(),
            };
            let around = now.around(dir);
            all.retain(|stored| around.iter().filter(is_replaced).all(|it| it.stored != *stored));
            let rival =
                all.iter().position(|stored| around.iter().any(|it| it.dir == dir && it.stored == *stored));
            all.insert(rival.filter(|_| precedence == Precedence::First).unwrap_or(all.len()), new);
        })
    }

    pub fn unbind(&self, binding: &Binding) -> Result<()> {
        self.file.change(|all| all.retain(|stored| *stored != binding.stored))
    }

    /// Returns the folders that are no longer bound to `lid`, less those that are gone.
    pub fn unbind_all_but(&self, kept: &[Binding], lid: &Lid, ledger: &Path) -> Result<Vec<PathBuf>> {
        let has_to_go = |stored: &Stored| {
            stored.lid == *lid
                && is_same_ledger(&self.ledger_of(stored), ledger)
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
        self.file
            .change(|all| all.iter_mut().filter(|it| **it == binding.stored).for_each(|it| *it = new.clone()))
    }

    /// Follows entries of `ledger` from their old lids to their new ones.
    pub fn follow(&self, renamed: &[(Lid, Lid)], ledger: &Path) -> Result<()> {
        let new_lid = |stored: &Stored| {
            let (_, new) = renamed.iter().find(|(old, _)| *old == stored.lid)?;
            is_same_ledger(&self.ledger_of(stored), ledger).then(|| new.clone())
        };
        if self.stored.iter().all(|stored| new_lid(stored).is_none()) {
            return Ok(());
        }
        self.file.change(|all| {
            for stored in all {
                stored.lid = new_lid(stored).unwrap_or(stored.lid.clone());
            }
        })
    }

    fn stored_for(&self, dir: &Path, lid: &Lid, ledger: &Path) -> Result<Stored> {
        let top = work_tree_around(dir);
        let real_ledger = real_path(ledger)?;
        // A ledger inside the repository moves with it.
        let inside = top.and_then(|top| real_ledger.strip_prefix(top).ok());
        let is_usual = is_same_ledger(ledger, &self.usual_ledger);
        Ok(Stored {
            dir: dir.to_owned(),
            lid: lid.clone(),
            ledger: (!is_usual).then(|| inside.unwrap_or(ledger).to_owned()),
            top: top.filter(|top| *top != dir).map(Path::to_owned),
            stamp: top.and_then(stamp::ensure),
        })
    }
}

impl Stored {
    /// The folder that this binds, relative to `checkout`, if it belongs to the repository that is there.
    fn folder_in(&self, checkout: &Path, stamp_there: Option<&str>) -> Option<&Path> {
        let Some(own_stamp) = &self.stamp else { return self.dir.strip_prefix(checkout).ok() };
        // A copy has the stamp too, but the original is still where it was.
        let is_this_one = stamp_there == Some(own_stamp)
            && (self.top() == checkout
                || (stamp::is_its_own(checkout) && stamp::of(self.top()).as_ref() != Some(own_stamp)));
        if is_this_one { self.dir.strip_prefix(self.top()).ok() } else { None }
    }

    fn is_in_place(&self) -> bool {
        self.dir.is_dir() && (self.stamp.is_none() || stamp::of(self.top()) == self.stamp)
    }
}

/// Whether two paths lead to one ledger. One that is committed in a repository is the same in each of its worktrees.
pub(super) fn is_same_ledger(a: &Path, b: &Path) -> bool {
    let in_main_checkout = |ledger: &Path| {
        let real = real_path(ledger).ok()?;
        let moved = work_tree_around(&real)
            .and_then(|top| Some(main_checkout_of(top)?.join(real.strip_prefix(top).ok()?)));
        Some(moved.unwrap_or(real))
    };
    a == b || in_main_checkout(a).is_some_and(|a| Some(a) == in_main_checkout(b))
}

fn nearest_first(bindings: impl Iterator<Item = Binding>) -> Vec<Binding> {
    let mut bindings: Vec<_> = bindings.collect();
    bindings.sort_by_key(|binding| std::cmp::Reverse(binding.dir.components().count()));
    bindings
}

/// Joining an empty path would add a slash.
fn join(top: &Path, relative: &Path) -> PathBuf {
    top.components().chain(relative.components()).collect()
}
