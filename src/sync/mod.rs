//! The ways in which other versions of an entry arrive: git, conflict copies and conflict markers.
//! The store merges them.

mod copies;
mod exchange;
mod git;
mod held;
mod markers;
mod remote;
mod renames;
mod vetting;

pub use copies::fold_in;
pub use markers::resolve_markers;
pub use remote::{Arrival, Synced, sync};
