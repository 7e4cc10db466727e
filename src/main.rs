//! The `ulc` binary: two front ends on one library.

mod cli;
mod mcp;

fn main() -> std::process::ExitCode {
    cli::main()
}
