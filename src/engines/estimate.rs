//! Rough counts of the work that a goal takes, made without doing any of it.
//!
//! The unit is a *step*: looking at one cell or one state, which takes a few nanoseconds. The counts
//! are from above, and good to a factor of ten or so.

use super::separate::{Separator, separated};
use crate::base::error::Span;
use crate::base::magnitude::Magnitude;
use crate::language::rules::{Aggregate, Atom, Comparison, Connected, Expr, Locator, Needs, Range};
use crate::meaning::{Problem, Quota, RegisterSlot};

/// Making a scene and asking for its score, however small the board.
const STEPS_PER_SCENE: f64 = 500.0;
/// Some passes take several cells in a step. Compiling one takes as long as looking at a few hundred one by one.
const MOST_CELLS_AT_ONCE: f64 = 8.0;
const CELLS_FOR_COMPILING: f64 = 500.0;
pub const STEPS_PER_MINUTE: f64 = 2e10;

/// A kind of work that an expression takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkKind {
    Cells,
    Neighbours,
    Groups,
    /// A function over the whole board, for each cell.
    Pairs,
    Sight,
    Route,
    Regions,
    Steps,
}

/// One function over cells or connection, with all its evaluations in one configuration.
pub struct Work {
    pub pass: WorkKind,
    pub span: Span,
    pub steps: f64,
}

/// The work that some expressions take, outermost first. What is written twice is worked out once.
pub fn work_of<'a>(problem: &Problem, expressions: impl Iterator<Item = &'a Expr>) -> Vec<Work> {
    let (cells, headings) = (problem.shape.cell_count() as f64, problem.puzzle.compass.len() as f64);
    let at_once = (cells / CELLS_FOR_COMPILING).clamp(1.0, MOST_CELLS_AT_ONCE);
    let (mut found, mut seen) = (Vec::new(), Vec::new());
    for expr in expressions {
        expr.walk(&mut |part| {
            let (pass, span) = if let Expr::Aggregate(aggregate) = part {
                (pass_of(problem, aggregate), aggregate.span)
            } else if let Expr::Connection(connection) = part {
                (if connection.kind == Connected::Steps { WorkKind::Steps } else { WorkKind::Regions }, connection.span)
            } else {
                return;
            };
            let steps_per_cell = match pass {
                WorkKind::Cells => 1.0 / at_once,
                WorkKind::Groups => 2.0 / at_once,
                WorkKind::Neighbours | WorkKind::Regions => headings / at_once,
                WorkKind::Route => 1.0,
                WorkKind::Sight | WorkKind::Steps => headings,
                WorkKind::Pairs => cells,
            };
            if !seen.contains(&part) {
                seen.push(part);
                found.push(Work { pass, span, steps: cells * steps_per_cell });
            }
        });
    }
    found
}

fn pass_of(problem: &Problem, aggregate: &Aggregate) -> WorkKind {
    let separator = Separator { puzzle: problem.puzzle, is_safe: &mut |_| true };
    match aggregate.range {
        Range::Neighbours => WorkKind::Neighbours,
        Range::Sight { .. } => WorkKind::Sight,
        Range::Route => WorkKind::Route,
        Range::Board if aggregate.among.conjuncts().into_iter().any(is_same_as_outer) => WorkKind::Groups,
        Range::Board if separated(separator, aggregate, problem.shape.cell_count()).is_some() => WorkKind::Groups,
        Range::Board if aggregate.needs.any(Needs::VIEWPOINT) && !is_windowed(aggregate) => WorkKind::Pairs,
        Range::Board if aggregate.each.is_some() => WorkKind::Groups,
        Range::Board => WorkKind::Cells,
    }
}

/// Whether a condition is the comparison that `same X` is written out as.
fn is_same_as_outer(condition: &Expr) -> bool {
    let is_outer = |expr: &Expr| matches!(expr, Expr::Elsewhere(elsewhere) if elsewhere.place == Locator::Outer);
    matches!(condition, Expr::Compare(Comparison::Equal, both) if both.iter().any(is_outer))
}

/// Whether a function's cells are picked by their row and column, and so are likely to be few.
fn is_windowed(aggregate: &Aggregate) -> bool {
    [Atom::Row, Atom::Col].iter().all(|&coordinate| aggregate.among.mentions(&|atom| atom == coordinate))
}

/// How many values a register may take.
pub fn values_of(slot: &RegisterSlot) -> Magnitude {
    let size = slot.high.abs_diff(slot.low) as usize + 1;
    if slot.is_set { Magnitude::power(2, size) } else { Magnitude::of(size) }
}

/// How many states the traveller may have.
pub fn states(problem: &Problem) -> Magnitude {
    let poses = Magnitude::of(problem.shape.cell_count() * problem.puzzle.compass.len());
    problem.registers.iter().map(values_of).fold(poses, Magnitude::times)
}

/// The steps that it takes to follow the light and the traveller of one configuration.
pub fn tracing(problem: &Problem) -> f64 {
    let needs: Needs = problem.goal.expressions().map(|(expr, _)| expr.needs()).collect();
    let light = if needs.any(Needs::LIGHT) { problem.shape.cell_count() as f64 } else { 0.0 };
    let traveller = if needs.any(Needs::TRAVELLER) { states(problem).to_f64() } else { 0.0 };
    light + traveller
}

/// The steps that it takes to score one configuration.
pub fn one_configuration(problem: &Problem) -> f64 {
    let expressions = problem.goal.expressions().map(|(expr, _)| expr);
    STEPS_PER_SCENE + tracing(problem) + work_of(problem, expressions).iter().map(|work| work.steps).sum::<f64>()
}

/// The steps that it takes to try every configuration.
pub fn enumeration(problem: &Problem) -> Magnitude {
    configurations(problem).times(Magnitude::near(one_configuration(problem)))
}

/// How many cells a placement takes, if that is fixed.
pub fn cells_taken(problem: &Problem, placement: usize) -> Option<usize> {
    let is_exact = |quota: &&Quota| {
        quota.placement == placement && quota.least == quota.most && quota.cells == problem.regions[placement]
    };
    problem.quotas.iter().find(is_exact).map(|quota| quota.least)
}

/// How many configurations there are. It may be too high for several `place` statements, or for parts.
pub fn configurations(problem: &Problem) -> Magnitude {
    let rules = problem.rules;
    let options = rules.options.iter().zip(&problem.board.counts).filter(|(options, _)| options.len() > 1);
    let chosen = options.map(|(options, &cells)| Magnitude::power(options.len(), cells));
    let placed = rules.placements.iter().zip(&problem.regions).enumerate().map(|(index, (placement, region))| {
        let (cells, pieces) = (region.count(), placement.tiles.iter().map(Vec::len).max().unwrap_or(1));
        match cells_taken(problem, index) {
            Some(taken) => Magnitude::binomial(cells, taken).times(Magnitude::power(pieces, taken.min(cells))),
            None => Magnitude::power(pieces + 1, cells),
        }
    });
    let filled = problem.open_fields.iter().flat_map(|field| {
        let numbers =
            field.ranges.iter().map(|(_, [low, high])| Magnitude::near((*high as f64 - *low as f64 + 1.0).max(0.0)));
        numbers.chain([Magnitude::power(2, field.sides.len())])
    });
    let starts = Magnitude::of(if rules.chooses_start() { problem.start_picks().len() } else { 1 });
    chosen.chain(placed).chain(filled).fold(starts, Magnitude::times)
}
