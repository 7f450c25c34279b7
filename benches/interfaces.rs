//! Times each way of getting an answer, on a small and a large board from each part of the language: the command's
//! plain answer, its other forms of output, and the library in process.
//!
//!     cargo bench --bench interfaces
//!     cargo bench --bench interfaces -- blizzards life --seed 7

#[path = "catalogue/boards.rs"]
mod boards;
pub mod support;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use puzzler::Spec;
use support::process::measure;
use support::table::{Table, milliseconds};
use support::{Options, Result, inputs, puzzler, puzzler_run};

/// Where a row's boards come from.
#[derive(Clone, Copy)]
enum Maker {
    /// One of yardstick's families.
    Yardstick(&'static str),
    /// The random boards of the `catalogue` benchmark.
    Random,
    /// `puzzler gen --unique`.
    Generator,
}

/// Each spec, with the sizes of its small and its large board.
const ROWS: &[(&str, Maker, [usize; 2])] = &[
    ("mirror-install", Maker::Yardstick("dense"), [50, 2000]),
    ("air-conditioner", Maker::Yardstick("mirrors"), [100, 2000]),
    ("lava-floor", Maker::Yardstick("classic"), [110, 1000]),
    ("reindeer-maze", Maker::Yardstick("classic"), [141, 2000]),
    ("surveillance", Maker::Yardstick("office"), [8, 500]),
    ("key-maze", Maker::Random, [50, 1000]),
    ("garden-fences", Maker::Yardstick("classic"), [140, 1000]),
    ("distance-map", Maker::Yardstick("maze"), [100, 1000]),
    ("treetops", Maker::Yardstick("classic"), [99, 1000]),
    ("teleporters", Maker::Yardstick("open"), [100, 1000]),
    ("blizzards", Maker::Yardstick("square"), [30, 300]),
    ("slitherlink", Maker::Generator, [7, 15]),
    ("nonogram", Maker::Generator, [10, 25]),
    ("life", Maker::Yardstick("soup"), [100, 1000]),
    ("tilting-rocks", Maker::Yardstick("classic"), [100, 300]),
    ("marbles", Maker::Yardstick("open"), [10, 500]),
    ("rush-hour", Maker::Yardstick("crowded"), [5, 50]),
];
const COLUMNS: &[&str] = &["Plain ms", "`--show`", "`--json`", "`--svg`", "`--html`", "`Spec::parse`", "`Spec::solve`"];
const RUNS_IN_PROCESS: usize = 5;

fn main() -> ExitCode {
    support::main(|options| {
        let (yardstick, mut table) = (support::build_yardstick()?, Table::new("Each interface", COLUMNS));
        for &(spec, maker, sizes) in ROWS.iter().filter(|(spec, ..)| options.selects(spec)) {
            for size in sizes {
                let file = maker.input(&yardstick, spec, size, options.seed)?;
                table.row(&format!("{spec} {size}"), &times(spec, &file, options)?.map(milliseconds));
            }
        }
        Ok(())
    })
}

impl Maker {
    fn input(self, yardstick: &Path, spec: &str, size: usize, seed: u64) -> Result<PathBuf> {
        match self {
            Self::Yardstick(family) => inputs::from_yardstick(yardstick, spec, family, size, seed),
            Self::Random => inputs::cached(&format!("{spec}-random-1x{size}x{size}-{seed}.txt"), || {
                Ok(boards::input(spec, 1, size, size, &mut fastrand::Rng::with_seed(seed)))
            }),
            Self::Generator => inputs::cached(&format!("{spec}-unique-{size}-{seed}.txt"), || {
                let job = puzzler().args(["gen", spec, "--unique", "--size", &format!("{size}x{size}")]);
                job.args(["--seed", &seed.to_string()]).output()
            }),
        }
    }
}

/// One for each of [`COLUMNS`].
fn times(name: &str, file: &Path, options: &Options) -> Result<[Duration; 7]> {
    let (plain, folder) = (puzzler_run(name).arg(file), tempfile::tempdir()?);
    let printing = |flag| plain.clone().arg(flag);
    let saving = |flag, file| printing(flag).arg(folder.path().join(file));
    let forms = [printing("--show"), printing("--json"), saving("--svg", "out.svg"), saving("--html", "out.html")];
    let [plain, show, json, svg, html] =
        measure([&plain, &forms[0], &forms[1], &forms[2], &forms[3]], options.budget())?;

    let (_, source) = Spec::catalogue().find(|&(bundled, _)| bundled == name).ok_or("there is no such spec")?;
    let grid = std::fs::read_to_string(file)?;
    let (spec, parse) = median_time(|| Spec::parse(name, source))?;
    let (answer, solve) = median_time(|| spec.solve(grid.as_str()))?;
    if answer != plain.answer {
        return Err(format!("the library and the command disagree on {}", file.display()).into());
    }
    Ok([plain.wall, show.wall, json.wall, svg.wall, html.wall, parse, solve])
}

fn median_time<T>(work: impl Fn() -> puzzler::Result<T>) -> Result<(T, Duration)> {
    let mut times = [Duration::ZERO; RUNS_IN_PROCESS];
    for time in &mut times {
        let started = Instant::now();
        std::hint::black_box(work()?);
        *time = started.elapsed();
    }
    times.sort();
    Ok((work()?, times[times.len() / 2]))
}
