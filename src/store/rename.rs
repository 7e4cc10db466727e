//! Giving an entry another lid. Its history, drafts and merged copies go with it.
//!
//! The file is relabelled and moved first. The rest is moved when the entry is next opened, going by the former lids
//! in its `$names`. So it is also moved after a crash, and where a sync tool or git has brought the renamed entry.
//!
//! Once that is done, a forwarding file in `.local/renamed` says which lid each former one has become.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::history::History;
use super::{DraftFile, Ledger, Privacy, Writer, replace_file};
use crate::change::relabel::relabelled;
use crate::model::{Entry, Lid};
use crate::{Command, Problem, in_parallel, platform};

impl Ledger {
    pub fn ensure_can_rename(&self, old: &Lid, new: &Lid) -> Result<()> {
        if old.is_profile() {
            bail!(Problem::new("the profile cannot be renamed").hint("leave out --rename"));
        }
        self.ensure_has(old)?;
        new.ensure_is_portable()?;
        self.ensure_name_is_free_of_others(new, Some(old))?;
        // This goes by the listing, since where the file system ignores case, `has` would find `shop` as `Shop`.
        if self.listing_by_name()?.lids.contains(new) {
            bail!(Problem::new(format!("the entry {new} already exists")).hint("choose another lid"));
        }
        if let Some(copy) = self.listing()?.copies.iter().find(|copy| copy.of == *old) {
            bail!(copy.warning().hint(Command::new("merge").on(old)));
        }
        Ok(())
    }

    pub fn rename(&self, old: &Lid, new: &Lid) -> Result<()> {
        let mut writer = self.lock()?;
        self.ensure_can_rename(old, new)?;
        let names = [self.read(old)?.names(), vec![new.clone()]].concat();
        writer.rename(old, &names)
    }

    /// `lid`, or if no entry has that any more, the lid that its entry was given.
    pub fn lid_now(&self, lid: Lid) -> Lid {
        if self.has(&lid) { lid } else { self.renamed_from(&lid).unwrap_or(lid) }
    }

    /// The entry that used to be called `old`, if there is just one.
    pub(super) fn renamed_from(&self, old: &Lid) -> Option<Lid> {
        let lids = self.listing_by_name().ok()?.lids;
        let had_that_name =
            in_parallel(&lids, |lid| self.read_file(lid).is_ok_and(|it| it.names().contains(old)));
        let mut found = lids.into_iter().zip(had_that_name).filter_map(|(lid, had_it)| had_it.then_some(lid));
        let first = found.next()?;
        if found.next().is_some() { None } else { Some(first) }
    }

    /// The entry that `file` is an older version of, if an editor or a sync tool has put it back under a former name.
    pub(super) fn successor_of(&self, file: &Entry) -> Option<Lid> {
        for new in self.forwarded_from(file.lid()) {
            if new == *file.lid() {
                continue;
            }
            let Ok(successor) = self.read_file(&new) else { continue };
            let (own, theirs) = (file.lineage(), successor.lineage());
            if theirs.is_same_entry_as(&own) && !own.continues(&theirs) {
                return Some(new);
            }
        }
        None
    }

    /// The lids that the entries which were called `old` have been given.
    fn forwarded_from(&self, old: &Lid) -> Vec<Lid> {
        let lines = fs::read_to_string(self.forwarding_path(old)).unwrap_or_default();
        lines.lines().filter_map(|line| line.parse().ok()).collect()
    }

    pub(super) fn forwarding_path(&self, old: &Lid) -> PathBuf {
        self.local_dir().join("renamed").join(old.as_str())
    }

    /// Brings along what is still kept under the former names of `entry`.
    pub(super) fn finish_renaming(&self, entry: &Entry) -> Result<()> {
        let (lid, names) = (entry.lid(), entry.names());
        let [.., previous, _] = &names[..] else { return Ok(()) };
        let is_finished = self.forwarded_from(previous).contains(lid);
        if is_finished {
            return Ok(());
        }
        let listed = self.listing_by_name()?.lids;
        let former: Vec<_> = names.iter().filter(|old| *old != lid).collect();
        for old in &former {
            // If a name has a file again, what is kept under that name belongs to that file.
            if !listed.contains(old) {
                self.bring_along(old, entry, &names)?;
            }
        }
        History::of(self, lid).relabel(&names)?;
        // Forwarding the previous name marks the work as finished. It comes last, so a crash has it all done again.
        for old in former.into_iter().filter(|old| *old != previous) {
            self.forward(old, lid)?;
        }
        self.forward(previous, lid)
    }

    /// Gives `entry`, which has `names`, the history, drafts and merged copies that are kept under `old`.
    fn bring_along(&self, old: &Lid, entry: &Entry, names: &[Lid]) -> Result<()> {
        let history = History::of(self, old);
        let last_version = history.latest().and_then(|version| history.read(version));
        if last_version.is_some_and(|it| it.lineage().is_same_entry_as(&entry.lineage())) {
            self.move_history(old, entry.lid())?;
        }
        DraftFile::move_all(self, old, names)?;
        for path in self.merged_copies_of(old) {
            self.relabel_file(&path, names)?;
        }
        Ok(())
    }

    /// Makes `new` the last line of the forwarding file of `old`.
    fn forward(&self, old: &Lid, new: &Lid) -> Result<()> {
        let mut lids = self.forwarded_from(old);
        lids.retain(|lid| lid != new);
        lids.push(new.clone());
        let lines: String = lids.iter().map(|lid| format!("{lid}\n")).collect();
        replace_file(&self.forwarding_path(old), lines.as_bytes(), Privacy::OwnerOnly)
    }

    fn move_history(&self, old: &Lid, new: &Lid) -> Result<()> {
        self.move_last_words(old, new);
        let [from, to] = [old, new].map(|lid| self.history_dir().join(lid.as_str()));
        if !from.exists() {
            return Ok(());
        }
        // A history that is in the way is that of a deleted entry. It gets another name, under which `undo` can
        // still bring that entry back.
        if to.exists() && old.folded() != new.folded() {
            let mut names = (1..).map(|serial| self.history_dir().join(format!("{new}-deleted-{serial}")));
            platform::rename(&to, names.find(|path| !path.exists()).unwrap_or_default())?;
        }
        platform::rename(&from, &to).with_context(|| format!("cannot move {}", from.display()))
    }

    /// Gives the version at `path` these `names`. A file that does not parse is left as it is.
    pub(super) fn relabel_file(&self, path: &Path, names: &[Lid]) -> Result<()> {
        let Ok(version) = self.read_at(&names[0], path) else { return Ok(()) };
        match relabelled(&version, names)? {
            Some(changed) => replace_file(path, &changed.bytes(), Privacy::OwnerOnly),
            None => Ok(()),
        }
    }
}

impl Writer<'_> {
    /// Gives the entry `old` these `names`, and moves it to the last of them.
    pub fn rename(&mut self, old: &Lid, names: &[Lid]) -> Result<()> {
        let (ledger, new) = (self.ledger(), &names[names.len() - 1]);
        let mut transaction = self.open(old)?;
        let entry = transaction.entry()?.ok_or_else(|| ledger.no_such_entry(old))?;
        if let Some(relabelled) = relabelled(entry, names)? {
            transaction.keep_what_is_there()?;
            transaction.replace_with(&relabelled)?;
        }
        drop(transaction);
        if old != new {
            platform::rename(ledger.path(old), ledger.path(new))
                .and_then(|()| platform::sync_dir(ledger.dir()))
                .with_context(|| format!("cannot rename {}", ledger.path(old).display()))?;
            ledger.move_history(old, new)?;
        }
        // A forwarding file from an earlier renaming would make this one look finished. Opening the entry finishes it.
        _ = fs::remove_file(ledger.forwarding_path(&names[names.len() - 2]));
        self.open(new)?;
        Ok(())
    }
}
