//! The traveller's measures.

use std::collections::VecDeque;
use std::ops::{Add, Range};

use super::edges::{Edges, StateCosts};
use super::explore::{Keep, StateGraph, each_arrival, each_state};
use crate::base::bits::{Numbers, Plane};
use crate::base::error::{Error, Result};
use crate::language::rules::{Fingerprint, Measure, RIM, Value, overflow};
use crate::meaning::{Reading, Scene, State};

pub fn measure(scene: &Scene, measure: Measure) -> Result<Reading> {
    let graph = |keep: Keep| scene.keep(Fingerprint::of(keep), || StateGraph::explore(scene, keep));
    let cheaper = || graph(Keep::Cheaper);
    let number = |cost: Option<u128>| scene.number_reading(cost);
    match measure {
        Measure::Visited | Measure::Finishes => reach(scene, measure),
        Measure::Distance => number(distance(scene)?),
        Measure::Arrival => arrival(scene).map(Reading::Numbers),
        Measure::Loops => Ok(Reading::Value(Value::Bool(cheaper()?.edges.in_order().is_none()))),
        Measure::Routes => cheaper()?.routes(scene).map(Reading::Value),
        Measure::BestRoutes => cheaper()?.best_routes(scene).map(Reading::Value),
        Measure::Length => number(cheaper()?.length(scene)?),
        Measure::Longest => number(graph(Keep::Dearer)?.longest(scene)?),
        Measure::Bottleneck => number(cheaper()?.bottleneck(scene)?),
        Measure::OnBestRoute => cheaper()?.on_best_routes(scene).map(Reading::Cells),
        Measure::BestRoute => cheaper()?.best_route(scene).map(Reading::Route),
        Measure::Route => {
            let headings = scene.best_route()?.iter().skip(1).map(|state| Value::Heading(state.heading));
            Ok(Reading::Value(Value::list(headings.collect())))
        }
        Measure::FinishingStates => {
            let graph = cheaper()?;
            Ok(Reading::States(graph.finishes.iter().map(|&state| graph.states[state]).collect()))
        }
        Measure::States | Measure::BestFinishes | Measure::BestPlay | Measure::LastState => {
            Err(Error::Fault("a measure of things was asked of the traveller".into()))
        }
        Measure::Lit | Measure::Hit => Err(Error::Fault("light was asked of the traveller".into())),
    }
}

/// Calls `visit` with the two states of each move that some cheapest route makes.
pub fn each_best_move(scene: &Scene, mut visit: impl FnMut(State, State)) -> Result<()> {
    let graph = StateGraph::explore(scene, Keep::Cheaper)?;
    let (_, edges) = graph.cheapest_routes(scene)?;
    for (index, &state) in graph.states.iter().enumerate() {
        edges.from(index).for_each(|(next, _)| visit(state, graph.states[next]));
    }
    Ok(())
}

fn is_on_board(scene: &Scene, state: State) -> bool {
    scene.tiles[state.place.index()] != RIM
}

/// `visited` or `finishes`. One search gives both.
fn reach(scene: &Scene, measure: Measure) -> Result<Reading> {
    let (mut visited, mut any_finishes) = (Plane::empty(scene.problem.shape), false);
    each_state(scene, |state, finishes| {
        if is_on_board(scene, state) {
            visited.insert(state.place);
        }
        any_finishes |= finishes;
    })?;
    scene.record(Measure::Visited, Reading::Cells(visited));
    scene.record(Measure::Finishes, Reading::Value(Value::Bool(any_finishes)));
    scene.read(measure).cloned()
}

fn distance(scene: &Scene) -> Result<Option<u128>> {
    let mut least = None;
    each_arrival(scene, |_, spent, finishes| least = least.or(finishes.then_some(spent)))?;
    Ok(least)
}

fn arrival(scene: &Scene) -> Result<Numbers> {
    let (mut numbers, mut overflows) = (Numbers::empty(scene.problem.shape), false);
    each_arrival(scene, |state, spent, _| {
        if is_on_board(scene, state) && numbers.get(state.place).is_none() {
            match i64::try_from(spent) {
                Ok(spent) => numbers.set(state.place, spent),
                Err(_) => overflows = true,
            }
        }
    })?;
    if overflows { Err(overflow(scene.problem.goal.span)) } else { Ok(numbers) }
}

impl StateGraph {
    fn starts(&self) -> Range<usize> {
        0..self.start_count
    }

    /// The least cost from each state to a finish.
    fn costs_left(&self, scene: &Scene) -> Result<StateCosts> {
        self.edges.reversed().least(self.finishes.iter().copied(), u128::add, scene.problem.watch)
    }

    /// The starts and the edges of the cheapest routes.
    fn cheapest_routes(&self, scene: &Scene) -> Result<(Vec<usize>, Edges)> {
        let left = self.costs_left(scene)?;
        let least = self.starts().filter_map(|start| left[start]).min();
        let starts = self.starts().filter(|&start| least.is_some() && left[start] == least);
        let spent = self.edges.least(self.starts(), u128::add, scene.problem.watch)?;
        let is_on_one = |state: usize, next: usize, cost| {
            spent[state].zip(left[next]).is_some_and(|(spent, left)| Some(spent + cost as u128 + left) == least)
        };
        Ok((starts.collect(), self.edges.filtered(is_on_one)))
    }

    /// Of some costs by state, those of the finishes.
    fn at_finishes(&self, costs: StateCosts) -> impl Iterator<Item = u128> {
        self.finishes.iter().filter_map(move |&finish| costs[finish])
    }

    fn length(&self, scene: &Scene) -> Result<Option<u128>> {
        let (starts, edges) = self.cheapest_routes(scene)?;
        Ok(self.at_finishes(edges.least(starts.into_iter(), |moves, _| moves + 1, scene.problem.watch)?).min())
    }

    fn bottleneck(&self, scene: &Scene) -> Result<Option<u128>> {
        Ok(self.at_finishes(self.edges.least(self.starts(), u128::max, scene.problem.watch)?).min())
    }

    fn longest(&self, scene: &Scene) -> Result<Option<u128>> {
        let watch = scene.problem.watch;
        let costs = self.edges.leading_to(&self.finishes, watch)?.greatest(self.starts(), watch)?;
        Ok(costs.and_then(|costs| self.at_finishes(costs).max()))
    }

    fn routes(&self, scene: &Scene) -> Result<Value> {
        let watch = scene.problem.watch;
        self.edges.leading_to(&self.finishes, watch)?.count_ways(self.starts(), &self.finishes, watch)
    }

    fn best_routes(&self, scene: &Scene) -> Result<Value> {
        let (starts, edges) = self.cheapest_routes(scene)?;
        edges.count_ways(starts.into_iter(), &self.finishes, scene.problem.watch)
    }

    fn on_best_routes(&self, scene: &Scene) -> Result<Plane> {
        let (starts, edges) = self.cheapest_routes(scene)?;
        let entered = (0..self.states.len()).flat_map(|state| edges.from(state)).map(|(next, _)| next);
        let states = starts.into_iter().chain(entered).map(|state| self.states[state]);
        let mut cells = Plane::empty(scene.problem.shape);
        states.filter(|&state| is_on_board(scene, state)).for_each(|state| cells.insert(state.place));
        Ok(cells)
    }

    /// From the first start of a cheapest route to the first finish, by the fewest moves.
    fn best_route(&self, scene: &Scene) -> Result<Vec<State>> {
        let (starts, edges) = self.cheapest_routes(scene)?;
        let Some(&start) = starts.first() else {
            return Ok(Vec::new());
        };
        let mut previous = vec![None; self.states.len()];
        previous[start] = Some(start);
        let mut queue = VecDeque::from([start]);
        while let Some(state) = queue.pop_front() {
            for (next, _) in edges.from(state) {
                if previous[next].is_none() {
                    previous[next] = Some(state);
                    queue.push_back(next);
                }
            }
        }
        let reached = self.finishes.iter().copied().filter(|&finish| previous[finish].is_some());
        let finish = reached.min_by_key(|&finish| scene.finish_order(self.states[finish]));
        let backwards = std::iter::successors(finish, |&state| previous[state].filter(|_| state != start));
        let mut route: Vec<State> = backwards.map(|state| self.states[state]).collect();
        route.reverse();
        Ok(route)
    }
}
