//! The places reached by a traveller whose heading makes no difference.
//!
//! If every cell that can be left at all is left by the same steps, whatever the heading, then only
//! places matter. The places that are newly reached in one word are spread together: along the row
//! by doubling, and by a shift for each step.

use std::collections::VecDeque;

use super::graph::PoseGraph;
use crate::base::bits::{Plane, straddle};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};

/// The open places that steps lead to from the starts, where only the `hubs` can be left again.
pub fn fill(
    graph: &PoseGraph,
    steps: Headings,
    hubs: &Plane,
    mut open: Plane,
    starts: impl Iterator<Item = Place>,
) -> Result<Plane> {
    let (mut reached, mut fresh) = (Plane::empty(graph.shape), Plane::empty(graph.shape));
    let (unseen, fresh_words) = (open.words_mut(), fresh.words_mut());
    let mut pending = VecDeque::new();
    let mut arrivals: Vec<_> = starts.map(|start| (start.index() / 64, 1 << (start.index() % 64))).collect();
    loop {
        graph.watch.tick()?;
        for (at, bits) in arrivals.drain(..) {
            let Some(new) = unseen.get(at).map(|unseen| unseen & bits).filter(|&new| new != 0) else { continue };
            pending.extend((fresh_words[at] == 0).then_some(at));
            fresh_words[at] |= new;
        }
        let Some(at) = pending.pop_front() else { break };
        let (mut new, hubs) = (std::mem::take(&mut fresh_words[at]), hubs.words()[at]);
        if steps.contains(Heading::RIGHT) {
            new = along_row(new, unseen[at] & hubs << 1, |bits, by| bits << by);
        }
        if steps.contains(Heading::LEFT) {
            new = along_row(new, unseen[at] & hubs >> 1, |bits, by| bits >> by);
        }
        unseen[at] &= !new;
        reached.words_mut()[at] |= new;
        for step in steps.iter() {
            // Counted from some words before the board, since the first rows may step there.
            let start = (64 * (at + graph.shape.stride())).wrapping_add_signed(graph.offset(step));
            arrivals
                .extend(straddle(start, new & hubs).map(|(at, bits)| (at.wrapping_sub(graph.shape.stride()), bits)));
        }
    }
    Ok(reached)
}

/// Spreads bits in one direction, through those that can be entered from behind.
#[inline(always)]
fn along_row(mut bits: u64, mut enterable: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    for by in [1, 2, 4, 8, 16, 32] {
        bits |= shift(bits, by) & enterable;
        enterable &= shift(enterable, by);
    }
    bits
}
