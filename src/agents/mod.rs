//! Coding agents: telling them about the ledger, and answering their session-start hooks.

mod hook;
mod integrate;
mod originals;
mod part;
mod passage;
mod settings;
mod table;

pub use hook::hook_output;
pub use integrate::{Action, FileChange, Integration};
pub use passage::{with_passage, without_passage};
pub use table::{AGENTS, Agent};
