//! Giving an entry another lid. Its history, drafts and merged copies go with it.
//!
//! The file is relabelled and moved first. All the rest follows from its `$names` whenever it is next opened, so
//! that also happens after a crash, and where a sync tool or git has brought the entry under its new name.

use std::fs;
use std::path::PathBuf;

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
        // Where case does not count, the entry itself is found under a name that differs only in that.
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
        let had_that_name =
            |lid: &Lid| self.read_at(lid, &self.path(lid)).ok()?.names().contains(old).then(|| lid.clone());
        let found: Vec<_> =
            in_parallel(&self.listing_by_name().ok()?.lids, had_that_name).into_iter().flatten().collect();
        <[Lid; 1]>::try_from(found).ok().map(|[only]| only)
    }

    /// The entry that `file` is an older version of, if an editor or a sync tool has put it back under a former name.
    pub(super) fn successor_of(&self, file: &Entry) -> Option<Lid> {
        let is_its_successor = |new: &Lid| {
            let (own, successor) =
                (file.lineage(), self.read_at(new, &self.path(new)).map(|it| it.lineage()));
            new != file.lid() && successor.is_ok_and(|it| it.is_same_entry_as(&own) && !own.continues(&it))
        };
        self.forwarded_from(file.lid()).into_iter().find(is_its_successor)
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
        let is_forwarded = |old: &Lid| self.forwarded_from(old).contains(lid);
        let Some(last) = names.iter().rev().nth(1).filter(|last| !is_forwarded(last)) else { return Ok(()) };
        // What is kept under a name that has a file again belongs to that.
        let listed = self.listing_by_name()?.lids;
        let former: Vec<_> = names.iter().filter(|old| *old != lid).collect();
        for old in former.iter().filter(|old| !listed.contains(old)) {
            let history = History::of(self, old);
            let last_version = history.latest().and_then(|version| history.read(version));
            if last_version.is_some_and(|it| it.lineage().is_same_entry_as(&entry.lineage())) {
                self.move_history(old, lid)?;
            }
            DraftFile::move_all(self, old, &names)?;
            for path in self.merged_copies_of(old) {
                self.relabel_file(&path, &names)?;
            }
        }
        History::of(self, lid).relabel(&names)?;
        // The one that is checked for comes last, so that a crash before it has all this done again.
        for old in former.into_iter().filter(|old| *old != last).chain([last]) {
            let lines: String = self
                .forwarded_from(old)
                .iter()
                .filter(|it| *it != lid)
                .chain([lid])
                .map(|it| format!("{it}\n"))
                .collect();
            replace_file(&self.forwarding_path(old), lines.as_bytes(), Privacy::OwnerOnly)?;
        }
        Ok(())
    }

    fn move_history(&self, old: &Lid, new: &Lid) -> Result<()> {
        self.move_last_words(old, new);
        let [from, to] = [old, new].map(|lid| self.history_dir().join(lid.as_str()));
        if !from.exists() {
            return Ok(());
        }
        // It is that of a deleted entry, which `undo` can still bring back under this other name.
        if to.exists() && old.folded() != new.folded() {
            let mut names = (1..).map(|serial| self.history_dir().join(format!("{new}-deleted-{serial}")));
            fs::rename(&to, names.find(|path| !path.exists()).unwrap_or_default())?;
        }
        fs::rename(&from, &to).with_context(|| format!("cannot move {}", from.display()))
    }

    /// One that does not parse is left as it is.
    pub(super) fn relabel_file(&self, path: &std::path::Path, names: &[Lid]) -> Result<()> {
        let Ok(version) = self.read_at(&names[0], path) else { return Ok(()) };
        relabelled(&version, names)?.map_or(Ok(()), |it| replace_file(path, &it.bytes(), Privacy::OwnerOnly))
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
            fs::rename(ledger.path(old), ledger.path(new))
                .and_then(|()| platform::sync_dir(ledger.dir()))
                .with_context(|| format!("cannot rename {}", ledger.path(old).display()))?;
            ledger.move_history(old, new)?;
        }
        // What was brought along for the names that it had is not done for these.
        _ = fs::remove_file(ledger.forwarding_path(&names[names.len() - 2]));
        self.open(new).map(drop)
    }
}
