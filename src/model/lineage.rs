//! `$names`: every lid that an entry has had, oldest first. It travels in the file, so that another machine can
//! tell an entry that was renamed from one that was deleted and another that was made.

use super::{Entry, Lid, Revision};
use crate::json::Node;

pub const NAMES_KEY: &str = "$names";

/// What stays the same when an entry is renamed.
#[derive(Clone)]
pub struct Lineage {
    /// The last is its lid now.
    pub names: Vec<Lid>,
    created_at: String,
    revision: Revision,
}

impl Entry {
    /// Every lid that the entry has had, ending in its present one. A stored list that ends in another lid is
    /// ignored: the file was copied to begin another project, and the list is the original's.
    pub fn names(&self) -> Vec<Lid> {
        let stored = self.root().get(NAMES_KEY).into_iter().flat_map(Node::texts);
        let names: Vec<Lid> = stored.filter_map(|name| name.parse().ok()).collect();
        if names.last() == Some(self.lid()) { names } else { vec![self.lid().clone()] }
    }

    pub fn lineage(&self) -> Lineage {
        Lineage { names: self.names(), created_at: self.created_at().into_owned(), revision: self.revision() }
    }
}

impl Lineage {
    pub fn lid(&self) -> &Lid {
        &self.names[self.names.len() - 1]
    }

    /// The first name and the time of creation are not enough, since a new entry may take an old name within the
    /// same second. Such an entry shares no write with the one that had the name.
    pub fn is_same_entry_as(&self, other: &Lineage) -> bool {
        let may_share_a_past = !self.revision.writes_shared_with(&other.revision).is_empty()
            || (self.revision.may_begin_by_hand() && other.revision.may_begin_by_hand());
        self.names[0] == other.names[0] && self.created_at == other.created_at && may_share_a_past
    }

    /// Whether this has had each of `other`'s names in turn, and then more.
    pub fn continues(&self, other: &Lineage) -> bool {
        self.names.len() > other.names.len() && self.names.starts_with(&other.names)
    }
}
