//! A stopwatch for whole processes.
//!
//! A child's peak memory, as the kernel reports it, is never less than its parent's was at the
//! spawn. So each job's first run is started by a launcher, a fresh copy of the benchmark that has
//! allocated nothing. That run also gives the answer and warms the caches, and is not timed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use super::Result;

const LAUNCHER_FLAG: &str = "--launch";
/// A first run that takes longer than this fails its row.
const PATIENCE: Duration = Duration::from_secs(30);
const ROUNDS: std::ops::RangeInclusive<usize> = 3..=201;
const BYTES_PER_RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// A program, its arguments and its standard input.
#[derive(Clone)]
pub struct Job {
    words: Vec<OsString>,
    piped: Option<PathBuf>,
}

/// What the runs of one job showed.
pub struct Measurement {
    /// Standard output.
    pub answer: String,
    /// The median time from spawn to exit.
    pub wall: Duration,
    /// The least user and system time, which a busy machine disturbs far less.
    pub cpu: Duration,
    /// Peak resident memory in bytes.
    pub peak: u64,
}

impl Job {
    /// A run of `program` with no arguments.
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self { words: vec![program.as_ref().into()], piped: None }
    }

    /// Adds an argument.
    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    /// Adds arguments.
    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.words.extend(arguments.into_iter().map(|word| word.as_ref().into()));
        self
    }

    /// Feeds `file` to standard input through a pipe.
    pub fn piped_from(mut self, file: &Path) -> Self {
        self.piped = Some(file.into());
        self
    }

    /// Runs the job once and gives its standard output.
    pub fn output(&self) -> Result<Vec<u8>> {
        Ok(self.run()?.stdout)
    }

    /// Runs the job once and gives its standard error.
    pub fn notes(&self) -> Result<String> {
        Ok(String::from_utf8(self.run()?.stderr)?)
    }

    /// The CPU time of one run, for a job that is meant to fail.
    pub fn cpu_of_failure(&self) -> Result<Duration> {
        let before = children_cpu()?;
        self.run().err().ok_or("the job did not fail")?;
        Ok(children_cpu()? - before)
    }

    fn run(&self) -> Result<Output> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::null());
        let mut feeder = None;
        if let Some(file) = &self.piped {
            let (reader, writer) = std::io::pipe()?;
            feeder = Some(Command::new("cat").arg(file).stdout(writer).spawn()?);
            command.stdin(reader);
        }
        let output = command.output();
        // The command holds the pipe open, and the feeder would wait for it for ever.
        drop(command);
        feeder.map(|mut feeder| feeder.wait()).transpose()?;
        let output = output.map_err(|error| format!("{}: {error}", self.words[0].display()))?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).trim().into());
        }
        Ok(output)
    }

    /// The answer and the peak memory of a run under the launcher.
    fn first_run(&self) -> Result<(String, u64)> {
        let launcher = Job::new(std::env::current_exe()?).arg(LAUNCHER_FLAG).args(&self.words);
        let output = String::from_utf8(Job { piped: self.piped.clone(), ..launcher }.output()?)?;
        let (answer, peak) = output.rsplit_once('\n').ok_or("the launcher gave no figure")?;
        Ok((answer.into(), peak.parse()?))
    }

    /// The wall and CPU time of one run.
    fn timed_run(&self) -> Result<(Duration, Duration)> {
        let (cpu_before, started) = (children_cpu()?, Instant::now());
        self.output()?;
        Ok((started.elapsed(), children_cpu()? - cpu_before))
    }
}

/// Runs the jobs in turn, round after round, until the budget is spent.
pub fn measure<const N: usize>(jobs: [&Job; N], budget: Duration) -> Result<[Measurement; N]> {
    let started = Instant::now();
    let first_runs = jobs.iter().map(|job| job.first_run()).collect::<Result<Vec<_>>>()?;
    let mut samples = [const { Vec::new() }; N];
    for round in 0..*ROUNDS.end() {
        if round >= *ROUNDS.start() && started.elapsed() > budget {
            break;
        }
        // Each round opens with another job, so that none always comes first.
        for index in (round..round + N).map(|turn| turn % N) {
            samples[index].push(jobs[index].timed_run()?);
        }
    }
    Ok(std::array::from_fn(|index| {
        let (samples, (answer, peak)) = (&mut samples[index], first_runs[index].clone());
        samples.sort();
        let cpu = samples.iter().map(|&(_, cpu)| cpu).min().unwrap_or_default();
        Measurement { answer, wall: samples[samples.len() / 2].0, cpu, peak }
    }))
}

/// Fails unless all the measurements have one answer.
pub fn check_agreement(measurements: &[Measurement]) -> Result<()> {
    match measurements.windows(2).find(|pair| pair[0].answer != pair[1].answer) {
        Some(pair) => Err(format!("answers differ: {:.40?} and {:.40?}", pair[0].answer, pair[1].answer).into()),
        None => Ok(()),
    }
}

/// If this process was started as a launcher, runs its job and prints the peak memory on a last line.
pub(super) fn serve_as_launcher() -> Option<Result<()>> {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    match &words[..] {
        [flag, program, arguments @ ..] if flag == LAUNCHER_FLAG => Some(launch(program, arguments)),
        _ => None,
    }
}

fn launch(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let spawned = Command::new(program).args(arguments).spawn();
    let mut child = spawned.map_err(|error| format!("{}: {error}", program.display()))?;
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill()?;
            eprintln!("no answer in {PATIENCE:?}");
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let status = child.wait()?;
    if !status.success() {
        return Err(format!("{}: {status}", program.display()).into());
    }
    let peak = u64::try_from(getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss())?;
    print!("\n{}", peak * BYTES_PER_RSS_UNIT);
    Ok(())
}

fn children_cpu() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Duration::from_micros(microseconds.try_into()?))
}
