//! The ledger folder: finding entries in it, and the only code that writes them.

mod bindings;
mod checkout;
mod draft;
mod export;
mod grounding;
mod history;
mod ledger;
mod listing;
mod reach;
mod replace;
mod validate;
mod workspace;
mod writer;

pub use draft::DraftFile;
pub use grounding::ProjectDir;
pub use ledger::Ledger;
pub use listing::{ConflictCopy, Listing, case_twin_problem};
pub use reach::{Reach, in_parallel};
pub use replace::{Privacy, real_path, replace_file};
pub use workspace::{Binding, Choice, Workspace};
pub use writer::{Outcome, Stored, Writer};
