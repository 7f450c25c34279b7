//! A state space with all its moves stored.

use super::{Id, Numbering, OwnNumbers, SearchTree, StateSpace, Until, cheapest_first};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;

/// Numbered states and the moves between them.
#[derive(Clone, Default)]
pub struct MoveGraph {
    pub starts: Vec<Id>,
    /// In rising order.
    pub finishes: Vec<Id>,
    /// By state, where its moves end in `targets` and `costs`. They begin where those before end.
    ends: Vec<usize>,
    targets: Vec<Id>,
    costs: Vec<u64>,
}

impl MoveGraph {
    /// Every state that the starts reach. The numbering must be empty, and count from 0 as it meets states.
    pub fn explore<S: StateSpace>(
        space: &mut S,
        numbering: &mut impl Numbering<S::State>,
        starts: impl IntoIterator<Item = S::State>,
        watch: &Watch,
    ) -> Result<Self, S::Error> {
        let (mut graph, mut moves, mut met) = (Self::default(), Vec::new(), 0);
        for state in starts {
            let id = numbering.number(state)?;
            if id == met {
                graph.starts.push(id);
                met += 1;
            }
        }
        while (graph.ends.len() as Id) < met {
            let id = graph.ends.len() as Id;
            let finishes = space.expand(&numbering.state(id), |state, cost| {
                numbering.prefetch(&state);
                moves.push((state, cost));
            })?;
            if finishes {
                graph.finishes.push(id);
            }
            watch.spend(1 + moves.len())?;
            for (state, cost) in moves.drain(..) {
                let target = numbering.number(state)?;
                met = met.max(target + 1);
                graph.targets.push(target);
                graph.costs.push(cost);
            }
            graph.ends.push(graph.targets.len());
        }
        Ok(graph)
    }

    /// The graph of these moves, each given as its source, its target and its cost. It has no starts or finishes.
    pub fn from_moves(states: usize, moves: impl Iterator<Item = (Id, Id, u64)> + Clone) -> Self {
        let mut ends = vec![0; states];
        moves.clone().for_each(|(source, ..)| ends[source as usize] += 1);
        // Each entry first says where the state's moves begin, and advances as they are filled in.
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let (mut targets, mut costs) = (vec![0; total], vec![0; total]);
        moves.for_each(|(source, target, cost)| {
            let end = &mut ends[source as usize];
            (targets[*end], costs[*end]) = (target, cost);
            *end += 1;
        });
        Self { starts: Vec::new(), finishes: Vec::new(), ends, targets, costs }
    }

    pub fn state_count(&self) -> usize {
        self.ends.len()
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.ends.len() as Id
    }

    /// The target and the cost of each move from a state.
    #[inline]
    pub fn moves(&self, id: Id) -> impl Iterator<Item = (Id, u64)> + Clone {
        let first = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        let range = first..self.ends[id as usize];
        self.targets[range.clone()].iter().copied().zip(self.costs[range].iter().copied())
    }

    /// The source, the target and the cost of every move.
    pub fn all_moves(&self) -> impl Iterator<Item = (Id, Id, u64)> + Clone {
        self.ids().flat_map(|source| self.moves(source).map(move |(target, cost)| (source, target, cost)))
    }

    /// The same states with every move turned round, and the starts and the finishes exchanged.
    pub fn reversed(&self) -> Self {
        let turned = self.all_moves().map(|(source, target, cost)| (target, source, cost));
        let mut finishes = self.starts.clone();
        finishes.sort_unstable();
        Self { starts: self.finishes.clone(), finishes, ..Self::from_moves(self.state_count(), turned) }
    }

    /// The least cost of every state from the starts.
    pub fn cheapest(&self, watch: &Watch) -> Result<SearchTree> {
        let starts = self.starts.iter().map(|&id| (id, 0));
        cheapest_first(&mut &*self, &mut OwnNumbers, starts, Until::Exhausted, watch)
    }

    /// By state, whether a start reaches it.
    pub fn reached(&self) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.state_count()], self.starts.clone());
        pending.iter().for_each(|&id| is_reached[id as usize] = true);
        while let Some(id) = pending.pop() {
            let targets = self.moves(id).map(|(target, _)| target);
            pending.extend(targets.filter(|&target| !std::mem::replace(&mut is_reached[target as usize], true)));
        }
        is_reached
    }

    /// The states that `keeps` accepts, each before the targets of its moves, or `None` if they hold a cycle.
    pub fn topological_order(&self, keeps: impl Fn(Id) -> bool) -> Option<Vec<Id>> {
        let kept = || self.ids().filter(|&id| keeps(id));
        let mut moves_in = vec![0_u32; self.state_count()];
        kept().flat_map(|id| self.moves(id)).for_each(|(target, _)| moves_in[target as usize] += 1);
        let mut order: Vec<Id> = kept().filter(|&id| moves_in[id as usize] == 0).collect();
        let mut done = 0;
        while let Some(&id) = order.get(done) {
            done += 1;
            for (target, _) in self.moves(id) {
                moves_in[target as usize] -= 1;
                if moves_in[target as usize] == 0 && keeps(target) {
                    order.push(target);
                }
            }
        }
        (order.len() == kept().count()).then_some(order)
    }
}

impl StateSpace for &MoveGraph {
    type State = Id;
    type Error = Error;

    #[inline(always)]
    fn expand(&mut self, &id: &Id, mut next: impl FnMut(Id, u64)) -> Result<bool> {
        self.moves(id).for_each(|(target, cost)| next(target, cost));
        Ok(self.finishes.binary_search(&id).is_ok())
    }
}
