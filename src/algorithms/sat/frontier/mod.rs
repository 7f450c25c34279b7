//! Counts solutions by sweeping a frontier across the model, as a transfer matrix does across a narrow board.
//!
//! The groups are decided in a given order. All that the rest of the model can see of the decisions so far is how much
//! each *open* constraint still needs, where a constraint is open if it has variables on both sides of the frontier.
//! Those needs, packed into a few words, are a state, and each state carries the number of ways to come to it.

mod schedule;

use std::collections::hash_map::Entry;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use self::schedule::{DecisionOrder, FrontierState, tallies};
use super::literal::Lit;
use super::model::Model;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// No more states than this are kept at once.
const MAX_STATES: usize = 1 << 22;

/// A frontier is narrow if the model has this many decisions for each bit of a state.
const LENGTH_PER_WIDTH: usize = 6;

pub struct FrontierSweep(DecisionOrder);

impl FrontierSweep {
    /// Takes some orders, each as a literal of every group, and keeps the one with the narrowest frontier. `None` if all
    /// are too wide, or the model has a graph. The caller must have no lazy constraints.
    pub fn new(model: &Model, orders: &[Vec<Lit>]) -> Option<Self> {
        model.graphs.is_empty().then_some(())?;
        let tallies = tallies(model);
        let schedules = orders.iter().filter_map(|order| DecisionOrder::new(model, &tallies, order));
        schedules.min_by_key(|schedule| schedule.open_bits).map(Self)
    }

    pub fn is_narrow(&self) -> bool {
        let DecisionOrder { decisions, open_bits } = &self.0;
        LENGTH_PER_WIDTH * (open_bits / decisions.len()) <= decisions.len()
    }

    /// `None` as soon as it looks like taking more than so many states in all, or if the options of a solution do not
    /// settle its helper variables.
    pub fn count(&self, budget: usize, watch: &Watch) -> Result<Option<BigUint>> {
        let mut ways = FxHashMap::from_iter([(FrontierState::default(), BigUint::from(1_u8))]);
        let (mut next, mut successors, mut spent) = (FxHashMap::<_, BigUint>::default(), Vec::new(), 0);
        for (index, decision) in self.0.decisions.iter().enumerate() {
            spent += ways.len();
            if ways.len() > MAX_STATES || spent + ways.len().saturating_mul(self.0.decisions.len() - index - 1) > budget
            {
                return Ok(None);
            }
            for (state, mut count) in ways.drain() {
                watch.tick()?;
                successors.extend(decision.successors(state));
                if decision.is_helper && successors.len() > 1 {
                    return Ok(None);
                }
                while let Some(successor) = successors.pop() {
                    match next.entry(successor) {
                        Entry::Occupied(mut known) => *known.get_mut() += &count,
                        Entry::Vacant(new) if successors.is_empty() => _ = new.insert(std::mem::take(&mut count)),
                        Entry::Vacant(new) => _ = new.insert(count.clone()),
                    }
                }
            }
            std::mem::swap(&mut ways, &mut next);
        }
        Ok(Some(ways.into_values().sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::sat::tests::random::{Case, Shape};

    #[test]
    fn counts_what_brute_force_does_in_any_order() {
        let (shapes, mut counted) = ([Shape::Mixed, Shape::Covering, Shape::Packing, Shape::Counted], 0);
        for seed in 0..2000 {
            let case = Case::new(shapes[seed as usize % shapes.len()], seed);
            let mut order: Vec<Lit> = case.groups.iter().filter_map(|group| group.options().next()).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut order);
            let sweep = FrontierSweep::new(&case.model, &[order]);
            if let Some(count) = sweep.and_then(|sweep| sweep.count(usize::MAX / 2, &Watch::default()).unwrap()) {
                assert_eq!(count, case.solutions.len().into(), "seed {seed}");
                counted += 1;
            }
        }
        assert!(counted > 1500, "{counted}");
    }
}
