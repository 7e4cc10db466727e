//! Searching every entry within reach, and asking a model about what was found.

#[cfg(feature = "ask")]
pub mod api;
mod excerpt;
mod hit;
mod prompt;
mod search;

pub use excerpt::excerpt;
pub use hit::{Hit, Statement, Subject};
pub use prompt::Prompt;
pub use search::{Found, recall};
