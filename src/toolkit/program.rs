//! Running a user's program: with no shell, under a time limit and an output cap.
//!
//! Its three streams are unnamed files, as at a judge, so neither side can block the other. It leads
//! a process group of its own, and the whole group is killed when the run ends, however it ends.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::error::{Diagnostic, Error, Result};
use crate::watch::Watch;

/// Bytes that a program may write to its two streams, beyond twice the expected output.
const SPARE_OUTPUT: u64 = 16 << 20;
/// Bytes that are kept from the end of standard error.
const KEPT_ERRORS: u64 = 2000;
/// A program is looked at more and more seldom, within these bounds.
const PAUSES: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(5)];

#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// The program, then its arguments.
    pub words: &'a [OsString],
    pub time_limit: Duration,
}

/// How a program failed, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Crashed(ExitStatus),
    TimedOut(Duration),
    Flooded,
}

pub struct Run {
    pub failure: Option<Failure>,
    pub output: String,
    /// The end of standard error.
    pub errors: String,
    pub elapsed: Duration,
}

impl Program<'_> {
    /// Fails if the program cannot be started, or the watch stops the work.
    pub fn run(&self, input: &[u8], expected_bytes: usize, watch: &Watch) -> Result<Run> {
        let mut streams = Streams::new(input).map_err(cannot_keep)?;
        let mut command = Command::new(&self.words[0]);
        streams.attach(command.args(&self.words[1..])).map_err(cannot_keep)?;
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let started = Instant::now();
        let mut child = command.spawn().map_err(|error| self.cannot_start(&error))?;
        let cap = SPARE_OUTPUT + 2 * expected_bytes as u64;
        let stopped = self.await_exit(&mut child, started, || Ok(streams.written()? > cap), watch);
        let elapsed = started.elapsed();
        let status = end(&mut child).map_err(cannot_keep)?;

        let failure = stopped?.or((!status.success()).then_some(Failure::Crashed(status)));
        let [output, errors] = streams.read(cap).map_err(cannot_keep)?;
        Ok(Run { failure, output, errors, elapsed })
    }

    /// Returns once the program has exited or has to be stopped.
    fn await_exit(
        &self,
        child: &mut Child,
        started: Instant,
        is_flooding: impl Fn() -> io::Result<bool>,
        watch: &Watch,
    ) -> Result<Option<Failure>> {
        loop {
            std::thread::sleep((started.elapsed() / 8).clamp(PAUSES[0], PAUSES[1]));
            watch.check()?;
            let has_exited = has_exited(child).map_err(cannot_keep)?;
            if is_flooding().map_err(cannot_keep)? {
                return Ok(Some(Failure::Flooded));
            } else if has_exited {
                return Ok(None);
            } else if started.elapsed() > self.time_limit {
                return Ok(Some(Failure::TimedOut(self.time_limit)));
            }
        }
    }

    fn cannot_start(&self, error: &io::Error) -> Error {
        let name = self.words[0].to_string_lossy();
        let hint = match error.kind() {
            io::ErrorKind::NotFound if name.contains(' ') => {
                "no shell reads the command; leave out the quotes round it"
            }
            io::ErrorKind::NotFound => "check the path; a program in this folder is written ./NAME",
            _ => "give a compiled program, or an interpreter and then a script",
        };
        Diagnostic::error(format!("cannot start {name}: {error}")).hint(hint).into()
    }
}

fn cannot_keep(error: io::Error) -> Error {
    let error = Diagnostic::error(format!("cannot keep the program's input and output: {error}"));
    error.hint(format!("they are kept in {}; is there room?", std::env::temp_dir().display())).into()
}

/// The child is not reaped, so that the number of its group cannot pass to another.
#[cfg(unix)]
fn has_exited(child: &mut Child) -> io::Result<bool> {
    use rustix::process::{Pid, WaitId, WaitIdOptions as Wait, waitid};
    Ok(waitid(WaitId::Pid(Pid::from_child(child)), Wait::EXITED | Wait::NOHANG | Wait::NOWAIT)?.is_some())
}

#[cfg(not(unix))]
fn has_exited(child: &mut Child) -> io::Result<bool> {
    Ok(child.try_wait()?.is_some())
}

/// Kills whatever is left of a run. That fails, harmlessly, if nothing is.
fn end(child: &mut Child) -> io::Result<ExitStatus> {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
    child.wait()
}

struct Streams {
    input: File,
    output: File,
    errors: File,
}

impl Streams {
    fn new(bytes: &[u8]) -> io::Result<Self> {
        let mut input = tempfile::tempfile()?;
        input.write_all(bytes)?;
        input.rewind()?;
        Ok(Self { input, output: tempfile::tempfile()?, errors: tempfile::tempfile()? })
    }

    fn attach(&self, command: &mut Command) -> io::Result<()> {
        command.stdin(self.input.try_clone()?).stdout(self.output.try_clone()?).stderr(self.errors.try_clone()?);
        Ok(())
    }

    fn written(&self) -> io::Result<u64> {
        Ok(self.output.metadata()?.len() + self.errors.metadata()?.len())
    }

    /// The start of standard output and the end of standard error.
    fn read(&mut self, cap: u64) -> io::Result<[String; 2]> {
        let tail = self.errors.metadata()?.len().saturating_sub(KEPT_ERRORS);
        let text = |mut file: &File, start, most| -> io::Result<String> {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(start))?;
            file.take(most).read_to_end(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok([text(&self.output, 0, cap)?, text(&self.errors, tail, KEPT_ERRORS)?])
    }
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
