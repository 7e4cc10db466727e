//! The ledger as seen from a directory: its bindings, the entries within reach, and grounding docs.

mod bindings;
mod export;
mod grounding;
mod reach;
mod validate;
mod workspace;

pub use grounding::ProjectDir;
pub use reach::Reach;
pub use validate::Validation;
pub use workspace::{Binding, Choice, Workspace};
