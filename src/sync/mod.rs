//! Bringing versions of an entry together: from other machines, from conflict copies, from an editor.

mod copies;
mod edited;
mod exchange;
mod git;
mod held;
mod lists;
mod markers;
mod merge;
mod remote;

pub use copies::fold_in;
pub use edited::save_edited;
pub use markers::resolve_markers;
pub use merge::{Merged, merge};
pub use remote::{Received, Synced, sync};
