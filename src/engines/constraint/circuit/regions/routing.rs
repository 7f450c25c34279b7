//! Disjoint paths between known pairs of ends.
//!
//! Nearly all of the ways to draw such paths have detours, and a search is slow to see through them. But any paths can
//! be pulled *taut*: cut each detour short, and fold each corner over a free node that comes earlier. Every such step
//! leaves a node free. So if there is only one taut way to join the pairs, and it leaves no node free, then there is no
//! other way at all, whatever else the goal requires.

use super::layout::RegionLayout;
use crate::algorithms::sat::{Lit, Model, ModelSearch, Solution};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// The most nodes times pairs.
const MAX_LABELS: usize = 300_000;
/// These searches may come to nothing, so they are cut short. A step of a large model is slow, so that gets fewer.
const MAX_STEPS: u64 = 50_000_000;
const MAX_STEPS_TIMES_SIZE: u64 = 3_000_000_000_000;
/// What loading a model takes on top of that.
const STEPS_PER_LITERAL: u64 = 30;

pub struct Routing {
    /// The nodes that paths may use.
    nodes: Vec<usize>,
    /// By node, each neighbour with the index of the edge to it.
    ways: Vec<Vec<(usize, usize)>>,
    /// By edge, its literal in the goal's model.
    steps: Vec<Lit>,
    pairs: Vec<[usize; 2]>,
}

/// A model of the taut ways to join the pairs. It also lets through some that have a ring.
struct TautPaths {
    model: Model,
    /// By edge.
    links: Vec<Lit>,
}

impl TautPaths {
    /// `None` if the search is cut short.
    fn find(&self, watch: &Watch) -> Result<Option<Option<Solution>>> {
        let size = self.model.size() as u64;
        let steps = MAX_STEPS.min(MAX_STEPS_TIMES_SIZE / size) + STEPS_PER_LITERAL * size;
        Ok(watch.metered(steps, || ModelSearch::new(&self.model, watch).find())?.0)
    }
}

impl Routing {
    /// No node of the regions may have more than two edges, and no end more than one.
    pub(super) fn new(regions: &RegionLayout, pairs: Vec<[usize; 2]>) -> Option<Self> {
        let members = &regions.members;
        let nodes: Vec<usize> = (0..members.len()).filter(|&node| members[node] != Lit::FALSE).collect();
        if !(1..=MAX_LABELS).contains(&(nodes.len() * pairs.len()))
            || nodes.iter().any(|&node| members[node] != Lit::TRUE)
        {
            return None;
        }
        let (mut ways, mut steps) = (vec![Vec::new(); members.len()], Vec::new());
        for (one, other, step) in regions.edges() {
            ways[one].push((other, steps.len()));
            ways[other].push((one, steps.len()));
            steps.push(step);
        }
        // With diagonals, a node has too many pairs of edges to be worth it.
        ways.iter().all(|ways| ways.len() <= 4).then_some(Self { nodes, ways, steps, pairs })
    }

    /// By edge, whether it is used by some taut paths that leave no node free.
    pub fn filling(&self, watch: &Watch) -> Result<Option<Vec<bool>>> {
        let paths = self.taut_paths(false);
        let solution = paths.find(watch)?.flatten();
        Ok(solution.map(|solution| paths.links.iter().map(|&link| solution.holds(link)).collect()))
    }

    /// The clauses that hold the goal's model to some paths.
    pub fn narrowing(&self, is_used: &[bool]) -> Vec<Vec<Lit>> {
        self.steps.iter().zip(is_used).map(|(&step, &is_used)| vec![if is_used { step } else { !step }]).collect()
    }

    /// Whether a filling can be shown to be the only way to join the pairs.
    pub fn is_only_way(&self, is_used: &[bool], watch: &Watch) -> Result<bool> {
        let mut paths = self.taut_paths(true);
        paths.model.clause(paths.links.iter().zip(is_used).filter(|(_, is_used)| **is_used).map(|(&link, _)| !link));
        Ok(matches!(paths.find(watch)?, Some(None)))
    }

    fn taut_paths(&self, may_leave_free: bool) -> TautPaths {
        let mut model = Model::default();
        let links: Vec<Lit> = self.steps.iter().map(|_| model.group(2).option(1)).collect();
        let mut is_free = vec![Lit::FALSE; self.ways.len()];
        // By node and pair, whether the node is on that pair's path.
        let mut labels = vec![Vec::new(); self.ways.len()];
        for &node in &self.nodes {
            let own = self.pairs.iter().position(|pair| pair.contains(&node));
            let edges: Vec<Lit> = self.ways[node].iter().map(|way| links[way.1]).collect();
            if own.is_some() {
                labels[node] = (0..self.pairs.len()).map(|pair| (Some(pair) == own).into()).collect();
                model.clause(edges.iter().copied());
                model.at_most_one(edges);
                continue;
            }
            is_free[node] = if may_leave_free { model.variable() } else { Lit::FALSE };
            labels[node] = self.pairs.iter().map(|_| model.variable()).collect();
            let options = labels[node].iter().copied().chain([is_free[node]]);
            model.clause(options.clone());
            model.at_most_one(options);
            for &edge in &edges {
                model.clause([!edge, !is_free[node]]);
                model.clause(edges.iter().copied().filter(|&other| other != edge).chain([is_free[node]]));
            }
            model.at_most(&edges.iter().map(|&edge| (1, edge)).collect::<Vec<_>>(), 2);
        }
        for &node in &self.nodes {
            // Two neighbours are linked exactly if they are on one path.
            for &(next, edge) in self.ways[node].iter().filter(|way| way.0 > node) {
                for (&here, &there) in labels[node].iter().zip(&labels[next]) {
                    model.clause([!links[edge], !here, there]);
                    model.clause([!links[edge], here, !there]);
                    model.clause([links[edge], !here, !there]);
                }
            }
            self.tighten_corners(node, &links, &is_free, &mut model);
        }
        TautPaths { model, links }
    }

    /// Where a path turns, the node inside the turn is not joined to it, and is not free if it comes earlier.
    fn tighten_corners(&self, corner: usize, links: &[Lit], is_free: &[Lit], model: &mut Model) {
        let ways = &self.ways[corner];
        for (one, other) in
            ways.iter().enumerate().flat_map(|(index, one)| ways[..index].iter().map(move |other| (one, other)))
        {
            for &(inside, near) in self.ways[one.0].iter().filter(|way| way.0 != corner) {
                let Some(&(_, far)) = self.ways[other.0].iter().find(|way| way.0 == inside) else { continue };
                let folds = if inside < corner { is_free[inside] } else { Lit::FALSE };
                for slack in [links[near], links[far], folds] {
                    model.clause([!links[one.1], !links[other.1], !slack]);
                }
            }
        }
    }
}
