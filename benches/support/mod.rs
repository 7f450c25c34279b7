//! What the benchmarks share: the programs, their inputs, a stopwatch for whole processes and Markdown tables.
//!
//! | Variable | Replaces |
//! |---|---|
//! | `BENCH_PUZZLER` | the `puzzler` that cargo has just built |
//! | `BENCH_YARDSTICK` | the `yardstick` built from `benches/yardstick` |
//! | `BENCH_INPUTS` | the folder under `target/` where generated inputs are kept |

pub mod inputs;
pub mod process;
pub mod table;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Parser;

use process::Job;

/// A benchmark's errors are only ever printed.
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Times whole processes and prints Markdown tables.
#[derive(Parser)]
pub struct Options {
    /// Run only the rows whose names contain one of these
    pub filters: Vec<String>,
    /// The seed of the generated inputs
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// About how long to spend on each row
    #[arg(long, default_value_t = 1500)]
    pub milliseconds: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    /// Whether the row of this name was asked for.
    pub fn selects(&self, row: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| row.contains(filter))
    }

    /// About how long to spend on each row.
    pub fn budget(&self) -> Duration {
        Duration::from_millis(self.milliseconds)
    }
}

/// Runs a benchmark with the options of the command line.
pub fn main(benchmark: impl FnOnce(&Options) -> Result<()>) -> ExitCode {
    match process::serve_as_launcher().unwrap_or_else(|| benchmark(&Options::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// The command, with no arguments yet.
pub fn puzzler() -> Job {
    Job::new(path_from("BENCH_PUZZLER").unwrap_or_else(|| env!("CARGO_BIN_EXE_puzzler").into()))
}

/// `puzzler run SPEC`, to which grids and options may be added.
pub fn puzzler_run(spec: impl AsRef<std::ffi::OsStr>) -> Job {
    puzzler().arg("run").arg(spec)
}

/// Builds the hand-written solvers in release mode, and gives the program's path.
pub fn build_yardstick() -> Result<PathBuf> {
    if let Some(program) = path_from("BENCH_YARDSTICK") {
        return Ok(program);
    }
    let target = scratch_folder().join("yardstick");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet", "--target-dir"])
        .arg(&target)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/yardstick"))
        .status()?;
    if !status.success() {
        return Err("benches/yardstick did not build".into());
    }
    Ok(target.join("release/yardstick"))
}

/// One family's folder among the published cases at `PUZZLER_CASES`.
pub fn cases_folder(family: &str) -> Result<PathBuf> {
    Ok(path_from("PUZZLER_CASES").ok_or("set PUZZLER_CASES to the folder of cases")?.join(family))
}

/// What a folder holds, in order.
pub fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The geometric mean of some ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn scratch_folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn path_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from)
}
