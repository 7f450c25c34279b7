//! Regions that are paths between known pairs of ends.

use super::layout::RegionLayout;
use crate::algorithms::sat::{Lit, PathGraph};

/// The most nodes times pairs.
const MAX_LABELS: usize = 300_000;

pub struct Routing {
    pub graph: PathGraph,
    /// By edge, its literal in the goal's model.
    pub steps: Vec<Lit>,
}

impl Routing {
    /// No node of the regions may have more than two edges, and no end more than one.
    pub(super) fn new(regions: &RegionLayout, pairs: &[[usize; 2]]) -> Option<Self> {
        let (mut nodes, mut count) = (Vec::new(), 0);
        for &member in &regions.members {
            [Lit::TRUE, Lit::FALSE].contains(&member).then_some(())?;
            nodes.push(count as u32);
            count += usize::from(member == Lit::TRUE);
        }
        (1..=MAX_LABELS).contains(&(count * pairs.len())).then_some(())?;
        let (edges, steps) = regions.edges().map(|(one, other, step)| ([nodes[one], nodes[other]], step)).unzip();
        let graph = PathGraph::new(count, edges, pairs.iter().map(|ends| ends.map(|end| nodes[end])).collect())?;
        Some(Self { graph, steps })
    }

    /// The clauses that hold the goal's model to some paths.
    pub fn narrowing(&self, is_used: &[bool]) -> Vec<Vec<Lit>> {
        self.steps.iter().zip(is_used).map(|(&step, &is_used)| vec![if is_used { step } else { !step }]).collect()
    }
}
