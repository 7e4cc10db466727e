//! The ledger folder: finding entries in it, and the only code that writes them.

mod checkout;
mod draft;
mod history;
mod ledger;
mod listing;
mod replace;
mod writer;

pub use checkout::{main_checkout_of, work_tree_around};
pub use draft::DraftFile;
pub use ledger::Ledger;
pub use listing::{ConflictCopy, Listing, case_twin_problem};
pub use replace::{Privacy, real_path, replace_file};
pub use writer::{Outcome, Stored, Writer};
