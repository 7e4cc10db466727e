//! Writing a block to a file that the user named, which must never turn out to be an entry or someone's own text.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Workspace;
use crate::Problem;
use crate::model::{Digest, Lid};
use crate::store::{Privacy, real_path, replace_file};
use crate::text::{self, Limit};

/// How many of the blocks that were written to one file are remembered, in case git brings an older one back.
const MOST_REMEMBERED: usize = 20;

/// How each built-in layout begins, and how it ends.
const FRAMES: [(&str, &str); 3] = [
    ("[CONTEXT_BLOCK_START]", "[CONTEXT_BLOCK_END]"),
    ("<context_block ", "</context_block>"),
    ("{\n  \"meta\": {\n    \"source\": \"Universal Ledger CLI\"", "\n}"),
];

impl Workspace {
    /// Unless `force` is set, a file that is there is replaced only if it is an earlier block.
    pub fn export(&self, path: &Path, block: &str, force: bool) -> Result<()> {
        // A device or a pipe is written to, never replaced.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, block).with_context(|| format!("cannot write {}", path.display()));
        }
        let target = real_path(path)?;
        if self.is_ledger_file(&target)? {
            let message = format!("{} is an entry, or belongs to the ledger", path.display());
            bail!(Problem::new(message).hint("write the block somewhere else, such as --file block.txt"));
        }
        let written = WrittenBlocks::of(&self.config_dir(), &target);
        if !force && target.exists() && !is_earlier_block(&target, block, &written) {
            let message = format!("{} has text that ulc did not write, which would be lost", path.display());
            bail!(Problem::new(message).hint("name another file, or add --force to replace it"));
        }
        replace_file(path, block.as_bytes(), Privacy::OwnerOnly)?;
        written.add(block);
        Ok(())
    }

    fn is_ledger_file(&self, target: &Path) -> Result<bool> {
        let dir = real_path(self.ledger.dir())?;
        let is_json = target.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let is_in_own_folder =
            target.parent().is_some_and(|parent| parent == dir || parent == self.config_dir());
        if (is_json && is_in_own_folder) || target.starts_with(dir.join(".local")) {
            return Ok(true);
        }
        for lid in self.ledger.listing_by_name()?.lids {
            let path = self.ledger.path(&lid);
            if path.is_symlink() && real_path(&path).is_ok_and(|real| real == target) {
                return Ok(true);
            }
        }
        // It may be an entry of another ledger. Which lid it is read under makes no difference to that.
        let any_lid: Lid = "any".parse()?;
        Ok(self.ledger.read_at(&any_lid, target).is_ok_and(|entry| entry.is_recognisable()))
    }
}

fn is_earlier_block(target: &Path, new_block: &str, written: &WrittenBlocks) -> bool {
    let Ok(file) = text::read_file(target, Limit::BLOCK) else { return false };
    let (old, new) = (as_written(&file.text), as_written(new_block));
    if old.is_empty() || old == new || written.has(&old) {
        return true;
    }
    // If we have written this file, and it is none of those blocks, someone has typed in it.
    if !written.digests.is_empty() {
        return false;
    }
    // Otherwise it may come from a redirection, another machine or an older ulc, and only its form can tell.
    let is_framed_by = |(start, end): (&str, &str)| {
        let inside = old.strip_circumfix(start, end);
        inside.is_some_and(|inside| !inside.contains(start))
    };
    FRAMES.into_iter().chain(first_and_last_line(&new)).any(is_framed_by)
}

/// `None` if `text` has only one line.
fn first_and_last_line(text: &str) -> Option<(&str, &str)> {
    let (first, _) = text.split_once('\n')?;
    let (_, last) = text.rsplit_once('\n')?;
    Some((first, last))
}

/// A text without what git or an editor does to it unasked.
fn as_written(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}

/// Digests of the blocks that went to one file, in `~/.ulc/exports`. A user's template can print anything,
/// so nothing else can tell its output from the user's own text.
struct WrittenBlocks {
    path: PathBuf,
    digests: Vec<String>,
}

impl WrittenBlocks {
    fn of(config_dir: &Path, target: &Path) -> Self {
        let path = config_dir.join("exports").join(hex_digest(target.as_os_str().as_encoded_bytes()));
        let digests = fs::read_to_string(&path).unwrap_or_default().lines().map(String::from).collect();
        WrittenBlocks { path, digests }
    }

    fn has(&self, block: &str) -> bool {
        self.digests.contains(&hex_digest(block.as_bytes()))
    }

    /// If the home folder is read-only, the next run goes by the block's form.
    fn add(mut self, block: &str) {
        let block = as_written(block);
        if !self.has(&block) {
            self.digests.insert(0, hex_digest(block.as_bytes()));
            self.digests.truncate(MOST_REMEMBERED);
            _ = replace_file(&self.path, self.digests.join("\n").as_bytes(), Privacy::OwnerOnly);
        }
    }
}

fn hex_digest(bytes: &[u8]) -> String {
    format!("{:016x}", Digest::of(bytes).0)
}
