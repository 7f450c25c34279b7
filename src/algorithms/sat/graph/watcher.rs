//! Which checks are due, as the solver assigns literals.

use std::collections::VecDeque;

use super::rule::MemberGraph;
use super::view::{Assignment, Explorer, Finding};
use crate::algorithms::sat::literal::{Lit, Solution};
use crate::base::lists::Lists;

/// What a literal's coming true does at a node.
#[derive(Clone, Copy, Default)]
enum NodeChange {
    /// It becomes a member, or gains or loses an edge.
    #[default]
    Touched,
    /// It is ruled out, which cuts it from each neighbour.
    Left,
}

/// The checks that can be due at a node, as bits.
const COMPONENT: u8 = 1;
const ROOM: u8 = 2;

#[derive(Default)]
pub struct Watcher {
    explorers: Vec<Explorer>,
    /// By literal: the graph, the node and the change.
    changes: Lists<(u32, u32, NodeChange)>,
    /// By graph and node, the checks that are due.
    due: Vec<Vec<u8>>,
    due_nodes: Vec<(u32, u32)>,
    /// The graphs whose range is to be checked. That is slower, and waits for the rest.
    due_ranges: VecDeque<u32>,
    is_range_due: Vec<bool>,
}

impl Watcher {
    pub fn new(variables: usize, graphs: &[MemberGraph]) -> Self {
        let explorers = graphs.iter().cloned().map(Explorer::new).collect();
        // Where several sets of any size must each be connected, the cuts of complete assignments teach the solver more.
        if graphs.len() != 1 && graphs.iter().all(|graph| graph.sizes == MemberGraph::ANY_SIZE) {
            return Self { explorers, ..Self::default() };
        }
        let mut changes = Vec::with_capacity(graphs.iter().map(|graph| 2 * graph.members.len()).sum());
        for (graph, index) in graphs.iter().zip(0..) {
            let mut add = |lit: Lit, node, change| {
                changes.extend((lit.variable() > 0).then_some((lit.index(), (index, node, change))))
            };
            for (&member, node) in graph.members.iter().zip(0..) {
                add(member, node, NodeChange::Touched);
                add(!member, node, NodeChange::Left);
            }
            for &(one, other, step) in &graph.edges {
                add(step, one, NodeChange::Touched);
                add(!step, one, NodeChange::Touched);
                add(!step, other, NodeChange::Touched);
            }
        }
        let mut watcher = Self {
            explorers,
            changes: Lists::collect(2 * variables, changes.iter().copied()),
            due: graphs.iter().map(|graph| vec![0; graph.members.len()]).collect(),
            is_range_due: vec![false; graphs.len()],
            ..Self::default()
        };
        for (graph, index) in graphs.iter().zip(0..) {
            (0..graph.members.len() as u32).for_each(|node| watcher.schedule(index, node, COMPONENT | ROOM));
            watcher.schedule_range(index);
        }
        watcher
    }

    #[inline]
    fn schedule(&mut self, graph: u32, node: u32, checks: u8) {
        let due = &mut self.due[graph as usize][node as usize];
        if *due == 0 {
            self.due_nodes.push((graph, node));
        }
        *due |= checks;
    }

    fn schedule_range(&mut self, graph: u32) {
        if self.explorers[graph as usize].graph.has_range()
            && !std::mem::replace(&mut self.is_range_due[graph as usize], true)
        {
            self.due_ranges.push_back(graph);
        }
    }

    /// Notes that a literal has come true.
    #[inline]
    pub fn apply(&mut self, lit: Lit) {
        if self.changes.is_empty() {
            return;
        }
        for index in self.changes.span(lit.index()) {
            let (graph, node, change) = self.changes.items()[index];
            self.schedule_range(graph);
            match change {
                NodeChange::Touched => self.schedule(graph, node, COMPONENT | ROOM),
                NodeChange::Left => {
                    for way in self.explorers[graph as usize].neighbours.span(node as usize) {
                        let (next, _) = self.explorers[graph as usize].neighbours.items()[way];
                        self.schedule(graph, next, COMPONENT | ROOM);
                    }
                }
            }
        }
    }

    /// Drops the checks that are due, because the literals that called for them have been taken back.
    pub fn forget(&mut self) {
        self.due_nodes.drain(..).for_each(|(graph, node)| self.due[graph as usize][node as usize] = 0);
        self.due_ranges.drain(..).for_each(|graph| self.is_range_due[graph as usize] = false);
    }

    /// Makes the checks that are due until one finds something, and returns its graph.
    pub fn find(&mut self, known: Assignment, finding: &mut Finding) -> Option<u32> {
        while let Some((graph, node)) = self.due_nodes.pop() {
            let (explorer, due) = (&mut self.explorers[graph as usize], &mut self.due[graph as usize]);
            let (checks, member) = (std::mem::take(&mut due[node as usize]), explorer.member(node));
            if checks & COMPONENT != 0 && known.holds(member) {
                explorer.check_component(node, known, finding);
                explorer
                    .found
                    .iter()
                    .filter(|_| finding.forced.is_empty())
                    .for_each(|&node| due[node as usize] &= !COMPONENT);
            }
            let needs_room = explorer.graph.sizes[0] > 1 && !explorer.graph.has_range();
            if checks & ROOM != 0 && needs_room && finding.forced.is_empty() && !known.fails(member) {
                explorer.check_room(node, known, finding);
                explorer.found.iter().for_each(|&node| due[node as usize] &= !ROOM);
            }
            if !finding.forced.is_empty() {
                self.schedule(graph, node, checks);
                return Some(graph);
            }
        }
        while let Some(graph) = self.due_ranges.pop_front() {
            self.is_range_due[graph as usize] = false;
            self.explorers[graph as usize].check_range(known, finding);
            if !finding.forced.is_empty() {
                return Some(graph);
            }
        }
        None
    }

    pub fn explain_far(&mut self, graph: u32, node: u32, known: Assignment, reason: &mut Vec<Lit>) {
        self.explorers[graph as usize].explain_far(node, known, reason);
    }

    /// Clauses that every solution meets and the candidate does not. With none, it meets every graph.
    pub fn cuts(&mut self, candidate: &Solution) -> Vec<Vec<Lit>> {
        let mut cuts = Vec::new();
        self.explorers.iter_mut().for_each(|explorer| explorer.push_cuts(candidate, &mut cuts));
        cuts
    }
}
