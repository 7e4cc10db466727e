//! One file for each command: its flags, its help, and what it prints.

pub mod add;
pub mod ask;
pub mod bind;
pub mod completions;
pub mod debrief;
pub mod edit;
pub mod forget;
pub mod ground;
pub mod import;
pub mod init;
pub mod integrate;
pub mod list;
pub mod log;
pub mod man;
pub mod mcp;
pub mod merge;
pub mod recall;
pub mod retire;
pub mod schema;
pub mod show;
pub mod sync;
pub mod template;
pub mod undo;
pub mod update;
pub mod validate;
pub mod wake;
