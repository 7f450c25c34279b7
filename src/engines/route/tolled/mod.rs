//! A traveller with a few fixed moves, whose terms may read anything about the cells, as on a board of large numbers.
//!
//! No table by tile can hold such terms. So [`moves`] sorts the moves into cases, the planes engine works out the cost
//! of each on every cell, and the [`TollGraph`] kernel searches that array.

mod moves;

use self::moves::SortedMoves;
use super::counting::modulus;
use super::even::MIN_CELLS;
use super::{each_first_state, reading};
use crate::algorithms::kernels::tolls::{MAX_TOLLS, RouteFold, TollGraph, TollWeight, TolledMove};
use crate::base::bits::{Numbers, Plane};
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Halt, Job, planes};
use crate::language::rules::{Measure, Mover, RIM, Value};
use crate::meaning::{Reading, Scene, State};

const ROUND: Decline = Decline::because("the traveller can come round to a state again");

/// The place, the mode and the cost of a start.
type TolledStart = (Place, usize, u32);

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let (problem, rules) = (scene.problem, scene.problem.rules);
    let decline = |reason| Err(Decline::because(reason).into());
    let acts_on = |heading| !rules.rows(Mover::Traveller, RIM, heading).is_empty();
    let rim = rules.piece(RIM);
    if !forced && problem.shape.cell_count() < MIN_CELLS {
        return decline("the board is small");
    } else if !rim.blocks() && (!rim.terms.is_empty() || problem.puzzle.compass.iter().any(acts_on)) {
        return decline("the rim has terms or moves of its own");
    }
    let (mut sorted, mut starts) = (SortedMoves::new(scene), Vec::new());
    each_first_state(scene, |State { place, heading, registers }, cost| {
        let cost = cost.try_into().map_err(|_| Decline::because("the first move costs a great deal"))?;
        starts.push((place, sorted.number(heading, registers)?, cost));
        Ok(())
    })?;
    sorted.explore()?;
    if problem.shape.place_count() * sorted.moves.len().max(sorted.modes.len()) > MAX_TOLLS {
        return decline("the costs of so many moves would take too much memory");
    } else if matches!(measure, Measure::Routes | Measure::BestRoutes) && sorted.has_twins() {
        return decline("a jump and a step may lead to one state");
    }
    Ok(Box::new(move || {
        let mut graph = graph(&sorted, &starts, measure == Measure::Longest)?;
        if measure == Measure::BestRoutes {
            graph.keep_cheapest()?;
        }
        take(scene, measure, &graph)
    }))
}

fn graph<'a>(sorted: &SortedMoves<'a>, starts: &[TolledStart], takes_dearest: bool) -> Attempt<TollGraph<'a>> {
    let (automaton, scene) = (&sorted.automaton, sorted.automaton.scene);
    let (plain, cases): (Vec<TolledMove>, Vec<_>) = sorted.moves.iter().map(|one| (one.plain, &one.cases[..])).unzip();
    let tolls = planes::tolls(scene, &cases, takes_dearest)?;
    let mut graph = TollGraph::new(scene.problem.shape, sorted.modes.len(), &plain, tolls, scene.problem.watch);
    graph.finishes_if_stuck = scene.problem.rules.finish.is_none();
    starts.iter().for_each(|&(place, mode, cost)| graph.add_start(place, mode, cost));
    for &place in scene.problem.finishes.iter().flat_map(|ends| &ends.places).filter(|&&place| !scene.blocks(place)) {
        scene.problem.watch.tick()?;
        for (number, &mode) in sorted.modes.iter().enumerate() {
            if automaton.finishes_at(place, mode)? {
                graph.add_finish(place, number);
            }
        }
    }
    Ok(graph)
}

fn take(scene: &Scene, measure: Measure, graph: &TollGraph) -> Attempt<Reading> {
    let shape = scene.problem.shape;
    let folded = |fold| Attempt::Ok(graph.fold(fold)?.ok_or(ROUND)?);
    let least = |weight| Attempt::Ok(reading(measure, graph.search(weight, false)?.least));
    Ok(match measure {
        Measure::Routes | Measure::BestRoutes => match folded(RouteFold::Count(modulus(scene, measure)))? {
            u64::MAX => return Err(Decline::because("the count does not fit in a machine word").into()),
            count => Reading::Value(Value::big(count)),
        },
        Measure::Longest => reading(measure, folded(RouteFold::Dearest)?.checked_sub(1)),
        Measure::Distance | Measure::Finishes if graph.is_ordered() => {
            reading(measure, folded(RouteFold::Cheapest)?.checked_sub(1))
        }
        Measure::Distance => least(TollWeight::Sum)?,
        Measure::Bottleneck => least(TollWeight::Dearest)?,
        Measure::Finishes => least(TollWeight::Free)?,
        Measure::OnBestRoute => Reading::Cells(graph.search(TollWeight::Sum, false)?.cells_of_best_routes()?),
        Measure::Visited => {
            let (found, mut cells) = (graph.search(TollWeight::Free, true)?, Plane::empty(shape));
            shape.cells().filter(|&cell| found.weight_at(cell).is_some()).for_each(|cell| cells.insert(cell));
            Reading::Cells(cells)
        }
        Measure::Arrival => {
            let (found, mut costs) = (graph.search(TollWeight::Sum, true)?, Numbers::empty(shape));
            for cell in shape.cells() {
                found.weight_at(cell).into_iter().for_each(|cost| costs.set(cell, cost.cast_signed()));
            }
            Reading::Numbers(costs)
        }
        _ => return Err(Halt::Unrelated),
    })
}
