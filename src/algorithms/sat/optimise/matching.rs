//! Takes as many literals as exclusions allow, where that is a bipartite matching.
//!
//! If no wanted literal is in more than two exclusions, each is an edge between its exclusions.
//! Clause learning can take exponential time to find a matching that augmenting paths find at once.

use std::cmp::Ordering;

use super::progress::Incumbent;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::algorithms::sat::partition::Partition;
use crate::base::error::Result;
use crate::base::lists::Lists;
use crate::base::watch::Watch;

struct MatchingGraph {
    /// By edge: its left node and its right node.
    ends: Vec<[usize; 2]>,
    /// By left node.
    edges: Lists<usize>,
}

/// Makes `best` an optimum, unless the model has another shape. It may have one clause, such as
/// that which asks for a second optimum: each way of meeting it is tried.
pub fn minimise(model: &Model, best: &mut Incumbent, watch: &Watch) -> Result<()> {
    let only_exclusions = model.gates.is_empty() && model.sums.is_empty() && model.clauses.len() <= 1;
    let Some(wanted) = model.equal_wishes().filter(|_| only_exclusions) else {
        return Ok(());
    };
    let mut edge_of = vec![None; 2 * model.variables];
    wanted.iter().enumerate().for_each(|(edge, lit)| edge_of[lit.index()] = Some(edge));
    let Some(graph) = MatchingGraph::new(model, &edge_of) else {
        return Ok(());
    };
    for &met in if model.clauses.is_empty() { &[Lit::TRUE] } else { &model.clauses[0] } {
        let mut solution = model.taking([]);
        wanted.iter().for_each(|&lit| solution.set(!lit));
        let matching = graph.largest_matching(edge_of[met.index()], edge_of[(!met).index()], watch)?;
        matching.into_iter().flatten().for_each(|edge| solution.set(wanted[edge]));
        solution.set(met);
        best.offer(model.cost(&solution), solution);
        if best.is_optimal() {
            break;
        }
    }
    best.raise_bound(best.cost());
    Ok(())
}

impl MatchingGraph {
    fn new(model: &Model, edge_of: &[Option<usize>]) -> Option<Self> {
        // An edge in fewer than two exclusions ends in nodes of its own.
        let shared = model.exclusions.len();
        let mut ends: Vec<_> = (0..model.groups.len()).map(|edge| [shared + 2 * edge, shared + 2 * edge + 1]).collect();
        for (node, lits) in model.exclusions.iter().enumerate() {
            for lit in lits {
                *ends[edge_of[lit.index()]?].iter_mut().find(|end| **end >= shared)? = node;
            }
        }
        // Member 2n says that node n is on the left, and 2n + 1 that it is on the right.
        let nodes = shared + 2 * ends.len();
        let mut sides = Partition::new(2 * nodes);
        for &[one, other] in &ends {
            sides.join(2 * one, 2 * other + 1);
            sides.join(2 * one + 1, 2 * other);
        }
        for pair in &mut ends {
            match sides.least(2 * pair[0]).cmp(&sides.least(2 * pair[0] + 1)) {
                Ordering::Less => {}
                Ordering::Equal => return None,
                Ordering::Greater => pair.reverse(),
            }
        }
        let edges = Lists::collect(nodes, ends.iter().enumerate().map(|(edge, pair)| (pair[0], edge)));
        Some(Self { ends, edges })
    }

    /// The edge at each node, in a largest matching that has one edge and lacks another.
    fn largest_matching(
        &self,
        with: Option<usize>,
        without: Option<usize>,
        watch: &Watch,
    ) -> Result<Vec<Option<usize>>> {
        let mut matched = vec![None; self.edges.len()];
        with.iter().flat_map(|&edge| self.ends[edge]).for_each(|node| matched[node] = with);
        // By right node: the edge it was reached by. What a failed search reached stays useless.
        let mut reached = matched.clone();
        let (mut queue, mut touched) = (Vec::new(), Vec::new());
        for start in (0..self.edges.len()).filter(|&node| !self.edges[node].is_empty()) {
            watch.check()?;
            queue.clear();
            touched.clear();
            queue.extend(matched[start].is_none().then_some(start));
            let (mut next, mut free) = (0, None);
            while free.is_none() && next < queue.len() {
                for &edge in &self.edges[queue[next]] {
                    let right = self.ends[edge][1];
                    if Some(edge) != without && reached[right].is_none() {
                        reached[right] = Some(edge);
                        touched.push(right);
                        queue.extend(matched[right].map(|held| self.ends[held][0]));
                        free = free.or(matched[right].is_none().then_some(edge));
                    }
                }
                next += 1;
            }
            if free.is_none() {
                continue;
            }
            while let Some(edge) = free {
                let [left, right] = self.ends[edge];
                matched[right] = Some(edge);
                free = matched[left].replace(edge).and_then(|held| reached[self.ends[held][1]]);
            }

            touched.iter().for_each(|&right| reached[right] = None);
        }
        Ok(matched)
    }
}
