//! Running a user's program: with no shell, under a time limit and an output cap.
//!
//! Its three streams are unnamed files, as at a judge, so neither side can block the other. It leads
//! a process group of its own, and the whole group is killed when the run ends, however it ends.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::answers::toolkit::{Executable, Failure, ProgramRun, SPARE_OUTPUT};
use crate::base::error::{Diagnostic, Error, Result, Stop};
use crate::base::watch::Watch;

/// Bytes that are kept from the end of standard error.
const KEPT_ERRORS: u64 = 2000;
/// A program is looked at more and more seldom, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// Judges let the stack grow to the memory limit. With no bound, endless recursion would fill the machine.
#[cfg(unix)]
const STACK_BYTES: u64 = 1 << 30;

/// The programs that have been started and not yet reaped.
static RUNNING: Mutex<Running> = Mutex::new(Running { children: Vec::new(), is_closed: false });

struct Running {
    children: Vec<Child>,
    /// No more may start.
    is_closed: bool,
}

impl Running {
    fn lock() -> MutexGuard<'static, Self> {
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn position(&self, id: u32) -> usize {
        self.children.iter().position(|child| child.id() == id).expect("only its own run removes a program")
    }
}

/// Kills every running program with its group, and lets no other start. Any thread may call this
/// before it ends the process.
pub fn kill_programs() {
    // The caller may itself hold the lock, if it failed while starting a program.
    const TRIES: usize = 200;
    for _ in 0..TRIES {
        if let Ok(mut running) = RUNNING.try_lock() {
            running.is_closed = true;
            return running.children.iter_mut().for_each(kill);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A program, then its arguments.
pub struct CommandLine<'a>(pub &'a [OsString]);

impl Executable for CommandLine<'_> {
    fn run(&self, input: &[u8], expected_bytes: usize, time_limit: Duration, watch: &Watch) -> Result<ProgramRun> {
        let mut streams = Streams::new(input).map_err(cannot_keep)?;
        let mut command = Command::new(&self.0[0]);
        streams.attach(command.args(&self.0[1..])).map_err(cannot_keep)?;
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let id = self.start(&mut command)?;
        let started = Instant::now();
        let cap = SPARE_OUTPUT + 2 * expected_bytes as u64;
        let stopped = Self::await_exit(id, started, time_limit, || Ok(streams.written()? > cap), watch);
        let elapsed = started.elapsed();
        let status = end(id).map_err(cannot_keep)?;

        let failure = stopped?.or((!status.success()).then(|| Failure::Crashed(status.to_string())));
        let [output, errors] = streams.read(cap).map_err(cannot_keep)?;
        Ok(ProgramRun { failure, output, errors, elapsed })
    }
}

impl CommandLine<'_> {
    /// Gives the program's process id.
    fn start(&self, command: &mut Command) -> Result<u32> {
        #[cfg(unix)]
        lift_stack_limit();
        let mut running = Running::lock();
        if running.is_closed {
            return Err(Error::Stopped(Stop::Interrupt));
        }
        let child = command.spawn().map_err(|error| self.cannot_start(&error))?;
        let id = child.id();
        running.children.push(child);
        Ok(id)
    }

    /// Returns once the program has exited or has to be stopped.
    fn await_exit(
        id: u32,
        started: Instant,
        time_limit: Duration,
        is_flooding: impl Fn() -> io::Result<bool>,
        watch: &Watch,
    ) -> Result<Option<Failure>> {
        loop {
            std::thread::sleep((started.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
            watch.check()?;
            let has_exited = {
                let mut running = Running::lock();
                if running.is_closed {
                    return Err(Error::Stopped(Stop::Interrupt));
                }
                let at = running.position(id);
                has_exited(&mut running.children[at]).map_err(cannot_keep)?
            };
            if is_flooding().map_err(cannot_keep)? {
                return Ok(Some(Failure::Flooded));
            } else if has_exited {
                return Ok(None);
            } else if started.elapsed() > time_limit {
                return Ok(Some(Failure::TimedOut(time_limit)));
            }
        }
    }

    fn cannot_start(&self, error: &io::Error) -> Error {
        let name = self.0[0].to_string_lossy();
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
fn kill(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}

fn end(id: u32) -> io::Result<ExitStatus> {
    let mut running = Running::lock();
    let at = running.position(id);
    let mut child = running.children.swap_remove(at);
    kill(&mut child);
    drop(running);
    child.wait()
}

/// Raises our own limit, as far as the system allows, for programs to inherit.
#[cfg(unix)]
fn lift_stack_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Resource::Stack);
    let wanted = STACK_BYTES.min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Stack, Rlimit { current: Some(wanted), maximum });
    }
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
