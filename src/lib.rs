//! The Universal Ledger CLI as a library that knows no terminal.
//!
//! `docs/architecture.md` describes the layers; each uses only those below it.

pub mod agents;
pub mod debrief;
pub mod entry;
pub mod import;
pub mod json;
pub mod patch;
pub mod platform;
mod problem;
pub mod rank;
pub mod recall;
pub mod store;
pub mod sync;
pub mod text;
pub mod wake;

pub use problem::{Place, Problem};
