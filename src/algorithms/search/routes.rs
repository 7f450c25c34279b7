//! Questions about all the routes of a [`MoveGraph`] at once. A route leads from a start to a finish.

use std::ops::AddAssign;

use num_traits::{One, Zero};

use super::{Id, MoveGraph, OwnNumbers, Until, breadth_first};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A route can go round a cycle, so the answer has no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unbounded;

impl MoveGraph {
    /// The states that lie on a route, in topological order.
    fn order_of_routes(&self) -> Result<Vec<Id>, Unbounded> {
        // A graph with no cycle at all need not be reversed.
        if let Some(order) = self.topological_order(|_| true) {
            return Ok(order);
        }
        let (is_reached, can_finish) = (self.reached(), self.reversed().reached());
        self.topological_order(|id| is_reached[id as usize] && can_finish[id as usize]).ok_or(Unbounded)
    }

    /// How many routes there are, as sequences of states: two moves to one state count once.
    pub fn count_routes<N>(&self, watch: &Watch) -> Result<Result<N, Unbounded>>
    where
        N: Zero + One + Clone + for<'n> AddAssign<&'n N>,
    {
        self.sum_over_routes(N::zero(), N::one(), |sum, more| *sum += more, watch)
    }

    /// [`MoveGraph::count_routes`] in any arithmetic, such as that of remainders.
    pub fn sum_over_routes<N: Clone>(
        &self,
        zero: N,
        one: N,
        add: impl Fn(&mut N, &N),
        watch: &Watch,
    ) -> Result<Result<N, Unbounded>> {
        let Ok(order) = self.order_of_routes() else { return Ok(Err(Unbounded)) };
        let (mut ways, mut total) = (vec![zero.clone(); self.state_count()], zero.clone());
        let mut last_source = vec![Id::MAX; self.state_count()];
        self.starts.iter().for_each(|&id| ways[id as usize] = one.clone());
        for id in order {
            watch.tick()?;
            let here = std::mem::replace(&mut ways[id as usize], zero.clone());
            for (target, _) in self.moves(id) {
                if std::mem::replace(&mut last_source[target as usize], id) != id {
                    add(&mut ways[target as usize], &here);
                }
            }
            if self.finishes.binary_search(&id).is_ok() {
                add(&mut total, &here);
            }
        }
        Ok(Ok(total))
    }

    /// The graph whose routes are the cheapest routes of this one.
    pub fn of_cheapest_routes(&self, watch: &Watch) -> Result<Self> {
        let tree = self.cheapest(watch)?;
        let is_tight = |&(source, target, cost): &(Id, Id, u64)| {
            tree.cost(source).is_some_and(|before| before.checked_add(cost) == tree.cost(target))
        };
        let mut graph = Self::from_moves(self.state_count(), self.all_moves().filter(is_tight));
        graph.starts.clone_from(&self.starts);
        graph.finishes.extend(
            self.finishes.iter().filter(|&&id| tree.cost(id).is_some_and(|cost| Some(cost) == tree.distance())),
        );
        Ok(graph)
    }

    /// The fewest moves of a route.
    pub fn fewest_moves(&self, watch: &Watch) -> Result<Option<u64>> {
        let starts = self.starts.iter().copied();
        Ok(breadth_first(&mut &*self, &mut OwnNumbers, starts, Until::FirstFinish, watch)?.distance())
    }

    /// The greatest cost of a route, unless there is no route or no greatest.
    pub fn longest(&self, watch: &Watch) -> Result<Option<u64>> {
        // A cycle that costs nothing does no harm, so the states of each component count as one.
        let (component, order) = self.components();
        let mut onward: Vec<Option<u64>> = vec![None; self.state_count()];
        self.finishes.iter().for_each(|&id| onward[component[id as usize] as usize] = Some(0));
        for members in order.chunk_by(|&a, &b| component[a as usize] == component[b as usize]) {
            watch.spend(members.len())?;
            let (own, mut gains) = (component[members[0] as usize] as usize, false);
            for (target, cost) in members.iter().flat_map(|&id| self.moves(id)) {
                match component[target as usize] as usize {
                    other if other == own => gains |= cost > 0,
                    other => onward[own] = onward[own].max(onward[other].map(|rest| rest.saturating_add(cost))),
                }
            }
            if gains && onward[own].is_some() {
                return Ok(None);
            }
        }
        Ok(self.starts.iter().filter_map(|&id| onward[component[id as usize] as usize]).max())
    }

    /// Kosaraju's strongly connected components, of the states that a start reaches. Gives by state one
    /// member of its component, and those states with each component together and after all that it leads to.
    fn components(&self) -> (Vec<Id>, Vec<Id>) {
        if let Some(mut order) = self.topological_order(|_| true) {
            order.reverse();
            return (self.ids().collect(), order);
        }
        let (mut is_met, mut left, mut path) = (vec![false; self.state_count()], Vec::new(), Vec::new());
        for &start in &self.starts {
            if !std::mem::replace(&mut is_met[start as usize], true) {
                path.push((start, self.moves(start)));
            }
            while let Some((id, moves)) = path.last_mut() {
                match moves.find(|&(target, _)| !std::mem::replace(&mut is_met[target as usize], true)) {
                    Some((target, _)) => path.push((target, self.moves(target))),
                    None => {
                        left.push(*id);
                        path.pop();
                    }
                }
            }
        }
        let (reversed, mut component, mut order) = (self.reversed(), self.ids().collect::<Vec<_>>(), Vec::new());
        for &root in left.iter().rev() {
            let mut pending = vec![root];
            while let Some(id) = pending.pop() {
                if std::mem::take(&mut is_met[id as usize]) {
                    component[id as usize] = root;
                    order.push(id);
                    pending.extend(reversed.moves(id).map(|(source, _)| source));
                }
            }
        }
        order.reverse();
        (component, order)
    }
}
