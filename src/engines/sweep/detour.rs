//! `place 1` in the way of a traveller that never forks.
//!
//! [`Detours`] gives each candidate's journeys in constant time, and a cell that the traveller never
//! came to leaves them as they were.

use super::cell_sums::{add_all, change, require_local, weighted_cells};
use super::inputs::GoalInputs;
use super::placing::{OnePlacement, PriceInput};
use super::scorer::{Candidate, Scorer};
use super::starts::Starts;
use crate::algorithms::kernels::beams::Detours;
use crate::base::geometry::Place;
use crate::engines::flood::tables::{move_table, pose_graph};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, Needs};
use crate::meaning::{Config, Outcome, Problem, Request};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = OnePlacement::of(problem)?;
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
        let (ordinary, price) = (weighted_cells(&scene, inputs.aggregates())?, PriceInput::of(&scene, &inputs)?);
        let mut as_read = vec![0; inputs.list.len()];
        add_all(&ordinary, &mut as_read);
        let own_cells = |option| -> Attempt<_> {
            Ok(if ordinary.is_empty() {
                Vec::new()
            } else {
                change(&ordinary, &weighted_cells(&placing.everywhere(option), inputs.aggregates())?)
            })
        };
        let own = (0..placing.options).map(own_cells).collect::<Attempt<Vec<_>>>()?;
        let mut readings = as_read.clone();
        for (pick, &start) in picks.iter().enumerate() {
            let unchanged = problem.scene(&Config { start, ..Config::default() });
            let visited = unchanged.marked(Measure::Visited)?;
            inputs.read_journeys(&detours.journeys(starts.of(pick), None), &mut as_read);
            for (option, own) in own.iter().enumerate() {
                for cell in placing.cells.iter() {
                    let tile = placing.tile(graph.tile(cell), option);
                    readings.iter_mut().zip(&as_read).for_each(|(reading, &start)| *reading = start);
                    if visited.contains(cell) || graph.table.blockers.contains(graph.tile(cell)) {
                        inputs.read_journeys(&detours.journeys(starts.of(pick), Some((cell, tile))), &mut readings);
                    }
                    own.iter().for_each(|weighted| weighted.add_cell(cell, &mut readings));
                    if let Some(price) = &price {
                        price.read(cell, tile, &mut readings)?;
                    }
                    scorer.offer(Candidate { pick, placed: Some((cell, tile)) }, &readings)?;
                }
            }
        }
        Ok(scorer.outcome()?)
    }))
}
