//! The Universal Ledger CLI as a library that knows no terminal.
//!
//! `docs/architecture.md` describes the layers; each uses only those below it.

#![forbid(unsafe_code)]

pub mod agents;
pub mod change;
pub mod debrief;
mod git;
mod hint;
#[cfg(any(feature = "ask", feature = "meaning"))]
mod http;
pub mod import;
pub mod json;
pub mod meaning;
pub mod model;
mod parallel;
pub mod platform;
mod problem;
pub mod project;
pub mod rank;
pub mod recall;
pub mod store;
pub mod sync;
pub mod text;
pub mod wake;

pub use hint::{Command, Hint};
pub use parallel::{in_parallel, side_by_side};
pub use problem::{Place, Problem};
