//! What each thing would cost alone on the board: a lower bound that adds up, and the placements that are dead.

use super::model::{FactId, Model};
use crate::algorithms::search::MoveGraph;
use crate::base::error::Result;
use crate::base::watch::Watch;

pub struct Bounds {
    /// By sort, whether it is conserved and cannot finish just anywhere.
    pub is_bound: Vec<bool>,
    /// By fact, the least that is charged to its thing on the way to a finish, or `None` if it has no such way.
    pub to_finish: Vec<Option<u64>>,
}

impl Bounds {
    pub fn of(model: &Model, conserved: &[bool], can_finish: &[bool], watch: &Watch) -> Result<Self> {
        let mut is_bound = vec![false; model.sorts.len()];
        model.facts.iter().zip(can_finish).for_each(|(fact, can)| is_bound[fact.sort] |= conserved[fact.sort] && !can);
        let mut bounds = Self { is_bound, to_finish: Vec::new() };
        bounds.measure(model, can_finish, watch)?;
        Ok(bounds)
    }

    /// Works out [`Bounds::to_finish`] for the operators that there are now.
    pub fn measure(&mut self, model: &Model, can_finish: &[bool], watch: &Watch) -> Result<()> {
        let finishes = (0..).zip(can_finish).filter(|(_, can)| **can).map(|(fact, _)| fact);
        self.to_finish = self.distances(model, finishes, true, watch)?;
        Ok(())
    }

    /// By fact, the least that is charged to a thing on its way there from the first state.
    pub fn since_start(&self, model: &Model, watch: &Watch) -> Result<Vec<Option<u64>>> {
        self.distances(model, model.first.iter().copied(), false, watch)
    }

    /// Each operator's cost is charged to the first bound thing that it moves. Other sorts are always at 0.
    fn distances(
        &self,
        model: &Model,
        sources: impl Iterator<Item = FactId>,
        is_backwards: bool,
        watch: &Watch,
    ) -> Result<Vec<Option<u64>>> {
        let mut steps = Vec::new();
        for operator in &model.operators {
            let moved = operator.changes.iter().filter_map(|&(from, to)| from.zip(to));
            for (index, (from, to)) in moved.filter(|&(from, _)| self.is_bound[model.sort_of(from)]).enumerate() {
                let charge = if index == 0 { operator.cost.into() } else { 0 };
                steps.push(if is_backwards { (to, from, charge) } else { (from, to, charge) });
            }
        }
        let mut graph = MoveGraph::from_moves(model.facts.len(), steps.iter().copied());
        let is_bound = |fact: FactId| self.is_bound[model.sort_of(fact)];
        graph.starts.extend(sources.filter(|&fact| is_bound(fact)));
        let tree = graph.cheapest(watch)?;
        Ok(graph.ids().map(|fact| if is_bound(fact) { tree.cost(fact) } else { Some(0) }).collect())
    }
}
