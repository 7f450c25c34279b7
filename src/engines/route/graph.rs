//! The measures that need every move stored: those about all routes, and not just the cheapest way to each state.

use num_bigint::BigUint;

use super::automaton::Automaton;
use super::compiled::Sharing;
use super::counting::modulus;
use super::marks::NodeNumbers;
use super::moves::NodeMoves;
use super::{checked_cost, reading};
use crate::algorithms::search::MoveGraph;
use crate::base::bits::Plane;
use crate::engines::{Attempt, Halt, Job};
use crate::language::rules::{Measure, Value};
use crate::meaning::{Reading, Scene};

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, _forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    Ok(Box::new(move || {
        let watch = scene.problem.watch;
        let number = |number: Option<u64>| Ok(reading(measure, number.map(checked_cost).transpose()?));
        let cheapest = |automaton| -> Attempt<MoveGraph> {
            Ok(explore(automaton, Some(scene.marked(Measure::OnBestRoute)?))?.of_cheapest_routes(watch)?)
        };
        // A route is a sequence of states, so only the counts have to tell headings apart that nothing reads.
        let (exact, merged) = (|| Automaton::exact(scene), || Automaton::merged(scene));
        match measure {
            Measure::Routes => count(scene, measure, &explore(exact(), None)?),
            Measure::BestRoutes => count(scene, measure, &cheapest(exact())?),
            Measure::Length if scene.problem.rules.terms().all(|terms| terms.cost.is_none()) => {
                Ok(Reading::Value(scene.measured(Measure::Distance)?))
            }
            Measure::Length => number(cheapest(merged())?.fewest_moves(watch)?),
            Measure::Longest => number(explore(merged(), None)?.longest(watch)?),
            Measure::Loops => {
                Ok(Reading::Value(Value::Bool(explore(merged(), None)?.topological_order(|_| true).is_none())))
            }
            _ => Err(Halt::Unrelated),
        }
    }))
}

fn explore<'a>(automaton: Automaton<'a>, confines: Option<&'a Plane>) -> Attempt<MoveGraph> {
    let problem = automaton.scene.problem;
    let mut moves = NodeMoves::new(automaton, Sharing::Never);
    moves.confines = confines;
    let starts = moves.starts();
    MoveGraph::explore(&mut moves, &mut NodeNumbers::new(problem), starts, problem.watch)
}

fn count(scene: &Scene, measure: Measure, graph: &MoveGraph) -> Attempt<Reading> {
    let watch = scene.problem.watch;
    let count = match modulus(scene, measure) {
        Some(modulus) => {
            let add = |sum: &mut u64, more: &u64| *sum = (*sum + more).min((*sum + more).wrapping_sub(modulus));
            graph.sum_over_routes(0, 1 % modulus, add, watch)?.map(Value::big)
        }
        None => graph.count_routes::<BigUint>(watch)?.map(Value::big),
    };
    Ok(Reading::Value(count.unwrap_or(Value::Infinite)))
}
