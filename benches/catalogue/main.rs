//! Times what the race leaves out: every bundled spec, growth with size and shape, many files,
//! edited specs, cliffs, what each method earns, and other layouts of the input.
//!
//!     cargo bench --bench catalogue
//!     cargo bench --bench catalogue -- scaling/ variants/crucible --seed 7
//!
//! The sections are `specs`, `scaling`, `files`, `variants`, `rewrites`, `cliffs`, `methods` and `layouts`.

mod boards;
mod cliffs;
mod methods;
#[expect(dead_code, reason = "only the test of these rewrites reads their methods")]
mod rewrites;
#[path = "../support/mod.rs"]
pub mod support;
mod variants;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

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
    "bigger-shape",
    "chamber-of-secrets",
    "crucible",
    "distance-map",
    "fire-escape",
    "garden-fences",
    "guard-patrol",
    "key-maze",
    "lamp",
    "laser-phones",
    "lava-floor",
    "mirror-field",
    "paintings",
    "reflection-on-grid",
    "reindeer-maze",
    "teleporters",
    "tomatoes",
    "treetops",
    "voyager",
    "wall-breaker",
];
/// The specs that are timed on square boards alone, since they have no meaning on one row or one column.
const SQUARE_ONLY: &[&str] = &["blizzards", "grid-paths", "knight-distances"];

/// A shape's name, its rows and columns, and those of a board with ten times the cells.
const SHAPES: &[(&str, [(usize, usize); 2])] = &[
    ("square", [(316, 316), (1000, 1000)]),
    ("one row", [(1, 100_000), (1, 1_000_000)]),
    ("one column", [(100_000, 1), (1_000_000, 1)]),
];

/// The inputs on which the rewrites of these specs are timed. Other specs take theirs from elsewhere.
const REWRITTEN: &[Input] = &[
    square("air-conditioner", 2000),
    square("beam-splitters", 1000),
    square("beaming-with-joy", 300),
    square("chamber-of-secrets", 2000),
    square("crucible", 1000),
    square("fire-net", 50),
    square("guard-patrol", 2000),
    square("hide-from-teachers", 30),
    square("key-maze", 500),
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

/// More of those inputs, as a spec, a family of yardstick's and a side.
const FROM_YARDSTICK: &[(&str, &str, usize)] = &[
    ("bigger-shape", "noise", 1000),
    ("blizzards", "classic", 300),
    ("distance-map", "rubble", 1000),
    ("fire-escape", "open", 1000),
    ("garden-fences", "classic", 1000),
    ("grid-paths", "open", 2000),
    ("knight-distances", "board", 1000),
    ("life", "soup", 1000),
    ("marbles", "open", 1000),
    ("paintings", "noise", 1000),
    ("seating", "classic", 500),
    ("teleporters", "open", 1000),
    ("tilting-rocks", "classic", 300),
    ("tomatoes", "rubble", 1000),
    ("treetops", "classic", 1000),
];

/// Judge-size inputs, for the sections in which fixed costs matter.
const SMALL: &[Input] =
    &[square("mirror-install", 50), square("surveillance", 8), square("lava-floor", 110), square("reindeer-maze", 141)];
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
        run_of(self.spec, spec, file)
    }
}

/// [`Input::run`], given the name of the bundled spec.
fn run_of(name: &str, spec: impl AsRef<Path>, file: &Path) -> Job {
    let job = puzzler_run(spec.as_ref()).arg(file);
    if name == "guard-patrol" { job.args(["--goal", "part1"]) } else { job }
}

/// An input for any bundled spec: a random one, or else the case of median size in `PUZZLER_CASES`, or else its example.
fn input_for(spec: &str, seed: u64) -> Result<PathBuf> {
    if let Some(input) = REWRITTEN.iter().find(|input| input.spec == spec) {
        return input.file(seed);
    }
    if let Some(&(_, family, side)) = FROM_YARDSTICK.iter().find(|row| row.0 == spec) {
        return inputs::from_yardstick(&support::build_yardstick()?, spec, family, side, seed);
    }
    let root = std::env::var_os("PUZZLER_CASES").map(PathBuf::from);
    let folders =
        root.iter().flat_map(|root| ["contest", "moving", "pencil"].map(|family| root.join(family).join(spec)));
    let files = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten().map(|entry| entry.path());
    let mut cases: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|own| own == "in")).collect();
    cases.sort_by_cached_key(|path| (path.metadata().map_or(0, |file| file.len()), path.clone()));
    let example = || Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grids").join(spec).join("small.txt");
    Ok(cases.get(cases.len() / 2).cloned().unwrap_or_else(example))
}

fn main() -> ExitCode {
    if let Some(served) = cliffs::plain::serve() {
        return served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    support::main(|options| {
        let sections =
            [specs, scaling, files, edited_specs, rewritten_specs, cliffs::cliffs, methods::methods, layouts];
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

/// Both times, and how much more time, CPU time and memory the second run took.
fn compare([base, other]: [Measurement; 2]) -> Vec<String> {
    let (time, memory) = (other.wall.div_duration_f64(base.wall), other.peak as f64 / base.peak as f64);
    vec![
        milliseconds(base.wall),
        milliseconds(other.wall),
        times(time),
        times(other.cpu.div_duration_f64(base.cpu)),
        times(memory),
    ]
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
    let table = Table::new("From 100,000 cells to a million", &["Small ms", "Large ms", "Time  ", "CPU   ", "Memory"]);
    let specs = LINEAR.iter().map(|spec| (spec, SHAPES)).chain(SQUARE_ONLY.iter().map(|spec| (spec, &SHAPES[..1])));
    let rows = specs.flat_map(|(&spec, shapes)| {
        shapes.iter().map(move |(shape, sizes)| {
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
    let table = Table::new("Edited specs", &["Bundled ms", "Edited ms", "Time  ", "CPU   ", "Memory"]);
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
    let table = Table::new("Specs written another way", &["Bundled ms", "Rewritten ms", "Time  ", "CPU   ", "Memory"]);
    let rows = Spec::catalogue().flat_map(|(name, text)| {
        rewrites::of(name, text).into_iter().map(move |rewrite| (format!("{name}, {}", rewrite.name), (name, rewrite)))
    });
    let ratios = RefCell::new(Vec::new());
    let failures = section(options, ("rewrites", table), rows, |(name, rewrite)| {
        let (folder, input) = (tempfile::tempdir()?, input_for(name, options.seed)?);
        let [spec, file] = ["rewritten.puz", "rewritten.txt"].map(|name| folder.path().join(name));
        std::fs::write(&spec, &rewrite.text)?;
        std::fs::write(&file, rewrite.input_from(std::fs::read(&input)?))?;
        let runs = measure([&run_of(name, name, &input), &run_of(name, spec, &file)], options.budget())?;
        // Which solution is drawn is left open.
        if !["light-up", "beaming-with-joy"].contains(&name) {
            check_agreement(&runs)?;
        }
        ratios.borrow_mut().push((runs[1].cpu.div_duration_f64(runs[0].cpu), name, rewrite.name));
        Ok(compare(runs))
    });
    if let Some((ratio, spec, name)) = ratios.take().into_iter().max_by(|one, other| one.0.total_cmp(&other.0)) {
        println!("\nThe worst ratio of CPU times is {}: {spec}, {name}.", times(ratio));
    }
    failures
}

fn layouts(options: &Options) -> usize {
    let table = Table::new("Other layouts of one input", &["Plain ms", "Other ms", "Time  ", "CPU   ", "Memory"]);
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
