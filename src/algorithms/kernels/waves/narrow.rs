//! A plain breadth-first search, for as long as its front is narrow.
//!
//! In a corridor each band of a [`super::front::Front`] has only a few cells, and sorting them into bands
//! takes longer than stepping from them. Here the whole front is one short list, in any order.

use super::RationedWalk;
use crate::base::error::Result;

/// The widest front. Each cell leads to at most four, and a list has room for those.
pub const MAX_WIDTH: usize = 512;
const ROOM: usize = 4 * MAX_WIDTH;

pub enum NarrowSearch {
    /// The fewest steps to a finish, if there is a way.
    Ended(Option<u64>),
    /// The front grew too wide, after this many steps.
    Widened(usize),
}

/// Searches in the four headings, with the marks that a front would use, while the front has at most `width` cells.
#[inline(never)]
pub fn search(walk: &RationedWalk, marks: &mut [u8], width: usize) -> Result<NarrowSearch> {
    let stride = walk.grid.shape.stride();
    // Each entry is a cell, and twice the allowance that is left there.
    let [front, next] = &mut [[(0_u32, 0_u8); ROOM]; 2];
    let (mut front, mut next, mut len, mut steps) = (front, next, walk.starts.len(), 0);
    front.iter_mut().zip(&walk.starts).for_each(|(entry, start)| *entry = (start.0, 2 * walk.allowance as u8));
    while (1..=width.min(MAX_WIDTH)).contains(&len) {
        walk.grid.watch.spend(len)?;
        let mut count = 0;
        for &(cell, twice_left) in &front[..len] {
            let above = cell as usize - stride;
            let near = &mut marks[above..][..=2 * stride];
            for index in [stride + 1, 2 * stride, stride - 1, 0] {
                let mark = near[index];
                if mark > twice_left {
                    continue;
                }
                // A branch on the toll is predicted, where arithmetic would wait for the mark.
                if mark.is_multiple_of(2) {
                    near[index] = twice_left + 2;
                    next[count % ROOM] = ((above + index) as u32, twice_left);
                } else {
                    std::hint::cold_path();
                    near[index] = twice_left + 1;
                    next[count % ROOM] = ((above + index) as u32, twice_left - 2);
                }
                count += 1;
            }
        }
        (front, next, len, steps) = (next, front, count, steps + 1);
        if walk.finishes.iter().any(|finish| marks[finish.index()] > 1) {
            return Ok(NarrowSearch::Ended(Some(steps as u64)));
        }
    }
    Ok(if len == 0 { NarrowSearch::Ended(None) } else { NarrowSearch::Widened(steps) })
}
