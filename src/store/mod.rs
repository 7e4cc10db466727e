//! The ledger folder: finding entries in it, their history, and the only code that writes them.

mod checkout;
mod copies;
mod draft;
mod forget;
mod history;
mod incoming;
mod last_words;
mod ledger;
mod listing;
mod overwritten;
mod private;
mod rename;
mod replace;
mod scratch;
mod suggest;
mod tracked;
mod transaction;
mod undo;
mod update;
mod writer;

pub use checkout::{git_dirs_of, main_checkout_of, superproject_of, work_tree_around};
pub use copies::ConflictCopy;
pub use draft::DraftFile;
pub use forget::{Forgetting, GitHistory, Leftover, Shown};
pub use incoming::Received;
pub use last_words::{Answer, LastWords};
pub use ledger::{Ledger, config_dir, is_part_of_a_ledger};
pub use listing::{CaseTwins, Listing};
pub use private::mentions_privacy;
pub use replace::{Privacy, real_path, replace_file};
pub use scratch::ScratchFile;
pub use transaction::Transaction;
pub use undo::Undone;
pub use update::{Outcome, Preview};
pub use writer::Writer;
