//! The command line: files, the terminal, signals and the exit status.

mod check;
mod container;
mod explain;
mod files;
mod format;
mod list;
mod lsp;
mod manual;
mod resources;
mod run;
mod save;
mod supervisor;
mod terminal;
mod toolkit;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use supervisor::out_of_memory;

use crate::answers::wording::visible;
pub use crate::base::bits::Allocator;
use crate::base::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  puzzler list                               the specs that come with puzzler
  puzzler run mirror-install house.txt       solve a grid with one of them
  puzzler run my.puz < grid.txt              or with your own, from standard input
  puzzler run queens --set n=8               give a header value instead of a file
  puzzler check my.puz grid.txt              find mistakes without solving
  puzzler stress mirror-install -- ./a.out   find an input that your program gets wrong

Exit status:
  0 answered and proven    1 a test failed, or the solution is not unique    2 bad usage, spec or input
  3 stopped before the proof    70 a fault in puzzler";

/// Solves grid puzzles from a short spec: contest problems, pencil puzzles and puzzles with moving things.
#[derive(Parser)]
#[command(name = "puzzler", version, after_help = EXAMPLES, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferring builds the arguments of only the command that is run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Solve grids, and print what the judge expects
    Run(run::RunArgs),
    /// Report the errors and warnings of a spec and its grids, without solving
    Check(check::CheckArgs),
    /// Say which method solves a grid, and why
    Explain(explain::ExplainArgs),
    /// List the specs that come with puzzler, or print one
    List(list::ListArgs),
    /// Write a starter spec and a grid for it
    New(toolkit::new::NewArgs),
    /// Compare a spec, or your program, with a folder of inputs and answers
    Test(toolkit::test::TestArgs),
    /// Print a valid input for a spec
    Gen(toolkit::generate::GenerateArgs),
    /// Find a small input on which your program fails
    Stress(toolkit::stress::StressArgs),
    /// Say whether an output is right for a grid, and if not, why
    Judge(toolkit::judge::JudgeArgs),
    /// Tidy the layout of specs
    Fmt(format::FormatArgs),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::ServerArgs),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page
    Man,
}

/// How a command ended. Of several, the greatest is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ExitStatus {
    Success = 0,
    Failure = 1,
    Invalid = 2,
    Stopped = 3,
    /// The verdicts of a Kattis validator.
    KattisAccepted = 42,
    KattisRejected = 43,
    Fault = 70,
}

impl From<&Error> for ExitStatus {
    fn from(error: &Error) -> Self {
        match error {
            Error::Output(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Self::Success,
            Error::Invalid(_) | Error::Output(_) => Self::Invalid,
            Error::Stopped(_) => Self::Stopped,
            Error::Fault(_) => Self::Fault,
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        toolkit::process::kill_programs();
        terminal::report(&Error::Fault(panic.to_string().replace('\n', " ")));
        std::process::exit(ExitStatus::Fault as i32);
    }));
    let mut out = std::io::BufWriter::new(std::io::stdout());
    let ended = match Cli::try_parse() {
        Ok(cli) => dispatch(cli.command, &mut out),
        Err(usage) if usage.use_stderr() => {
            let _ = with_visible_arguments(usage).print();
            Ok(toolkit::protocol::status_of_misuse())
        }
        // This is the help or the version, which must not be lost in silence.
        Err(help) => help.print().map(|()| ExitStatus::Success).map_err(Error::from),
    };
    let exit = match (ended, out.flush()) {
        (Ok(exit), Ok(())) => exit,
        (Ok(exit), Err(error)) => exit.max(terminal::report(&error.into())),
        (Err(error), _) => terminal::report(&error),
    };
    ExitCode::from(exit as u8)
}

/// The same complaint, with any control characters made visible in the arguments that it quotes.
fn with_visible_arguments(usage: clap::Error) -> clap::Error {
    let arguments = std::env::args_os().map(|argument| visible(&argument.to_string_lossy()).into_owned());
    Cli::try_parse_from(arguments).err().filter(clap::Error::use_stderr).unwrap_or(usage)
}

fn dispatch(command: Command, out: &mut dyn Write) -> Result<ExitStatus> {
    match command {
        Command::Run(args) => run::run(&args, out),
        Command::Check(args) => check::run(&args),
        Command::Explain(args) => explain::run(&args, out),
        Command::List(args) => list::run(&args, out),
        Command::New(args) => toolkit::new::run(&args, out),
        Command::Test(args) => toolkit::test::run(&args, &mut toolkit::VerdictStream),
        Command::Gen(args) => toolkit::generate::run(&args, out),
        Command::Stress(args) => toolkit::stress::run(&args, &mut toolkit::VerdictStream),
        Command::Judge(args) => toolkit::judge::run(&args, &mut toolkit::VerdictStream),
        Command::Fmt(args) => format::run(&args, out),
        Command::Lsp(_) => lsp::run(out),
        Command::Completions(args) => manual::completions(&args, out),
        Command::Man => manual::man(out),
    }
}
