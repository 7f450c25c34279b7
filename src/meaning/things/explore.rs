//! The states that can be reached, in order of their cost, by a plain search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Play, Referee, Situation};
use crate::base::error::Result;
use crate::base::until::Until;
use crate::base::watch::Watch;
use crate::language::rules::Value;
use crate::meaning::Scene;
use crate::meaning::reference::edges::Edges;

/// A state that the search has settled.
pub struct SettledState {
    pub situation: Arc<Situation>,
    /// The least cost of reaching it, and the fewest moves at that cost.
    pub cost: u128,
    pub moves: u64,
    pub parent: Option<usize>,
    pub finishes: bool,
    /// Each state that a move leads to, with the least cost of such a move.
    next: Vec<(Arc<Situation>, i64)>,
}

pub struct Explored {
    /// Cheapest first.
    pub nodes: Vec<SettledState>,
    numbers: FxHashMap<Arc<Situation>, usize>,
}

impl Explored {
    pub fn search(scene: &Scene, until: Until) -> Result<Self> {
        let (referee, mut nodes, mut numbers) = (Referee::of(scene)?, Vec::new(), FxHashMap::default());
        let mut offered = vec![(Arc::clone(scene.situation()?), None)];
        // The queue holds a cost, a number of moves and an index into `offered`, which has a state and its parent.
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
        let mut distance: Option<u128> = None;
        while let Some(Reverse((cost, moves, offer))) = queue.pop() {
            let has_enough = match until {
                Until::FirstFinish => distance.is_some(),
                Until::CheapestFinishes => distance.is_some_and(|least| cost > least),
                Until::Exhausted => false,
            };
            if has_enough {
                break;
            }
            let (situation, parent) = offered[offer].clone();
            if numbers.contains_key(&situation) {
                continue;
            }
            let plays = referee.moves(&situation)?;
            let finishes = plays.is_none();
            let mut next = cheapest_to_each(plays.unwrap_or_default());
            for (after, step) in &mut next {
                if let Some((settled, _)) = numbers.get_key_value(after) {
                    *after = Arc::clone(settled);
                } else {
                    queue.push(Reverse((cost + *step as u128, moves + 1, offered.len())));
                    offered.push((Arc::clone(after), Some(nodes.len())));
                }
            }
            distance = distance.or(finishes.then_some(cost));
            numbers.insert(Arc::clone(&situation), nodes.len());
            nodes.push(SettledState { situation, cost, moves, parent, finishes, next });
        }
        Ok(Self { nodes, numbers })
    }

    /// Cheapest first, and then by the fewest moves.
    pub fn finishes(&self) -> impl Iterator<Item = &SettledState> {
        self.nodes.iter().filter(|node| node.finishes)
    }

    /// The moves between the states that have been settled.
    fn edges(&self) -> Edges {
        let mut edges = Edges::new();
        for node in &self.nodes {
            edges.push(node.next.iter().filter_map(|(after, cost)| Some((*self.numbers.get(after)?, *cost))));
        }
        edges
    }

    pub fn loops(&self) -> bool {
        self.edges().in_order().is_none()
    }

    /// How many routes lead to the finishes that were found. With `only_cheapest`, just those of the least cost.
    pub fn count_routes(&self, only_cheapest: bool, watch: &Watch) -> Result<Value> {
        let is_cheapest = |from: usize, to: usize, cost| self.nodes[from].cost + cost as u128 == self.nodes[to].cost;
        let edges = self.edges().filtered(|from, to, cost: i64| !only_cheapest || is_cheapest(from, to, cost));
        let finishes: Vec<usize> = (0..self.nodes.len()).filter(|&state| self.nodes[state].finishes).collect();
        edges.leading_to(&finishes, watch)?.count_ways(std::iter::once(0), &finishes, watch)
    }
}

/// Each state that some of these moves lead to, with the least cost of such a move.
fn cheapest_to_each(plays: Vec<Play>) -> Vec<(Arc<Situation>, i64)> {
    let mut next: Vec<(Arc<Situation>, i64)> = Vec::new();
    for play in plays {
        match next.iter_mut().find(|(known, _)| *known == play.after) {
            Some((_, least)) => *least = play.cost.min(*least),
            None => next.push((play.after, play.cost)),
        }
    }
    next
}
