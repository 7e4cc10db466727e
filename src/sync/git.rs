//! The user's own git, through plumbing only. Git never writes an entry: only the store does,
//! so no checkout can drop a write, break a link, change a mode or leave a conflict marker.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Output;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use super::failure;
use crate::git;

/// The id of a commit, tree or blob.
pub type Oid = String;

/// The top level of a commit, by file name.
pub type Tree = BTreeMap<String, TreeItem>;

#[derive(Clone, PartialEq)]
pub struct TreeItem {
    /// Such as `100644 blob`.
    mode_and_type: String,
    pub oid: Oid,
}

impl TreeItem {
    pub fn file(oid: Oid) -> Self {
        TreeItem { mode_and_type: "100644 blob".into(), oid }
    }

    /// Reads `MODE TYPE OID`, as `ls-tree` prints it.
    fn parse(details: &str) -> Option<Self> {
        let (mode_and_type, oid) = details.rsplit_once(' ')?;
        Some(TreeItem { mode_and_type: mode_and_type.into(), oid: oid.into() })
    }

    pub fn is_file(&self) -> bool {
        self.mode_and_type.ends_with("blob")
    }
}

pub struct Git<'a> {
    pub dir: &'a Path,
    /// Whether the disk can sync a file. Where it cannot, git has to be told not to try, or it gives up.
    pub disk_syncs: bool,
}

const TRACKING: &str = "refs/remotes/origin/";
const REFSPEC: &str = "+refs/heads/*:refs/remotes/origin/*";

/// A command line has room for only so many names.
const MOST_PATH_ARGUMENTS: usize = 100;
/// No git that is still running holds a lock for this long.
const STALE_LOCK_AGE: Duration = Duration::from_mins(10);

impl Git<'_> {
    pub fn has_repository(&self) -> bool {
        self.dir.join(".git").exists()
    }

    /// Safe to run again, which also finishes one that was interrupted.
    pub fn init(&self, url: &str) -> Result<()> {
        self.run(&["init", "--quiet"])?;
        self.run(&["config", "--", "remote.origin.url", url])?;
        self.run(&["config", "--replace-all", "remote.origin.fetch", REFSPEC])?;
        Ok(())
    }

    pub fn remote_url(&self) -> Result<Option<String>> {
        if !self.has_repository() {
            return Ok(None);
        }
        let output = self.output(&["config", "remote.origin.url"], "")?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())),
            // The key is not set. Any other status means that git cannot read its settings.
            Some(1) => Ok(None),
            _ => bail!(failure::explain("config", &output)),
        }
    }

    /// Goes back to the remote that there was before, or to none, and drops the branches that were fetched.
    pub fn restore_remote(&self, url: Option<&str>) -> Result<()> {
        self.run(&["remote", "remove", "origin"])?;
        if let Some(url) = url {
            self.init(url)?;
        }
        Ok(())
    }

    pub fn branch(&self) -> Result<String> {
        self.run(&["symbolic-ref", "--short", "HEAD"])
    }

    pub fn head(&self) -> Result<Option<Oid>> {
        self.ask(&["rev-parse", "--quiet", "--verify", "HEAD"])
    }

    /// The remote's branches, by name.
    pub fn fetch(&self) -> Result<BTreeMap<String, Oid>> {
        self.run(&["fetch", "--quiet", "--prune", "--no-tags", "origin", REFSPEC])?;
        let refs = self.run(&["for-each-ref", "--format=%(objectname) %(refname:lstrip=3)", TRACKING])?;
        let mut branches = BTreeMap::new();
        for line in refs.lines() {
            if let Some((oid, name)) = line.split_once(' ')
                && name != "HEAD"
            {
                branches.insert(name.to_owned(), oid.to_owned());
            }
        }
        Ok(branches)
    }

    pub fn push(&self, commit: &str, branch: &str) -> Result<()> {
        self.run(&["push", "--quiet", "origin", &format!("{commit}:refs/heads/{branch}")])?;
        Ok(())
    }

    pub fn merge_base(&self, ours: &str, theirs: &str) -> Result<Option<Oid>> {
        if ours == theirs { Ok(Some(ours.to_owned())) } else { self.ask(&["merge-base", ours, theirs]) }
    }

    /// The oldest commit up to `tip` that has any of the first few of `names`.
    pub fn first_commit_with(&self, tip: &str, names: &[String]) -> Result<Oid> {
        let mut args = vec!["--literal-pathspecs", "rev-list", "--topo-order", tip, "--"];
        args.extend(names.iter().take(MOST_PATH_ARGUMENTS).map(String::as_str));
        Ok(self.run(&args)?.lines().next_back().unwrap_or(tip).to_owned())
    }

    /// Without a commit, the tree is empty.
    pub fn tree(&self, commit: Option<&str>) -> Result<Tree> {
        let mut tree = Tree::new();
        let Some(commit) = commit else { return Ok(tree) };
        for line in self.run(&["ls-tree", "-z", commit])?.split('\0') {
            if let Some((details, name)) = line.split_once('\t')
                && let Some(item) = TreeItem::parse(details)
            {
                tree.insert(name.to_owned(), item);
            }
        }
        Ok(tree)
    }

    /// Stores files of the ledger byte for byte, through any links.
    pub fn store_files(&self, names: &[String]) -> Result<Vec<Oid>> {
        let paths: String = names.iter().map(|name| format!("./{name}\n")).collect();
        let oids = self.feed(&["hash-object", "-w", "--no-filters", "--stdin-paths"], &paths)?;
        Ok(String::from_utf8(oids)?.lines().map(str::to_owned).collect())
    }

    pub fn blobs(&self, oids: &[&Oid]) -> Result<BTreeMap<Oid, Vec<u8>>> {
        let request: String = oids.iter().map(|oid| format!("{oid}\n")).collect();
        let output = self.feed(&["cat-file", "--batch=%(objectsize)"], &request)?;
        let mut rest = &output[..];
        let mut blobs = BTreeMap::new();
        for &oid in oids {
            let (blob, after) =
                split_first_blob(rest).with_context(|| format!("git has lost the object {oid}"))?;
            blobs.insert(oid.clone(), blob.to_vec());
            rest = after;
        }
        Ok(blobs)
    }

    pub fn commit(&self, tree: &Tree, parents: &[&Oid], message: &str) -> Result<Oid> {
        let listing: String = tree
            .iter()
            .map(|(name, item)| format!("{} {}\t{name}\0", item.mode_and_type, item.oid))
            .collect();
        let tree = String::from_utf8(self.feed(&["mktree", "-z"], &listing)?)?;
        let mut args = vec!["commit-tree", tree.trim(), "-m", message];
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        // Git refuses to commit without an identity, and a new machine often has none yet.
        let anonymous = ["-c", "user.name=ulc", "-c", "user.email=ulc@localhost"];
        self.run(&args).or_else(|_| self.run(&[&anonymous[..], &args].concat()))
    }

    pub fn move_head(&self, commit: &str) -> Result<()> {
        self.run(&["update-ref", "HEAD", commit])?;
        // The index matters only to someone who runs `git status` in the ledger, so this may fail.
        self.ask(&["read-tree", commit])?;
        Ok(())
    }

    /// Removes the locks that a killed git leaves:
    /// all of them after a killed sync, and otherwise those too old to be in use.
    pub fn clear_stale_locks(&self, last_sync_was_killed: bool) {
        let files =
            WalkDir::new(self.dir.join(".git")).into_iter().filter_entry(|it| it.file_name() != "objects");
        for file in files.flatten() {
            let is_lock = file.path().extension().is_some_and(|it| it == "lock");
            if is_lock && (last_sync_was_killed || age_of(&file).is_some_and(|age| age > STALE_LOCK_AGE)) {
                _ = std::fs::remove_file(file.path());
            }
        }
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8(self.feed(args, "")?)?.trim_end_matches('\n').to_owned())
    }

    /// For questions that git answers "no" to by failing.
    fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.output(args, "")?;
        if !output.status.success() {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    /// Runs git with `input` on stdin, and returns its stdout.
    fn feed(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let output = self.output(args, input)?;
        if !output.status.success() {
            bail!(failure::explain(subcommand_in(args), &output));
        }
        Ok(output.stdout)
    }

    fn output(&self, args: &[&str], input: &str) -> Result<Output> {
        let fsync = if self.disk_syncs { "core.fsync=committed" } else { "core.fsync=none" };
        let mut command = git::command_in(self.dir);
        // With the repository named outright, git never looks for one in the folders above.
        command.env("GIT_DIR", ".git");
        // The reason for a failure is recognised by its English words.
        command.env("LANGUAGE", "C");
        git::output(command.args(["-c", fsync]).args(args), input.as_bytes())
    }
}

/// The first argument that is neither an option nor the setting of a `-c`.
fn subcommand_in<'a>(args: &[&'a str]) -> &'a str {
    args.iter().copied().find(|arg| !arg.starts_with('-') && !arg.contains('=')).unwrap_or_default()
}

/// Splits the output of `cat-file --batch` after its first blob. Each is a line with its size, its bytes and a newline.
fn split_first_blob(output: &[u8]) -> Option<(&[u8], &[u8])> {
    let header_end = memchr::memchr(b'\n', output)?;
    let size = str::from_utf8(&output[..header_end]).ok()?.parse().ok()?;
    let (blob, after) = output[header_end + 1..].split_at_checked(size)?;
    Some((blob, after.get(1..)?))
}

fn age_of(file: &DirEntry) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}
