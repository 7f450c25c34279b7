//! What each thing would cost alone on the board: a lower bound that adds up, and the placements that are dead.

use super::model::{FactId, GroundModel};
use crate::algorithms::assignment::assignment_duals;
use crate::algorithms::search::{Direction, MoveGraph, OwnNumbers, SearchTree, Until, cheapest_first};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// Handicaps take a search for each thing, and time that is cubic in their number.
const MOST_ASSIGNED: usize = 64;
/// More than any way of one thing costs, and small enough to add up.
const NO_WAY: i64 = 1 << 40;

pub struct CostBounds<'a> {
    watch: &'a Watch,
    /// By sort, whether it is conserved and cannot finish just anywhere.
    pub is_bound: Vec<bool>,
    /// By side of a search and by fact, what a thing is charged for having that end of its way there.
    handicaps: [Vec<u64>; 2],
}

impl<'a> CostBounds<'a> {
    pub fn of(model: &GroundModel, conserved: &[bool], can_finish: &[bool], watch: &'a Watch) -> Self {
        let mut is_bound = vec![false; model.sorts.len()];
        model.facts.iter().zip(can_finish).for_each(|(fact, can)| is_bound[fact.sort] |= conserved[fact.sort] && !can);
        Self { watch, is_bound, handicaps: [vec![0; can_finish.len()], vec![0; can_finish.len()]] }
    }

    /// By fact, the least that is charged to its thing on the way to a finish, or `None` if it has no such way.
    pub fn to_finish(&self, model: &GroundModel, can_finish: &[bool]) -> Result<Vec<Option<u64>>> {
        self.distances(model, finishing(can_finish), Direction::Backward)
    }

    /// By fact, the least that is charged to a thing on its way there from the first state.
    pub fn since_start(&self, model: &GroundModel) -> Result<Vec<Option<u64>>> {
        self.distances(model, model.first.iter().copied(), Direction::Forward)
    }

    /// Left to themselves, all things make for the nearest finish. Where a sort has to fill all of its finishing facts,
    /// each can have a handicap, and every route pays the same for those. These make the bound of the first state as
    /// high as the cheapest assignment of things to finishes. Says whether there is any assignment.
    pub fn set_handicaps(&mut self, model: &GroundModel, can_finish: &[bool]) -> Result<bool> {
        for sort in (0..model.sorts.len()).filter(|&sort| self.is_bound[sort]) {
            let is_own = |fact: &FactId| model.sort_of(*fact) == sort;
            let starts: Vec<FactId> = model.first.iter().copied().filter(is_own).collect();
            let finishes: Vec<FactId> = finishing(can_finish).filter(is_own).collect();
            if starts.len() != finishes.len() || !(2..=MOST_ASSIGNED).contains(&starts.len()) {
                continue;
            }
            let steps = self.steps(model, Direction::Forward);
            let row = |&start: &FactId| {
                let tree = self.search(&steps, [(start, 0)])?;
                Ok(finishes.iter().map(|&finish| tree.cost(finish).map_or(NO_WAY, |cost| cost as i64)).collect())
            };
            let duals = assignment_duals(&starts.iter().map(row).collect::<Result<Vec<_>>>()?);
            if duals.iter().flatten().sum::<i64>() >= NO_WAY {
                return Ok(false);
            }
            for ((handicaps, facts), duals) in self.handicaps.iter_mut().zip([starts, finishes]).zip(duals) {
                let greatest = duals.iter().copied().max().unwrap_or(0);
                facts.iter().zip(duals).for_each(|(&fact, dual)| handicaps[fact as usize] = (greatest - dual) as u64);
            }
        }
        Ok(true)
    }

    /// Things that are not bound are always at 0.
    fn distances(
        &self,
        model: &GroundModel,
        ends: impl Iterator<Item = FactId>,
        side: Direction,
    ) -> Result<Vec<Option<u64>>> {
        let is_bound = |fact: FactId| self.is_bound[model.sort_of(fact)];
        let ends = ends.filter(|&fact| is_bound(fact)).map(|fact| (fact, self.handicaps[side as usize][fact as usize]));
        let steps = self.steps(model, side);
        let tree = self.search(&steps, ends)?;
        Ok(steps.ids().map(|fact| if is_bound(fact) { tree.cost(fact) } else { Some(0) }).collect())
    }

    fn search(&self, mut steps: &MoveGraph, ends: impl IntoIterator<Item = (FactId, u64)>) -> Result<SearchTree> {
        cheapest_first(&mut steps, &mut OwnNumbers, ends, Until::Exhausted, self.watch)
    }

    /// The changes of the bound things. Each operator's cost is charged to the first of them that it moves.
    fn steps(&self, model: &GroundModel, side: Direction) -> MoveGraph {
        let mut steps = Vec::new();
        for operator in &model.operators {
            let moved = operator.changes.iter().filter_map(|&(from, to)| from.zip(to));
            for (index, (from, to)) in moved.filter(|&(from, _)| self.is_bound[model.sort_of(from)]).enumerate() {
                let charge = if index == 0 { operator.cost.into() } else { 0 };
                steps.push(if side == Direction::Backward { (to, from, charge) } else { (from, to, charge) });
            }
        }
        MoveGraph::from_moves(model.facts.len(), steps.iter().copied())
    }
}

fn finishing(can_finish: &[bool]) -> impl Iterator<Item = FactId> {
    (0..).zip(can_finish).filter(|(_, can)| **can).map(|(fact, _)| fact)
}
