//! Writing output to a file that the user named, which must never turn out to be an entry.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Workspace;
use crate::Problem;
use crate::model::Lid;
use crate::store::{Privacy, real_path, replace_file};

impl Workspace {
    pub fn export(&self, path: &Path, text: &str) -> Result<()> {
        // A device or a pipe is written to, never replaced.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, text).with_context(|| format!("cannot write {}", path.display()));
        }
        if self.is_ledger_file(&real_path(path)?)? {
            let message = format!("{} is an entry, or belongs to the ledger", path.display());
            bail!(Problem::new(message).hint("write the block somewhere else, such as --file block.txt"));
        }
        replace_file(path, text.as_bytes(), Privacy::OwnerOnly)
    }

    fn is_ledger_file(&self, target: &Path) -> Result<bool> {
        let (ledger, dir) = (&self.ledger, real_path(self.ledger.dir())?);
        let is_json = target.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let is_linked_to = |lid: &Lid| {
            ledger.path(lid).is_symlink() && real_path(&ledger.path(lid)).is_ok_and(|it| it == target)
        };
        let is_another_ledgers = || {
            let entry = ledger.read_at(&"any".parse().ok()?, target).ok()?;
            entry.is_recognisable().then_some(())
        };
        Ok((is_json && target.parent().is_some_and(|parent| parent == dir || parent == self.config_dir()))
            || target.starts_with(dir.join(".local"))
            || ledger.listing()?.lids.iter().any(is_linked_to)
            || is_another_ledgers().is_some())
    }
}
