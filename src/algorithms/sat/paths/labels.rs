//! Which pair's path each node is on.
//!
//! Each node has a *label*, the number of a pair, and a used edge joins equal labels. The number is written in bits. A
//! clash then shows in one bit, so what the solver learns from it holds for half of the pairs, and not for one alone.

use super::PathGraph;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;

pub struct PathLabels {
    width: usize,
    /// Node by node.
    bits: Vec<Lit>,
}

impl PathLabels {
    pub fn new(graph: &PathGraph, model: &mut Model) -> Self {
        let mut pairs = vec![None; graph.node_count()];
        for (pair, ends) in graph.pairs.iter().enumerate() {
            ends.iter().for_each(|&end| pairs[end as usize] = Some(pair));
        }
        let width = graph.pairs.len().next_power_of_two().ilog2() as usize;
        let places = pairs.into_iter().flat_map(|pair| (0..width).map(move |place| (pair, place)));
        let bit = |(pair, place): (Option<usize>, usize)| match pair {
            Some(pair) => Lit::from(pair >> place & 1 == 1),
            None => model.variable(),
        };
        Self { width, bits: places.map(bit).collect() }
    }

    fn side_by_side(&self, nodes: [u32; 2]) -> impl Iterator<Item = (Lit, Lit)> {
        let [one, other] = nodes.map(|node| self.bits[node as usize * self.width..][..self.width].iter().copied());
        one.zip(other)
    }

    pub fn equal_if(&self, link: Lit, nodes: [u32; 2], model: &mut Model) {
        for (one, other) in self.side_by_side(nodes) {
            model.clause([!link, !one, other]);
            model.clause([!link, one, !other]);
        }
    }

    pub fn differ_unless(&self, excuses: [Lit; 3], nodes: [u32; 2], model: &mut Model) {
        let mut reasons = excuses.to_vec();
        for (one, other) in self.side_by_side(nodes) {
            let differs = model.variable();
            model.clause([!differs, one, other]);
            model.clause([!differs, !one, !other]);
            reasons.push(differs);
        }
        model.clause(reasons);
    }
}
