//! Dijkstra's algorithm over any graph of places and modes, with the record of its cheapest routes.
//!
//! It stores no distances: a node is settled when it first leaves the queue, and later copies are
//! dropped. So a state takes one bit, and a graph may also count a dominated node as settled.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::automaton::Mode;
use crate::algorithms::search::Queue;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline};
use crate::meaning::{Problem, count_state};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub place: Place,
    pub mode: Mode,
}

pub trait Graph {
    /// Calls `next` with each node that follows and is not settled, and the cost of getting there.
    /// Says whether this node finishes, in which case nothing follows it.
    fn expand(&mut self, node: Node, next: impl FnMut(Node, u64)) -> Attempt<bool>;

    fn is_settled(&self, node: Node) -> bool;

    fn settle(&mut self, node: Node) -> Attempt<()>;

    /// Whether to go on after the answer is known, because an error may lie further on.
    fn may_fail(&self) -> bool {
        false
    }

    /// The search declines once more nodes than this are waiting.
    fn max_waiting(&self) -> usize {
        usize::MAX
    }
}

/// Leaves a sum of costs that overflows to the reference evaluator, which knows if that is an error.
#[inline]
pub fn checked_cost(cost: u64) -> Attempt<u64> {
    match i64::try_from(cost) {
        Ok(_) => Ok(cost),
        Err(_) => Err(Decline::because("the costs add up to more than an integer holds").into()),
    }
}

/// The least cost of a route from the starts, each of which has a cost of its own.
#[inline(always)]
pub fn cheapest(
    graph: &mut impl Graph,
    starts: &[(Node, u64)],
    problem: &Problem,
    mut trail: Option<&mut Trail>,
) -> Attempt<Option<u64>> {
    let mut queue = Queue::new();
    starts.iter().for_each(|&(node, cost)| queue.push(cost, (node, NOTHING)));
    let (mut best, mut states) = (None, 0);
    while let Some((cost, (node, from))) = queue.pop() {
        let is_answered = best.is_some_and(|best| cost > best || trail.is_none());
        if is_answered && !graph.may_fail() {
            break;
        }
        let is_new = match &mut trail {
            Some(trail) => trail.arrive(graph, node, cost, from)?,
            None => !graph.is_settled(node) && graph.settle(node).map(|()| true)?,
        };
        if !is_new {
            continue;
        }
        checked_cost(cost)?;
        if queue.len() > graph.max_waiting() {
            return Err(Decline::because("too many states are waiting").into());
        }
        let id = states as u32;
        count_state(problem, &mut states)?;
        if graph.expand(node, |next, step| queue.push(cost + step, (next, id)))? && !is_answered {
            best = Some(cost);
            trail.iter_mut().for_each(|trail| trail.finishes.push(id));
        }
    }
    Ok(best)
}

/// In place of an id: what comes before a start, or after the last link.
const NOTHING: u32 = u32::MAX;

/// One of the ways in which a node is reached at its least cost.
#[derive(Clone, Copy)]
struct Link {
    from: u32,
    /// The next way, as an index into [`Trail::ties`].
    more: u32,
}

/// Every cheapest way to every node met. A node's id is its rank in the order of settling.
#[derive(Default)]
pub struct Trail {
    nodes: Vec<(Node, Link)>,
    ties: Vec<Link>,
    /// The finishes of least cost.
    pub finishes: Vec<u32>,
    /// The nodes of the latest cost. They are settled only when it rises, so that ties still arrive.
    latest: FxHashMap<Node, u32>,
    latest_cost: u64,
}

impl Trail {
    /// Records an arrival, and says whether it is the first.
    #[inline(always)]
    fn arrive(&mut self, graph: &mut impl Graph, node: Node, cost: u64, from: u32) -> Attempt<bool> {
        if cost != std::mem::replace(&mut self.latest_cost, cost) {
            let count = self.latest.len();
            self.nodes[self.nodes.len() - count..].iter().try_for_each(|&(node, _)| graph.settle(node))?;
            self.latest.clear();
            self.latest.shrink_to(4 * count + 64);
        }
        if graph.is_settled(node) {
            return Ok(false);
        }
        match self.latest.entry(node) {
            Entry::Vacant(vacant) => {
                vacant.insert(self.nodes.len() as u32);
                self.nodes.push((node, Link { from, more: NOTHING }));
                Ok(true)
            }
            Entry::Occupied(known) => {
                let first = &mut self.nodes[*known.get() as usize].1;
                self.ties.push(Link { from, more: first.more });
                first.more = self.ties.len() as u32 - 1;
                Ok(false)
            }
        }
    }

    pub fn node(&self, id: u32) -> Node {
        self.nodes[id as usize].0
    }

    /// The nodes that come just before one on its cheapest routes.
    pub fn before(&self, id: u32) -> impl Iterator<Item = u32> {
        let links = std::iter::successors(Some(&self.nodes[id as usize].1), |link| self.ties.get(link.more as usize));
        links.map(|link| link.from).filter(|&from| from != NOTHING)
    }

    /// Follows every cheapest route back from its finish. Gives, by id, the next node on the way to
    /// the earliest of [`Trail::finishes`] that can be had. A finish is followed by itself.
    pub fn onward(&self) -> Vec<Option<u32>> {
        let (mut onward, mut pending) = (vec![None; self.nodes.len()], Vec::new());
        for &finish in &self.finishes {
            onward[finish as usize] = Some(finish);
            pending.push(finish);
            while let Some(id) = pending.pop() {
                for earlier in self.before(id) {
                    if onward[earlier as usize].is_none() {
                        onward[earlier as usize] = Some(id);
                        pending.push(earlier);
                    }
                }
            }
        }
        onward
    }

    /// The nodes that lie on a cheapest route.
    pub fn on_best_route(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.onward()).filter_map(|(id, next)| next.and(Some(id)))
    }
}
