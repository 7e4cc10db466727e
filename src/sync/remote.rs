//! `ulc sync`: commit, fetch, merge, push. It can stop after any step, and the next run goes on.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};

use super::exchange::{self, Change, NotAnEntry};
use super::git::{Git, Oid, Tree, TreeItem};
use super::held::{self, Held};
use super::{renames, vetting};
use crate::model::Lid;
use crate::store::{CaseTwins, Ledger, Listing, Writer};
use crate::text::Limit;
use crate::{Command, Problem, hint, platform};

/// How often to fetch and merge again when another machine pushes first.
const ATTEMPTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Added,
    Updated,
    Merged,
    Deleted,
}

/// What has happened so far, which is worth telling even if a later step fails.
#[derive(Default)]
pub struct Synced {
    pub received: BTreeMap<Lid, Arrival>,
    /// Each old lid, with the new one that another machine gave it.
    pub renamed: Vec<(Lid, Lid)>,
    pub sent: Vec<Lid>,
    pub warnings: Vec<Problem>,
    /// Entries that could not be sent or taken in.
    pub left_behind: BTreeMap<Lid, Problem>,
}

struct Run<'a> {
    ledger: &'a Ledger,
    git: &'a Git<'a>,
    /// Whether the command line named it.
    is_new_remote: bool,
    head: Option<Oid>,
    held: Held,
    synced: &'a mut Synced,
}

enum Ending {
    InStep,
    /// The remote is not a ledger's.
    Refused(Problem),
}

pub fn sync(ledger: &Ledger, remote: Option<&str>, synced: &mut Synced) -> Result<()> {
    let git = Git { dir: ledger.dir(), disk_syncs: true };
    let (had_repository, url_before) = (git.has_repository(), git.remote_url()?);
    if remote.is_none() && url_before.is_none() {
        let hint = hint!["make an empty private repository, then run: ", Command::new("sync --remote URL")];
        bail!(
            Problem::new(format!("the ledger {} has no remote of its own", ledger.dir().display()))
                .hint(hint)
        );
    }
    drop(ledger.lock()?);
    // Not the ledger's lock, which would keep every writer waiting on the network.
    // The file has a length for as long as a sync is under way.
    let lock = platform::lock(&ledger.sync_lock_path()).context("cannot lock the ledger")?;
    let git = Git { disk_syncs: lock.file.sync_all().is_ok(), ..git };
    git.clear_stale_locks(lock.file.metadata()?.len() > 0);
    lock.file.set_len(1)?;
    let mut run = || {
        remote.map(|url| git.init(url)).transpose()?;
        synced.warnings.extend(ledger.listing()?.copies.iter().map(|copy| copy.warning()));
        let run = Run {
            ledger,
            head: git.head()?,
            git: &git,
            held: held::load(ledger)?,
            is_new_remote: remote.is_some(),
            synced,
        };
        let Ending::Refused(refusal) = run.until_pushed()? else { return Ok(()) };
        if had_repository {
            git.restore_remote(url_before.as_deref())?;
        } else {
            std::fs::remove_dir_all(ledger.dir().join(".git")).context("cannot remove the new repository")?;
        }
        bail!(refusal)
    };
    let result = run();
    lock.file.set_len(0)?;
    result
}

impl Run<'_> {
    fn until_pushed(mut self) -> Result<Ending> {
        let own_branch = self.git.branch()?;
        let committed = self.git.tree(self.head.as_deref())?;
        let mut tree = self.snapshot(&mut self.ledger.lock()?, committed.clone())?;
        if tree != committed {
            self.advance(self.git.commit(&tree, &Vec::from_iter(&self.head), "Record changes")?)?;
        }
        let mut refused: Option<(Option<Oid>, anyhow::Error)> = None;
        for _ in 0..ATTEMPTS {
            let branches = self.git.fetch().map_err(|error| {
                let hint = "your changes are committed here; sync again when you are online, \
                    or correct the address with --remote URL";
                Problem::from(error).about("cannot reach the remote").hint(hint)
            })?;
            // Machines differ in what git calls a first branch.
            let known =
                [&own_branch, "main", "master"].into_iter().find_map(|name| branches.get_key_value(name));
            let (branch, theirs) = known
                .or(branches.first_key_value())
                .map_or((&own_branch, None), |(name, oid)| (name, Some(oid)));
            if refused.as_ref().is_some_and(|(tip, _)| tip.as_ref() == theirs) {
                break;
            }
            let base = self.head.as_ref().zip(theirs).map(|(head, theirs)| self.git.merge_base(head, theirs));
            let base = base.transpose()?.flatten();
            // The first contact may come later than `--remote`, if that was offline.
            if (self.is_new_remote || base.is_none())
                && let Some(refusal) = vetting::refusal(self.git, &branches)?
            {
                return Ok(Ending::Refused(refusal));
            }
            let their_tree = self.git.tree(theirs.map(String::as_str))?;
            if let Some(theirs) = theirs {
                tree = self.merge(tree, base, theirs, &their_tree)?;
            }
            let Some(head) = self.head.as_ref().filter(|head| Some(*head) != theirs) else {
                return Ok(Ending::InStep);
            };
            match self.git.push(head, branch) {
                Ok(()) => {
                    let names: BTreeSet<_> = tree.keys().chain(their_tree.keys()).collect();
                    let sent = names.into_iter().filter(|name| tree.get(*name) != their_tree.get(*name));
                    self.synced.sent = sent.filter_map(|name| Lid::of_entry_file(name)).collect();
                    return Ok(Ending::InStep);
                }
                Err(error) => refused = Some((theirs.cloned(), error)),
            }
        }
        refused.map_or(Ok(Ending::InStep), |(_, error)| Err(error.context("the remote rejected the push")))
    }

    fn advance(&mut self, commit: Oid) -> Result<()> {
        self.git.move_head(&commit)?;
        self.head = Some(commit);
        Ok(())
    }

    /// `tree` with each entry as it is on disk. One that is broken, held or a copy stays as `tree` has it.
    fn snapshot(&mut self, writer: &mut Writer, mut tree: Tree) -> Result<Tree> {
        let Listing { lids, copies } = self.ledger.listing()?;
        let present: BTreeSet<_> = lids.iter().chain(copies.iter().flat_map(|copy| &copy.own_lid)).collect();
        tree.retain(|name, _| {
            self.held.contains_key(name) || Lid::of_entry_file(name).is_none_or(|lid| present.contains(&lid))
        });
        let mut readable = Vec::new();
        for lid in lids.into_iter().filter(|lid| !self.held.contains_key(&lid.file_name())) {
            let mut transaction = writer.open(&lid)?;
            transaction.settle_hand_edit()?;
            let fault =
                transaction.entry().and_then(|it| it.map_or(Ok(()), exchange::ensure_recognisable)).err();
            match Limit::ENTRY.check_file(&self.ledger.path(&lid)) {
                Ok(_) => readable.push((lid, fault)),
                Err(error) => _ = self.synced.left_behind.insert(lid, error.into()),
            }
        }
        let names: Vec<_> = readable.iter().map(|(lid, _)| lid.file_name()).collect();
        for ((lid, fault), oid) in readable.into_iter().zip(self.git.store_files(&names)?) {
            if tree.get(&lid.file_name()).is_none_or(|item| item.oid != oid) {
                match fault {
                    None => _ = tree.insert(lid.file_name(), TreeItem::file(oid)),
                    Some(fault) => _ = self.synced.left_behind.insert(lid, fault),
                }
            }
        }
        Ok(tree)
    }

    /// Takes in what the remote changed, commits the result, and returns its tree.
    fn merge(&mut self, ours: Tree, base: Option<Oid>, theirs: &Oid, their_tree: &Tree) -> Result<Tree> {
        let has_theirs = base.as_ref() == Some(theirs);
        if has_theirs && self.held.is_empty() {
            return Ok(ours);
        }
        let base_tree = self.git.tree(base.as_deref())?;
        let oid_in = |tree: &Tree, name: &String| tree.get(name).map(|item| item.oid.clone());
        let held = std::mem::take(&mut self.held);
        let names: BTreeSet<_> = base_tree.keys().chain(their_tree.keys()).chain(held.keys()).collect();
        let sides = |name| {
            (
                name,
                held.get(name).cloned().unwrap_or_else(|| oid_in(&base_tree, name)),
                oid_in(their_tree, name),
            )
        };
        let changed: Vec<_> =
            names.into_iter().map(sides).filter(|(_, base, theirs)| base != theirs).collect();
        let entries = changed.iter().filter(|(name, ..)| Lid::of_entry_file(name).is_some());
        let blobs = self
            .git
            .blobs(&entries.flat_map(|(_, base, theirs)| base.iter().chain(theirs)).collect::<Vec<_>>())?;

        let mut writer = self.ledger.lock()?;
        let mut tree = ours.clone();
        let mut changes = BTreeMap::new();
        for (name, base, theirs) in &changed {
            match their_tree.get(*name) {
                Some(item) => tree.insert((*name).clone(), item.clone()),
                None => tree.remove(*name),
            };
            // Files that are not entries, such as a README, are carried along and never checked out.
            let bytes = |oid: &Option<Oid>| oid.as_ref().map(|oid| blobs[oid].clone());
            changes.extend(
                Lid::of_entry_file(name)
                    .map(|lid| (lid, Change { base: bytes(base), theirs: bytes(theirs) })),
            );
        }
        for (lid, error) in self.receive_all(&mut writer, changes)? {
            let name = lid.file_name();
            let base = changed
                .iter()
                .find(|(own, ..)| **own == name)
                .map_or(oid_in(&base_tree, &name), |it| it.1.clone());
            self.held.insert(name, base);
            if !error.is::<NotAnEntry>() {
                self.synced.left_behind.insert(lid, error.into());
            }
        }
        held::save(self.ledger, &self.held)?;
        let tree = self.snapshot(&mut writer, tree)?;
        drop(writer);

        let commit = match self.head.as_ref().filter(|head| Some(*head) != base.as_ref() || has_theirs) {
            None if tree == *their_tree => theirs.clone(),
            None => self.git.commit(&tree, &[theirs], "Record changes")?,
            Some(_) if has_theirs && tree == ours => return Ok(tree),
            Some(head) if has_theirs => self.git.commit(&tree, &[head], "Record changes")?,
            Some(head) => self.git.commit(&tree, &[head, theirs], "Merge changes from another machine")?,
        };
        self.advance(commit)?;
        Ok(tree)
    }

    /// Returns the entries that could not be taken in, and why.
    fn receive_all(
        &mut self,
        writer: &mut Writer,
        mut changes: BTreeMap<Lid, Change>,
    ) -> Result<Vec<(Lid, anyhow::Error)>> {
        let alignment = renames::align(writer, self.ledger, &mut changes)?;
        self.synced.renamed.extend(alignment.followed.into_iter().filter(|(old, new)| old != new));
        changes.retain(|lid, _| !alignment.blocked.contains_key(lid));
        let mut failures: Vec<_> =
            alignment.blocked.into_iter().map(|(lid, problem)| (lid, problem.into())).collect();
        let mut twins = CaseTwins::among(&self.ledger.listing_by_name()?.lids);
        for (lid, change) in changes {
            let received = match twins.problem_with(&lid) {
                Some(twin) if change.base.is_none() => Err(twin.into()),
                _ => exchange::receive(writer, &lid, &change, &mut self.synced.warnings),
            };
            match received {
                Ok(received) => {
                    if received == Some(Arrival::Added) {
                        twins.add(&lid);
                    }
                    self.synced.received.extend(received.map(|received| (lid, received)));
                }
                Err(error) => failures.push((lid, error)),
            }
        }
        Ok(failures)
    }
}
