//! A lone thing that walks for nothing. All the cells that it can walk to make one state.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finish::FinishFacts;
use super::model::{FactId, GroundModel, GroundOperator};
use crate::engines::actions::local::ItemLayer;

pub struct FreeMover {
    pub sort: usize,
    /// Its free steps, each in both directions.
    pub steps: Vec<(FactId, FactId)>,
}

impl FreeMover {
    /// The walker, if there is one: each of its free steps can be taken back, every other operator says where it
    /// stands, and `finish` does not care.
    pub fn find(model: &GroundModel, conserved: &[bool], target: &FinishFacts) -> Option<Self> {
        let free_step = |operator: &GroundOperator| operator.as_plain_step().filter(|_| operator.cost == 0);
        let sort = model.sort_of(model.operators.iter().find_map(free_step)?.0);
        let own = &model.sorts[sort];
        let is_lone = own.count == 1 && own.shape.len() == 1 && own.layer == ItemLayer::Solid && conserved[sort];
        let facts = || (0..model.facts.len()).filter(|&fact| model.facts[fact].sort == sort);
        let first = facts().next()?;
        let is_ignored =
            target.tallies.iter().all(|tally| facts().all(|fact| tally.weights[fact] == tally.weights[first]));
        let is_needed = |operator: &GroundOperator| operator.needs.iter().any(|&need| model.sort_of(need) == sort);
        let is_seen = model.residues.iter().any(|residue| residue.reads_things);
        if !(is_lone
            && is_ignored
            && !is_seen
            && target.rest.is_empty()
            && !target.is_stability
            && model.operators.iter().all(is_needed))
        {
            return None;
        }
        let is_step = |operator: &&GroundOperator| {
            free_step(operator).is_some_and(|(_, to)| model.solid_cells(to) == &operator.free[..])
        };
        let all: FxHashSet<_> = model.operators.iter().filter(is_step).filter_map(free_step).collect();
        let mut steps: Vec<_> = all.iter().copied().filter(|&(from, to)| all.contains(&(to, from))).collect();
        steps.sort_unstable();
        Some(Self { sort, steps }).filter(|walker| !walker.steps.is_empty())
    }

    pub fn is_own_step(&self, operator: &GroundOperator) -> bool {
        operator.cost == 0 && operator.as_plain_step().is_some_and(|step| self.steps.binary_search(&step).is_ok())
    }

    /// The walker's fact among some.
    pub fn among(&self, model: &GroundModel, mut facts: impl Iterator<Item = FactId>) -> Option<FactId> {
        facts.find(|&fact| model.sort_of(fact) == self.sort)
    }

    /// The facts of a shortest walk between the other things, without the first.
    pub fn walk(&self, model: &GroundModel, others: &[FactId], from: FactId, to: FactId) -> Vec<FactId> {
        let is_free =
            |fact| others.iter().all(|&other| !model.solid_cells(other).contains(&model.solid_cells(fact)[0]));
        let (mut onward, mut pending) = (FxHashMap::from_iter([(to, to)]), VecDeque::from([to]));
        while let Some(fact) = pending.pop_front() {
            let steps = &self.steps[self.steps.partition_point(|&(source, _)| source < fact)..];
            for &(_, next) in steps.iter().take_while(|&&(source, _)| source == fact) {
                if !onward.contains_key(&next) && is_free(next) {
                    onward.insert(next, fact);
                    pending.push_back(next);
                }
            }
        }
        std::iter::successors(Some(from), |fact| onward.get(fact).copied().filter(|_| *fact != to)).skip(1).collect()
    }
}
