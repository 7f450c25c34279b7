//! What the checks of a graph read, and what they give back.

use super::rule::MemberGraph;
use crate::algorithms::sat::literal::Lit;
use crate::base::lists::Lists;

/// The solver's assignment as it was at some time.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    /// By literal, when it became true. It is `u32::MAX` if it has not.
    pub times: &'a [u32],
    pub now: u32,
}

impl Assignment<'_> {
    #[inline]
    pub fn holds(self, lit: Lit) -> bool {
        self.times[lit.index()] < self.now
    }

    #[inline]
    pub fn fails(self, lit: Lit) -> bool {
        self.holds(!lit)
    }

    pub fn time(self, lit: Lit) -> u32 {
        self.times[lit.index()]
    }

    /// The true literal that closes an edge to a node, if there is one. An earlier one makes a better reason.
    #[inline]
    pub fn obstacle(self, step: Lit, member: Lit) -> Option<Lit> {
        let first = if self.time(!member) <= self.time(!step) { !member } else { !step };
        self.holds(first).then_some(first)
    }
}

/// Literals that must hold. If one of them is false already, this is a conflict.
#[derive(Default)]
pub struct Finding {
    pub forced: Vec<Lit>,
    /// The true literals that force them.
    pub reason: Vec<Lit>,
    /// If not empty, the node that each forced literal rules out as too far. Those reasons are worked out on demand.
    pub far_nodes: Vec<u32>,
}

/// A graph, with room to search it.
pub struct Explorer {
    pub graph: MemberGraph,
    pub neighbours: Lists<(u32, Lit)>,
    /// By node, the latest search that came to it.
    pub marks: Vec<u32>,
    search: u32,
    /// The nodes that the latest search came to, in order.
    pub found: Vec<u32>,
    /// The edges by which it came to them.
    pub steps: Vec<Lit>,
    /// The undecided ways out of them.
    pub exits: Vec<(u32, Lit)>,
    /// By node, for `range`.
    pub distances: Vec<u32>,
}

impl Explorer {
    pub fn new(graph: MemberGraph) -> Self {
        Self {
            neighbours: graph.neighbours(),
            marks: vec![0; graph.members.len()],
            search: 0,
            found: Vec::new(),
            steps: Vec::new(),
            exits: Vec::new(),
            distances: Vec::new(),
            graph,
        }
    }

    #[inline]
    pub fn member(&self, node: u32) -> Lit {
        self.graph.members[node as usize]
    }

    /// Starts a search from a node, and returns its mark.
    pub fn begin(&mut self, node: u32) -> u32 {
        // A search may take a fresh mark for each node, and must not run out.
        if self.search > u32::MAX / 2 {
            self.marks.fill(0);
            self.search = 0;
        }
        self.found.clear();
        self.steps.clear();
        self.exits.clear();
        self.found.push(node);
        self.marks[node as usize] = self.fresh_mark();
        self.search
    }

    pub fn fresh_mark(&mut self) -> u32 {
        self.search += 1;
        self.search
    }

    /// Adds to a reason whatever closes the ways out of the nodes found.
    pub fn push_boundary(&self, mark: u32, known: Assignment, reason: &mut Vec<Lit>) {
        let ways = self.found.iter().flat_map(|&node| &self.neighbours[node as usize]);
        let outward = ways.filter(|(next, _)| self.marks[*next as usize] != mark);
        reason.extend(outward.filter_map(|&(next, step)| known.obstacle(step, self.member(next))));
    }
}
