//! IDA*: searches in depth, with a bound that rises, and stores no state.

use crate::base::error::Result;
use crate::base::watch::Watch;

/// A space that is walked in place, and that has a lower bound on the cost that is left.
pub trait Descent {
    /// What the space needs to know of the way here, beside what it holds itself.
    type Node: Copy;

    /// The lower bound, which is 0 only at a finish.
    fn estimate(node: Self::Node) -> u32;

    /// For each move whose cost and estimate together are within `allowance`: makes it, calls `visit` with
    /// the node and the cost, and takes it back. Stops, and gives `None`, once `visit` returns true.
    /// Otherwise it gives the least excess of a move that was passed over, or `u32::MAX`.
    fn each_move(
        &mut self,
        node: Self::Node,
        allowance: u32,
        visit: impl FnMut(&mut Self, Self::Node, u32) -> bool,
    ) -> Option<u32>;
}

pub enum Deepened<N> {
    /// The least cost, and the nodes of such a route after the first.
    Route(u32, Vec<N>),
    NoRoute,
    /// No route costs less than this. The space may be left in any state.
    GaveUp(u32),
}

struct Dive<'a, N> {
    watch: &'a Watch,
    nodes_left: u64,
    excess: u32,
    /// Why the dive ends, unless it has found a route.
    halt: Option<Result<()>>,
    route: Vec<N>,
}

/// Finds a cheapest route, given that none costs less than `least`, unless that takes more than `most_nodes`.
pub fn deepen<S: Descent>(
    space: &mut S,
    root: S::Node,
    least: u32,
    most_nodes: u64,
    watch: &Watch,
) -> Result<Deepened<S::Node>> {
    let mut bound = least.max(S::estimate(root));
    let mut dive = Dive { watch, nodes_left: most_nodes, excess: 0, halt: None, route: Vec::new() };
    loop {
        dive.excess = u32::MAX;
        if descend(space, root, bound, &mut dive) {
            dive.route.reverse();
            return dive
                .halt
                .map_or(Ok(Deepened::Route(bound, dive.route)), |halt| halt.map(|()| Deepened::GaveUp(bound)));
        }
        let Some(next) = bound.checked_add(dive.excess).filter(|_| dive.excess != u32::MAX) else {
            return Ok(Deepened::NoRoute);
        };
        bound = next;
    }
}

/// Says whether the dive is over.
fn descend<S: Descent>(space: &mut S, node: S::Node, allowance: u32, dive: &mut Dive<S::Node>) -> bool {
    const NODES_PER_CHECK: u64 = 1 << 14;
    if S::estimate(node) == 0 {
        return true;
    }
    dive.nodes_left -= 1;
    if dive.nodes_left.is_multiple_of(NODES_PER_CHECK) {
        let checked = dive.watch.check();
        if checked.is_err() || dive.nodes_left == 0 {
            dive.halt = Some(checked);
            return true;
        }
    }
    let excess = space.each_move(
        node,
        allowance,
        #[inline(always)]
        |space, next, cost| {
            let is_over = descend(space, next, allowance - cost, dive);
            if is_over {
                dive.route.push(next);
            }
            is_over
        },
    );
    dive.excess = dive.excess.min(excess.unwrap_or(0));
    excess.is_none()
}
