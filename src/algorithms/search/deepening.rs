//! IDA*: searches in depth, with a bound that rises, and stores only the states beside its current way.
//!
//! It goes down with a batch of states at a time, and not with one. The look-ups for a batch overlap, and
//! the states that are within the bound are picked out with no branch.

use super::StateSpace;
use crate::base::watch::Watch;

const BATCH: usize = 32;

pub enum Deepened<State> {
    /// The least cost, and the states of such a route.
    Route(u64, Vec<State>),
    NoRoute,
    /// No route costs less than this.
    GaveUp(u64),
}

#[derive(Clone, Copy)]
struct DeepeningNode<State> {
    state: State,
    cost: u32,
    /// An index into the level above.
    parent: u32,
}

/// The children of one batch.
struct ChildBatch<State> {
    nodes: Vec<DeepeningNode<State>>,
    expanded: usize,
}

/// Finds a cheapest route, given that none costs less than `least`, unless that takes more than `most_states`.
/// Every move has to cost something, and every route less than 2^32.
#[inline(always)]
pub fn deepen<S: StateSpace<State: Copy>>(
    space: &mut S,
    start: S::State,
    least: u64,
    most_states: u64,
    watch: &Watch,
) -> Result<Deepened<S::State>, S::Error> {
    let Some(estimate) = space.estimate(&start) else { return Ok(Deepened::NoRoute) };
    let mut levels = vec![ChildBatch { nodes: vec![DeepeningNode { state: start, cost: 0, parent: 0 }], expanded: 0 }];
    let (mut bound, mut next_bound, mut depth, mut states) = (least.max(estimate), u64::MAX, 0, 0);
    while states <= most_states {
        if levels.len() == depth + 1 {
            levels.push(ChildBatch { nodes: Vec::new(), expanded: 0 });
        }
        let [level, below, ..] = &mut levels[depth..] else { unreachable!("a level was just added") };
        let batch = level.expanded..level.nodes.len().min(level.expanded + BATCH);
        match (batch.is_empty(), depth, next_bound) {
            (false, ..) => {}
            (true, 0, u64::MAX) => return Ok(Deepened::NoRoute),
            (true, 0, _) => {
                (bound, next_bound, level.expanded) = (next_bound, u64::MAX, 0);
                continue;
            }
            (true, ..) => {
                depth -= 1;
                continue;
            }
        }
        watch.count_states(batch.len());
        watch.spend(1 + batch.len())?;
        (level.expanded, below.expanded, states) = (batch.end, 0, states + batch.len() as u64);
        below.nodes.clear();
        for index in batch {
            let DeepeningNode { state, cost, .. } = level.nodes[index];
            let finishes = space.expand(
                &state,
                #[inline(always)]
                |state, step| below.nodes.push(DeepeningNode { state, cost: cost + step as u32, parent: index as u32 }),
            )?;
            if finishes {
                return Ok(Deepened::Route(cost.into(), route(&levels[..=depth], index)));
            }
        }
        next_bound = next_bound.min(keep_within(space, &mut below.nodes, bound));
        depth += 1;
    }
    Ok(Deepened::GaveUp(bound))
}

/// Drops the nodes that cannot finish within a bound, and gives the least bound that would keep one more.
#[inline(always)]
fn keep_within<S: StateSpace<State: Copy>>(space: &mut S, nodes: &mut Vec<DeepeningNode<S::State>>, bound: u64) -> u64 {
    let (mut kept, mut least_beyond) = (0, u64::MAX);
    for index in 0..nodes.len() {
        let node = nodes[index];
        let whole = space.estimate(&node.state).map_or(u64::MAX, |left| left + u64::from(node.cost));
        nodes[kept] = node;
        kept += usize::from(whole <= bound);
        least_beyond = least_beyond.min(std::hint::select_unpredictable(whole <= bound, u64::MAX, whole));
    }
    nodes.truncate(kept);
    least_beyond
}

/// The states from the start to a node of the last level.
fn route<State: Copy>(levels: &[ChildBatch<State>], mut index: usize) -> Vec<State> {
    let mut route = Vec::new();
    for level in levels.iter().rev() {
        route.push(level.nodes[index].state);
        index = level.nodes[index].parent as usize;
    }
    route.reverse();
    route
}
