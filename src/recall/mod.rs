//! Searching every entry within reach, and asking a model about what was found.

#[cfg(feature = "ask")]
pub mod api;
mod collect;
mod excerpt;
mod focus;
mod hit;
mod prompt;
mod search;

pub use excerpt::{Excerpts, telling_fields};
pub use focus::Focus;
pub use hit::{Hit, Statement, Subject};
pub use prompt::{Prompt, Sent};
pub use search::{Found, Query, recall};
