//! The traveller's distance as a binary number, tied to the edges lazily.
//!
//! Opening an edge never lengthens the cheapest route. So a candidate whose number is too large is
//! refuted by its own route: while those edges are open, the distance is no more than theirs. One
//! whose number is too small is refuted by the closed edges that could begin a shortcut: until one
//! of them opens, the distance is no less. With no route the number means nothing, and is left free.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::edges::{Edge, ROOT};
use super::limits::bounded;
use super::total::binary;
use crate::algorithms::sat::{Lit, Model, Solution};
use crate::engines::Attempt;

pub struct Distance {
    /// Lowest first, each with its weight.
    pub bits: Vec<(i64, Lit)>,
    /// By node. The last node is one that every finish leads to.
    outs: Vec<Vec<Edge>>,
    /// By node, the cost from there to a finish with every edge open.
    least_left: Vec<Option<i64>>,
}

impl Distance {
    pub fn new(nodes: usize, edges: &[Edge], finishes: &[(usize, Lit)], model: &mut Model) -> Attempt<Self> {
        let last_steps = finishes.iter().map(|&(from, guard)| Edge { from, to: nodes, guard, cost: 0 });
        let (mut outs, mut ins) = (vec![Vec::new(); nodes + 1], vec![Vec::new(); nodes + 1]);
        for edge in edges.iter().copied().chain(last_steps) {
            outs[edge.from].push(edge);
            ins[edge.to].push(Edge { from: edge.to, to: edge.from, ..edge });
            model.expose([edge.guard]);
        }
        // A cheapest route leaves no state twice.
        let mut dearest = outs.iter().filter_map(|edges| edges.iter().map(|edge| edge.cost).max());
        let bits = binary(dearest.try_fold(0, |sum: i64, cost| bounded(sum.checked_add(cost)))?, model);
        model.expose(bits.iter().map(|bit| bit.1));
        let least_left = cheapest(&ins, nodes, |_| true).into_iter().map(|found| found.map(|(cost, _)| cost)).collect();
        Ok(Self { bits, outs, least_left })
    }

    pub fn cut(&self, candidate: &Solution, cuts: &mut Vec<Vec<Lit>>) {
        let routes = cheapest(&self.outs, ROOT, |edge| candidate.holds(edge.guard));
        let Some(&Some((actual, last))) = routes.last() else {
            return;
        };
        let claimed: i64 = self.bits.iter().filter(|bit| candidate.holds(bit.1)).map(|bit| bit.0).sum();
        if claimed > actual {
            let route = std::iter::successors(last, |edge| routes[edge.from]?.1);
            // With its bits flipped, a number that is at most `actual` is at least `!actual`.
            at_least(
                self.bits.iter().map(|bit| !bit.1),
                !actual,
                &route.map(|edge| !edge.guard).collect::<Vec<_>>(),
                cuts,
            );
        } else if claimed < actual {
            for bound in [actual, claimed + 1] {
                let may_shorten = |edge: &&Edge| {
                    let (Some((so_far, _)), Some(left)) = (routes[edge.from], self.least_left[edge.to]) else {
                        return false;
                    };
                    so_far + edge.cost + left < bound && !candidate.holds(edge.guard)
                };
                let shortcuts: Vec<Lit> =
                    self.outs.iter().flatten().filter(may_shorten).map(|edge| edge.guard).collect();
                at_least(self.bits.iter().map(|bit| bit.1), bound, &shortcuts, cuts);
            }
        }
    }
}

/// Clauses that make the number with these bits, lowest first, reach `bound`, unless an excuse holds.
fn at_least(
    bits: impl ExactSizeIterator<Item = Lit> + DoubleEndedIterator,
    bound: i64,
    excuses: &[Lit],
    cuts: &mut Vec<Vec<Lit>>,
) {
    let mut settled = excuses.to_vec();
    for (position, bit) in bits.enumerate().rev() {
        match bound >> position & 1 {
            1 => cuts.push([&settled[..], &[bit]].concat()),
            _ => settled.push(bit),
        }
    }
}

/// By node: the least cost of getting there over open edges, and the last edge of such a way.
fn cheapest(outs: &[Vec<Edge>], start: usize, is_open: impl Fn(&Edge) -> bool) -> Vec<Option<(i64, Option<&Edge>)>> {
    let mut best = vec![None; outs.len()];
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    best[start] = Some((0, None));
    while let Some(Reverse((cost, node))) = queue.pop() {
        if best[node].is_some_and(|(known, _)| known < cost) {
            continue;
        }
        for edge in outs[node].iter().filter(|edge| is_open(edge)) {
            if best[edge.to].is_none_or(|(known, _)| cost + edge.cost < known) {
                best[edge.to] = Some((cost + edge.cost, Some(edge)));
                queue.push(Reverse((cost + edge.cost, edge.to)));
            }
        }
    }
    best
}
