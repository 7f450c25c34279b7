//! One full trace for each cell that might take the one placed piece.
//!
//! That shares no work, but it is polynomial, and a constraint search over winding paths is not.

use super::placing::Placing;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Job};
use crate::language::rules::Needs;
use crate::meaning::reference;
use crate::meaning::{Config, Outcome, Problem, Request};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = Placing::of(problem)?;
    let (goal, rules) = (problem.goal, problem.rules);
    let mut read = goal.conditions.iter().map(|condition| &condition.expr).chain(goal.question.objective());
    let winds = read.any(|expr| expr.needs().any(Needs::TRAVELLER))
        || problem.possible_tiles().any(|tile| rules.piece(tile).table().is_some());
    if !winds && !request.forced {
        return Err(Decline::because("all light goes straight, and constraints are quicker for that").into());
    }
    Ok(Box::new(move || {
        let cells: Vec<Place> = placing.cells.iter().collect();
        Ok(reference::search_among(problem, request, |visit| {
            for start in problem.start_picks() {
                // A cell tries its own piece first, so `find all` begins with the last cell taken.
                for &cell in cells.iter().rev() {
                    for option in 0..placing.options {
                        let tile = placing.tile(problem.board.symbols()[cell.index()], option);
                        if visit(Config { changes: vec![(cell, tile)], start, ..Config::default() })?.is_break() {
                            return Ok(());
                        }
                    }
                }
            }
            Ok(())
        })?)
    }))
}
