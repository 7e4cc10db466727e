//! The ledger as seen from a directory: its bindings, the entries within reach, and grounding docs.

mod bindings;
mod branches;
mod export;
mod grounding;
mod reach;
mod recording;
mod validate;
mod workspace;

pub use branches::Repository;
pub use grounding::ProjectDir;
pub use reach::Reach;
pub use recording::most_alike;
pub use validate::Validation;
pub use workspace::{Binding, Choice, Workspace};
