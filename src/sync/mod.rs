//! The ways in which other versions of an entry arrive: git, conflict copies and conflict markers.
//! The store merges them.

mod copies;
mod exchange;
mod failure;
mod git;
mod markers;
mod mirror;
mod remote;
mod renames;
mod report;
mod unmerged;
mod vetting;

pub use copies::fold_in;
pub use markers::resolve_markers;
pub use remote::sync;
pub use report::{Arrival, Synced};
