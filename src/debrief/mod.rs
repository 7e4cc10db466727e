//! The way back from a chat: the prompt that asks what changed, and the reply that says.

mod changes;
mod extract;
mod prompt;
mod reply;

pub use prompt::prompt;
pub use reply::Reply;

/// The key that marks the object in a reply.
const KEY: &str = "ulc_update";
