//! The states that can be reached, in order of their cost, by a plain search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Referee, Situation};
use crate::base::error::Result;
use crate::base::until::Until;
use crate::meaning::Scene;

/// A state that the search has settled.
pub struct Node {
    pub situation: Arc<Situation>,
    /// The least cost of reaching it, and the fewest moves at that cost.
    pub cost: u128,
    pub moves: u64,
    pub parent: Option<usize>,
    pub finishes: bool,
    /// Each state that a move leads to, with the least cost of such a move.
    next: Vec<(Arc<Situation>, u128)>,
}

pub struct Explored {
    /// Cheapest first.
    pub nodes: Vec<Node>,
    numbers: FxHashMap<Arc<Situation>, usize>,
}

impl Explored {
    pub fn search(scene: &Scene, until: Until) -> Result<Self> {
        let (referee, mut nodes, mut numbers) = (Referee::of(scene)?, Vec::new(), FxHashMap::default());
        let mut offered = vec![(Arc::clone(scene.situation()?), None)];
        let (mut queue, mut distance) = (BinaryHeap::from([Reverse((0, 0, 0))]), None);
        while let Some(Reverse((cost, moves, offer))) = queue.pop() {
            if distance
                .is_some_and(|least| until == Until::FirstFinish || until == Until::CheapestFinishes && cost > least)
            {
                break;
            }
            let (situation, parent) = offered[offer].clone();
            if numbers.contains_key(&situation) {
                continue;
            }
            let plays = referee.moves(&situation)?;
            let (finishes, mut next) = (plays.is_none(), Vec::<(Arc<Situation>, u128)>::new());
            for play in plays.unwrap_or_default() {
                match next.iter_mut().find(|(known, _)| *known == play.after) {
                    Some((_, least)) => *least = (play.cost as u128).min(*least),
                    None => next.push((play.after, play.cost as u128)),
                }
            }
            for (after, step) in &mut next {
                if let Some((settled, _)) = numbers.get_key_value(after) {
                    *after = Arc::clone(settled);
                } else {
                    queue.push(Reverse((cost + *step, moves + 1, offered.len())));
                    offered.push((Arc::clone(after), Some(nodes.len())));
                }
            }
            distance = distance.or(finishes.then_some(cost));
            numbers.insert(Arc::clone(&situation), nodes.len());
            nodes.push(Node { situation, cost, moves, parent, finishes, next });
        }
        Ok(Self { nodes, numbers })
    }

    /// Cheapest first, and then by the fewest moves.
    pub fn finishes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.finishes)
    }

    /// By state, where its moves lead. With `only_cheapest`, just those that keep to the least cost.
    fn edges(&self, only_cheapest: bool) -> Vec<Vec<usize>> {
        let targets = |node: &Node| {
            let known =
                node.next.iter().filter_map(|(after, step)| Some((*self.numbers.get(after)?, node.cost + step)));
            known
                .filter(|&(next, cost)| !only_cheapest || self.nodes[next].cost == cost)
                .map(|(next, _)| next)
                .collect()
        };
        self.nodes.iter().map(targets).collect()
    }

    pub fn loops(&self) -> bool {
        in_order(&self.edges(false), &vec![true; self.nodes.len()]).is_none()
    }

    /// How many routes lead to the finishes that were found, unless they are infinitely many.
    pub fn count_routes(&self, only_cheapest: bool) -> Option<BigUint> {
        let edges = self.edges(only_cheapest);
        let mut sources = vec![Vec::new(); edges.len()];
        for (state, targets) in edges.iter().enumerate() {
            targets.iter().for_each(|&next| sources[next].push(state));
        }
        let mut can_finish = vec![false; edges.len()];
        let mut pending: Vec<usize> = (0..edges.len()).filter(|&state| self.nodes[state].finishes).collect();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut can_finish[state], true) {
                pending.extend(&sources[state]);
            }
        }
        let mut ways = vec![BigUint::ZERO; edges.len()];
        for state in in_order(&edges, &can_finish)?.into_iter().rev() {
            let onward: BigUint = edges[state].iter().map(|&next| &ways[next]).sum();
            ways[state] = onward + u8::from(self.nodes[state].finishes);
        }
        Some(ways.swap_remove(0))
    }
}

/// The kept states, each before all that it leads to; `None` if they hold a cycle.
fn in_order(edges: &[Vec<usize>], is_kept: &[bool]) -> Option<Vec<usize>> {
    let kept = || (0..edges.len()).filter(|&state| is_kept[state]);
    let mut waiting = vec![0_usize; edges.len()];
    kept().flat_map(|state| &edges[state]).for_each(|&next| waiting[next] += 1);
    let (mut order, mut done) = (kept().filter(|&state| waiting[state] == 0).collect::<Vec<_>>(), 0);
    while let Some(&state) = order.get(done) {
        for &next in edges[state].iter().filter(|&&next| is_kept[next]) {
            waiting[next] -= 1;
            order.extend((waiting[next] == 0).then_some(next));
        }
        done += 1;
    }
    (order.len() == kept().count()).then_some(order)
}
