//! What paths look like near each node.

use super::labels::PathLabels;
use super::{PathGraph, PathKind};
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;

/// Two edges of a node, and a literal that holds when both are used.
type NodeTurn = ([u32; 2], Lit);

pub struct PathClauses {
    model: Model,
    /// By edge.
    links: Vec<Lit>,
    /// By node, each neighbour with the edge to it, if that may be used.
    ways: Vec<Vec<(usize, u32)>>,
    /// By node.
    is_end: Vec<bool>,
    is_free: Vec<Lit>,
    turns: Vec<Vec<NodeTurn>>,
    /// By edge, a literal that holds when a path runs up to its later node from a turn, beside free nodes.
    cups: Vec<Option<Lit>>,
    has_room: bool,
}

impl PathClauses {
    /// The model, and by edge the literal that says it is used.
    pub fn build(graph: &PathGraph, is_open: &[bool], kind: PathKind) -> (Model, Vec<Lit>) {
        let (mut model, nodes) = (Model::default(), graph.node_count());
        let links = is_open.iter().map(|&is_open| if is_open { model.variable() } else { Lit::FALSE }).collect();
        let open_ways = |ways: &[(u32, u32)]| {
            ways.iter().filter(|way| is_open[way.1 as usize]).map(|&(next, edge)| (next as usize, edge)).collect()
        };
        let mut clauses = Self {
            model,
            links,
            ways: graph.ways.iter().map(open_ways).collect(),
            is_end: vec![false; nodes],
            is_free: vec![Lit::FALSE; nodes],
            turns: vec![Vec::new(); nodes],
            cups: vec![None; is_open.len()],
            has_room: kind == PathKind::TautWithRoom,
        };
        graph.pairs.iter().flatten().for_each(|&end| clauses.is_end[end as usize] = true);
        (0..nodes).for_each(|node| clauses.count_links(node));
        if clauses.has_room {
            clauses.model.clause(clauses.is_free.iter().copied());
        }
        if kind != PathKind::Filling {
            (0..nodes).for_each(|node| clauses.tighten_turns(node));
        }
        clauses.join_pairs(graph);
        (clauses.model, clauses.links)
    }

    /// Each end leads to its own partner. If there is room, no path comes back beside itself.
    fn join_pairs(&mut self, graph: &PathGraph) {
        let labels = PathLabels::new(graph, &mut self.model);
        for (&link, &nodes) in self.links.iter().zip(&graph.edges).filter(|(link, _)| **link != Lit::FALSE) {
            labels.equal_if(link, nodes, &mut self.model);
            if self.has_room {
                let [one, other] = nodes.map(|node| self.is_free[node as usize]);
                labels.differ_unless([link, one, other], nodes, &mut self.model);
            }
        }
    }

    fn link(&self, edge: u32) -> Lit {
        self.links[edge as usize]
    }

    /// An end has one link. Any other node has two, or is free.
    fn count_links(&mut self, node: usize) {
        let links: Vec<Lit> = self.ways[node].iter().map(|way| self.link(way.1)).collect();
        if self.is_end[node] {
            self.model.clause(links.iter().copied());
            return self.model.at_most_one(links);
        }
        let is_free = if self.has_room { self.model.variable() } else { Lit::FALSE };
        self.model.clause(links.iter().copied().chain([is_free]));
        for &link in &links {
            let others = links.iter().copied().filter(|&other| other != link);
            self.model.clause([!link, !is_free]);
            self.model.clause(others.clone().chain([is_free]));
            self.model.clause(others.chain([!link]));
        }
        self.model.at_most(&links.iter().map(|&link| (1, link)).collect::<Vec<_>>(), 2);
        self.is_free[node] = is_free;
    }

    fn turn(&mut self, node: usize, [one, other]: [u32; 2]) -> Lit {
        let edges = [one.min(other), one.max(other)];
        if let Some(known) = self.turns[node].iter().find(|turn| turn.0 == edges) {
            return known.1;
        }
        let turns = self.model.and(edges.map(|edge| self.link(edge)));
        self.turns[node].push((edges, turns));
        turns
    }

    /// Looks at each ring of four nodes through a corner.
    fn tighten_turns(&mut self, corner: usize) {
        let ways = self.ways[corner].clone();
        for (index, &one) in ways.iter().enumerate() {
            for &other in ways[..index].iter().filter(|other| other.0 != one.0) {
                for (inside, near) in self.ways[one.0].clone() {
                    let far = self.ways[other.0].iter().find(|way| way.0 == inside).map(|way| way.1);
                    let Some(far) = far.filter(|_| inside != corner && !self.is_end[corner]) else { continue };
                    let turns = self.turn(corner, [one.1, other.1]);
                    self.tighten_turn(turns, inside, [near, far], inside > corner);
                    for [(side, rung), (next, bottom), (_, next_rung)] in
                        [[one, other, (inside, far)], [other, one, (inside, near)]]
                    {
                        if self.has_room && side.max(inside) < corner && corner < next {
                            self.forbid_cup(turns, side, [rung, bottom, next_rung]);
                        }
                    }
                }
            }
        }
    }

    /// The node inside a turn is not joined to it, and is not free if the turn `folds` that way. So unless it is an end
    /// it turns likewise, and turns run in diagonals.
    fn tighten_turn(&mut self, turns: Lit, inside: usize, sides: [u32; 2], folds: bool) {
        for side in sides {
            self.model.clause([!turns, !self.link(side)]);
        }
        let stays_free = if folds { Lit::FALSE } else { self.is_free[inside] };
        let rest: Vec<u32> = self.ways[inside].iter().map(|way| way.1).filter(|edge| !sides.contains(edge)).collect();
        if !self.is_end[inside] {
            let follows = rest.try_into().map_or(Lit::FALSE, |edges| self.turn(inside, edges));
            self.model.clause([!turns, follows, stays_free]);
        }
    }

    /// A path that comes down a rung of a ladder and runs beside free nodes may not go up a later rung.
    fn forbid_cup(&mut self, turns: Lit, side: usize, [rung, bottom, next_rung]: [u32; 3]) {
        let [before, after] =
            [rung, next_rung].map(|rung| *self.cups[rung as usize].get_or_insert_with(|| self.model.variable()));
        self.model.clause([!turns, after]);
        self.model.clause([!before, !self.is_free[side], !self.link(bottom), after]);
        self.model.clause([!after, !self.link(next_rung)]);
    }
}
