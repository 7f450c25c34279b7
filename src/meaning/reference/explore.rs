//! Every state that the traveller can reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::edges::Edges;
use crate::base::error::Result;
use crate::meaning::{Registers, Scene, State, count_state};

/// A number for each state, which is 0 until the state is met.
struct StateNumbers {
    /// By place and heading, for the states whose registers are all at their low ends.
    plain: Vec<u32>,
    headings: usize,
    others: FxHashMap<State, u32>,
}

impl StateNumbers {
    fn new(scene: &Scene) -> Result<Self> {
        let headings = scene.problem.puzzle.compass.len();
        // Not on huge pages: a beam may touch few of them.
        let count = scene.problem.shape.place_count() * headings;
        scene.problem.watch.afford(count * size_of::<u32>())?;
        Ok(Self { plain: vec![0; count], headings, others: FxHashMap::default() })
    }

    /// Says whether a state is new, and then counts it.
    fn mark(&mut self, state: State, scene: &Scene, count: &mut usize) -> Result<bool> {
        if std::mem::replace(self.of(state), 1) != 0 {
            return Ok(false);
        }
        count_state(scene.problem, count)?;
        if count.is_power_of_two() {
            scene.problem.watch.afford(size_of::<[State; 4]>() * self.others.len())?;
        }
        Ok(true)
    }

    fn of(&mut self, state: State) -> &mut u32 {
        match state.registers {
            Registers(0) => {
                let heading = if self.headings == 4 { state.heading.quarter() } else { state.heading.index() };
                &mut self.plain[state.place.index() * self.headings + heading]
            }
            _ => self.others.entry(state).or_default(),
        }
    }
}

/// Calls `visit` with each state that can be reached, and whether it finishes.
pub fn each_state(scene: &Scene, mut visit: impl FnMut(State, bool)) -> Result<()> {
    if scene.problem.rules.has_deadlines() {
        return each_arrival(scene, |state, _, finishes| visit(state, finishes));
    }
    let (mut met, mut pending, mut count) = (StateNumbers::new(scene)?, Vec::from_iter(scene.start_states()), 0);
    while let Some(state) = pending.pop() {
        if met.mark(state, scene, &mut count)? {
            visit(state, scene.moves(state, |next, _| pending.push(next))?);
        }
    }
    Ok(())
}

/// Calls `visit` with each state that can be reached, cheapest first: with its least cost, and whether it finishes.
///
/// Arriving sooner never misses a `before`, so a move can be made if it is in time from that least cost.
pub fn each_arrival(scene: &Scene, mut visit: impl FnMut(State, u128, bool)) -> Result<()> {
    let (mut settled, mut count) = (StateNumbers::new(scene)?, 0);
    let mut queue: BinaryHeap<_> = scene.start_states().map(|state| Reverse((0, state))).collect();
    while let Some(Reverse((spent, state))) = queue.pop() {
        if !settled.mark(state, scene, &mut count)? {
            continue;
        }
        let finishes = scene.transitions(state, |one| {
            if one.is_in_time(spent) && *settled.of(one.to) == 0 {
                queue.push(Reverse((spent + one.cost as u128, one.to)));
            }
        })?;
        visit(state, spent, finishes);
    }
    Ok(())
}

/// A route is a sequence of states, so two moves to one state are one edge. This says which.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Keep {
    Cheaper,
    Dearer,
}

pub struct StateGraph {
    /// The starts come first, in the order that breaks ties.
    pub states: Vec<State>,
    pub start_count: usize,
    /// In rising order.
    pub finishes: Vec<usize>,
    pub edges: Edges,
}

impl StateGraph {
    pub fn explore(scene: &Scene, keep: Keep) -> Result<Self> {
        let mut least_costs = FxHashMap::default();
        if scene.problem.rules.has_deadlines() {
            each_arrival(scene, |state, spent, _| _ = least_costs.insert(state, spent))?;
        }
        let mut states: Vec<State> = scene.start_states().collect();
        let mut numbers = StateNumbers::new(scene)?;
        states.iter().zip(1..).for_each(|(&state, number)| *numbers.of(state) = number);
        let (start_count, mut finishes, mut edges) = (states.len(), Vec::new(), Edges::new());
        let (mut moves, mut done) = (Vec::new(), 0);
        while let Some(&state) = states.get(done) {
            count_state(scene.problem, &mut done)?;
            if done.is_power_of_two() {
                // Before the next such moment the tables will have doubled.
                scene.problem.watch.afford(128 * states.len() + 32 * edges.edge_count())?;
            }
            let spent = least_costs.get(&state).copied().unwrap_or(0);
            if scene.transitions(state, |one| moves.extend(one.is_in_time(spent).then_some((one.to, one.cost))))? {
                finishes.push(edges.state_count());
            }
            moves.sort_unstable_by_key(|&(next, cost)| (next, if keep == Keep::Cheaper { cost } else { -cost }));
            moves.dedup_by_key(|(next, _)| *next);
            edges.push(moves.drain(..).map(|(next, cost)| {
                let number = numbers.of(next);
                if *number == 0 {
                    states.push(next);
                    *number = states.len() as u32;
                }
                (*number as usize - 1, cost)
            }));
        }
        Ok(Self { states, start_count, finishes, edges })
    }
}
