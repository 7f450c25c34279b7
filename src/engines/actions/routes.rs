//! Every measure of routes, over states that a method has numbered.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::algorithms::search::{Id, MoveGraph, OwnNumbers, StateSpace, Until, cheapest_first};
use crate::base::watch::Watch;
use crate::engines::{Attempt, Halt};
use crate::language::rules::{Measure, Value, overflow};
use crate::meaning::things::Situation;
use crate::meaning::{Reading, Scene};

/// States that are numbered from 0, the first, as they are met.
pub trait Arena {
    /// Adds the state after each move, and its cost. Says whether this state finishes, and then adds none.
    fn expand(&mut self, state: Id, moves: &mut Vec<(Id, u64)>) -> Attempt<bool>;

    fn situation(&mut self, state: Id) -> Situation;
}

const STATES_PER_REPORT: Id = 1 << 10;

/// An arena, with a log of the moves if that is wanted.
struct Logged<'a> {
    arena: &'a mut dyn Arena,
    moves: Vec<(Id, u64)>,
    log: Option<Vec<(Id, Id, u64)>>,
    state_count: usize,
    watch: &'a Watch,
    /// If the search's progress is told: to whom, and by state the least cost so far.
    progress: Option<(&'a Scene<'a>, Vec<u64>)>,
}

impl StateSpace for Logged<'_> {
    type State = Id;
    type Error = Halt;

    fn expand(&mut self, &state: &Id, mut next: impl FnMut(Id, u64)) -> Attempt<bool> {
        let finishes = self.arena.expand(state, &mut self.moves)?;
        if let Some((scene, costs)) = &mut self.progress {
            let so_far = costs[state as usize];
            for &(target, cost) in &self.moves {
                costs.resize(costs.len().max(target as usize + 1), u64::MAX);
                costs[target as usize] = costs[target as usize].min(so_far.saturating_add(cost));
            }
            if state.is_multiple_of(STATES_PER_REPORT) {
                super::report_least_cost(scene, so_far.try_into().unwrap_or(i64::MAX));
            }
        }
        let known = self.state_count;
        for (target, cost) in self.moves.drain(..) {
            self.log.iter_mut().for_each(|log| log.push((state, target, cost)));
            self.state_count = self.state_count.max(target as usize + 1);
            next(target, cost);
        }
        self.watch.count_states(self.state_count - known);
        Ok(finishes)
    }
}

pub fn number(scene: &Scene, number: Option<impl TryInto<i64>>) -> Attempt<Reading> {
    let finite = number.map(|number| number.try_into().map_err(|_| overflow(scene.problem.goal.span))).transpose()?;
    Ok(Reading::Value(finite.map_or(Value::Infinite, Value::Int)))
}

/// Records what one cheapest route says, and gives the measure that was asked for. `route` is asked only if that
/// takes the states.
pub fn of_one_route(
    scene: &Scene,
    measure: Measure,
    cost: Option<u64>,
    route: impl FnOnce() -> Attempt<Vec<Arc<Situation>>>,
) -> Attempt<Reading> {
    scene.record(Measure::Finishes, Reading::Value(Value::Bool(cost.is_some())));
    if measure != Measure::Finishes {
        scene.record(Measure::Distance, number(scene, cost)?);
    }
    if takes_route(measure) {
        let route = route()?;
        scene.record(Measure::LastState, Reading::Situations(route.last().into_iter().cloned().collect()));
        scene.record(Measure::BestPlay, Reading::Situations(route));
        // What is printed has been replayed by the reference.
        crate::meaning::things::replay(scene)?;
    }
    Ok(scene.read(measure)?.clone())
}

pub fn takes_route(measure: Measure) -> bool {
    matches!(measure, Measure::BestPlay | Measure::LastState)
}

/// Whether any one cheapest route answers a measure.
pub fn is_of_one_route(measure: Measure) -> bool {
    takes_route(measure) || matches!(measure, Measure::Finishes | Measure::Distance)
}

/// Takes a measure. Unless [`is_of_one_route`], the arena may add any potential to its costs that is the same
/// for all finishing states.
pub fn measure(scene: &Scene, arena: &mut dyn Arena, measure: Measure) -> Attempt<Reading> {
    let until = match measure {
        _ if is_of_one_route(measure) => Until::FirstFinish,
        Measure::Length | Measure::BestRoutes | Measure::BestFinishes => Until::CheapestFinishes,
        _ => Until::Exhausted,
    };
    let takes_moves = matches!(measure, Measure::Length | Measure::BestRoutes | Measure::Routes | Measure::Loops);
    let progress = is_of_one_route(measure).then(|| (scene, vec![0]));
    let (watch, log) = (scene.problem.watch, takes_moves.then(Vec::new));
    let mut space = Logged { arena, progress, moves: Vec::new(), log, state_count: 1, watch };
    let tree = cheapest_first(&mut space, &mut OwnNumbers, [(0, 0)], until, watch)?;
    let Logged { arena, log, state_count, .. } = space;
    let mut situations = |states: &[Id]| states.iter().map(|&state| Arc::new(arena.situation(state))).collect();
    let graph = || {
        let mut graph = MoveGraph::from_moves(state_count, log.iter().flatten().copied());
        (graph.starts, graph.finishes) = (vec![0], tree.finishes.clone());
        graph.finishes.sort_unstable();
        graph
    };
    match measure {
        _ if is_of_one_route(measure) => {
            let route = tree.finishes.first().map(|&last| tree.route(last)).unwrap_or_default();
            of_one_route(scene, measure, tree.distance(), || Ok(situations(&route)))
        }
        Measure::States => number(scene, Some(state_count)),
        Measure::FinishingStates | Measure::BestFinishes => Ok(Reading::Situations(situations(&tree.finishes))),
        Measure::Loops => Ok(Reading::Value(Value::Bool(graph().topological_order(|_| true).is_none()))),
        Measure::Routes => counted(&graph(), watch),
        Measure::BestRoutes => counted(&graph().of_cheapest_routes(watch)?, watch),
        Measure::Length => number(scene, graph().of_cheapest_routes(watch)?.fewest_moves(watch)?),
        _ => Err(Halt::Unrelated),
    }
}

fn counted(graph: &MoveGraph, watch: &Watch) -> Attempt<Reading> {
    Ok(Reading::Value(graph.count_routes::<BigUint>(watch)?.map_or(Value::Infinite, Value::big)))
}
