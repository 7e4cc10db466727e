//! The ledger as seen from a directory: its bindings, the entries within reach, and grounding docs.

mod bindings;
mod branches;
pub mod describe;
mod export;
mod grounding;
mod overview;
mod reach;
mod recording;
mod session;
mod similar;
mod validate;
mod workspace;

pub use bindings::{Binding, Precedence};
pub use branches::Repository;
pub use grounding::{ProjectDir, is_for_credentials};
pub use overview::Overview;
pub use reach::Reach;
pub use session::{BlockState, Recorded, Reminder, Session, SessionOfProcess, Sessions};
pub use validate::Validation;
pub use workspace::{Choice, Workspace};
