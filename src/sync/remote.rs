//! `ulc sync`: commit, fetch, merge, push. It can stop after any step, and the next run goes on.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};

use super::git::{Git, Oid, Tree};
use super::mirror::Mirror;
use super::{Synced, vetting};
use crate::model::Lid;
use crate::store::Ledger;
use crate::{Problem, platform};

/// How often to fetch and merge again when another machine pushes first.
const ATTEMPTS: usize = 8;

const RECORD_MESSAGE: &str = "Record changes";
const MERGE_MESSAGE: &str = "Merge changes from another machine";

/// One sync, from the first commit to the push.
struct SyncRun<'a> {
    git: &'a Git<'a>,
    mirror: Mirror<'a>,
    /// Whether the command line named the remote.
    is_new_remote: bool,
    /// Our latest commit. There is none until the ledger has had an entry.
    head: Option<Oid>,
}

/// How a sync ends when nothing fails.
enum Conclusion {
    InStep,
    /// The remote holds something other than a ledger, so nothing was sent.
    NotALedger(Problem),
    /// The remote was given with this sync, and could not be fetched from.
    NotReached(anyhow::Error),
}

/// How our history stands to the remote's.
#[derive(Clone, Copy)]
enum Relation {
    UpToDate,
    /// We have all of the remote's commits, and more.
    Ahead,
    /// The remote has all of our commits, and more.
    Behind,
    /// Each side has commits of its own, after one that they share.
    Diverged,
    /// Each side began a history of its own.
    Unrelated,
}

struct FailedPush {
    /// Where the remote's branch was when we tried.
    their_tip: Option<Oid>,
    error: anyhow::Error,
}

/// `remote` is an address to sync with from now on. `synced` is filled in even if a later step fails.
pub fn sync(ledger: &Ledger, remote: Option<&str>, synced: &mut Synced) -> Result<()> {
    let mut git = Git { dir: ledger.dir(), disk_syncs: true };
    let earlier_url = git.remote_url()?;
    let had_repository = git.has_repository();
    if remote.is_none() && earlier_url.is_none() {
        let message = format!("the ledger {} has no remote of its own", ledger.dir().display());
        bail!(Problem::new(message).hint(vetting::hint_at_new_remote()));
    }
    // Locking the ledger makes its folders, and the sync's own lock is in one of them.
    drop(ledger.lock()?);
    // Holding the ledger's lock throughout would keep every writer waiting on the network.
    let lock = platform::lock(&ledger.sync_lock_path()).context("cannot lock the ledger")?;
    git.disk_syncs = lock.file.sync_all().is_ok();

    // The lock's file is empty except while a sync is under way.
    let last_sync_was_killed = lock.file.metadata()?.len() > 0;
    git.clear_stale_locks(last_sync_was_killed);
    lock.file.set_len(1)?;
    let result = match SyncRun::start(ledger, &git, remote, synced).and_then(SyncRun::finish) {
        Ok(Conclusion::InStep) => Ok(()),
        Ok(Conclusion::NotALedger(refusal)) => {
            forget_remote(&git, had_repository, earlier_url.as_deref()).and(Err(refusal.into()))
        }
        // A mistyped address must not take the place of one that works.
        Ok(Conclusion::NotReached(error)) if earlier_url.is_some() && earlier_url.as_deref() != remote => {
            let warning = Problem::new("the new remote was not reached, so the ledger keeps its earlier one");
            synced.warnings.push(warning.hint("to change it, give --remote again"));
            git.restore_remote(earlier_url.as_deref()).and(Err(error))
        }
        Ok(Conclusion::NotReached(error)) | Err(error) => Err(error),
    };
    lock.file.set_len(0)?;
    result
}

/// Leaves the ledger with the remote that it had before this sync, or with none.
fn forget_remote(git: &Git, had_repository: bool, earlier_url: Option<&str>) -> Result<()> {
    if had_repository {
        git.restore_remote(earlier_url)
    } else {
        std::fs::remove_dir_all(git.dir.join(".git")).context("cannot remove the new repository")
    }
}

impl<'a> SyncRun<'a> {
    fn start(ledger: &'a Ledger, git: &'a Git, remote: Option<&str>, synced: &'a mut Synced) -> Result<Self> {
        if let Some(url) = remote {
            git.init(url)?;
        }
        synced.warnings.extend(ledger.listing()?.copies.iter().map(|copy| copy.warning()));
        let head = git.head()?;
        Ok(SyncRun { git, mirror: Mirror::new(ledger, git, synced)?, is_new_remote: remote.is_some(), head })
    }

    fn finish(mut self) -> Result<Conclusion> {
        let own_branch = self.git.branch()?;
        let mut tree = self.commit_local_changes()?;
        let mut failed_push: Option<FailedPush> = None;
        for _ in 0..ATTEMPTS {
            let branches = match self.git.fetch() {
                Err(error) if self.is_new_remote && failed_push.is_none() => {
                    return Ok(Conclusion::NotReached(error));
                }
                fetched => fetched?,
            };
            let branch = shared_branch(&own_branch, &branches);
            let their_tip = branches.get(branch);
            // If the remote has not moved, the push did not lose a race, and would only fail again.
            if failed_push.as_ref().is_some_and(|push| push.their_tip.as_ref() == their_tip) {
                break;
            }
            let base = match (&self.head, their_tip) {
                (Some(head), Some(their_tip)) => self.git.merge_base(head, their_tip)?,
                _ => None,
            };
            // The first contact may come later than `--remote`, if that was given offline.
            let may_be_first_contact = self.is_new_remote || base.is_none();
            if may_be_first_contact && let Some(refusal) = vetting::refusal(self.git, &branches)? {
                return Ok(Conclusion::NotALedger(refusal));
            }

            let their_tree = self.git.tree(their_tip.map(String::as_str))?;
            if let Some(their_tip) = their_tip {
                tree = self.merge(tree, base.as_ref(), their_tip, &their_tree)?;
            }
            let head = match &self.head {
                Some(head) if Some(head) != their_tip => head,
                _ => return Ok(Conclusion::InStep),
            };
            match self.git.push(head, branch) {
                Ok(()) => {
                    self.mirror.synced.sent = entries_that_differ(&tree, &their_tree);
                    return Ok(Conclusion::InStep);
                }
                Err(error) => failed_push = Some(FailedPush { their_tip: their_tip.cloned(), error }),
            }
        }
        Err(failed_push.expect("only a failed push leads out of the loop").error)
    }

    /// Returns the tree of our latest commit.
    fn commit_local_changes(&mut self) -> Result<Tree> {
        let committed = self.git.tree(self.head.as_deref())?;
        let tree = self.mirror.snapshot(committed.clone())?;
        if tree != committed {
            let commit = self.git.commit(&tree, &Vec::from_iter(&self.head), RECORD_MESSAGE)?;
            self.advance(commit)?;
        }
        Ok(tree)
    }

    /// Takes in what the remote changed, commits the result, and returns its tree.
    fn merge(
        &mut self,
        our_tree: Tree,
        base: Option<&Oid>,
        their_tip: &Oid,
        their_tree: &Tree,
    ) -> Result<Tree> {
        let relation = Relation::between(self.head.as_ref(), their_tip, base);
        // With no new commit to take in, there may still be an entry that has been repaired since the last try.
        if matches!(relation, Relation::UpToDate | Relation::Ahead) && !self.mirror.has_unmerged() {
            return Ok(our_tree);
        }
        let base_tree = self.git.tree(base.map(String::as_str))?;
        let tree = self.mirror.take_in(our_tree.clone(), &base_tree, their_tree)?;

        let mut parents = Vec::from_iter(&self.head);
        let commit = match relation {
            Relation::UpToDate | Relation::Ahead if tree == our_tree => return Ok(tree),
            Relation::UpToDate | Relation::Ahead => self.git.commit(&tree, &parents, RECORD_MESSAGE)?,
            Relation::Behind if tree == *their_tree => their_tip.clone(),
            Relation::Behind => self.git.commit(&tree, &[their_tip], RECORD_MESSAGE)?,
            Relation::Diverged | Relation::Unrelated => {
                parents.push(their_tip);
                self.git.commit(&tree, &parents, MERGE_MESSAGE)?
            }
        };
        self.advance(commit)?;
        Ok(tree)
    }

    fn advance(&mut self, commit: Oid) -> Result<()> {
        self.git.move_head(&commit)?;
        self.head = Some(commit);
        Ok(())
    }
}

impl Relation {
    /// `base` is the newest commit that both sides have.
    fn between(head: Option<&Oid>, their_tip: &Oid, base: Option<&Oid>) -> Self {
        let Some(head) = head else { return Relation::Behind };
        match base {
            None => Relation::Unrelated,
            Some(_) if head == their_tip => Relation::UpToDate,
            Some(base) if base == their_tip => Relation::Ahead,
            Some(base) if base == head => Relation::Behind,
            Some(_) => Relation::Diverged,
        }
    }
}

/// The remote's branch to merge from and push to. Machines differ in what git calls a first branch.
fn shared_branch<'a>(own_branch: &'a str, branches: &'a BTreeMap<String, Oid>) -> &'a str {
    let usual = [own_branch, "main", "master"].into_iter().find(|name| branches.contains_key(*name));
    let first = branches.keys().next().map(String::as_str);
    usual.or(first).unwrap_or(own_branch)
}

fn entries_that_differ(ours: &Tree, theirs: &Tree) -> Vec<Lid> {
    let names: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let differing = names.into_iter().filter(|name| ours.get(*name) != theirs.get(*name));
    differing.filter_map(|name| Lid::of_entry_file(name)).collect()
}
