//! The graph in which paths are drawn, and parts of it.

use crate::base::lists::Lists;

pub struct PathGraph {
    pub(super) edges: Vec<[u32; 2]>,
    /// By node, each neighbour with the edge to it.
    pub(super) ways: Lists<(u32, u32)>,
    pub(super) pairs: Vec<[u32; 2]>,
}

impl PathGraph {
    /// `None` if a node has more than four edges: it then has too many ways to turn.
    pub fn new(nodes: usize, edges: Vec<[u32; 2]>, pairs: Vec<[u32; 2]>) -> Option<Self> {
        let both_ways =
            |(&[one, other], edge): (&[u32; 2], u32)| [(one as usize, (other, edge)), (other as usize, (one, edge))];
        let ways = Lists::collect(nodes, edges.iter().zip(0..).flat_map(both_ways));
        let is_sparse = ways.iter().all(|ways| ways.len() <= 4);
        is_sparse.then_some(Self { edges, ways, pairs })
    }

    pub fn node_count(&self) -> usize {
        self.ways.len()
    }

    /// The nodes that are on no path.
    pub fn free_nodes(&self, is_used: &[bool]) -> Vec<u32> {
        let is_free = |&node: &u32| !self.ways[node as usize].iter().any(|way| is_used[way.1 as usize]);
        (0..self.node_count() as u32).filter(is_free).collect()
    }

    /// Some nodes and those nearest to them, in order of distance, up to `count` in all.
    pub fn nearest(&self, mut nodes: Vec<u32>, count: usize) -> Vec<u32> {
        let (mut is_taken, mut done) = (self.marked(&nodes), 0);
        while done < nodes.len() && nodes.len() < count {
            let neighbours = self.ways[nodes[done] as usize].iter().map(|way| way.0);
            nodes.extend(neighbours.filter(|&next| !std::mem::replace(&mut is_taken[next as usize], true)));
            done += 1;
        }
        nodes
    }

    /// By edge, whether it is used or lies among some nodes. Paths on those edges can change only among those nodes.
    pub fn opened(&self, is_used: &[bool], nodes: &[u32]) -> Vec<bool> {
        let is_among = self.marked(nodes);
        let edges = self.edges.iter().zip(is_used);
        edges.map(|(ends, &is_used)| is_used || ends.iter().all(|&end| is_among[end as usize])).collect()
    }

    fn marked(&self, nodes: &[u32]) -> Vec<bool> {
        let mut is_marked = vec![false; self.node_count()];
        nodes.iter().for_each(|&node| is_marked[node as usize] = true);
        is_marked
    }

    /// The edges of each ring, where the used edges make only the pairs' paths and rings.
    pub(super) fn rings(&self, is_used: &[bool]) -> Vec<Vec<u32>> {
        let mut is_left = is_used.to_vec();
        let mut walk = |mut node: u32| {
            let mut walked = Vec::new();
            while let Some(&(next, edge)) = self.ways[node as usize].iter().find(|way| is_left[way.1 as usize]) {
                is_left[edge as usize] = false;
                walked.push(edge);
                node = next;
            }
            walked
        };
        self.pairs.iter().for_each(|ends| drop(walk(ends[0])));
        (0..self.node_count() as u32).map(walk).filter(|ring| !ring.is_empty()).collect()
    }
}
