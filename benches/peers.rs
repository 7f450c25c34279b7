//! puzzler's whole process against the search time alone of CP-SAT, HiGHS and clingo, one thread each.
//!
//!     python3 -m venv target/peers && target/peers/bin/pip install -r benches/peers/requirements.txt
//!     BENCH_PYTHON=target/peers/bin/python cargo bench --bench peers               # every row
//!     BENCH_PYTHON=target/peers/bin/python cargo bench --bench peers -- narrow/100 # some rows
//!
//! The Light Up rows need `PUZZLER_CORPUS`, a folder that holds `light-up/*.in`. A peer is stopped
//! once it is slower than the fastest before it. The benchmark fails if two answers differ.

pub mod support;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use support::process::{Measurement, measure};
use support::table::{Table, megabytes, milliseconds, times};
use support::{Options, Result, geometric_mean, inputs};

const PEERS: [&str; 3] = ["cpsat", "clingo", "highs"];
const COLUMNS: &[&str] = &["CP-SAT ms ", "clingo ms ", "HiGHS ms  ", "puzzler ms", "Ratio   ", "puzzler MB"];
/// The first peer on a row gets this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// A search shorter than this is run three times, and its best time counts.
const BRIEF: Duration = Duration::from_millis(500);
const MIXED_FAMILIES: [&str; 3] = ["open", "office", "dense"];
const MIN_LIGHT_UP_CELLS: usize = 1000;

/// A row's name and its input.
type Row = (String, PathBuf);

/// The time of the fastest peer, and puzzler's.
type Times = (Duration, Duration);

fn main() -> ExitCode {
    support::main(|options| {
        let yardstick = support::build_yardstick()?;
        let rows =
            |families: &[&str], sizes: &[usize], seeds: u64| surveillance(options, &yardstick, families, sizes, seeds);
        let mixed = rows(&MIXED_FAMILIES, &[200, 500], 1)?;
        print_ratios(&compare("Surveillance", "surveillance", &PEERS, &mixed, options)?);
        let narrow = rows(&["narrow"], &[100, 200], 5)?;
        print_ratios(&compare("Surveillance, one-way cameras", "surveillance", &PEERS, &narrow, options)?);
        // There is no HiGHS model of Light Up.
        print_total(&compare("Light Up", "light-up", &PEERS[..2], &light_up(options)?, options)?);

        let mut table = Table::new("Surveillance, puzzler alone", &["puzzler ms", "puzzler MB"]);
        for (name, input) in rows(&MIXED_FAMILIES, &[1000], 1)? {
            let ours = puzzler("surveillance", &input, options)?;
            table.row(&name, &[milliseconds(ours.wall), megabytes(ours.peak)]);
        }
        Ok(())
    })
}

fn surveillance(
    options: &Options,
    yardstick: &Path,
    families: &[&str],
    sizes: &[usize],
    seeds: u64,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for &size in sizes {
        for family in families {
            for seed in options.seed..options.seed + seeds {
                let name = format!("surveillance/{family}/{size}/seed-{seed}");
                if options.selects(&name) {
                    rows.push((name, inputs::from_yardstick(yardstick, "surveillance", family, size, seed)?));
                }
            }
        }
    }
    Ok(rows)
}

fn light_up(options: &Options) -> Result<Vec<Row>> {
    let Some(corpus) = std::env::var_os("PUZZLER_CORPUS") else {
        eprintln!("PUZZLER_CORPUS is not set, so Light Up is left out");
        return Ok(Vec::new());
    };
    let mut rows = Vec::new();
    for entry in Path::new(&corpus).join("light-up").read_dir()? {
        let path = entry?.path();
        let name = format!("light-up/{}", path.file_stem().unwrap_or_default().display());
        if path.extension().is_some_and(|extension| extension == "in") && options.selects(&name) {
            let cells: usize = std::fs::read_to_string(&path)?.lines().map(str::len).sum();
            rows.extend((cells >= MIN_LIGHT_UP_CELLS).then_some((name, path)));
        }
    }
    rows.sort();
    Ok(rows)
}

fn puzzler(problem: &str, input: &Path, options: &Options) -> Result<Measurement> {
    let job = support::puzzler_run(problem).arg(input).args(["--threads", "1"]);
    let [measurement] = measure([&job], options.budget())?;
    Ok(measurement)
}

fn compare(title: &str, problem: &str, peers: &[&str], rows: &[Row], options: &Options) -> Result<Vec<Times>> {
    let mut table = Table::new(title, COLUMNS);
    let mut all_times = Vec::new();
    for (name, input) in rows {
        let ours = puzzler(problem, input, options)?;
        let (mut figures, mut fastest) = (Vec::new(), PATIENCE);
        for peer in peers {
            let time = best_search_time(peer, problem, input, fastest, &ours.answer)?;
            figures.push(time.map_or_else(|| format!("> {}", milliseconds(fastest)), milliseconds));
            fastest = fastest.min(time.unwrap_or(PATIENCE));
        }
        figures.resize(PEERS.len(), "-".into());
        let ratio = times(fastest.div_duration_f64(ours.wall));
        figures.extend([milliseconds(ours.wall), ratio, megabytes(ours.peak)]);
        table.row(name, &figures);
        all_times.push((fastest, ours.wall));
    }
    Ok(all_times)
}

fn best_search_time(
    peer: &str,
    problem: &str,
    input: &Path,
    limit: Duration,
    answer: &str,
) -> Result<Option<Duration>> {
    let mut best = search_time(peer, problem, input, limit, answer)?;
    if best.unwrap_or(limit) < BRIEF {
        for _ in 0..2 {
            best = best.into_iter().chain(search_time(peer, problem, input, limit, answer)?).min();
        }
    }
    Ok(best)
}

/// How long a peer takes to prove `answer`, or `None` if it has not by `limit`.
fn search_time(peer: &str, problem: &str, input: &Path, limit: Duration, answer: &str) -> Result<Option<Duration>> {
    let python = std::env::var_os("BENCH_PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(&python)
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/peers.py"))
        .args([peer, problem])
        .arg(input)
        .args(["--seconds", &limit.as_secs_f64().to_string()])
        .output()
        .map_err(|error| format!("{}: {error}", python.display()))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let summary = messages.lines().last().and_then(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let seconds = summary.and_then(|summary| summary["solve_seconds"].as_f64());
    let seconds = seconds.ok_or_else(|| format!("{peer} failed: {}", messages.trim()))?;
    if !output.status.success() {
        return Ok(None);
    }
    if String::from_utf8_lossy(&output.stdout).trim() != answer.trim() {
        return Err(format!("{peer} and puzzler disagree on {}", input.display()).into());
    }
    Ok(Some(Duration::from_secs_f64(seconds)))
}

fn print_ratios(all_times: &[Times]) {
    let ratios: Vec<f64> = all_times.iter().map(|(peer, ours)| peer.div_duration_f64(*ours)).collect();
    if let Some(least) = ratios.iter().copied().reduce(f64::min) {
        println!("\nGeometric mean {}, least {}.", times(geometric_mean(&ratios)), times(least));
    }
}

fn print_total(all_times: &[Times]) {
    let total = all_times.iter().copied().reduce(|one, other| (one.0 + other.0, one.1 + other.1));
    if let Some((peers, ours)) = total {
        println!("\nIn total {}.", times(peers.div_duration_f64(ours)));
    }
}
