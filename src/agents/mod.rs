//! Coding agents: setting them up, answering their hooks, and telling which of them is writing.

mod agent;
mod hooks;
mod identity;
mod setup;
mod table;

pub use agent::{Access, Agent, Event};
pub use hooks::{Hook, HookInput, answer_in_transcript, context_at_start, permit};
pub use identity::{caller_in_shell, caller_over_mcp};
pub use setup::{Checkup, FileChange, Health, Integration, PassageForm, SetupAction, SetupFault};
pub use table::AGENTS;
