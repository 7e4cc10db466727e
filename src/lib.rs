//! The Universal Ledger CLI as a library that knows no terminal.
//!
//! `docs/architecture.md` describes the layers; each uses only those below it.

pub mod entry;
pub mod json;
pub mod patch;
pub mod platform;
mod problem;
pub mod store;
pub mod text;

pub use problem::{Place, Problem};
pub mod agents;
pub mod debrief;
pub mod import;
pub mod rank;
pub mod recall;
pub mod sync;
pub mod wake;
