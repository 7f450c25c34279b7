//! `place 1` in the way of a traveller that never forks.
//!
//! [`Detours`] gives each candidate's journeys in constant time, and a cell that the traveller never
//! came to leaves them as they were.

use super::cell_sums::require_local;
use super::inputs::GoalInputs;
use super::placing::{ExactPlacement, OwnCellInputs};
use super::scorer::{Candidate, Scorer};
use super::starts::Starts;
use crate::algorithms::kernels::beams::Detours;
use crate::base::geometry::Place;
use crate::engines::flood::tables::{move_table, pose_graph};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, Needs};
use crate::meaning::{Config, Outcome, Problem, Request};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = ExactPlacement::of(problem, 1..=1)?;
    let inputs = GoalInputs::of(problem.goal, Needs::CONFIGURATION)?;
    if !inputs.atoms().any(|(_, atom)| atom.needs().any(Needs::TRAVELLER)) {
        return Err(Halt::Unrelated);
    }
    for (_, aggregate) in inputs.aggregates() {
        require_local(aggregate, Needs::CONFIGURATION, &[])?;
    }
    if let Some(finish) = &problem.rules.finish
        && finish.condition.as_ref().is_some_and(|condition| condition.needs().any(Needs::CONFIGURATION))
    {
        return Err(Decline::at(finish.span, "the placed piece may change where the traveller finishes").into());
    }
    let table = move_table(&problem.as_read(), Mover::Traveller)?;
    if table.forks {
        return Err(Decline::because("the traveller may fork").into());
    }
    let is_dropped = |&start: &Place| {
        placing.cells.contains(start) && table.blockers.contains(problem.board.symbols()[start.index()])
    };
    if problem.starts.places.iter().any(is_dropped) {
        return Err(Decline::because("the placed piece may open a start that is blocked").into());
    }
    Ok(Box::new(move || {
        let (scene, picks) = (problem.as_read(), problem.start_picks());
        let graph = pose_graph(&scene, table)?;
        let starts = Starts::new(&scene, &picks)?;
        let (mut detours, mut scorer) = (Detours::new(&graph)?, Scorer::new(&scene, &inputs, request, &picks));
        let own_cell = OwnCellInputs::new(&scene, &inputs, &Vec::from_iter(inputs.aggregates()), &placing)?;
        let mut as_read = own_cell.as_read.clone();
        let mut readings = as_read.clone();
        for (pick, &start) in picks.iter().enumerate() {
            let unchanged = problem.scene(&Config { start, ..Config::default() });
            let visited = unchanged.marked(Measure::Visited)?;
            inputs.read_journeys(&detours.journeys(starts.of(pick), None), &mut as_read);
            for option in 0..placing.options {
                for cell in placing.cells.iter() {
                    let tile = placing.tile(graph.tile(cell), option);
                    readings.iter_mut().zip(&as_read).for_each(|(reading, &start)| *reading = start);
                    if visited.contains(cell) || graph.table.blockers.contains(graph.tile(cell)) {
                        inputs.read_journeys(&detours.journeys(starts.of(pick), Some((cell, tile))), &mut readings);
                    }
                    own_cell.add(cell, option, tile, &mut readings)?;
                    scorer.offer(Candidate { pick, placed: &[(cell, tile)] }, &readings)?;
                }
            }
        }
        Ok(scorer.outcome()?)
    }))
}
