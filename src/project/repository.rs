//! A repository's branches and commits, read from its files. Starting git would take longer than the whole of `wake`.

use std::cell::{OnceCell, RefCell};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use chrono::DateTime;
use foldhash::{HashMap, HashSet};

use super::Workspace;
use crate::model::time::Time;
use crate::model::{Branches, Lid};
use crate::store::{git_dirs_of, work_tree_around};

pub struct Repository {
    current: Option<String>,
    /// Every move of this work tree's HEAD, a line each.
    head_reflog: PathBuf,
    /// Where the branches are kept, which the worktrees of one repository share.
    common_dir: PathBuf,
    /// The branches in `packed-refs`.
    packed: OnceCell<HashSet<String>>,
    /// When the current branch was created.
    since: OnceCell<Option<Time>>,
    /// What the current branch was called before.
    former_names: OnceCell<HashSet<String>>,
    /// Whether each branch that has been asked about exists.
    asked: RefCell<HashMap<String, bool>>,
}

impl Workspace {
    /// The repository of an entry's project: the one around here, or else the one that the entry is bound to.
    pub fn repository(&self, lid: &Lid) -> Option<Repository> {
        if let Some(here) = self.repository_here(lid) {
            return Some(here);
        }
        let Ok(Some(project)) = self.project_dir(lid) else { return None };
        Repository::around(project.path())
    }

    /// The branch that a new record is made on. Another project's branch means nothing to this entry.
    pub fn branch_here(&self, lid: &Lid) -> Option<String> {
        self.repository_here(lid)?.current
    }

    /// The repository that the user stands in, unless that is another project's.
    fn repository_here(&self, lid: &Lid) -> Option<Repository> {
        if lid.is_profile() {
            return None;
        }
        let work_tree = self.work_tree()?;
        if let Some(binding) = self.binding().ok()? {
            // In a submodule, the bound folder is in the repository around it.
            return if binding.lid == *lid { Repository::around(&binding.dir) } else { None };
        }
        let is_bound_elsewhere =
            self.project_dir(lid).ok()?.is_some_and(|it| !it.path().starts_with(work_tree));
        if is_bound_elsewhere { None } else { Repository::around(work_tree) }
    }
}

impl Repository {
    fn around(dir: &Path) -> Option<Self> {
        let (git_dir, common_dir) = git_dirs_of(work_tree_around(dir)?)?;
        let head = fs::read_to_string(git_dir.join("HEAD")).ok()?;
        let current = head.trim().strip_prefix("ref: refs/heads/").map(String::from);
        // With the reftable format, HEAD says this, and only git can read the branches.
        if current.as_deref() == Some(".invalid") {
            return None;
        }
        Some(Repository {
            current,
            head_reflog: git_dir.join("logs/HEAD"),
            common_dir,
            packed: OnceCell::new(),
            since: OnceCell::new(),
            former_names: OnceCell::new(),
            asked: RefCell::default(),
        })
    }

    /// A mark to give to [`Self::has_commit_after`] later.
    pub fn reflog_end(&self) -> u64 {
        fs::metadata(&self.head_reflog).map_or(0, |metadata| metadata.len())
    }

    /// Whether a commit was made in this work tree. A checkout or a pull also moves HEAD, and is no work.
    pub fn has_commit_after(&self, reflog_end: u64) -> bool {
        let Ok(mut file) = File::open(&self.head_reflog) else { return false };
        if file.seek(SeekFrom::Start(reflog_end)).is_err() {
            return false;
        }
        let mut lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
        lines.any(|line| is_commit(&String::from_utf8_lossy(&line)))
    }

    /// The current branch's reflog, oldest first. Each line is `OLD NEW WHO SECONDS ZONE`, a tab, and a message.
    fn reflog(&self) -> impl Iterator<Item = String> {
        let file = self
            .current
            .as_ref()
            .and_then(|name| File::open(self.common_dir.join("logs/refs/heads").join(name)).ok());
        file.into_iter().flat_map(|file| BufReader::new(file).lines().map_while(Result::ok))
    }

    /// When the current branch was created, if its reflog goes back that far.
    fn read_start(&self) -> Option<Time> {
        let first = self.reflog().next()?;
        let (details, start) = first.split_once("\tbranch: Created from ")?;
        // A branch that comes from a remote's branch of the same name goes on from that, which may be older.
        if start.ends_with(&format!("/{}", self.current.as_ref()?)) {
            return None;
        }
        let seconds = details.rsplit(' ').nth(1)?.parse().ok()?;
        Some(DateTime::from_timestamp(seconds, 0)?.fixed_offset())
    }

    fn has_ref(&self, name: &str) -> bool {
        // The name comes from an entry, and must not lead out of the folder.
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(':');
        if !name.split(['/', '\\']).all(is_plain) {
            return false;
        }
        self.common_dir.join("refs/heads").join(name).is_file()
            || self.packed.get_or_init(|| self.read_packed()).contains(name)
    }

    fn read_packed(&self) -> HashSet<String> {
        let text = fs::read_to_string(self.common_dir.join("packed-refs")).unwrap_or_default();
        text.lines()
            .filter_map(|line| line.split_once(" refs/heads/"))
            .map(|(_, name)| name.to_owned())
            .collect()
    }
}

impl Branches for Repository {
    fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    fn current_since(&self) -> Option<Time> {
        *self.since.get_or_init(|| self.read_start())
    }

    fn was_renamed_to_current(&self, name: &str) -> bool {
        let read = || self.reflog().filter_map(|line| name_before_renaming(&line)).collect();
        self.former_names.get_or_init(read).contains(name)
    }

    fn exists(&self, name: &str) -> bool {
        if let Some(answer) = self.asked.borrow().get(name) {
            return *answer;
        }
        let answer = self.has_ref(name);
        self.asked.borrow_mut().insert(name.to_owned(), answer);
        answer
    }
}

fn is_commit(reflog_line: &str) -> bool {
    let Some((_, action)) = reflog_line.split_once('\t') else { return false };
    ["commit", "revert:", "cherry-pick:"].iter().any(|verb| action.starts_with(verb))
        || (action.starts_with("merge ") && !action.ends_with("Fast-forward"))
}

fn name_before_renaming(reflog_line: &str) -> Option<String> {
    let (_, names) = reflog_line.split_once("\tBranch: renamed refs/heads/")?;
    names.split(' ').next().map(String::from)
}
