//! Searching every entry within reach, and asking a model about what was found.

#[cfg(feature = "ask")]
pub mod api;
#[cfg(feature = "ask")]
mod connection;
mod excerpt;
mod hit;
mod prompt;
mod search;

pub use excerpt::{Excerpts, around_matches, telling_fields};
pub use hit::{Hit, Statement, Subject};
pub use prompt::{Prompt, Sent};
pub use search::{Found, recall};
