//! The real binary, in a scratch home. One file for each feature, all in one test program.
#![cfg(unix)]

mod support;

mod ask;
mod batches;
mod block;
mod budget;
mod choosing;
mod copies;
mod debrief;
mod docs;
mod editing;
mod export;
mod grounding;
mod histories;
mod hooks;
mod import_adr;
mod import_ledgersync;
mod integrate;
mod limits;
mod mcp;
mod merge;
mod outside;
mod overwritten;
mod reading;
mod recall;
mod records;
mod recurring;
mod released;
mod reliability;
mod shares;
mod sync;
mod terminal;
mod undo;
mod update;
