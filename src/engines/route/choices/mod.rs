//! Goals whose choices matter only through `distance` and `finishes`.

pub mod blockers;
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

/// Leaves a traveller with one way to go to the methods that are made for it.
fn require_forks(problem: &Problem, request: &Request) -> Attempt<()> {
    let forks = |rows: &[Row]| {
        rows.len() > 1
            || rows.iter().flat_map(|row| &row.branches).any(|branch| branch.goes_far() || branch.moves().count() > 1)
    };
    match request.forced || possible_rows(problem).any(forks) {
        true => Ok(()),
        false => Err(Decline::because("the traveller never has a choice of moves").into()),
    }
}

/// A goal's only choice: which cells take one piece.
struct Placing<'a> {
    problem: &'a Problem<'a>,
    region: &'a Plane,
    count: usize,
    /// By symbol, the tile that results, if it can take the piece.
    tiles: &'a [Vec<TileId>],
}

impl<'a> Placing<'a> {
    /// Fails unless a placed piece changes the traveller's moves in its own cell alone.
    fn of(problem: &'a Problem<'a>) -> Attempt<Self> {
        let rules = problem.rules;
        let ([placement], [quota]) = (&rules.placements[..], &problem.quotas[..]) else {
            return Err(Halt::Unrelated);
        };
        let offers = rules.options.iter().chain(&placement.tiles);
        if rules.chooses_start() || placement.demands.len() > 1 || offers.into_iter().any(|tiles| tiles.len() > 1) {
            return Err(Decline::because("there is more to choose than where one piece stands").into());
        }
        if rules.needs.any(Needs::LIGHT) || rules.needs.any(Needs::BOARD) && rules.needs.any(Needs::PIECES) {
            return Err(Decline::because("the terms look at the light or at other pieces").into());
        }
        if quota.least > quota.cells.count() {
            return Err(Decline::because("there is no room for the pieces").into());
        }
        Ok(Self { problem, region: &quota.cells, count: quota.least, tiles: &placement.tiles })
    }

    fn placed_tiles(&self) -> impl Iterator<Item = TileId> {
        self.tiles.iter().flatten().copied()
    }

    fn config(&self, cells: impl IntoIterator<Item = Place>) -> Config {
        let symbols = self.problem.board.symbols();
        let placed = |cell: Place| (cell, self.tiles[usize::from(symbols[cell.index()])][0]);
        let mut changes: Vec<_> = cells.into_iter().map(placed).collect();
        changes.sort_unstable();
        Config { changes, ..Config::default() }
    }
}
