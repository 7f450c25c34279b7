//! Which pair's path each node is on, as a theory for the solver.
//!
//! A *label* says that a node is on one pair's path. It spreads along used edges, and an edge between two different labels
//! is not used. As clauses that would cost every step as much as there are pairs. Here only true labels cost anything, and
//! learnt clauses can still name them in place of the whole path that led to them.

use batsat::{TheoryArg, lbool};

use super::PathGraph;
use crate::algorithms::sat::lists::Lists;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::theory::{from_batsat, to_batsat};

pub struct PathLabels {
    /// By node, each neighbour with the literal of the edge to it.
    ways: Lists<(u32, Lit)>,
    /// By variable of the model, the nodes that it joins. The labels come after those variables, node by node.
    joined: Vec<Option<[u32; 2]>>,
    pairs: u32,
    /// Whether two neighbours on one path must be linked.
    is_direct: bool,
    /// By node, the pair whose label has been read there.
    owners: Vec<Option<u32>>,
    /// The nodes that have an owner, in order.
    owned: Vec<u32>,
    /// How much of the solver's trail has been read.
    read: usize,
    /// By decision level, `read` and the length of `owned` when it began.
    levels: Vec<[usize; 2]>,
    /// By variable, the two literals that forced it.
    reasons: Vec<[batsat::Lit; 2]>,
}

impl PathLabels {
    pub fn new(graph: &PathGraph, links: &[Lit], variables: usize, is_direct: bool) -> Self {
        let (mut ways, mut joined) = (Lists::default(), vec![None; variables]);
        for all in graph.ways.iter() {
            ways.push(all.iter().map(|&(next, edge)| (next, links[edge as usize])).filter(|way| way.1 != Lit::FALSE));
        }
        for (link, &ends) in links.iter().zip(&graph.edges).filter(|(link, _)| **link != Lit::FALSE) {
            joined[link.variable()] = Some(ends);
        }
        Self {
            joined,
            is_direct,
            pairs: graph.pairs.len() as u32,
            owners: vec![None; ways.len()],
            owned: Vec::new(),
            read: 0,
            levels: Vec::new(),
            reasons: vec![[batsat::Lit::UNDEF; 2]; variables + ways.len() * graph.pairs.len()],
            ways,
        }
    }

    pub fn count(&self) -> usize {
        self.reasons.len() - self.joined.len()
    }

    pub fn label(&self, node: u32, pair: u32) -> Lit {
        Lit::positive(self.joined.len() + (node * self.pairs + pair) as usize)
    }

    pub fn reason(&self, lit: batsat::Lit) -> &[batsat::Lit] {
        &self.reasons[lit.var().idx() as usize]
    }

    pub fn create_level(&mut self) {
        self.levels.push([self.read, self.owned.len()]);
    }

    pub fn keep_levels(&mut self, kept: usize) {
        let [read, owned] = self.levels[kept];
        self.levels.truncate(kept);
        self.read = read;
        self.owned.drain(owned..).for_each(|node| self.owners[node as usize] = None);
    }

    /// Reads what the solver has assigned, and tells it what follows.
    pub fn follow(&mut self, solver: &mut TheoryArg) {
        while let Some(&next) = solver.model().get(self.read).filter(|_| solver.is_ok()) {
            self.read += 1;
            let lit = from_batsat(next);
            match self.joined.get(lit.variable()) {
                _ if !lit.is_positive() => {}
                None => self.follow_label(lit, solver),
                Some(&Some([one, other])) => {
                    let owned = |(from, to): (u32, u32)| Some((from, to, self.owners[from as usize]?));
                    if let Some((from, to, pair)) = owned((one, other)).or_else(|| owned((other, one))) {
                        self.force([lit, self.label(from, pair)], self.label(to, pair), solver);
                    }
                }
                Some(None) => {}
            }
        }
    }

    fn follow_label(&mut self, label: Lit, solver: &mut TheoryArg) {
        let index = (label.variable() - self.joined.len()) as u32;
        let (node, pair) = (index / self.pairs, index % self.pairs);
        if let Some(owner) = self.owners[node as usize] {
            return solver.raise_conflict(&[!label, !self.label(node, owner)].map(to_batsat), false);
        }
        self.owners[node as usize] = Some(pair);
        self.owned.push(node);
        for way in self.ways.span(node as usize) {
            let (next, link) = self.ways.items()[way];
            match self.owners[next as usize] {
                Some(owner) if owner == pair && !self.is_direct => {}
                Some(owner) => {
                    self.force([label, self.label(next, owner)], if owner == pair { link } else { !link }, solver)
                }
                None if value(link, solver) == lbool::TRUE => self.force([label, link], self.label(next, pair), solver),
                None if value(self.label(next, pair), solver) == lbool::FALSE => {
                    self.force([label, !self.label(next, pair)], !link, solver)
                }
                None => {}
            }
        }
    }

    fn force(&mut self, reason: [Lit; 2], lit: Lit, solver: &mut TheoryArg) {
        let known = value(lit, solver);
        if known == lbool::FALSE {
            solver.raise_conflict(&[!reason[0], !reason[1], lit].map(to_batsat), false);
        } else if known != lbool::TRUE {
            self.reasons[lit.variable()] = reason.map(to_batsat);
            solver.propagate(to_batsat(lit));
        }
    }
}

fn value(lit: Lit, solver: &TheoryArg) -> lbool {
    solver.value(to_batsat(lit).var()) ^ !lit.is_positive()
}
