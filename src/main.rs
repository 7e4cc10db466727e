//! The `ulc` binary: two front ends on one library.

#![forbid(unsafe_code)]

mod cli;
mod mcp;

fn main() -> std::process::ExitCode {
    cli::main()
}
