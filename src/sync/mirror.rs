//! Between the ledger's files and git's trees: a snapshot of the entries to commit, and the remote's changes to them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::exchange::{self, NotAnEntry, RemoteChange};
use super::git::{Git, Oid, Tree, TreeItem};
use super::unmerged::{self, Unmerged};
use super::{Arrival, Synced, renames};
use crate::Problem;
use crate::model::Lid;
use crate::store::{CaseTwins, Ledger, Listing, Writer};
use crate::text::Limit;

pub struct Mirror<'a> {
    ledger: &'a Ledger,
    git: &'a Git<'a>,
    unmerged: Unmerged,
    pub synced: &'a mut Synced,
}

/// A file's blob when the two sides last agreed, and on the remote now. `None` stands for no file.
struct BlobChange {
    base: Option<Oid>,
    theirs: Option<Oid>,
}

impl<'a> Mirror<'a> {
    pub fn new(ledger: &'a Ledger, git: &'a Git, synced: &'a mut Synced) -> Result<Self> {
        Ok(Mirror { ledger, git, unmerged: unmerged::load(ledger)?, synced })
    }

    pub fn has_unmerged(&self) -> bool {
        !self.unmerged.is_empty()
    }

    /// `tree` with each entry as it is on disk. One that is broken, unmerged or a copy stays as `tree` has it.
    pub fn snapshot(&mut self, tree: Tree) -> Result<Tree> {
        self.snapshot_under_lock(&mut self.ledger.lock()?, tree)
    }

    /// Applies to the ledger what the remote has changed since `base_tree`.
    /// `tree` is ours, and is returned as the ledger then stands.
    pub fn take_in(&mut self, mut tree: Tree, base_tree: &Tree, their_tree: &Tree) -> Result<Tree> {
        let changed = self.changed_files(base_tree, their_tree);
        // Files that are not entries, such as a README, are carried along in the tree and never checked out.
        for name in changed.keys() {
            match their_tree.get(name) {
                Some(item) => tree.insert(name.clone(), item.clone()),
                None => tree.remove(name),
            };
        }
        let changes = self.read_entries(&changed)?;

        let mut writer = self.ledger.lock()?;
        self.unmerged.clear();
        for (lid, error) in self.receive_all(&mut writer, changes)? {
            let name = lid.file_name();
            let base = match changed.get(&name) {
                Some(change) => change.base.clone(),
                None => oid_in(base_tree, &name),
            };
            self.unmerged.insert(name, base);
            if !error.is::<NotAnEntry>() {
                self.synced.left_behind.insert(lid, error.into());
            }
        }
        unmerged::save(self.ledger, &self.unmerged)?;
        self.snapshot_under_lock(&mut writer, tree)
    }

    fn snapshot_under_lock(&mut self, writer: &mut Writer, mut tree: Tree) -> Result<Tree> {
        let Listing { lids, copies } = self.ledger.listing()?;
        let present: BTreeSet<_> = lids.iter().chain(copies.iter().flat_map(|copy| &copy.own_lid)).collect();
        tree.retain(|name, _| {
            let was_deleted = Lid::of_entry_file(name).is_some_and(|lid| !present.contains(&lid));
            !was_deleted || self.unmerged.contains_key(name)
        });

        let mut readable = Vec::new();
        for lid in lids {
            if self.unmerged.contains_key(&lid.file_name()) {
                continue;
            }
            let fault = settle_and_check(writer, &lid)?;
            if let Err(error) = Limit::ENTRY.check_file(&self.ledger.path(&lid)) {
                self.synced.left_behind.insert(lid, error.into());
            } else {
                readable.push((lid, fault));
            }
        }

        let names: Vec<_> = readable.iter().map(|(lid, _)| lid.file_name()).collect();
        for ((lid, fault), oid) in readable.into_iter().zip(self.git.store_files(&names)?) {
            // A fault is worth telling only if it keeps a change from being sent.
            if tree.get(&lid.file_name()).is_some_and(|item| item.oid == oid) {
                continue;
            }
            if let Some(fault) = fault {
                self.synced.left_behind.insert(lid, fault);
            } else {
                tree.insert(lid.file_name(), TreeItem::file(oid));
            }
        }
        Ok(tree)
    }

    /// The files that the remote has changed, by name. An unmerged entry has an older base of its own.
    fn changed_files(&self, base_tree: &Tree, their_tree: &Tree) -> BTreeMap<String, BlobChange> {
        let names: BTreeSet<_> =
            base_tree.keys().chain(their_tree.keys()).chain(self.unmerged.keys()).collect();
        let mut changed = BTreeMap::new();
        for name in names {
            let base = match self.unmerged.get(name) {
                Some(own_base) => own_base.clone(),
                None => oid_in(base_tree, name),
            };
            let theirs = oid_in(their_tree, name);
            if base != theirs {
                changed.insert(name.clone(), BlobChange { base, theirs });
            }
        }
        changed
    }

    /// Both versions of each entry among `changed`.
    fn read_entries(&self, changed: &BTreeMap<String, BlobChange>) -> Result<BTreeMap<Lid, RemoteChange>> {
        let mut entries = Vec::new();
        let mut oids = Vec::new();
        for (name, change) in changed {
            if let Some(lid) = Lid::of_entry_file(name) {
                entries.push((lid, change));
                oids.extend(change.base.iter().chain(&change.theirs));
            }
        }
        let blobs = self.git.blobs(&oids)?;
        let bytes_of = |oid: &Option<Oid>| oid.as_ref().map(|oid| blobs[oid].clone());
        let mut changes = BTreeMap::new();
        for (lid, BlobChange { base, theirs }) in entries {
            changes.insert(lid, RemoteChange { base: bytes_of(base), theirs: bytes_of(theirs) });
        }
        Ok(changes)
    }

    /// Returns the entries that could not be taken in, and why.
    fn receive_all(
        &mut self,
        writer: &mut Writer,
        mut changes: BTreeMap<Lid, RemoteChange>,
    ) -> Result<Vec<(Lid, anyhow::Error)>> {
        let alignment = renames::align(writer, self.ledger, &mut changes)?;
        self.synced.renamed.extend(alignment.followed.into_iter().filter(|(old, new)| old != new));
        let mut failures = Vec::new();
        for (lid, problem) in alignment.blocked {
            changes.remove(&lid);
            failures.push((lid, problem.into()));
        }

        let mut twins = CaseTwins::among(&self.ledger.listing_by_name()?.lids);
        for (lid, change) in changes {
            let is_new = change.base.is_none();
            if is_new && let Some(clash) = twins.problem_with(&lid) {
                failures.push((lid, clash.into()));
                continue;
            }
            match exchange::receive(writer, &lid, &change, &mut self.synced.warnings) {
                Ok(None) => {}
                Ok(Some(arrival)) => {
                    if arrival == Arrival::Added {
                        twins.add(&lid);
                    }
                    self.synced.received.insert(lid, arrival);
                }
                Err(error) => failures.push((lid, error)),
            }
        }
        Ok(failures)
    }
}

/// Settles any hand edit of an entry, and returns what makes it unfit to send, if anything does.
fn settle_and_check(writer: &mut Writer, lid: &Lid) -> Result<Option<Problem>> {
    let mut transaction = writer.open(lid)?;
    transaction.settle_hand_edit()?;
    Ok(match transaction.entry() {
        Ok(Some(entry)) => exchange::ensure_recognisable(entry).err(),
        Ok(None) => None,
        Err(fault) => Some(fault),
    })
}

fn oid_in(tree: &Tree, name: &str) -> Option<Oid> {
    tree.get(name).map(|item| item.oid.clone())
}
