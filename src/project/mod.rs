//! The ledger as seen from a directory: its bindings, the entries within reach, and grounding docs.

mod bindings;
pub mod describe;
mod entry_choice;
mod export;
mod grounding;
mod overview;
mod recording;
mod repository;
mod session;
mod similar_decisions;
mod validate;
mod visible_entries;
mod workspace;

pub use bindings::{Binding, Precedence};
pub use entry_choice::Choice;
pub use grounding::{ProjectDir, is_for_credentials};
pub use overview::Overview;
pub use repository::Repository;
pub use session::{BlockState, Recorded, Reminder, Session, SessionOfProcess, Sessions};
pub use validate::Validation;
pub use visible_entries::VisibleEntries;
pub use workspace::Workspace;
