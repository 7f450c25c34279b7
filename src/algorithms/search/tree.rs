//! Breadth-first search, Dijkstra's algorithm and A*, and the tree of best ways that they leave.

use std::collections::VecDeque;

use super::{Id, Numbering, Queue, StateSpace};
use crate::base::until::Until;
use crate::base::watch::Watch;

const UNREACHED: u64 = u64::MAX;
const NO_PARENT: Id = Id::MAX;

/// The best way found to each state. It is final for every state that the search expanded.
#[derive(Default)]
pub struct SearchTree {
    costs: Vec<u64>,
    parents: Vec<Id>,
    /// The finishing states, cheapest first.
    pub finishes: Vec<Id>,
    /// How many states were expanded.
    pub expanded: usize,
}

impl SearchTree {
    #[inline]
    pub fn cost(&self, id: Id) -> Option<u64> {
        self.costs.get(id as usize).copied().filter(|&cost| cost != UNREACHED)
    }

    /// The least cost of a finish.
    pub fn distance(&self) -> Option<u64> {
        self.cost(*self.finishes.first()?)
    }

    /// The state before this one, unless it is a start.
    pub fn parent(&self, id: Id) -> Option<Id> {
        self.parents.get(id as usize).copied().filter(|&parent| parent != NO_PARENT)
    }

    /// The states from a start to this one.
    pub fn route(&self, last: Id) -> Vec<Id> {
        let mut route: Vec<Id> = std::iter::successors(Some(last), |&id| self.parent(id)).collect();
        route.reverse();
        route
    }

    /// Records a way to a state, and says whether it is the best so far.
    #[inline(always)]
    fn improve(&mut self, id: Id, cost: u64, parent: Id) -> bool {
        let index = id as usize;
        if index >= self.costs.len() {
            self.costs.resize(index + 1024, UNREACHED);
            self.parents.resize(index + 1024, NO_PARENT);
        }
        let is_better = cost < self.costs[index];
        if is_better {
            (self.costs[index], self.parents[index]) = (cost, parent);
        }
        is_better
    }

    #[inline(always)]
    fn is_complete(&self, until: Until, next_cost: u64) -> bool {
        self.distance().is_some_and(|distance| match until {
            Until::FirstFinish => true,
            Until::CheapestFinishes => next_cost > distance,
            Until::Exhausted => false,
        })
    }

    /// Gathers the moves from a state, so that their numbers can be fetched together.
    #[inline(always)]
    fn expand<S: StateSpace>(
        &mut self,
        space: &mut S,
        numbering: &impl Numbering<S::State>,
        id: Id,
        moves: &mut Vec<(S::State, u64)>,
    ) -> Result<(), S::Error> {
        self.expanded += 1;
        let finishes = space.expand(&numbering.state(id), |state, cost| {
            numbering.prefetch(&state);
            moves.push((state, cost));
        })?;
        if finishes {
            self.finishes.push(id);
        }
        Ok(())
    }
}

/// The fewest moves to each state. Every move counts 1, whatever its cost.
pub fn breadth_first<S: StateSpace>(
    space: &mut S,
    numbering: &mut impl Numbering<S::State>,
    starts: impl IntoIterator<Item = S::State>,
    until: Until,
    watch: &Watch,
) -> Result<SearchTree, S::Error> {
    let (mut tree, mut queue) = (SearchTree::default(), VecDeque::new());
    let mut moves: Vec<_> = starts.into_iter().map(|state| (state, 0)).collect();
    let (mut parent, mut depth) = (NO_PARENT, 0);
    loop {
        watch.spend(1 + moves.len())?;
        for (state, _) in moves.drain(..) {
            let id = numbering.number(state)?;
            if tree.improve(id, depth, parent) {
                queue.push_back(id);
            }
        }
        match queue.pop_front() {
            Some(id) if !tree.is_complete(until, tree.costs[id as usize]) => parent = id,
            _ => return Ok(tree),
        }
        depth = tree.costs[parent as usize] + 1;
        tree.expand(space, numbering, parent, &mut moves)?;
    }
}

/// The least cost of each state, from starts that have costs of their own. This is Dijkstra's
/// algorithm, or A* if the space has a [`StateSpace::estimate`].
pub fn cheapest_first<S: StateSpace>(
    space: &mut S,
    numbering: &mut impl Numbering<S::State>,
    starts: impl IntoIterator<Item = (S::State, u64)>,
    until: Until,
    watch: &Watch,
) -> Result<SearchTree, S::Error> {
    let (mut tree, mut queue) = (SearchTree::default(), Queue::new());
    let mut moves: Vec<_> = starts.into_iter().collect();
    let (mut parent, mut so_far, mut bound) = (NO_PARENT, 0_u64, 0);
    loop {
        watch.spend(1 + moves.len())?;
        for (state, step) in moves.drain(..) {
            let (id, cost) = (numbering.number(state)?, so_far.saturating_add(step).min(UNREACHED - 1));
            if tree.improve(id, cost, parent)
                && let Some(left) = space.estimate(&numbering.state(id))
            {
                queue.push(cost.saturating_add(left).max(bound), (id, cost));
            }
        }
        // An entry is stale if a cheaper way to its state was found after it was queued.
        let mut waiting = std::iter::from_fn(|| queue.pop());
        match waiting.find(|&(_, (id, cost))| cost == tree.costs[id as usize]) {
            Some(entry) if !tree.is_complete(until, entry.0) => (bound, (parent, so_far)) = entry,
            _ => return Ok(tree),
        }
        tree.expand(space, numbering, parent, &mut moves)?;
    }
}
