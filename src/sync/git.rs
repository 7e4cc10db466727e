//! The user's own git, through plumbing only. Git never writes an entry: only the store does,
//! so no checkout can drop a write, break a link, change a mode or leave a conflict marker.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Output;

use anyhow::{Context, Result, bail};

use crate::text::Redactor;
use crate::{Command, Problem, git, hint};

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

    pub fn is_file(&self) -> bool {
        self.mode_and_type.ends_with("blob")
    }
}

pub struct Git<'a> {
    pub dir: &'a Path,
    pub disk_syncs: bool,
}

const TRACKING: &str = "refs/remotes/origin/";

impl Git<'_> {
    pub fn has_repository(&self) -> bool {
        self.dir.join(".git").exists()
    }

    /// Safe to run again, which also finishes one that was interrupted.
    pub fn init(&self, url: &str) -> Result<()> {
        self.run(&["init", "--quiet"])?;
        self.run(&["config", "--", "remote.origin.url", url])?;
        self.run(&["config", "--replace-all", "remote.origin.fetch", &format!("+refs/heads/*:{TRACKING}*")])
            .map(drop)
    }

    pub fn remote_url(&self) -> Result<Option<String>> {
        if self.has_repository() { self.ask(&["config", "remote.origin.url"]) } else { Ok(None) }
    }

    /// Goes back to the remote that there was before, or to none, and drops the branches that were fetched.
    pub fn restore_remote(&self, url: Option<&str>) -> Result<()> {
        self.run(&["remote", "remove", "origin"])?;
        url.map_or(Ok(()), |url| self.init(url))
    }

    pub fn branch(&self) -> Result<String> {
        self.run(&["symbolic-ref", "--short", "HEAD"])
    }

    pub fn head(&self) -> Result<Option<Oid>> {
        self.ask(&["rev-parse", "--quiet", "--verify", "HEAD"])
    }

    /// The remote's branches, by name.
    pub fn fetch(&self) -> Result<BTreeMap<String, Oid>> {
        self.run(&[
            "fetch",
            "--quiet",
            "--prune",
            "--no-tags",
            "origin",
            &format!("+refs/heads/*:{TRACKING}*"),
        ])?;
        let refs = self.run(&["for-each-ref", "--format=%(objectname) %(refname:lstrip=3)", TRACKING])?;
        let branches =
            refs.lines().filter_map(|line| line.split_once(' ')).filter(|(_, name)| *name != "HEAD");
        Ok(branches.map(|(oid, name)| (name.to_owned(), oid.to_owned())).collect())
    }

    pub fn push(&self, commit: &str, branch: &str) -> Result<()> {
        self.run(&["push", "--quiet", "origin", &format!("{commit}:refs/heads/{branch}")]).map(drop)
    }

    pub fn merge_base(&self, ours: &str, theirs: &str) -> Result<Option<Oid>> {
        if ours == theirs { Ok(Some(ours.to_owned())) } else { self.ask(&["merge-base", ours, theirs]) }
    }

    /// The oldest commit up to `tip` that has any of the first few of `names`.
    pub fn first_commit_with(&self, tip: &str, names: &[String]) -> Result<Oid> {
        let mut args = vec!["--literal-pathspecs", "rev-list", "--topo-order", tip, "--"];
        args.extend(names.iter().take(100).map(String::as_str));
        Ok(self.run(&args)?.lines().next_back().unwrap_or(tip).to_owned())
    }

    pub fn tree(&self, commit: Option<&str>) -> Result<Tree> {
        let Some(commit) = commit else { return Ok(Tree::new()) };
        let item = |line: &str| {
            let (details, name) = line.split_once('\t')?;
            let (mode_and_type, oid) = details.rsplit_once(' ')?;
            Some((name.to_owned(), TreeItem { mode_and_type: mode_and_type.into(), oid: oid.into() }))
        };
        Ok(self.run(&["ls-tree", "-z", commit])?.split('\0').filter_map(item).collect())
    }

    /// Stores files of the ledger byte for byte, through any links.
    pub fn store_files(&self, names: &[String]) -> Result<Vec<Oid>> {
        let paths: String = names.iter().map(|name| format!("./{name}\n")).collect();
        let oids = self.feed(&["hash-object", "-w", "--no-filters", "--stdin-paths"], &paths)?;
        Ok(String::from_utf8(oids)?.lines().map(str::to_owned).collect())
    }

    pub fn blobs(&self, oids: &[&Oid]) -> Result<BTreeMap<Oid, Vec<u8>>> {
        let output = self.feed(
            &["cat-file", "--batch=%(objectsize)"],
            &oids.iter().map(|oid| format!("{oid}\n")).collect::<String>(),
        )?;
        let mut rest = &output[..];
        let mut next = || {
            let header = memchr::memchr(b'\n', rest)?;
            let size = str::from_utf8(&rest[..header]).ok()?.parse().ok()?;
            let (blob, after) = rest[header + 1..].split_at_checked(size)?;
            rest = after.get(1..)?;
            Some(blob.to_vec())
        };
        oids.iter()
            .map(|oid| {
                Ok(((*oid).clone(), next().with_context(|| format!("git has lost the object {oid}"))?))
            })
            .collect()
    }

    pub fn commit(&self, tree: &Tree, parents: &[&Oid], message: &str) -> Result<Oid> {
        let listing: String = tree
            .iter()
            .map(|(name, item)| format!("{} {}\t{name}\0", item.mode_and_type, item.oid))
            .collect();
        let tree = String::from_utf8(self.feed(&["mktree", "-z"], &listing)?)?;
        let mut args = vec!["commit-tree", tree.trim(), "-m", message];
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        // A new machine often has no identity yet.
        let anonymous = ["-c", "user.name=ulc", "-c", "user.email=ulc@localhost"];
        self.run(&args).or_else(|_| self.run(&[&anonymous[..], &args].concat()))
    }

    pub fn move_head(&self, commit: &str) -> Result<()> {
        self.run(&["update-ref", "HEAD", commit])?;
        // Only so that `git status` in the ledger tells the truth.
        self.ask(&["read-tree", commit]).map(drop)
    }

    /// Removes the locks that a killed git leaves:
    /// all of them after a killed sync, and otherwise those too old to be in use.
    pub fn clear_stale_locks(&self, last_sync_was_killed: bool) {
        let is_old = |file: &walkdir::DirEntry| {
            Some(file.metadata().ok()?.modified().ok()?.elapsed().ok()?.as_secs() > 600)
        };
        let files = walkdir::WalkDir::new(self.dir.join(".git"))
            .into_iter()
            .filter_entry(|it| it.file_name() != "objects");
        for file in files.flatten().filter(|file| file.path().extension().is_some_and(|it| it == "lock")) {
            if last_sync_was_killed || is_old(&file) == Some(true) {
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
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    fn feed(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let output = self.output(args, input)?;
        if !output.status.success() {
            // A remote's URL can hold a token.
            let said = Redactor::default().one_line(&String::from_utf8_lossy(&output.stderr), 600, "git");
            bail!(Problem::new(format!("git {} failed: {said}", args[0])).hint(hint![
                "your entries are safe; run ",
                Command::new("sync"),
                " again"
            ]));
        }
        Ok(output.stdout)
    }

    fn output(&self, args: &[&str], input: &str) -> Result<Output> {
        // Git gives up where a disk refuses to sync.
        let fsync = if self.disk_syncs { "core.fsync=committed" } else { "core.fsync=none" };
        let mut command = git::command_in(self.dir);
        // Named outright, so that git never looks upwards for a repository.
        git::output(command.env("GIT_DIR", ".git").args(["-c", fsync]).args(args), input.as_bytes())
    }
}
