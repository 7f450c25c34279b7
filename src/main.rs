//! The `puzzler` command.

fn main() -> std::process::ExitCode {
    puzzler::cli::main()
}
