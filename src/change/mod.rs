//! Changing an entry. Flags, replies, batches, imports, merges and MCP each yield [`Operation`]s.
//! A [`Patch`] asks the policy about each one, and gathers them into one edit for the store to save.

mod advice;
mod caller;
mod credentials;
mod ending;
pub mod erase;
mod fields;
mod forgotten;
mod ids;
mod lists;
pub mod merge;
mod note_dates;
mod operation;
mod patch;
mod policy;
mod records;
pub mod relabel;
mod repeats;
mod report;

pub use caller::{Caller, Channel};
pub use operation::{Carried, NewItem, Operation, Retirement};
pub use patch::{Past, Patch};
pub use policy::Author;
pub use report::{Effect, Ended, Report};
