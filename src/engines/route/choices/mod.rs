//! Goals whose choices matter only through what is traced, which for most of these is `distance` and `finishes`.

pub mod blockers;
mod branching;
pub mod contacts;
pub mod openings;
pub mod starts;

use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Halt};
use crate::language::rules::{Arithmetic, Atom, Expr, Locator, Measure, Mover, Needs, Question, Row, TileId, Value};
use crate::meaning::{Config, Outcome, Problem, Request};

fn goal_mentions(problem: &Problem, mut test: impl FnMut(Atom) -> bool) -> bool {
    problem.goal.expressions().any(|(expr, _)| expr.any_atom(&mut test))
}

/// Makes sure that configurations with the same distance have the same score.
fn require_distance_goal(problem: &Problem) -> Attempt<()> {
    let is_ours = |atom| matches!(atom, Atom::Measure(Measure::Distance) | Atom::Measure(Measure::Finishes));
    if !goal_mentions(problem, is_ours) || matches!(problem.goal.question, Question::FindAll) {
        return Err(Halt::Unrelated);
    }
    let mut sees_an_end = false;
    for (expr, _) in problem.goal.expressions() {
        expr.walk(&mut |part| {
            sees_an_end |= matches!(part, Expr::Elsewhere(there) if matches!(there.place, Locator::End(_)))
        });
    }
    match sees_an_end || goal_mentions(problem, |atom| !is_ours(atom) && atom.needs().any(Needs::CONFIGURATION)) {
        true => Err(Decline::because("the goal measures more than the cheapest route's cost").into()),
        false => Ok(()),
    }
}

/// Whether the goal is to make the distance least, give or take constants.
fn minimizes_distance(problem: &Problem) -> bool {
    matches!(&problem.goal.question, Question::Minimize(objective) if rises_with_distance(objective))
}

/// Whether an expression is the distance, give or take constants.
pub fn rises_with_distance(expr: &Expr) -> bool {
    let Expr::Arithmetic(operator, both, _) = expr else {
        return *expr == Expr::Atom(Atom::Measure(Measure::Distance));
    };
    let (rising, constant) = match &**both {
        [rising, Expr::Constant(Value::Int(constant))] => (rising, constant),
        [Expr::Constant(Value::Int(constant)), rising] if *operator != Arithmetic::Subtract => (rising, constant),
        _ => return false,
    };
    let keeps_order = match operator {
        Arithmetic::Add | Arithmetic::Subtract => true,
        Arithmetic::Multiply => *constant > 0,
        Arithmetic::Divide | Arithmetic::Remainder => false,
    };
    keeps_order && rises_with_distance(rising)
}

/// The outcome of [`minimizes_distance`], given the first configuration of least distance.
fn nearest(problem: &Problem, request: &Request, config: Config) -> Attempt<Outcome> {
    let scene = problem.scene(&config);
    match scene.score()? {
        Some(score) => Ok(Outcome { answer: Some(score), winner: request.witness.then_some(config), rival: None }),
        None if scene.value(&Expr::Atom(Atom::Measure(Measure::Distance)))? == Value::Infinite => {
            Ok(Outcome::default())
        }
        None => Err(Decline::because("the least distance does not meet the goal's conditions").into()),
    }
}

/// Every row that the traveller may follow in some configuration.
fn possible_rows<'a>(problem: &'a Problem) -> impl Iterator<Item = &'a [Row]> {
    let by_heading = move |tile| {
        problem.puzzle.compass.iter().map(move |heading| problem.rules.rows(Mover::Traveller, tile, heading))
    };
    problem.possible_tiles().flat_map(by_heading)
}

/// Whether the traveller has a choice of moves anywhere, in some configuration.
fn has_forks(problem: &Problem) -> bool {
    possible_rows(problem).any(|rows| {
        rows.len() > 1
            || rows.iter().flat_map(|row| &row.branches).any(|branch| branch.goes_far() || branch.moves().count() > 1)
    })
}

/// Leaves a traveller with one way to go to the methods that are made for it.
fn require_forks(problem: &Problem, request: &Request) -> Attempt<()> {
    match request.forced || has_forks(problem) {
        true => Ok(()),
        false => Err(Decline::because("the traveller never has a choice of moves").into()),
    }
}

/// A goal's only choice: which cells take the pieces of one `place N`.
struct Placing<'a> {
    problem: &'a Problem<'a>,
    region: &'a Plane,
    count: usize,
    /// How many pieces are on offer.
    pieces: usize,
    /// By symbol, the tiles that result, if it can take them.
    tiles: &'a [Vec<TileId>],
}

impl<'a> Placing<'a> {
    /// Fails unless a placed piece changes the traveller's moves in its own cell alone.
    fn of(problem: &'a Problem<'a>) -> Attempt<Self> {
        let rules = problem.rules;
        let ([placement], [quota]) = (&rules.placements[..], &problem.quotas[..]) else {
            return Err(Halt::Unrelated);
        };
        if rules.chooses_start() || placement.demands.len() > 1 || rules.options.iter().any(|tiles| tiles.len() > 1) {
            return Err(Decline::because("there is more to choose than where some pieces stand").into());
        }
        if rules.needs.any(Needs::LIGHT) || rules.needs.any(Needs::BOARD) && rules.needs.any(Needs::PIECES) {
            return Err(Decline::because("the terms look at the light or at other pieces").into());
        }
        if quota.least > quota.cells.count() {
            return Err(Decline::because("there is no room for the pieces").into());
        }
        let pieces = placement.tiles.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Self { problem, region: &quota.cells, count: quota.least, pieces, tiles: &placement.tiles })
    }

    fn placed_tiles(&self) -> impl Iterator<Item = TileId> {
        self.tiles.iter().flatten().copied()
    }

    /// The configuration with the first piece on some cells.
    fn config(&self, cells: impl Iterator<Item = Place>) -> Config {
        self.config_of(cells.map(|cell| (cell, 0)))
    }

    /// Takes each cell with the index of its piece.
    fn config_of(&self, taken: impl Iterator<Item = (Place, usize)>) -> Config {
        let symbols = self.problem.board.symbols();
        let placed = |(cell, piece): (Place, usize)| (cell, self.tiles[usize::from(symbols[cell.index()])][piece]);
        let mut changes: Vec<_> = taken.map(placed).collect();
        changes.sort_unstable();
        Config { changes, ..Config::default() }
    }
}
