//! Which kept versions a file was made from.

use super::{History, Origin, Version};
use crate::change::merge::Base;
use crate::model::{Digest, Entry, Revision, VersionId, WriteId};

/// A version that is about to be merged.
pub struct MergeInput<'a> {
    pub entry: &'a Entry,
    pub id: VersionId,
    pub revision: Revision,
}

/// A version as a merge needs to know it.
pub struct Ancestor {
    pub id: VersionId,
    pub(super) revision: Revision,
    /// What [`dates_of`] gives for it.
    pub(super) dates: u64,
    pub(super) base: Base,
}

/// The newest kept versions that two sides were both made from. Where merges have crossed there are several.
pub struct CommonPast(Vec<Ancestor>);

impl<'a> MergeInput<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        MergeInput { entry, id: entry.version_id(), revision: entry.revision() }
    }

    /// What a version that is made from all of `sides` includes.
    pub fn joined(sides: &[&MergeInput]) -> Revision {
        let mut revision = Revision::default();
        for side in sides {
            revision.include(side.id, &side.revision);
        }
        revision
    }

    fn is_or_descends_from(&self, version: VersionId) -> bool {
        self.id == version || self.revision.descends_from(version)
    }
}

impl Ancestor {
    pub fn of(entry: &Entry) -> Self {
        Ancestor {
            id: entry.version_id(),
            revision: entry.revision(),
            dates: dates_of(entry),
            base: Base::of(entry),
        }
    }

    /// Whether `file` differs less from this than from `rival`.
    pub fn is_nearer_to(&self, file: &Entry, rival: &Entry) -> bool {
        let values = Base::of(file);
        self.base.distance_to(&values) < Base::of(rival).distance_to(&values)
    }
}

impl CommonPast {
    pub fn base(&self) -> Base {
        let mut base = Base::default();
        for ancestor in &self.0 {
            base.add(&ancestor.base);
        }
        base
    }

    /// Adds the version `id`, unless it or a later one is here, and drops those that it was made from. `read` is
    /// called only if the version is needed.
    fn consider(&mut self, id: VersionId, read: impl FnOnce() -> Option<Ancestor>) {
        if self.0.iter().any(|known| known.id == id || known.revision.descends_from(id)) {
            return;
        }
        if let Some(newer) = read() {
            self.0.retain(|known| !newer.revision.descends_from(known.id));
            self.0.push(newer);
        }
    }

    /// Whether the very version at which the two sides parted is here.
    fn is_complete_for(&self, a: &MergeInput, b: &MergeInput) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let has_shared_writes =
            a.revision.writes_shared_with(&b.revision).into_iter().all(|it| self.has_write(it));
        // A sync tool may have carried off a hand edit that was half done, and that no revision names.
        let may_share_a_hand_edit = self.lacks_hand_edits_of(a) && self.lacks_hand_edits_of(b);
        has_shared_writes && !may_share_a_hand_edit
    }

    fn has_write(&self, write: WriteId) -> bool {
        self.0.iter().any(|ancestor| ancestor.revision.has_write(write))
    }

    fn lacks_hand_edits_of(&self, side: &MergeInput) -> bool {
        side.id.is_hand_edited
            || self.0.iter().all(|ancestor| side.revision.has_hand_edits_beyond(&ancestor.revision))
    }
}

impl History<'_> {
    /// The entry as this machine has it. It has seen the writes that were undone here, and must not take them for news.
    pub fn own_side<'e>(&self, entry: &'e Entry) -> MergeInput<'e> {
        let mut side = MergeInput::of(entry);
        for write in self.undone().filter_map(|version| version.id.write) {
            side.revision.include_write(write);
        }
        side
    }

    /// The kept versions that `a` and `b` were both made from. `known` is one that git or an editor is known to
    /// have started from.
    pub fn common_past(&self, a: &MergeInput, b: &MergeInput, known: Option<Ancestor>) -> CommonPast {
        let is_common = |id| a.is_or_descends_from(id) && b.is_or_descends_from(id);
        let mut past = CommonPast(Vec::from_iter(known));
        for side in [a, b].into_iter().filter(|side| is_common(side.id)) {
            past.consider(side.id, || Some(Ancestor::of(side.entry)));
        }
        for version in self.versions.iter().rev().filter(|version| is_common(version.id)) {
            past.consider(version.id, || self.read_ancestor(*version));
        }
        for outline in self.outlines().iter().filter(|outline| is_common(outline.version.id)) {
            past.consider(outline.version.id, || self.read_outline(outline));
        }
        past
    }

    /// The base for merging `other` with our own side.
    ///
    /// If the version at which they parted is not kept, the versions of each side still show what that side
    /// has removed or replaced. They cannot show that the other side deleted anything.
    pub fn base_for(&self, own: &MergeInput, other: &MergeInput, known: Option<Ancestor>) -> Base {
        let past = self.common_past(own, other, known);
        let mut base = past.base();
        if past.is_complete_for(own, other) {
            return base;
        }
        let [own_values, other_values] = [own, other].map(|side| Base::without_log(side.entry));
        for outline in self.outlines() {
            let id = outline.version.id;
            let is_from_before_revisions = id.write.is_none() && self.was_the_entry_here(outline.version);
            let is_others = other.is_or_descends_from(id);
            let is_own = own.is_or_descends_from(id) || (is_from_before_revisions && !is_others);
            if is_own == is_others {
                continue;
            }
            // If the opposite side has a value that this version had too, the opposite side has not just added it.
            let opposite_values = if is_own { &other_values } else { &own_values };
            if let Some(ancestor) = self.read_outline(&outline) {
                base.add_shared(&ancestor.base, opposite_values);
            }
        }
        base
    }

    /// The kept version that an editor had open, to save `file`. Hand edits share the revision of what they
    /// were made from, so of those that fit it is the one that differs least, and then the newest.
    pub fn opened_as(&self, file: &MergeInput) -> Option<Ancestor> {
        let (values, dates) = (Base::of(file.entry), dates_of(file.entry));
        // A file that has no revision can be matched only by its dates.
        let fits = |ancestor: &Ancestor| file.id.write.is_some() || ancestor.dates == dates;
        let candidates = self.ancestors_with_write(file.id.write).filter(fits);
        let mut nearest = candidates.min_by_key(|it| it.base.distance_to(&values))?;
        // An editor that has saved over a write before is still open, and this may be a change of mind in it.
        // Then only what both versions have can be called unchanged.
        if let Some(last_save) = self.last_save_over_a_write(file).filter(fits) {
            let mut shared = Base::default();
            shared.add_shared(&nearest.base, &last_save.base);
            nearest.base = shared;
        }
        Some(nearest)
    }

    /// The versions that were the entry here with `write` as their last: first the whole ones, then the outlines.
    fn ancestors_with_write(&self, write: Option<WriteId>) -> impl Iterator<Item = Ancestor> {
        let has_it = move |version: Version| version.id.write == write && self.was_the_entry_here(version);
        let whole = self.all().filter(move |version| has_it(*version));
        let outlines = self.outlines().into_iter().filter(move |outline| has_it(outline.version));
        whole
            .filter_map(|version| self.read_ancestor(version))
            .chain(outlines.filter_map(|outline| self.read_outline(&outline)))
    }

    /// The newest version that has the same last write as `file`, and that an editor saved over another write.
    fn last_save_over_a_write(&self, file: &MergeInput) -> Option<Ancestor> {
        for (saved, replaced) in self.line().zip(self.line().skip(1)) {
            if saved.origin == Origin::Found
                && saved.id.write == file.id.write
                && replaced.id.write != file.id.write
            {
                return self.read_ancestor(saved);
            }
        }
        None
    }

    fn was_the_entry_here(&self, version: Version) -> bool {
        version.keeper.machine == self.ledger.machine() && version.origin != Origin::Seen
    }

    fn read_ancestor(&self, version: Version) -> Option<Ancestor> {
        Some(Ancestor::of(&self.read(version)?))
    }
}

/// A digest of when the entry was created and modified. In a file with no revision, nothing else tells the version.
pub(super) fn dates_of(entry: &Entry) -> u64 {
    Digest::of(format!("{} {}", entry.created_at(), entry.modified_at().unwrap_or_default()).as_bytes()).0
}
