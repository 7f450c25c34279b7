//! Placing a few pieces, for a goal that reads only what the light and the traveller do.
//!
//! A piece that neither of them comes to changes nothing. So only the cells that they enter or bump into matter to the
//! [`Branching`].

use super::branching::{Branching, MAX_PIECES};
use super::{Placing, has_forks};
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::{Measure, Needs, Question};
use crate::meaning::{Outcome, Problem, Request, Scene};

/// Each further piece multiplies the work by the length of a path.
const MAX_PIECES_UNASKED: usize = 3;

fn goal_needs(problem: &Problem) -> Needs {
    problem.goal.expressions().map(|(expr, _)| expr.needs()).collect()
}

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let (needs, question) = (goal_needs(problem), &problem.goal.question);
    if !needs.any(Needs::LIGHT | Needs::TRAVELLER) || matches!(question, Question::FindAll) {
        return Err(Halt::Unrelated);
    }
    let placing = Placing::of(problem)?;
    if needs.any(Needs::PIECES) {
        return Err(Decline::because("the goal reads the pieces themselves").into());
    }
    if needs.any(Needs::LIGHT) && placing.placed_tiles().any(|tile| !problem.rules.piece(tile).emits.is_empty()) {
        return Err(Decline::because("a placed piece emits light").into());
    }
    // Constraints are better at finding any solution, and where paths fork most cells matter.
    let is_one_path = !needs.any(Needs::LIGHT) && !has_forks(problem) && problem.starts.places.len() == 1;
    let usual = if is_one_path && !matches!(question, Question::Find) { MAX_PIECES_UNASKED } else { 1 };
    if placing.count > if request.forced { MAX_PIECES } else { usual } {
        return Err(Decline::because("there are many pieces to place").into());
    }
    Ok(Box::new(move || Branching::search(placing, request, cells_touched, true)))
}

fn cells_touched(search: &Branching, scene: &Scene) -> Attempt<Vec<Place>> {
    let problem = scene.problem;
    let (needs, mut cells) = (goal_needs(problem), Plane::empty(problem.shape));
    if needs.any(Needs::TRAVELLER) {
        let entered =
            Plane::of(problem.shape, &problem.starts.places).union(speculate(scene.marked(Measure::Visited))?);
        let may_refuse = |&tile: &u8| problem.rules.piece(tile).blocks() || !problem.rules.piece(tile).terms.is_empty();
        let refusing = Plane::matching(&scene.tiles, &scene.present_tiles().filter(may_refuse).collect());
        let beside = problem.puzzle.compass.iter().map(|heading| entered.pulled(problem.shape.offset(heading)));
        cells = beside.fold(cells, |all, more| all.union(&more)).intersection(&refusing).union(&entered);
    }
    if needs.any(Needs::LIGHT) {
        // A cell that emits is lit, and stops once a piece takes its place.
        cells = cells.union(speculate(scene.marked(Measure::Hit))?).union(speculate(scene.marked(Measure::Lit))?);
    }
    Ok(cells.intersection(&search.free).iter().collect())
}
