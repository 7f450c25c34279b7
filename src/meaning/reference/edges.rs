//! A graph of numbered states, and the plainest algorithms on it.
//!
//! They are kept apart from `algorithms::search`, so that the engines are tested against other code than their own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_bigint::BigUint;

use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::language::rules::Value;

/// By state; `None` where there is no way. 128 bits cannot overflow.
pub type StateCosts = Vec<Option<u128>>;

/// For each state by its number, the states at the other end of its edges, and their costs.
pub struct Edges {
    starts: Vec<usize>,
    ends: Vec<(u32, i64)>,
}

impl Edges {
    pub fn new() -> Self {
        Self { starts: vec![0], ends: Vec::new() }
    }

    /// Adds the next state, with its edges.
    pub fn push(&mut self, edges: impl Iterator<Item = (usize, i64)>) {
        self.ends.extend(edges.map(|(next, cost)| (next as u32, cost)));
        self.starts.push(self.ends.len());
    }

    pub fn state_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.ends.len()
    }

    pub fn from(&self, state: usize) -> impl Iterator<Item = (usize, i64)> {
        self.ends[self.starts[state]..self.starts[state + 1]].iter().map(|&(next, cost)| (next as usize, cost))
    }

    /// The edges that pass a test of their source, their target and their cost.
    pub fn filtered(&self, keeps: impl Fn(usize, usize, i64) -> bool) -> Self {
        let mut kept = Self::new();
        for state in 0..self.state_count() {
            kept.push(self.from(state).filter(|&(next, cost)| keeps(state, next, cost)));
        }
        kept
    }

    pub fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.ends.iter().for_each(|&(next, _)| starts[next as usize] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut ends = vec![(0, 0); self.ends.len()];
        for state in 0..self.state_count() {
            for (next, cost) in self.from(state) {
                starts[next] -= 1;
                ends[starts[next]] = (state as u32, cost);
            }
        }
        Self { starts, ends }
    }

    /// The least weight of a way from the sources to each state. `extend` gives a way's weight after
    /// one more edge, and never lowers it.
    pub fn least(
        &self,
        sources: impl Iterator<Item = usize>,
        extend: fn(u128, u128) -> u128,
        watch: &Watch,
    ) -> Result<StateCosts> {
        let mut settled = vec![None; self.state_count()];
        let mut queue: BinaryHeap<_> = sources.map(|state| Reverse((0, state))).collect();
        while let Some(Reverse((weight, state))) = queue.pop() {
            watch.tick()?;
            if settled[state].is_none() {
                settled[state] = Some(weight);
                let open = self.from(state).filter(|&(next, _)| settled[next].is_none());
                queue.extend(open.map(|(next, cost)| Reverse((extend(weight, cost as u128), next))));
            }
        }
        Ok(settled)
    }

    /// The greatest cost of a way from the sources to each state; `None` if some has no greatest.
    pub fn greatest(&self, sources: impl Iterator<Item = usize>, watch: &Watch) -> Result<Option<StateCosts>> {
        let mut costs = vec![None; self.state_count()];
        sources.for_each(|state| costs[state] = Some(0));
        // Bellman and Ford's rounds. In topological order, the first is enough.
        let order = self.in_order().unwrap_or_else(|| (0..self.state_count()).collect());
        for _ in 0..=order.len() {
            let mut has_grown = false;
            for &state in &order {
                watch.tick()?;
                for (next, cost) in self.from(state) {
                    let through = costs[state].map(|so_far| so_far + cost as u128);
                    has_grown |= through > costs[next];
                    costs[next] = costs[next].max(through);
                }
            }
            if !has_grown {
                return Ok(Some(costs));
            }
        }
        Ok(None)
    }

    /// The edges that lead on to one of some states. A cycle among the others is no part of any route.
    pub fn leading_to(&self, ends: &[usize], watch: &Watch) -> Result<Self> {
        let left = self.reversed().least(ends.iter().copied(), u128::max, watch)?;
        Ok(self.filtered(|_, next, _| left[next].is_some()))
    }

    /// How many ways lead from some starts to some ends, which are in rising order. Every edge must lie on such a way.
    pub fn count_ways(&self, starts: impl Iterator<Item = usize>, ends: &[usize], watch: &Watch) -> Result<Value> {
        let Some(order) = self.in_order() else {
            return Ok(Value::Infinite);
        };
        let (mut ways, mut total) = (vec![BigUint::ZERO; self.state_count()], BigUint::ZERO);
        starts.for_each(|start| ways[start] = 1_u8.into());
        for state in order {
            watch.tick()?;
            let here = std::mem::take(&mut ways[state]);
            self.from(state).for_each(|(next, _)| ways[next] += &here);
            if ends.binary_search(&state).is_ok() {
                total += here;
            }
        }
        Ok(Value::big(total))
    }

    /// The states, each before all that it leads to; `None` if they hold a cycle.
    pub fn in_order(&self) -> Option<Vec<usize>> {
        let mut waiting = vec![0_u32; self.state_count()];
        self.ends.iter().for_each(|&(next, _)| waiting[next as usize] += 1);
        let mut order: Vec<usize> = (0..self.state_count()).filter(|&state| waiting[state] == 0).collect();
        let mut done = 0;
        while let Some(&state) = order.get(done) {
            for (next, _) in self.from(state) {
                waiting[next] -= 1;
                order.extend((waiting[next] == 0).then_some(next));
            }
            done += 1;
        }
        (order.len() == self.state_count()).then_some(order)
    }
}
