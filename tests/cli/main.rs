//! The real binary, in a scratch home. One file for each feature, all in one test program.
#![cfg(unix)]

mod support;

mod ask;
mod batches;
mod block;
mod budget;
mod choosing;
mod debrief;
mod docs;
mod editing;
mod grounding;
mod hooks;
mod import_adr;
mod import_ledgersync;
mod integrate;
mod limits;
mod mcp;
mod merge;
mod outside;
mod reading;
mod recall;
mod records;
mod reliability;
mod sync;
mod terminal;
mod update;
