//! Searches among moving things, on published puzzles: whole processes, in CPU time.
//!
//!     PUZZLER_CASES=../shared/cases cargo bench --bench moving               # every row
//!     PUZZLER_CASES=../shared/cases cargo bench --bench moving -- microban   # some
//!
//! `PUZZLER_CASES` is a folder that holds `moving/SET/*.in` with their `.out`. Each row totals the cases of a set,
//! beside yardstick if that has a solver. `BENCH_RICOCHET` may name another program, such as the C solver of
//! fogleman/Ricochet, that solves the 20-move Ricochet Robots board when it is run with no arguments. The benchmark
//! fails if puzzler disagrees with yardstick, or where that has no solver, with the `.out`.

pub mod support;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use support::process::{Job, Measurement, measure};
use support::table::{Table, megabytes, milliseconds, times};
use support::{Options, Result};

const COLUMNS: &[&str] =
    &["Cases", "Rival ms", "puzzler ms", "Ratio ", "States    ", "Million a second", "Peak MB", "Bytes a state"];

/// The cases of a folder whose names begin in one way.
struct Set {
    name: &'static str,
    folder: &'static str,
    prefix: &'static str,
    spec: &'static str,
    goal: &'static str,
    rival: Rival,
}

#[derive(Clone, Copy)]
enum Rival {
    Yardstick,
    /// The program that a variable names, if it is set.
    Named(&'static str),
}

const SETS: [Set; 4] = [
    Set {
        name: "microban, by pushes",
        folder: "sokoban",
        prefix: "microban",
        spec: "sokoban",
        goal: "pushes",
        rival: Rival::Yardstick,
    },
    Set {
        name: "sliding-tiles, hard",
        folder: "sliding-tiles-hard",
        prefix: "",
        spec: "sliding-tiles",
        goal: "moves",
        rival: Rival::Yardstick,
    },
    Set {
        name: "rush-hour",
        folder: "rush-hour",
        prefix: "",
        spec: "rush-hour",
        goal: "moves",
        rival: Rival::Yardstick,
    },
    Set {
        name: "ricochet-robots, 20 moves",
        folder: "ricochet-robots",
        prefix: "full-20",
        spec: "ricochet-robots",
        goal: "moves",
        rival: Rival::Named("BENCH_RICOCHET"),
    },
];

/// What one file of cases took.
struct Timing {
    ours: Measurement,
    rival: Option<Duration>,
    /// For each case in the file, the states that its search met.
    states: Vec<u64>,
}

fn main() -> ExitCode {
    support::main(|options| {
        let (root, yardstick) = (support::cases_folder("moving")?, support::build_yardstick()?);
        let mut table = Table::new("Searches among moving things", COLUMNS);
        for set in SETS.iter().filter(|set| options.selects(set.name)) {
            let files = set.files(&root)?;
            let time = |file: &PathBuf| {
                let timing = set.time(file, &yardstick, options, files.len());
                timing.map_err(|error| format!("{}: {error}", file.display()).into())
            };
            table.row(set.name, &figures(&files.iter().map(time).collect::<Result<Vec<_>>>()?)?);
        }
        Ok(())
    })
}

impl Set {
    fn files(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let mut files = support::sorted_entries(&root.join(self.folder))?;
        let is_case = |name: &str| name.starts_with(self.prefix) && name.ends_with(".in");
        files.retain(|file| file.file_name().and_then(|name| name.to_str()).is_some_and(is_case));
        Ok(files)
    }

    fn time(&self, file: &Path, yardstick: &Path, options: &Options, files: usize) -> Result<Timing> {
        let job = support::puzzler_run(self.spec).arg(file).args(["--goal", self.goal]);
        let rival = match self.rival {
            Rival::Yardstick => Some(Job::new(yardstick).args(["solve", self.spec]).arg(file)),
            Rival::Named(variable) => std::env::var_os(variable).map(Job::new),
        };
        let budget = options.budget() / files as u32;
        let (ours, theirs) = match &rival {
            Some(rival) => measure([&job, rival], budget).map(|[ours, theirs]| (ours, Some(theirs)))?,
            None => measure([&job], budget).map(|[ours]| (ours, None))?,
        };
        let expected = match (self.rival, &theirs) {
            (Rival::Yardstick, Some(theirs)) => theirs.answer.clone(),
            _ => std::fs::read_to_string(file.with_extension("out"))?,
        };
        if !ours.answer.lines().eq(expected.lines()) {
            return Err(format!("the answer is {:.40?}, and not {expected:.40?}", ours.answer).into());
        }
        let notes = job.arg("--stats").notes()?;
        let states = notes.lines().filter_map(|line| line.strip_suffix(" states")?.rsplit(' ').next()?.parse().ok());
        Ok(Timing { ours, rival: theirs.map(|theirs| theirs.cpu), states: states.collect() })
    }
}

/// Bytes a state are the peak memory of the whole process over the states of its largest search.
fn figures(timings: &[Timing]) -> Result<Vec<String>> {
    let ours: Duration = timings.iter().map(|timing| timing.ours.cpu).sum();
    let rival: Option<Duration> = timings.iter().map(|timing| timing.rival).sum();
    let states: u64 = timings.iter().flat_map(|timing| &timing.states).sum();
    let searches = timings.iter().flat_map(|timing| timing.states.iter().map(|&states| (states, timing.ours.peak)));
    let (most_states, peak) = searches.max().ok_or("the set has no case that takes a search")?;
    Ok(vec![
        timings.iter().map(|timing| timing.ours.answer.lines().count()).sum::<usize>().to_string(),
        rival.map_or("-".to_owned(), milliseconds),
        milliseconds(ours),
        rival.map_or("-".to_owned(), |rival| times(rival.div_duration_f64(ours))),
        states.to_string(),
        format!("{:.1}", states as f64 / ours.as_secs_f64() / 1e6),
        megabytes(peak),
        format!("{:.0}", peak as f64 / most_states as f64),
    ])
}
