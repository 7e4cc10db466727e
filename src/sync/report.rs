//! What a sync has done, for a front end to tell.

use std::collections::BTreeMap;

use crate::Problem;
use crate::model::Lid;

/// What has happened so far, which is worth telling even if a later step fails.
#[derive(Default)]
pub struct Synced {
    pub received: BTreeMap<Lid, Arrival>,
    /// Each old lid, with the new one that another machine gave it.
    pub renamed: Vec<(Lid, Lid)>,
    pub sent: Vec<Lid>,
    pub warnings: Vec<Problem>,
    /// Entries that could not be sent or taken in.
    pub left_behind: BTreeMap<Lid, Problem>,
}

/// What the remote's version did to an entry here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Added,
    Updated,
    Merged,
    Deleted,
}
