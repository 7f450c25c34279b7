//! Trying every configuration, with the fast tracers.
//!
//! The reference lists configurations by passing over every open cell, which can take longer than tracing
//! them. Where the only choice of pieces is one `place N`, this visits just the cells that are taken.

use std::ops::ControlFlow;

use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::features::{Feature, Features, Uses};
use crate::language::rules::{Expr, Needs, TileId};
use crate::meaning::{Outcome, Problem, Quota, Request, reference};

/// The listing recurses once for each piece.
const MAX_PIECES: usize = 64;

/// The goals whose choices are all of pieces and starts.
pub const PIECE_GOALS: Features =
    super::flood::TABLE_FEATURES.and(Features::BEAMS).and(Features::of(&[Feature::Wrap, Feature::AtFinish]));

pub fn search(problem: &Problem, request: &Request) -> Result<Outcome> {
    let Some(quota) = only_placement(problem) else {
        return reference::search(problem, request);
    };
    let cells: Vec<Place> = quota.cells.iter().collect();
    reference::search_among(problem, request, |visit| {
        for start in problem.start_picks() {
            let mut visit = |placed: &[(Place, TileId)]| visit(problem.config(placed.iter().copied(), start));
            if each_placing(problem, &cells, quota.least, &mut Vec::new(), &mut visit)?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// Whether the only choice is where one piece stands, and paths wind or regions are sought. Trying each cell is then
/// polynomial, and a search over the constraints of such paths is not.
pub fn is_one_piece_on_winding_ways(problem: &Problem) -> bool {
    let mut winds = false;
    for (expr, _) in problem.goal.expressions() {
        winds |= expr.needs().any(Needs::TRAVELLER);
        expr.walk(&mut |part| winds |= matches!(part, Expr::Connection(_)) && part.needs().any(Needs::PIECES));
    }
    only_placement(problem).is_some_and(|quota| quota.most == 1)
        && (winds || problem.possible_tiles().any(|tile| problem.rules.piece(tile).table().is_some()))
}

/// The quota of a goal whose only choice of pieces is which few cells take one.
fn only_placement<'a>(problem: &'a Problem) -> Option<&'a Quota> {
    let ([region], [quota]) = (&problem.regions[..], &problem.quotas[..]) else { return None };
    let is_only_choice = problem.restriction.is_none()
        && !super::sweep::has_options(problem)
        && Uses::of_goal(problem.puzzle, problem.goal).first_beyond(PIECE_GOALS).is_none();
    (is_only_choice && quota.cells == *region && quota.least == quota.most && quota.most <= MAX_PIECES).then_some(quota)
}

type VisitPlacing<'a> = &'a mut dyn FnMut(&[(Place, TileId)]) -> Result<ControlFlow<()>>;

/// Visits each way to put `count` more pieces on some cells, in the order of `find all`.
fn each_placing(
    problem: &Problem,
    cells: &[Place],
    count: usize,
    placed: &mut Vec<(Place, TileId)>,
    visit: VisitPlacing,
) -> Result<ControlFlow<()>> {
    if count == 0 {
        return visit(placed);
    }
    // A cell tries its own piece first, so the first cell to be taken is as late as it can be.
    for first in (0..(cells.len() + 1).saturating_sub(count)).rev() {
        for tile in problem.options_at(cells[first]).skip(1) {
            placed.push((cells[first], tile));
            if each_placing(problem, &cells[first + 1..], count - 1, placed, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            placed.pop();
        }
    }
    Ok(ControlFlow::Continue(()))
}
