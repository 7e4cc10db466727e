//! Telling a copy of an entry from an entry. Each sync tool and file manager names its copies in its own way,
//! and in its user's language, but a copy still says inside which entry it is.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::history::History;
use super::{Ledger, paths_in, real_path};
use crate::json::Value;
use crate::model::{Entry, Lid};
use crate::{Command, Problem, hint};

pub struct ConflictCopy {
    pub of: Lid,
    pub path: PathBuf,
    /// The lid that it would have as an entry of its own. `None` if its name marks it as a copy, or is a former lid.
    pub own_lid: Option<Lid>,
}

impl ConflictCopy {
    pub fn warning(&self) -> Problem {
        let name = self.path.file_name().unwrap_or_default().display();
        let mut hint = hint![Command::new("merge"), " folds it in"];
        if let Some(lid) = &self.own_lid {
            hint = hint![hint, "; to make it a new entry instead: ", lid.command_to_claim_name()];
        }
        Problem::new(format!("\"{name}\" is a conflict copy of {}, and is not read", self.of)).hint(hint)
    }
}

impl Ledger {
    pub(super) fn refuse_copy(&self, file: &Entry) -> Result<(), Problem> {
        match self.as_copy(file) {
            Some(copy) => Err(copy.warning()),
            None => Ok(()),
        }
    }

    /// The copies of an entry that have been merged and set aside. Each has a number in front of its name.
    pub(super) fn merged_copies_of(&self, lid: &Lid) -> Vec<PathBuf> {
        paths_in(&self.merged_dir()).filter(|path| self.is_merged_copy_of(lid, path)).collect()
    }

    fn is_merged_copy_of(&self, lid: &Lid, path: &Path) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if let Some((_number, name)) = stem.split_once('-')
            && original_by_name(name).as_ref() == Some(lid)
        {
            return true;
        }
        self.read_at(lid, path).is_ok_and(|copy| lid_stated_in(&copy).as_ref() == Some(lid))
    }

    /// The file with this name, if it is a copy.
    pub(super) fn copy_named(&self, lid: &Lid) -> Option<ConflictCopy> {
        if self.begins_with_own_lid(lid) && !self.forwarding_path(lid).exists() {
            return None;
        }
        self.as_copy(&self.read_file(lid).ok()?)
    }

    fn as_copy(&self, file: &Entry) -> Option<ConflictCopy> {
        let (lid, path) = (file.lid(), self.path(file.lid()));
        if let Some(of) = original_by_name(lid.as_str()) {
            return Some(ConflictCopy { of, path, own_lid: None });
        }
        if let Some(of) = self.successor_of(file) {
            return Some(ConflictCopy { of, path, own_lid: None });
        }
        let of = lid_stated_in(file)?;
        let is_another_file = of.folded() != lid.folded()
            && self.has(&of)
            && real_path(&self.path(&of)).ok() != real_path(&path).ok();
        if !is_another_file || self.has_become_its_own(file, &of) {
            return None;
        }
        Some(ConflictCopy { of, path, own_lid: Some(lid.clone()) })
    }

    /// Whether `file` is an entry of its own, although the lid inside it is `original`. People copy an entry to start a
    /// project, and forget to change that lid. To merge the copy back would mix two projects.
    fn has_become_its_own(&self, file: &Entry, original: &Lid) -> bool {
        if History::of(self, file.lid()).has_writes() {
            return true;
        }
        let Ok(original) = self.read_file(original) else { return false };
        let have_swapped_names = original.stated_lid().is_some_and(|stated| stated == file.lid().as_str());
        have_swapped_names || is_another_project(file, &original)
    }

    /// Whether the file states its own lid near the top. This shows nearly every file to be no copy, without
    /// reading it all.
    fn begins_with_own_lid(&self, lid: &Lid) -> bool {
        let mut top = [0; 512];
        let length = File::open(self.path(lid)).and_then(|mut file| file.read(&mut top)).unwrap_or(0);
        memchr::memmem::find(&top[..length], format!("\"lid\": {}", Value::of(lid)).as_bytes()).is_some()
    }
}

/// One changed field could be an edit on another machine, so it takes two signs.
fn is_another_project(file: &Entry, original: &Entry) -> bool {
    let is_named_after_it = file.lid().folded().contains(&original.lid().folded());
    let has_own_summary = file.summary() != original.summary();
    let has_own_project = file.project() != original.project()
        && (has_own_summary || !is_named_after_it || file.created_at() != original.created_at());
    // No command leaves a log that is there and empty.
    let was_emptied =
        file.get("log").is_some() && file.records().next().is_none() && original.records().next().is_some();
    has_own_project || (has_own_summary && was_emptied)
}

fn lid_stated_in(file: &Entry) -> Option<Lid> {
    Lid::from_stored(&file.stated_lid()?).ok()
}

/// The entry that a name like `shop (conflicted copy)` or `shop.sync-conflict-…` is a copy of.
/// Such a file is a copy even if it does not parse, or its entry is gone.
pub(super) fn original_by_name(stem: &str) -> Option<Lid> {
    let profile = Lid::profile();
    if stem.strip_prefix(profile.as_str()).is_some_and(|rest| !rest.is_empty()) {
        return Some(profile);
    }
    if !stem.contains(['(', '.', '_']) {
        return None;
    }
    let lower = stem.to_ascii_lowercase();
    let in_brackets = ["conflicted copy", "case conflict", "sfconflict", "conflict 2"]
        .iter()
        .filter_map(|mark| lower[..lower.find(mark)?].rfind('('))
        .min();
    let end = in_brackets.or_else(|| lower.find(".sync-conflict-")).or_else(|| lower.find("_conflict-2"))?;
    stem[..end].trim_end().parse().ok()
}
