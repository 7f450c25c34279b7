//! Dijkstra's algorithm, and the cells of the cheapest routes.

use super::TollGraph;
use crate::algorithms::search::Queue;
use crate::base::bits::{Buffer, Plane, prefetch};
use crate::base::error::Result;
use crate::base::geometry::Place;

/// What a way weighs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TollWeight {
    Sum,
    /// The cost of its dearest move.
    Dearest,
    /// Nothing: any way will do.
    Free,
}

/// What a search has found.
pub struct CheapestNodes<'g> {
    graph: &'g TollGraph<'g>,
    /// By node, the complement of the least weight of a way to it. So 0 stands for none, and more is better.
    marks: Buffer<u64>,
    /// The least weight of a route, and the finishes of such routes.
    pub least: Option<u64>,
    finishes: Vec<u32>,
}

impl TollWeight {
    #[inline(always)]
    fn after(self, so_far: u64, cost: u32) -> u64 {
        match self {
            Self::Sum => so_far + u64::from(cost),
            Self::Dearest => so_far.max(cost.into()),
            Self::Free => 0,
        }
    }
}

impl TollGraph<'_> {
    /// Goes to every node that can be reached, or else as far as the cheapest finishes.
    pub fn search(&self, weight: TollWeight, goes_everywhere: bool) -> Result<CheapestNodes<'_>> {
        let mut found = CheapestNodes { graph: self, marks: self.by_node()?, least: None, finishes: Vec::new() };
        let (marks, mut queue, mut batch) = (&mut found.marks[..], Queue::new(), Vec::new());
        for &(start, cost) in &self.starts {
            let own = weight.after(0, cost);
            if !own > marks[start as usize] {
                marks[start as usize] = !own;
                queue.push(own, start);
            }
        }
        while let Some(so_far) = queue.pop_all(&mut batch) {
            // Only a sum is traced back, for which all the finishes that tie are needed.
            if !goes_everywhere && found.least.is_some_and(|least| least < so_far || weight != TollWeight::Sum) {
                break;
            }
            self.watch.spend(batch.len())?;
            for &(_, node) in &batch {
                if marks[node as usize] != !so_far {
                    continue;
                }
                if self.is_finish(node) && *found.least.get_or_insert(so_far) == so_far {
                    found.finishes.push(node);
                }
                for (next, toll) in self.moves(node) {
                    let Some(known) = marks.get_mut(next as usize) else { continue };
                    let own = weight.after(so_far, toll.wrapping_sub(1));
                    if (toll != 0) & (!own > *known) {
                        *known = !own;
                        queue.push(own, next);
                        prefetch(&self.tolls, self.place(next).index() * self.steps.len());
                    }
                }
            }
        }
        Ok(found)
    }

    /// Leaves only the routes whose sum is the least.
    pub fn keep_cheapest(&mut self) -> Result<()> {
        let CheapestNodes { marks, finishes, .. } = self.search(TollWeight::Sum, false)?;
        self.starts.retain(|&(start, cost)| marks[start as usize] == !u64::from(cost));
        self.finishes.fill(0);
        self.finishes_if_stuck = false;
        finishes.iter().for_each(|&node| self.finishes[node as usize / 64] |= 1 << (node % 64));
        let modes = 1 << self.mode_bits;
        for (tolls, first) in self.tolls.chunks_mut(self.steps.len().max(1)).zip((0_u32..).step_by(modes)) {
            self.watch.tick()?;
            for (node, own) in (first..).zip(self.first_moves.windows(2)) {
                for (toll, &step) in tolls[own[0]..own[1]].iter_mut().zip(&self.steps[own[0]..]) {
                    let after = marks[node as usize].wrapping_sub(toll.wrapping_sub(1).into());
                    *toll *= u32::from(marks.get(node.wrapping_add(step) as usize) == Some(&after));
                }
            }
        }
        Ok(())
    }
}

impl CheapestNodes<'_> {
    /// The least weight of a way to a place, after a search that went everywhere.
    pub fn weight_at(&self, place: Place) -> Option<u64> {
        let bits = self.graph.mode_bits;
        let best = self.marks[place.index() << bits..][..1 << bits].iter().copied().fold(0, u64::max);
        (best != 0).then_some(!best)
    }

    /// The cells of the routes whose sum is the least.
    pub fn cells_of_best_routes(mut self) -> Result<Plane> {
        let (graph, mut cells) = (self.graph, Plane::empty(self.graph.shape));
        let mut steps = graph.steps.clone();
        steps.sort_unstable();
        steps.dedup();
        // A node's mark is taken once it is known to be on such a route, so that it is met only once.
        let marks = &mut self.marks[..];
        let mut pending =
            Vec::from_iter(self.finishes.iter().map(|&node| (node, std::mem::take(&mut marks[node as usize]))));
        while let Some((node, mark)) = pending.pop() {
            graph.watch.tick()?;
            if graph.shape.is_cell(graph.place(node)) {
                cells.insert(graph.place(node));
            }
            for before in steps.iter().map(|&step| node.wrapping_sub(step)) {
                let Some(own) = marks.get_mut(before as usize).filter(|own| **own != 0) else { continue };
                if graph
                    .moves(before)
                    .any(|(next, toll)| next == node && toll != 0 && *own - u64::from(toll - 1) == mark)
                {
                    pending.push((before, std::mem::take(own)));
                }
            }
        }
        Ok(cells)
    }
}
