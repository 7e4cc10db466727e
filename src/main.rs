//! The `ulc` binary: two front ends on one library.

mod cli;
mod mcp;

#[global_allocator]
static ALLOCATOR: ulc::platform::Allocator = ulc::platform::Allocator;

fn main() -> std::process::ExitCode {
    cli::main()
}
