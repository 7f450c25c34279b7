//! Placing pieces that can be crossed on cells that cannot, to make the distance least.
//!
//! A traveller that ignores its heading and has no registers never needs a cell twice. So its best
//! route is the shortest that enters at most that many of the cells, and spare pieces do no harm.

use super::{Placing, minimizes_distance, nearest, require_distance_goal};
use crate::base::geometry::Place;
use crate::engines::route::waves::WaveProblem;
use crate::engines::route::{plane_of, reading};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Question};
use crate::meaning::{Outcome, Problem, Request};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    require_distance_goal(problem)?;
    let placing = Placing::of(problem)?;
    // If any configuration finishes, the one of least distance does.
    let seeks_short_route = minimizes_distance(problem) || matches!(problem.goal.question, Question::Find);
    if !seeks_short_route || placing.placed_tiles().any(|tile| problem.rules.piece(tile).blocks()) {
        return Err(Halt::Unrelated);
    }
    if placing.pieces > 1 {
        return Err(Decline::because("there is more than one piece on offer").into());
    }
    let as_read = problem.as_read();
    if !placing.region.iter().all(|cell| as_read.blocks(cell)) {
        return Err(Decline::because("a piece may take the place of one that can be crossed").into());
    }
    if !problem.registers.is_empty() || problem.starts.places.iter().any(|&start| placing.region.contains(start)) {
        return Err(Decline::because("the traveller has registers, or may start on a placed piece").into());
    }
    let opened = problem.scene(&placing.config(placing.region.iter()));
    let walk = WaveProblem::prove(&opened, true)?;
    if request.witness {
        walk.require_plain()?;
    }
    Ok(Box::new(move || {
        let placed: Vec<_> = placing.placed_tiles().collect();
        let walk = WaveProblem::prove(&opened, true)?.unforced().rationed(&placed, placing.count as u64);
        if !request.witness {
            return scored(problem, walk.distance()?);
        }
        let route = walk.route()?;
        let crossed: Vec<Place> = route.iter().map(|state| state.place).collect();
        let needed = plane_of(&opened, &crossed).intersection(placing.region);
        let spare = placing.region.iter().filter(|&cell| !needed.contains(cell));
        nearest(problem, request, placing.config(needed.iter().chain(spare).take(placing.count)))
    }))
}

/// The outcome without a configuration, from the least distance that any has.
fn scored(problem: &Problem, distance: Option<u64>) -> Attempt<Outcome> {
    let scene = problem.as_read();
    for measure in [Measure::Distance, Measure::Finishes] {
        scene.record(measure, reading(measure, distance));
    }
    match scene.score()? {
        None if distance.is_some() => {
            Err(Decline::because("the least distance does not meet the goal's conditions").into())
        }
        answer => Ok(Outcome { answer, ..Outcome::default() }),
    }
}
