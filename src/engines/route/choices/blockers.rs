//! Placing a few pieces that block.
//!
//! A blocker only takes routes away. So those that miss a cheapest route leave the distance as it is, and only the
//! cells of one such route matter to the [`Branching`].

use super::branching::{Branching, MAX_PIECES};
use super::{Placing, goal_mentions, minimizes_distance, possible_rows, require_distance_goal, require_forks};
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::{Atom, Measure};
use crate::meaning::{Outcome, Problem, Request, Scene};

/// With more pieces, a goal that asks only whether there is a route is better left to constraints.
const MAX_PIECES_TO_CUT: usize = 2;
/// Fewer cells than this are quicker tried one by one than together.
const MIN_STRETCH: usize = 4;

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    require_distance_goal(problem)?;
    let placing = Placing::of(problem)?;
    if !placing.placed_tiles().all(|tile| problem.rules.piece(tile).blocks()) {
        return Err(Halt::Unrelated);
    }
    if problem.finishes.is_none() || possible_rows(problem).flatten().any(|row| row.branches.len() > 1) {
        return Err(Decline::because("a bump may open a new route").into());
    }
    require_forks(problem, request)?;
    let is_apt = request.forced || reads_distance(problem);
    if placing.count > if is_apt { MAX_PIECES } else { MAX_PIECES_TO_CUT } {
        return Err(Decline::because("there are many pieces to place").into());
    }
    Ok(Box::new(move || Branching::search(placing, request, cells_of_route, !minimizes_distance(problem))))
}

fn reads_distance(problem: &Problem) -> bool {
    goal_mentions(problem, |atom| atom == Atom::Measure(Measure::Distance))
}

/// The last piece matters only where it has no way round. If a whole stretch of the route can be blocked at no loss, so
/// can each of its cells, and a few searches find most such stretches by halving.
fn cells_of_route(search: &Branching, scene: &Scene) -> Attempt<Vec<Place>> {
    let mut route = Vec::from_iter(scene.best_route()?.iter().map(|state| state.place));
    let mut unseen = search.free.clone();
    route.retain(|&cell| {
        let is_new = unseen.contains(cell);
        unseen.remove(cell);
        is_new
    });
    if search.spare() > 1 || minimizes_distance(scene.problem) {
        return Ok(route);
    }
    let measure = if reads_distance(scene.problem) { Measure::Distance } else { Measure::Finishes };
    let (mut stretches, mut needed) = (vec![&route[..]], Vec::new());
    while let Some(stretch) = stretches.pop() {
        if stretch.len() < MIN_STRETCH {
            needed.extend(stretch);
        } else if speculate(search.scene_with(stretch).measured(measure))? != scene.measured(measure)? {
            let (first, second) = stretch.split_at(stretch.len() / 2);
            stretches.extend([second, first]);
        }
    }
    Ok(needed)
}
