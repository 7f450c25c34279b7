//! A user's program, as the toolkit sees it. Starting a process is the command line's business.

use std::fmt;
use std::time::Duration;

use crate::base::error::Result;
use crate::base::watch::Watch;

/// Bytes that a program may write to its two streams, beyond twice the expected output.
pub const SPARE_OUTPUT: u64 = 16 << 20;

/// Something that turns an input into an output.
pub trait Executable {
    /// Fails if the program cannot be started, or the watch stops the work.
    fn run(&self, input: &[u8], expected_bytes: usize, time_limit: Duration, watch: &Watch) -> Result<ProgramRun>;
}

#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub executable: &'a dyn Executable,
    pub time_limit: Duration,
}

impl Program<'_> {
    pub fn run(&self, input: &[u8], expected_bytes: usize, watch: &Watch) -> Result<ProgramRun> {
        self.executable.run(input, expected_bytes, self.time_limit, watch)
    }
}

/// How a program failed, whatever it printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// With this exit status, in the system's words.
    Crashed(String),
    TimedOut(Duration),
    Flooded,
}

pub struct ProgramRun {
    pub failure: Option<Failure>,
    pub output: String,
    /// The end of standard error.
    pub errors: String,
    pub elapsed: Duration,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Crashed(status) => write!(out, "crashed, with {status}"),
            Self::TimedOut(limit) => write!(out, "still running after {} s", limit.as_secs_f64()),
            Self::Flooded => write!(out, "printed more than {} MB", SPARE_OUTPUT >> 20),
        }
    }
}
