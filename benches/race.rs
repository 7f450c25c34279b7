//! The race against `benches/yardstick`, a set of solvers written by hand for one puzzle each.
//!
//!     cargo bench --bench race                            # every row
//!     cargo bench --bench race -- beams/crucible --seed 7 # some rows, on fresh inputs
//!
//! Times are of the whole process: medians of alternating runs. A ratio above 1 is in puzzler's
//! favour. The benchmark fails if two programs disagree on an answer.

pub mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use support::process::{Job, check_agreement, measure};
use support::table::{Table, megabytes, milliseconds, times};
use support::{Options, Result, geometric_mean, inputs};

/// A problem, the goal to run if it has several, and the side of its boards.
type Event = (&'static str, Option<&'static str>, usize);

const BEAMS: &[Event] = &[
    ("mirror-install", None, 2000),
    ("air-conditioner", None, 4000),
    ("laser-phones", None, 2000),
    ("chamber-of-secrets", None, 5000),
    ("lava-floor", Some("part1"), 2000),
    ("lava-floor", Some("part2"), 2000),
    ("crucible", Some("part1"), 1000),
    ("crucible", Some("part2"), 1000),
    ("guard-patrol", Some("part1"), 4000),
    ("guard-patrol", Some("part2"), 700),
    ("reindeer-maze", Some("part1"), 2000),
    ("reindeer-maze", Some("part2"), 2000),
    ("wall-breaker", None, 2000),
];

const CONTEST: &[Event] = &[
    ("paintings", None, 3000),
    ("tomatoes", None, 2000),
    ("fire-escape", None, 2000),
    ("distance-map", None, 2000),
    ("bigger-shape", None, 3000),
    ("garden-fences", Some("part1"), 2000),
    ("garden-fences", Some("part2"), 2000),
    ("blizzards", Some("part1"), 1200),
    ("blizzards", Some("part2"), 1200),
    ("treetops", Some("part1"), 4000),
    ("treetops", Some("part2"), 4000),
    ("teleporters", None, 2500),
    ("grid-paths", None, 5000),
];

/// yardstick answers this by a formula, with no search, so it has no part in a mean.
const FORMULA: &[Event] = &[("knight-distances", None, 3000)];

const MOVING: &[Event] = &[
    ("life", Some("part1"), 3000),
    ("life", Some("part2"), 3000),
    ("seating", Some("part1"), 1500),
    ("seating", Some("part2"), 1500),
    ("tilting-rocks", Some("part1"), 5000),
    ("tilting-rocks", Some("part2"), 500),
    ("marbles", None, 4000),
    ("sokoban", None, 20),
    ("rush-hour", None, 50),
    ("sliding-tiles", None, 100),
];

/// The largest boards that the problems' own judges use.
const JUDGE: &[Event] = &[
    ("mirror-install", None, 50),
    ("surveillance", None, 8),
    ("air-conditioner", None, 2000),
    ("laser-phones", None, 100),
    ("chamber-of-secrets", None, 1000),
    ("lava-floor", Some("part1"), 110),
    ("lava-floor", Some("part2"), 110),
    ("crucible", Some("part1"), 141),
    ("crucible", Some("part2"), 141),
    ("guard-patrol", Some("part1"), 130),
    ("guard-patrol", Some("part2"), 130),
    ("reindeer-maze", Some("part1"), 141),
    ("reindeer-maze", Some("part2"), 141),
    ("wall-breaker", None, 1000),
];

/// The routes again, by the general method that takes them when no kernel does.
const GENERAL: &[Event] = &[
    ("crucible", Some("part1"), 1000),
    ("crucible", Some("part2"), 1000),
    ("reindeer-maze", Some("part1"), 2000),
    ("reindeer-maze", Some("part2"), 2000),
    ("wall-breaker", None, 2000),
    ("teleporters", None, 2500),
    ("fire-escape", None, 2000),
    ("grid-paths", None, 5000),
];

fn general_method(problem: &str) -> &'static str {
    if problem == "grid-paths" { "route-scan" } else { "route-table" }
}

const PIPE: &[Event] = &[
    ("mirror-install", None, 2000),
    ("air-conditioner", None, 4000),
    ("chamber-of-secrets", None, 5000),
    ("lava-floor", Some("part1"), 2000),
];

const SECTIONS: [(&str, &str, &[Event]); 3] = [
    ("beams", "Beams and routes", BEAMS),
    ("contest", "Regions, distances and sight", CONTEST),
    ("moving", "Moving things", MOVING),
];

/// The problems whose rows get a mean of their own.
const HEADLINE: [&str; 2] = ["mirror-install", "air-conditioner"];

const DUEL_COLUMNS: &[&str] =
    &["yardstick ms", "puzzler ms", "Ratio ", "One thread", "CPU ratio", "yardstick MB", "puzzler MB"];

fn main() -> ExitCode {
    support::main(|options| {
        let yardstick = support::build_yardstick()?;
        let listing = String::from_utf8(Job::new(&yardstick).arg("list").output()?)?;
        let mut race = Race { options, yardstick, listing, failures: 0 };
        for (section, title, events) in SECTIONS {
            summarise(&race.duels(title, &race.rows(section, events, usize::MAX)));
        }
        let general = race.rows("general", GENERAL, usize::MAX).into_iter();
        let general: Vec<_> = general.map(|row| Row { method: Some(general_method(row.event.0)), ..row }).collect();
        summarise(&race.duels("Routes with no special kernel", &general));
        race.duels("Against a formula", &race.rows("formula", FORMULA, usize::MAX));
        race.duels("Judge-size boards", &race.rows("judge", JUDGE, 1));
        race.pipes(&race.rows("pipe", PIPE, 1));
        match race.failures {
            0 => Ok(()),
            failures => Err(format!("{failures} rows failed").into()),
        }
    })
}

struct Row {
    name: String,
    event: Event,
    family: String,
    /// The method to force.
    method: Option<&'static str>,
}

impl Row {
    fn puzzler(&self) -> Job {
        let (problem, goal, _) = self.event;
        // yardstick's one answer for Sokoban is the fewest pushes.
        let goal = goal.or((problem == "sokoban").then_some("pushes"));
        let job = support::puzzler_run(problem).args(goal.into_iter().flat_map(|goal| ["--goal", goal]));
        job.args(self.method.into_iter().flat_map(|method| ["--engine", method]))
    }
}

/// How many times as fast as yardstick puzzler was on one row.
struct Score {
    problem: &'static str,
    wall: f64,
    one_thread: f64,
    cpu: f64,
}

struct Race<'a> {
    options: &'a Options,
    yardstick: PathBuf,
    /// The output of `yardstick list`: lines of `PROBLEM: FAMILY ... (goals: ...)`.
    listing: String,
    failures: usize,
}

impl Race<'_> {
    /// The rows asked for, out of the first `families` families of each event.
    fn rows(&self, section: &str, events: &[Event], families: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        for &event @ (problem, goal, size) in events {
            let line = self.listing.lines().find_map(|line| line.strip_prefix(problem)?.strip_prefix(':'));
            let words = line.unwrap_or_default().split_whitespace();
            for family in words.take_while(|word| !word.starts_with('(')).take(families) {
                let goal = goal.map(|goal| format!("/{goal}")).unwrap_or_default();
                let name = format!("{problem}{goal}/{family} {size}");
                if self.options.selects(&format!("{section}/{name}")) {
                    rows.push(Row { name, event, family: family.into(), method: None });
                }
            }
        }
        rows
    }

    fn input(&self, row: &Row) -> Result<PathBuf> {
        let (problem, _, size) = row.event;
        inputs::from_yardstick(&self.yardstick, problem, &row.family, size, self.options.seed)
    }

    fn duels(&mut self, title: &str, rows: &[Row]) -> Vec<Score> {
        let mut table = Table::new(title, DUEL_COLUMNS);
        let score = |row| self.duel(row, &mut table).map_err(|error| self.fail(row, &*error)).ok();
        rows.iter().filter_map(score).collect()
    }

    fn duel(&self, row: &Row, table: &mut Table) -> Result<Score> {
        let (problem, goal, _) = row.event;
        let input = self.input(row)?;
        let theirs = Job::new(&self.yardstick).args(["solve", problem]).args(goal).arg(&input);
        let ours = row.puzzler().arg(&input);
        let alone = ours.clone().args(["--threads", "1"]);
        let measurements = measure([&theirs, &ours, &alone], self.options.budget())?;
        check_agreement(&measurements)?;
        let [theirs, ours, alone] = measurements;
        let score = Score {
            problem,
            wall: theirs.wall.div_duration_f64(ours.wall),
            one_thread: theirs.wall.div_duration_f64(alone.wall),
            cpu: theirs.cpu.div_duration_f64(ours.cpu),
        };
        let figures = [
            milliseconds(theirs.wall),
            milliseconds(ours.wall),
            times(score.wall),
            times(score.one_thread),
            times(score.cpu),
            megabytes(theirs.peak),
            megabytes(ours.peak),
        ];
        table.row(&row.name, &figures);
        Ok(score)
    }

    fn pipes(&mut self, rows: &[Row]) {
        let columns = ["File ms", "Pipe ms", "Pipe alone ms", "Pipe / (file + pipe alone)"];
        let mut table = Table::new("Standard input from a pipe", &columns);
        for row in rows {
            if let Err(error) = self.pipe(row, &mut table) {
                self.fail(row, &*error);
            }
        }
    }

    fn pipe(&self, row: &Row, table: &mut Table) -> Result<()> {
        let input = self.input(row)?;
        let (file, pipe) = (row.puzzler().arg(&input), row.puzzler().piped_from(&input));
        let drain = Job::new("wc").arg("-c").piped_from(&input);
        let measurements = measure([&file, &pipe, &drain], self.options.budget())?;
        check_agreement(&measurements[..2])?;
        let [file, pipe, drain] = measurements.map(|measurement| measurement.wall);
        let excess = times(pipe.div_duration_f64(file + drain));
        table.row(&row.name, &[milliseconds(file), milliseconds(pipe), milliseconds(drain), excess]);
        Ok(())
    }

    fn fail(&mut self, row: &Row, error: &dyn std::error::Error) {
        eprintln!("{} failed: {error}", row.name);
        self.failures += 1;
    }
}

fn summarise(scores: &[Score]) {
    let mut table = Table::new("Geometric means", &["Rows", "Ratio ", "One thread", "CPU ratio", "Worst row"]);
    let mut line = |name: &str, belongs: &dyn Fn(&str) -> bool| {
        let group: Vec<&Score> = scores.iter().filter(|score| belongs(score.problem)).collect();
        let mean = |ratio: fn(&&Score) -> f64| times(geometric_mean(&group.iter().map(ratio).collect::<Vec<_>>()));
        if let Some(worst) = group.iter().map(|score| score.wall).reduce(f64::min) {
            let [wall, one_thread, cpu] =
                [mean(|score| score.wall), mean(|score| score.one_thread), mean(|score| score.cpu)];
            table.row(name, &[group.len().to_string(), wall, one_thread, cpu, times(worst)]);
        }
    };
    for group in scores.chunk_by(|one, other| one.problem == other.problem) {
        line(group[0].problem, &|problem| problem == group[0].problem);
    }
    line(&HEADLINE.join(" and "), &|problem| HEADLINE.contains(&problem));
    line("all rows", &|_| true);
}
