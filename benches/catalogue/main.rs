//! Times what the race leaves out: every bundled spec, growth with size and shape, many files,
//! edited specs, other layouts of the input, each form of output, and the library.
//!
//!     cargo bench --bench catalogue
//!     cargo bench --bench catalogue -- scaling/ variants/crucible --seed 7
//!
//! The sections are `specs`, `scaling`, `files`, `variants`, `rewrites`, `layouts`, `outputs` and `library`.

mod boards;
#[expect(dead_code, reason = "only the test of these rewrites reads their methods")]
mod rewrites;
#[path = "../support/mod.rs"]
pub mod support;
mod variants;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use puzzler::Spec;
use support::process::{Job, Measurement, check_agreement, measure};
use support::table::{Table, megabytes, milliseconds, times};
use support::{Options, Result, inputs, puzzler_run};
use variants::{LAYOUTS, VARIANTS};

/// A generated input.
#[derive(Clone, Copy)]
struct Input {
    spec: &'static str,
    cases: usize,
    rows: usize,
    cols: usize,
}

const fn square(spec: &'static str, side: usize) -> Input {
    Input { spec, cases: 1, rows: side, cols: side }
}

/// The specs that the race lacks, at their judges' largest sizes and then beyond.
const SPECS: &[Input] = &[
    square("beam-splitters", 141),
    square("beam-splitters", 2000),
    square("beaming-with-joy", 50).times(100),
    square("beaming-with-joy", 500),
    square("fire-net", 4).times(1000),
    square("fire-net", 50),
    square("fire-net", 200),
    square("hide-from-teachers", 6),
    square("hide-from-teachers", 30),
    square("key-maze", 50),
    square("key-maze", 500),
    square("lamp", 2000),
    square("lamp", 5000),
    square("light-up", 25),
    square("light-up", 100),
    square("mirror-field", 1000),
    square("mirror-field", 3000),
    square("queens", 8),
    square("queens", 10),
    square("reflection-on-grid", 447),
    square("reflection-on-grid", 1).sized(1, 200_000),
    square("reflection-on-grid", 1).sized(200_000, 1),
    square("reflection-on-grid", 1).sized(1, 2).times(100_000),
    square("reflection-on-grid", 2000),
    square("surveillance", 8),
    square("surveillance", 100),
    square("voyager", 500),
    square("voyager", 4000),
];

/// The specs whose work is linear in the number of cells.
const LINEAR: &[&str] = &[
    "air-conditioner",
    "chamber-of-secrets",
    "crucible",
    "guard-patrol",
    "key-maze",
    "lamp",
    "laser-phones",
    "lava-floor",
    "mirror-field",
    "reflection-on-grid",
    "reindeer-maze",
    "voyager",
    "wall-breaker",
];

/// A shape's name, its rows and columns, and those of a board with ten times the cells.
const SHAPES: &[(&str, [(usize, usize); 2])] = &[
    ("square", [(316, 316), (1000, 1000)]),
    ("one row", [(1, 100_000), (1, 1_000_000)]),
    ("one column", [(100_000, 1), (1_000_000, 1)]),
];

/// The inputs on which the specs' rewrites are timed.
const REWRITTEN: &[Input] = &[
    square("air-conditioner", 2000),
    square("beam-splitters", 1000),
    square("beaming-with-joy", 300),
    square("chamber-of-secrets", 2000),
    square("fire-net", 50),
    square("guard-patrol", 2000),
    square("hide-from-teachers", 30),
    square("lamp", 1000),
    square("laser-phones", 1000),
    square("lava-floor", 1000),
    square("light-up", 100),
    square("mirror-field", 1000),
    square("mirror-install", 1000),
    square("queens", 7),
    square("reflection-on-grid", 447),
    square("reindeer-maze", 1000),
    square("surveillance", 200),
    square("voyager", 1000),
    square("wall-breaker", 1000),
];

/// Judge-size inputs, for the sections in which fixed costs matter.
const SMALL: &[Input] =
    &[square("mirror-install", 50), square("surveillance", 8), square("lava-floor", 110), square("reindeer-maze", 141)];
/// Large inputs, for the forms of output.
const LARGE: &[Input] = &[
    square("mirror-install", 2000),
    square("air-conditioner", 2000),
    square("lava-floor", 2000),
    square("reindeer-maze", 2000),
    square("surveillance", 500),
];
/// Each form of output, and whether its flag takes a file.
const OUTPUTS: &[(&str, bool)] = &[("--show", false), ("--json", false), ("--svg", true), ("--html", true)];
const FILES: u64 = 200;

impl Input {
    const fn times(self, cases: usize) -> Self {
        Self { cases, ..self }
    }

    const fn sized(self, rows: usize, cols: usize) -> Self {
        Self { rows, cols, ..self }
    }

    fn name(self) -> String {
        let cases = if self.cases > 1 { format!(", {} cases", self.cases) } else { String::new() };
        format!("{} {} x {}{cases}", self.spec, self.rows, self.cols)
    }

    fn text(self, seed: u64) -> Vec<u8> {
        boards::input(self.spec, self.cases, self.rows, self.cols, &mut fastrand::Rng::with_seed(seed))
    }

    fn file(self, seed: u64) -> Result<PathBuf> {
        let Self { spec, cases, rows, cols } = self;
        inputs::cached(&format!("{spec}-random-{cases}x{rows}x{cols}-{seed}.txt"), || Ok(self.text(seed)))
    }

    /// A run of all the spec's goals, but for those that are not linear on a large board.
    fn run(self, spec: impl AsRef<Path>, file: &Path) -> Job {
        let job = puzzler_run(spec.as_ref()).arg(file);
        if self.spec == "guard-patrol" { job.args(["--goal", "part1"]) } else { job }
    }
}

fn main() -> ExitCode {
    support::main(|options| {
        let sections = [specs, scaling, files, edited_specs, rewritten_specs, layouts, outputs, library];
        match sections.iter().map(|section| section(options)).sum() {
            0usize => Ok(()),
            failures => Err(format!("{failures} rows failed").into()),
        }
    })
}

/// Prints a table of the rows that were asked for, and gives the number that failed.
fn section<T>(
    options: &Options,
    (key, mut table): (&str, Table),
    rows: impl IntoIterator<Item = (String, T)>,
    figures: impl Fn(T) -> Result<Vec<String>>,
) -> usize {
    let mut failures = 0;
    for (name, row) in rows.into_iter().filter(|(name, _)| options.selects(&format!("{key}/{name}"))) {
        match figures(row) {
            Ok(figures) => table.row(&name, &figures),
            Err(error) => {
                eprintln!("{name} failed: {error}");
                failures += 1;
            }
        }
    }
    failures
}

fn named(inputs: &[Input]) -> impl Iterator<Item = (String, Input)> {
    inputs.iter().map(|&input| (input.name(), input))
}

/// Both times, and how much more time and memory the second run took.
fn compare([base, other]: [Measurement; 2]) -> Vec<String> {
    let (time, memory) = (other.wall.div_duration_f64(base.wall), other.peak as f64 / base.peak as f64);
    vec![milliseconds(base.wall), milliseconds(other.wall), times(time), times(memory)]
}

fn specs(options: &Options) -> usize {
    let table = Table::new("The rest of the catalogue", &["Time ms ", "ns per cell", "Peak MB"]);
    section(options, ("specs", table), named(SPECS), |input| {
        let [run] = measure([&input.run(input.spec, &input.file(options.seed)?)], options.budget())?;
        let per_cell = run.wall.as_secs_f64() * 1e9 / (input.cases * input.rows * input.cols) as f64;
        Ok(vec![milliseconds(run.wall), format!("{per_cell:.1}"), megabytes(run.peak)])
    })
}

fn scaling(options: &Options) -> usize {
    let table = Table::new("From 100,000 cells to a million", &["Small ms", "Large ms", "Time  ", "Memory"]);
    let rows = LINEAR.iter().flat_map(|&spec| {
        SHAPES.iter().map(move |(shape, sizes)| {
            (format!("{spec}, {shape}"), sizes.map(|(rows, cols)| square(spec, 1).sized(rows, cols)))
        })
    });
    section(options, ("scaling", table), rows, |inputs| {
        let [small, large] = inputs.map(|input| input.file(options.seed).map(|file| input.run(input.spec, &file)));
        Ok(compare(measure([&small?, &large?], options.budget())?))
    })
}

fn files(options: &Options) -> usize {
    let table =
        Table::new(&format!("{FILES} files in one call"), &["One file ms", "All ms ", "One thread ms", "ms per file"]);
    section(options, ("files", table), named(SMALL), |input| {
        let files = (0..FILES).map(|index| input.file(options.seed + index)).collect::<Result<Vec<_>>>()?;
        let (one, all) = (puzzler_run(input.spec).arg(&files[0]), puzzler_run(input.spec).args(&files));
        let runs = measure([&one, &all, &all.clone().args(["--threads", "1"])], options.budget())?;
        check_agreement(&runs[1..])?;
        let [one, all, alone] = runs.map(|run| run.wall);
        Ok([one, all, alone, all / FILES as u32].map(milliseconds).into())
    })
}

fn bundled_spec(name: &str) -> Result<&'static str> {
    Ok(Spec::catalogue().find(|&(bundled, _)| bundled == name).ok_or("there is no such spec")?.1)
}

fn edited_specs(options: &Options) -> usize {
    let table = Table::new("Edited specs", &["Bundled ms", "Edited ms", "Time  ", "Memory"]);
    let rows = VARIANTS.iter().map(|variant| (format!("{}, {}", variant.spec, variant.name), variant));
    section(options, ("variants", table), rows, |variant| {
        let (input, folder) = (square(variant.spec, variants::SIDE), tempfile::tempdir()?);
        let [spec, file] = ["edited.puz", "edited.txt"].map(|name| folder.path().join(name));
        std::fs::write(&spec, variant.spec_from(bundled_spec(variant.spec)?)?)?;
        std::fs::write(&file, variant.input_from(input.text(options.seed)))?;
        let bundled = input.run(input.spec, &input.file(options.seed)?);
        Ok(compare(measure([&bundled, &input.run(spec, &file)], options.budget())?))
    })
}

fn rewritten_specs(options: &Options) -> usize {
    let table = Table::new("Specs written another way", &["Bundled ms", "Rewritten ms", "Time  ", "Memory"]);
    let rows = REWRITTEN.iter().flat_map(|&input| {
        let rewrites = rewrites::of(input.spec, bundled_spec(input.spec).unwrap_or_default());
        rewrites.into_iter().map(move |rewrite| (format!("{}, {}", input.spec, rewrite.name), (input, rewrite)))
    });
    let ratios = RefCell::new(Vec::new());
    let failures = section(options, ("rewrites", table), rows, |(input, rewrite)| {
        let folder = tempfile::tempdir()?;
        let [spec, file] = ["rewritten.puz", "rewritten.txt"].map(|name| folder.path().join(name));
        std::fs::write(&spec, &rewrite.text)?;
        std::fs::write(&file, rewrite.input_from(input.text(options.seed)))?;
        let bundled = input.run(input.spec, &input.file(options.seed)?);
        let runs = measure([&bundled, &input.run(spec, &file)], options.budget())?;
        // Which solution is drawn is left open.
        if !["light-up", "beaming-with-joy"].contains(&input.spec) {
            check_agreement(&runs)?;
        }
        ratios.borrow_mut().push((runs[1].wall.div_duration_f64(runs[0].wall), input.spec, rewrite.name));
        Ok(compare(runs))
    });
    if let Some((ratio, spec, name)) = ratios.take().into_iter().max_by(|one, other| one.0.total_cmp(&other.0)) {
        println!("\nThe worst ratio is {}: {spec}, {name}.", times(ratio));
    }
    failures
}

fn layouts(options: &Options) -> usize {
    let table = Table::new("Other layouts of one input", &["Plain ms", "Other ms", "Time  ", "Memory"]);
    let rows = LAYOUTS
        .iter()
        .map(|&(name, spec, old, new)| (format!("{spec}, {name}"), (square(spec, variants::SIDE), old, new)));
    section(options, ("layouts", table), rows, |(input, old, new)| {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, String::from_utf8(input.text(options.seed))?.replace(old, new))?;
        let plain = input.run(input.spec, &input.file(options.seed)?);
        let runs = measure([&plain, &input.run(input.spec, file.path())], options.budget())?;
        check_agreement(&runs)?;
        Ok(compare(runs))
    })
}

fn outputs(options: &Options) -> usize {
    let table = Table::new("Forms of output", &["Plain ms", "Other ms", "Time  ", "Memory"]);
    let inputs = named(SMALL).chain(named(LARGE));
    let rows = inputs
        .flat_map(|(name, input)| OUTPUTS.iter().map(move |&form| (format!("{name}, {}", form.0), (input, form))));
    section(options, ("outputs", table), rows, |(input, (flag, takes_file))| {
        let (plain, folder) = (input.run(input.spec, &input.file(options.seed)?), tempfile::tempdir()?);
        let other = plain.clone().arg(flag).args(takes_file.then(|| folder.path().join(flag.replace("--", "output."))));
        Ok(compare(measure([&plain, &other], options.budget())?))
    })
}

fn library(options: &Options) -> usize {
    let table = Table::new("The library, in process", &["Spec::parse ms", "Spec::solve ms", "Process ms"]);
    section(
        options,
        ("library", table),
        named(SMALL).chain(named(const { &[square("mirror-install", 2000)] })),
        |input| {
            let (source, grid) = (bundled_spec(input.spec)?, String::from_utf8(input.text(options.seed))?);
            let (spec, parse) = median_time(|| Spec::parse(input.spec, source))?;
            let (answer, solve) = median_time(|| spec.solve(grid.as_str()))?;
            let [process] = measure([&input.run(input.spec, &input.file(options.seed)?)], options.budget())?;
            if answer != process.answer {
                return Err("the library and the command disagree".into());
            }
            Ok([parse, solve, process.wall].map(milliseconds).into())
        },
    )
}

fn median_time<T>(work: impl Fn() -> puzzler::Result<T>) -> Result<(T, Duration)> {
    let mut times = [Duration::ZERO; 21];
    for time in &mut times {
        let started = Instant::now();
        std::hint::black_box(work()?);
        *time = started.elapsed();
    }
    times.sort();
    Ok((work()?, times[times.len() / 2]))
}
