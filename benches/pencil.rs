//! Pencil puzzles: the CPU time of `puzzler run --unique` on one thread, whole process, for each genre.
//!
//!     PUZZLER_CASES=../shared/cases cargo bench --bench pencil            # every genre
//!     PUZZLER_CASES=../shared/cases cargo bench --bench pencil -- masyu   # some
//!
//! `PUZZLER_CASES` is a folder that holds `pencil/GENRE/*.in` with their `.out`, and `pencil/rivals.tsv` with the recorded
//! times of cspuz_core and puzzlekit. With `BENCH_PYTHON` set as for the `peers` benchmark, puzzlekit is also run side by side.
//! A case that is not proven within the limit counts as the limit. The benchmark fails if an answer is wrong.

pub mod support;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use support::process::{Job, measure};
use support::table::{Table, milliseconds, times};
use support::{Options, Result, geometric_mean, sorted_entries};

const LIMIT: Duration = Duration::from_secs(10);
const COLUMNS: &[&str] = &[
    "Cases",
    "Stopped",
    "puzzler ms",
    "Slowest ms",
    "cspuz_core ms, recorded",
    "puzzlekit ms, recorded",
    "puzzlekit ms",
    "Ratio   ",
];

fn main() -> ExitCode {
    support::main(|options| {
        let root = support::cases_folder("pencil")?;
        let recorded = std::fs::read_to_string(root.join("rivals.tsv"))?;
        let (mut table, mut ratios) = (Table::new("Pencil puzzles", COLUMNS), Vec::new());
        for folder in sorted_entries(&root)?.into_iter().filter(|path| path.is_dir()) {
            let genre = folder.file_name().unwrap_or_default().display().to_string();
            if !options.selects(&genre) {
                continue;
            }
            let mut cases = sorted_entries(&folder)?;
            cases.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
            let ours: Vec<Duration> =
                cases.iter().map(|case| puzzler(&genre, case, cases.len(), options)).collect::<Result<_>>()?;
            let total: Duration = ours.iter().sum();
            let rivals = [
                recorded_total(&recorded, &genre, 2),
                recorded_total(&recorded, &genre, 3),
                puzzlekit(&genre, &cases)?,
            ];
            let best = rivals[0].into_iter().chain(rivals[2].or(rivals[1])).min();
            let ratio = best.map(|best| best.div_duration_f64(total));
            ratios.extend(ratio);
            let mut figures =
                vec![cases.len().to_string(), ours.iter().filter(|&&time| time == LIMIT).count().to_string()];
            let all_times = [Some(total), ours.iter().copied().max()].into_iter().chain(rivals);
            figures.extend(all_times.map(|time| time.map_or("-".to_owned(), milliseconds)));
            figures.push(ratio.map_or("-".to_owned(), times));
            table.row(&genre, &figures);
        }
        if let Some(least) = ratios.iter().copied().reduce(f64::min) {
            println!(
                "\nAgainst the better rival: geometric mean {}, least {}.",
                times(geometric_mean(&ratios)),
                times(least)
            );
        }
        Ok(())
    })
}

fn puzzler(genre: &str, case: &Path, cases: usize, options: &Options) -> Result<Duration> {
    let job = support::puzzler_run(genre).arg(case).args([
        "--unique",
        "--threads",
        "1",
        "--time-limit",
        &LIMIT.as_secs().to_string(),
    ]);
    let output = match job.output() {
        Ok(output) => String::from_utf8(output)?,
        Err(error) if error.to_string().contains("time limit") => return Ok(LIMIT),
        // The solutions that the command found have been replayed. The published one must be one too.
        Err(error) if error.to_string().contains("not unique") => {
            support::puzzler().args(["judge", genre]).arg(case).arg(case.with_extension("out")).output()?;
            eprintln!("{} has a second solution", case.display());
            return job.cpu_of_failure();
        }
        Err(error) => return Err(format!("{}: {error}", case.display()).into()),
    };
    if !output.split_whitespace().eq(std::fs::read_to_string(case.with_extension("out"))?.split_whitespace()) {
        return Err(format!("the answer to {} is wrong", case.display()).into());
    }
    Ok(measure([&job], options.budget() / cases as u32).map_or(LIMIT, |[measurement]| measurement.cpu))
}

/// A rival's total in a column of `rivals.tsv`, if it has a solver for the genre. A wrong answer counts as no time.
fn recorded_total(recorded: &str, genre: &str, column: usize) -> Option<Duration> {
    let rows = recorded.lines().map(|line| line.split('\t').collect::<Vec<_>>()).filter(|row| row[0] == genre);
    let times = rows.filter_map(|row| row.get(column)?.trim_start_matches('>').parse().ok().map(Duration::from_millis));
    times.reduce(|total, time| total + time)
}

/// puzzlekit's time to its first solutions, without the start of Python, if it has a solver for the genre.
fn puzzlekit(genre: &str, cases: &[PathBuf]) -> Result<Option<Duration>> {
    let Some(python) = std::env::var_os("BENCH_PYTHON") else {
        return Ok(None);
    };
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/pencil.py");
    let output = Job::new(python).arg(script).args([genre, &LIMIT.as_secs().to_string()]).args(cases).output()?;
    Ok(String::from_utf8(output)?.trim().parse().ok().map(Duration::from_secs_f64))
}
