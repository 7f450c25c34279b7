//! What each method earns: its time on a goal that it takes by default, against that of the next method that would.
//!
//! A method stays only if some row shows it to be twice as fast.

use std::path::PathBuf;

use puzzler::Spec;

use crate::cliffs::{Board, CLIFFS};
use crate::support::process::{check_agreement, measure};
use crate::support::table::{Table, milliseconds, times};
use crate::support::{Options, Result, build_yardstick, inputs, puzzler_run};
use crate::{bundled_spec, rewrites, section, square};

struct Contest {
    method: &'static str,
    next: &'static str,
    /// A bundled spec or a cliff, and pairs of old and new text.
    spec: &'static str,
    edits: &'static [(&'static str, &'static str)],
    goal: Option<&'static str>,
    board: Source,
}

enum Source {
    /// A family of the spec's boards, and a side.
    Yardstick(&'static str, usize),
    Random(usize),
    Drawn(Board),
}

const fn contest(method: &'static str, next: &'static str, spec: &'static str, board: Source) -> Contest {
    Contest { method, next, spec, edits: &[], goal: None, board }
}

const CONTESTS: &[Contest] = {
    use Source::{Drawn, Random, Yardstick};
    const fn rubble(side: usize) -> Source {
        Drawn(Board::Square(side, ".........#", "SE"))
    }
    &[
        contest("walk", "route-states", "guard-patrol", Yardstick("spiral", 1000))
            .edited(&[("count(visited)", "distance")])
            .on("part1"),
        contest("fill", "flood", "largest-island", rubble(1000)).edited(&[("any floor", "e"), ("maximize ", "")]),
        contest("steps", "flood", "air-conditioner", Yardstick("mirrors", 6000)),
        contest("flood", "route-table", "lava-floor", Yardstick("sparse", 2000)).on("part1"),
        contest("census", "route-graph", "lava-floor", Yardstick("classic", 1000))
            .edited(&[("  count(visited)", " loops")])
            .on("part1"),
        contest("route-sums", "route-scan", "grid-paths", Yardstick("open", 2000)),
        contest("route-scan", "census", "grid-paths", Yardstick("open", 500))
            .edited(&[("trap: block", "trap: { down }")]),
        contest("route-waves", "route-table", "wall-breaker", Yardstick("sparse", 1000)),
        contest("route-turns", "route-table", "reindeer-maze", Yardstick("open", 1000)).on("part1"),
        contest("route-runs", "route-table", "crucible", Yardstick("classic", 1000)).on("part2"),
        contest("route-breadth", "route-table", "teleporters", Yardstick("open", 1000)),
        contest("route-clock", "route-states", "moving-hazard", rubble(300)),
        contest("route-layers", "route-table", "key-maze", Random(1000)).edited(&[
            ("keys: set of 1..6", "n: 0..31"),
            ("keys += value", "n = (n + value) % 32"),
            ("value in keys", "n % 8 >= value"),
            ("finish at exit", "finish at exit if n == 5"),
        ]),
        contest("route-table", "route-states", "crucible", Yardstick("classic", 300))
            .edited(&[("turn left, ", "")])
            .on("part2"),
        contest("route-corridors", "route-states", "all-keys", Drawn(Board::Vault(61, 20))),
        contest("route-tolls", "route-states", "routes-modulo", rubble(1000))
            .edited(&[("right, down", "right, down cost row * col % 71"), ("routes % 1000000007", "distance")]),
        contest("route-gains", "route-sets", "routes-modulo", rubble(200)).edited(&[
            ("moves { right, down }", "register sum: 0..99999\nmoves { right, down then sum += row * col % 71 }"),
            ("routes % 1000000007", "highest(sum)"),
        ]),
        contest("route-sets", "route-states", "routes-modulo", rubble(50)).edited(&[
            ("moves { right, down }", "register sum: 0..9999\nmoves { right, down then sum += row * col % 71 }"),
            ("routes % 1000000007", "lowest(abs(sum - 3000))"),
        ]),
        contest("route-starts", "enumerate", "farthest-start", rubble(60)),
        contest("route-openings", "enumerate", "place1-find", Drawn(Board::Square(100, ".#", "SE"))),
        contest("route-blockers", "enumerate", "place1-find", rubble(60)).edited(&[
            ("pass on wall", "block on floor"),
            (r#"find where finishes prints "YES" else "NO""#, "maximize distance where finishes"),
        ]),
        contest("priced-tiles", "priced-sides", "mirror-install", Yardstick("dense", 2000)),
        contest("priced-sides", "priced-branch", "mirror-install", Random(300))
            .edited(&[("backslash price 1", "backslash price 2")]),
        contest("priced-branch", "constraint", "mirror-install", Random(16))
            .edited(&[("'.' floor: pass", "'.' floor: pass if row + col > 0")]),
        contest("starts", "enumerate", "lava-floor", Yardstick("classic", 300)).on("part2"),
        contest("emitter", "enumerate", "lamp", Random(100)),
        contest("contacts", "enumerate", "guard-patrol", Yardstick("classic", 130))
            .edited(&[("count solutions where loops", "maximize count(visited)")])
            .on("part2"),
        contest("greedy", "constraint", "recolour", Drawn(Board::Square(300, "ABCD", "")))
            .edited(&[("find else", "find prints \"found\" else")]),
        contest("detour", "enumerate", "guard-patrol", Yardstick("classic", 130)).on("part2"),
        contest("merge-split", "enumerate", "bigger-shape", Yardstick("noise", 100)).edited(&[
            ("shape = region(one)", "piece new = pass\nplace 1 new on zero\nshape = region(one or new)"),
            ("max(zero: 1 + sum(each shape in adjacent: count(same shape)))", "maximize max(count(same shape))"),
        ]),
        contest("shapes", "constraint", "bigger-shape", Yardstick("noise", 12)).edited(&[
            ("shape = region(one)", "piece tile = pass\nplace 4 tile on true\nrequire connected(tile)"),
            (
                "max(zero: 1 + sum(each shape in adjacent: count(same shape)))",
                "maximize sum(tile: value * (row * col % 7))",
            ),
        ]),
    ]
};

impl Contest {
    const fn edited(self, edits: &'static [(&'static str, &'static str)]) -> Self {
        Self { edits, ..self }
    }

    const fn on(self, goal: &'static str) -> Self {
        Self { goal: Some(goal), ..self }
    }

    fn text(&self) -> Result<String> {
        let cliff = CLIFFS.iter().find(|cliff| cliff.name == self.spec);
        Ok(rewrites::replaced(cliff.map_or_else(|| bundled_spec(self.spec), |cliff| Ok(cliff.spec))?, self.edits))
    }

    fn input(&self, seed: u64) -> Result<PathBuf> {
        match self.board {
            Source::Yardstick(family, side) => {
                inputs::from_yardstick(&build_yardstick()?, self.spec, family, side, seed)
            }
            Source::Random(side) => square(self.spec, side).file(seed),
            Source::Drawn(board) => board.file(seed),
        }
    }

    /// Fails unless a method does some of the work when it is, or else is not, asked for.
    fn confirm(&self, method: &str, is_forced: bool, input: &str) -> Result<()> {
        let (mut options, mut is_used) = (puzzler::Options::default(), false);
        (options.goal, options.method) = (self.goal.map(Into::into), is_forced.then(|| method.into()));
        Spec::parse(self.spec, &self.text()?)?.run(input, &options, |answer| {
            is_used |= answer.methods().contains(&method);
            Ok(())
        })?;
        if is_used { Ok(()) } else { Err(format!("`{method}` did not take it").into()) }
    }
}

pub fn methods(options: &Options) -> usize {
    let table =
        Table::new("Methods, in CPU time on one thread", &["The next method", "Its ms  ", "Own ms ", "Earns   "]);
    let rows = CONTESTS.iter().map(|contest| (format!("{}, on {}", contest.method, contest.spec), contest));
    section(options, ("methods", table), rows, |contest| {
        let (spec, input) = (tempfile::Builder::new().suffix(".puz").tempfile()?, contest.input(options.seed)?);
        let board = std::fs::read_to_string(&input)?;
        contest.confirm(contest.method, false, &board)?;
        contest.confirm(contest.next, true, &board)?;
        std::fs::write(&spec, contest.text()?)?;
        let own = puzzler_run(spec.path()).arg(&input).args(["--threads", "1"]);
        let own = own.args(contest.goal.into_iter().flat_map(|goal| ["--goal", goal]));
        let runs = measure([&own.clone().args(["--engine", contest.next]), &own], options.budget())?;
        check_agreement(&runs)?;
        let [next, own] = runs.map(|run| run.cpu);
        Ok(vec![contest.next.into(), milliseconds(next), milliseconds(own), times(next.div_duration_f64(own))])
    })
}
