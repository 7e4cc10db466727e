//! The way back from a chat: the prompt that asks what changed, and the reply that says.

mod changes;
mod extract;
mod notes;
mod prompt;
mod repair;
mod reply;
mod request;

pub use notes::Notes;
pub use prompt::prompt;
pub use reply::Reply;

/// The key that marks the object in a reply.
const KEY: &str = "ulc_update";
