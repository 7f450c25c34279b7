//! Takes the nodes out of a guarded graph one by one, keeping who can reach whom.
//!
//! A node is replaced by an edge from each of its predecessors to each of its successors, open
//! when both edges that it stands for are. This is Gaussian elimination over `or` and `and`. An
//! edge from a node to itself is set aside, since it helps nothing to be reached, and that is what
//! keeps cycles from feeding themselves. Afterwards a node is reached exactly when an edge that it
//! had at its turn leads in from a reached node, and those nodes all go later, so no definition is
//! circular. Taking the node with the fewest pairs first turns an acyclic graph into its plain circuit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::draft::Draft;
use super::edges::{Edge, ROOT, flood};
use crate::algorithms::sat::{Lit, Model};
use crate::engines::Attempt;

/// A node with at most this many pairs of a predecessor and a successor leaves the graph no larger.
const CHEAP_PAIRS: usize = 2;

#[derive(Clone)]
pub struct Elimination {
    /// By node, like the next four: its edge from the root.
    sources: Vec<Lit>,
    /// Its other edges in, each from a different node.
    ins: Vec<Vec<(usize, Lit)>>,
    outs: Vec<Vec<usize>>,
    /// Its edge to itself.
    pub returns: Vec<Lit>,
    is_gone: Vec<bool>,
    /// The nodes that are gone, as they went.
    pub order: Vec<usize>,
}

impl Elimination {
    /// Eliminates every node if that takes at most [`Draft::max_pairs`], and otherwise the cheap ones.
    pub fn run(nodes: usize, edges: &[Edge], draft: &mut Draft) -> Attempt<Self> {
        let mut graph = Self {
            sources: vec![Lit::FALSE; nodes],
            ins: vec![Vec::new(); nodes],
            outs: vec![Vec::new(); nodes],
            returns: vec![Lit::FALSE; nodes],
            is_gone: vec![false; nodes],
            order: Vec::new(),
        };
        let (leaders, max_pairs) = (leaders(nodes, edges), draft.max_pairs);
        for (node, &leader) in leaders.iter().enumerate().filter(|(node, leader)| node != *leader) {
            (graph.ins[node], graph.is_gone[node]) = (vec![(leader, Lit::TRUE)], true);
            graph.order.push(node);
        }
        for edge in edges {
            graph.link(leaders[edge.from], leaders[edge.to], edge.guard, &mut draft.model);
            draft.step()?;
        }
        graph.eliminate_while(|pairs| pairs <= CHEAP_PAIRS, draft)?;
        if (1..max_pairs / CHEAP_PAIRS).contains(&graph.remaining().count()) {
            let (before, mut spent) = ((graph.clone(), draft.model.clone()), 0);
            let is_affordable = |pairs| {
                spent += pairs;
                spent <= max_pairs
            };
            graph.eliminate_while(is_affordable, draft)?;
            if spent > max_pairs {
                (graph, draft.model) = before;
            }
        }
        Ok(graph)
    }

    /// In increasing order, without the root.
    pub fn remaining(&self) -> impl Iterator<Item = usize> {
        (ROOT + 1..self.is_gone.len()).filter(|&node| !self.is_gone[node])
    }

    /// The edges into a node, as they were when it went or as they are now.
    pub fn entries(&self, node: usize) -> impl Iterator<Item = (usize, Lit)> {
        self.ins[node].iter().copied().chain([(ROOT, self.sources[node])])
    }

    fn link(&mut self, from: usize, to: usize, guard: Lit, model: &mut Model) {
        let known = if from == ROOT {
            &mut self.sources[to]
        } else if from == to {
            &mut self.returns[to]
        } else if let Some(edge) = self.ins[to].iter_mut().find(|edge| edge.0 == from) {
            &mut edge.1
        } else {
            self.ins[to].push((from, guard));
            return self.outs[from].push(to);
        };
        *known = model.or([*known, guard]);
    }

    fn pairs(&self, node: usize) -> usize {
        self.ins[node].len() * self.outs[node].len()
    }

    fn eliminate_while(&mut self, mut accepts: impl FnMut(usize) -> bool, draft: &mut Draft) -> Attempt<()> {
        let mut queue: BinaryHeap<_> = self.remaining().map(|node| Reverse((self.pairs(node), node))).collect();
        while let Some(Reverse((pairs, node))) = queue.pop() {
            if self.is_gone[node] || pairs != self.pairs(node) {
                continue;
            }
            if !accepts(pairs) {
                break;
            }
            let successors = self.eliminate(node, &mut draft.model);
            let neighbours = self.ins[node].iter().map(|edge| edge.0).chain(successors);
            queue.extend(neighbours.map(|node| Reverse((self.pairs(node), node))));
            draft.step()?;
        }
        Ok(())
    }

    /// Returns the node's successors.
    fn eliminate(&mut self, node: usize, model: &mut Model) -> Vec<usize> {
        let (ins, successors) = (std::mem::take(&mut self.ins[node]), std::mem::take(&mut self.outs[node]));
        ins.iter().for_each(|edge| self.outs[edge.0].retain(|&to| to != node));
        for &to in &successors {
            let at = self.ins[to].iter().position(|edge| edge.0 == node).expect("an edge is listed at both ends");
            let (_, onward) = self.ins[to].swap_remove(at);
            for (from, guard) in ins.iter().copied().chain([(ROOT, self.sources[node])]) {
                let through = model.and([guard, onward]);
                self.link(from, to, through, model);
            }
        }
        (self.ins[node], self.is_gone[node]) = (ins, true);
        self.order.push(node);
        successors
    }
}

/// By node, the one that stands for all that it reaches, and is reached by, in every configuration.
/// This is Kosaraju's algorithm on the edges that are always open.
fn leaders(nodes: usize, edges: &[Edge]) -> Vec<usize> {
    let (mut outs, mut ins) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for edge in edges.iter().filter(|edge| edge.guard == Lit::TRUE) {
        outs[edge.from].push(edge.to);
        ins[edge.to].push(edge.from);
    }
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; nodes]);
    let mut pending: Vec<_> = (0..nodes).map(|node| (node, false)).collect();
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            finished.push(node);
        } else if !std::mem::replace(&mut is_seen[node], true) {
            pending.push((node, true));
            pending.extend(outs[node].iter().map(|&next| (next, false)));
        }
    }
    let (mut leaders, mut is_led) = (vec![ROOT; nodes], vec![false; nodes]);
    for leader in finished.into_iter().rev() {
        let members = flood(vec![leader], &mut is_led, |node| ins[node].iter().copied());
        members.into_iter().for_each(|member| leaders[member] = leader);
    }
    leaders
}
