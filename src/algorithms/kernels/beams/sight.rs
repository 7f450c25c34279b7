//! What straight rays from every cell meet, in one pass over the board for each heading.

use super::graph::PoseGraph;
use crate::base::bits::{Buffer, Plane, accelerated, scan};
use crate::base::error::Result;
use crate::base::geometry::Headings;

/// By place, how many of some cells the straight rays from there enter or bump. Rays go on through `clear` cells.
pub fn count_in_sight(graph: &PoseGraph, cells: &Plane, clear: &Plane, headings: Headings) -> Result<Buffer<u32>> {
    let places = graph.tiles.len();
    graph.watch.afford(5 * places)?;
    let (mut counts, mut codes) = (Buffer::<u32>::zeroed(places)?, Buffer::<u8>::zeroed(places)?);
    // A code's low bit says that a place counts, and the next that a ray goes on through it.
    accelerated(
        #[inline(always)]
        || {
            for (block, (&counted, &clear)) in codes.chunks_mut(64).zip(cells.words().iter().zip(clear.words())) {
                for (bit, code) in block.iter_mut().enumerate() {
                    *code = (counted >> bit & 1 | (clear >> bit & 1) << 1) as u8;
                }
            }
        },
    );
    for heading in headings.iter() {
        scan(&mut counts, &codes, graph.offset(heading), |ahead, count, code| {
            *count += ahead;
            u32::from(code & 1) + (ahead & u32::from(code >> 1).wrapping_neg())
        });
    }
    graph.watch.check()?;
    Ok(counts)
}
