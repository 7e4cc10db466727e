//! The real binary, in a scratch home. One file for each feature, all in one test program.

mod support;

mod agent_writes;
mod ask;
mod batches;
mod block;
mod branches;
mod budget;
mod choosing;
#[cfg(feature = "ask")]
mod connection;
mod contradictions;
mod copies;
mod debrief;
mod docs;
#[cfg(unix)]
mod editing;
mod export;
mod forget;
mod freshness;
mod gate;
mod grounding;
mod histories;
mod hooks;
mod import_adr;
mod import_again;
mod import_ledgersync;
mod init;
#[cfg(feature = "meaning")]
mod install_model;
mod integrate;
mod integrate_check;
mod last_words;
mod limits;
mod mcp;
#[cfg(feature = "meaning")]
mod meaning;
mod merge;
mod notes;
mod outside;
mod overview;
mod overwritten;
#[cfg(unix)]
mod places;
mod private;
mod profile;
mod reading;
#[cfg(target_os = "linux")]
mod real_agents;
mod recall;
mod records;
mod recurring;
mod released;
mod reliability;
mod reminders;
mod rename;
mod retire;
mod review;
mod secrets;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod shares;
#[cfg(unix)]
mod sync;
#[cfg(unix)]
mod terminal;
mod undo;
mod update;
