//! The traveller's moves in order of cost, so that the first to reach a cell is the cheapest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::trail::TrailStep;
use crate::base::error::Result;
use crate::meaning::{Scene, State};

/// The cost of a way, and then its number of moves.
type Rank = (i64, usize);

pub struct Frontier {
    /// Each move that has been found and not yet taken: its rank, the state after it and the state before.
    pending: BinaryHeap<Reverse<(Rank, State, State)>>,
    /// The rank of the latest step. Steps of one rank share a tick.
    rank: Rank,
    tick: usize,
}

impl Frontier {
    pub fn at_starts(scene: &Scene) -> Self {
        let pending = scene.start_states().map(|start| Reverse(((0, 0), start, start))).collect();
        Self { pending, rank: (0, 0), tick: 0 }
    }

    pub fn cheapest(&mut self) -> Option<TrailStep> {
        let Reverse((rank, to, from)) = self.pending.pop()?;
        self.tick += usize::from(rank != self.rank);
        self.rank = rank;
        Some(TrailStep { from, to, tick: self.tick, cost: rank.0 })
    }

    /// Adds the moves that follow the latest step, which led to `from`.
    pub fn extend(&mut self, scene: &Scene, from: State) -> Result<()> {
        let (spent, moves) = self.rank;
        scene.transitions(from, |one| {
            if one.is_in_time(spent as u128) {
                self.pending.push(Reverse(((spent.saturating_add(one.cost), moves + 1), one.to, from)));
            }
        })?;
        Ok(())
    }
}
