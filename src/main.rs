//! The `puzzler` command.

#[global_allocator]
static ALLOCATOR: puzzler::cli::Allocator = puzzler::cli::Allocator(puzzler::cli::out_of_memory);

fn main() -> std::process::ExitCode {
    puzzler::cli::main()
}
