//! Placing a few pieces that block.
//!
//! A blocker only takes routes away. So those that miss a cheapest route leave the distance as it
//! is, and all such configurations are scored at once. The others are split by the first cell of
//! that route which they block, and each part is treated in the same way.

use num_bigint::BigInt;

use super::{Placing, goal_mentions, minimizes_distance, possible_rows, require_distance_goal, require_forks};
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::best::Best;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::Atom;
use crate::language::rules::Measure;
use crate::meaning::{Outcome, Problem, Request};

/// The search recurses once for each piece.
const MAX_PIECES: usize = 16;
/// With more pieces, a goal that asks only whether there is a route is better left to constraints.
const MAX_PIECES_TO_CUT: usize = 2;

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
    let is_apt = request.forced || goal_mentions(problem, |atom| atom == Atom::Measure(Measure::Distance));
    if placing.count > if is_apt { MAX_PIECES } else { MAX_PIECES_TO_CUT } {
        return Err(Decline::because("there are many pieces to place").into());
    }
    Ok(Box::new(move || {
        let mut search =
            Branching { free: placing.region.clone(), placing, blocked: Vec::new(), best: Best::new(problem, request) };
        search.branch()?;
        Ok(search.best.outcome())
    }))
}

struct Branching<'a> {
    placing: Placing<'a>,
    blocked: Vec<Place>,
    /// The cells that may still be blocked.
    free: Plane,
    best: Best<'a>,
}

impl Branching<'_> {
    fn branch(&mut self) -> Attempt<()> {
        let problem = self.placing.problem;
        problem.watch.check()?;
        let scene = problem.scene(&self.placing.config(self.blocked.iter().copied()));
        let (spare, mut crossed) = (self.placing.count - self.blocked.len(), Vec::new());
        for state in if spare > 0 { scene.best_route()? } else { &[] } {
            if self.free.contains(state.place) {
                self.free.remove(state.place);
                crossed.push(state.place);
            }
        }
        let (room, mut can_improve) = (self.free.count(), true);
        if room >= spare
            && let Some(score) = scene.score()?
        {
            let example = || self.placing.config(self.free.iter().take(spare).chain(self.blocked.iter().copied()));
            self.best.add(score, num_integer::binomial(BigInt::from(room), spare.into()), example);
            can_improve = !minimizes_distance(problem);
        }
        drop(scene);
        // From the end, so that each cell is tried with those after it free and those before it not.
        for &cell in crossed.iter().rev() {
            if can_improve && !self.best.is_final() {
                self.blocked.push(cell);
                self.branch()?;
                self.blocked.pop();
            }
            self.free.insert(cell);
        }
        Ok(())
    }
}
