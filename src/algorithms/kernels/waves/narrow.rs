//! A plain breadth-first search, for as long as its front is narrow.
//!
//! In a corridor each band of a [`super::front::Front`] has only a few cells, and sorting them into bands
//! takes longer than stepping from them. Here the whole front is one short list, in any order.

use std::cell::Cell;

use super::RationedWalk;
use crate::base::error::Result;

/// The widest front. Each cell leads to at most four, and the ring has room for the front and for those.
const MAX_WIDTH: usize = 400;
const RING: usize = 2048;

pub enum NarrowSearch {
    /// The fewest steps to a finish, if there is a way.
    Ended(Option<u64>),
    /// The front grew too wide, after this many steps.
    Widened(usize),
}

/// Searches in the four headings, with the marks that a front would use, while the front has at most `width` cells.
#[inline(never)]
pub fn search(walk: &RationedWalk, marks: &mut [u8], width: usize) -> Result<NarrowSearch> {
    let (stride, marks) = (walk.grid.shape.stride(), Cell::from_mut(marks).as_slice_of_cells());
    // The marks as seen by each step, from the place above a cell. They have one length, so one bounds test serves all.
    let (shifts, len) = ([stride + 1, 2 * stride, stride - 1, 0], marks.len() - 2 * stride - 1);
    let view = |step: usize| &marks[shifts[step]..][..len];
    let views = [view(0), view(1), view(2), view(3)];
    let offsets = shifts.map(|shift| (shift as u64).wrapping_sub(stride as u64) << 8);
    // An entry is the place above a cell, and in its low byte twice the allowance that is left there.
    let mut ring = [0_u64; RING];
    for (entry, start) in ring.iter_mut().zip(&walk.starts) {
        *entry = ((start.index() - stride) as u64) << 8 | u64::from(2 * walk.allowance);
    }
    let (mut head, mut tail, mut steps) = (0, walk.starts.len(), 0);
    while (1..=width.min(MAX_WIDTH)).contains(&(tail - head)) {
        walk.grid.watch.spend(tail - head)?;
        let front = head..tail;
        head = tail;
        for index in front {
            let entry = ring[index % RING];
            let (above, twice_left) = ((entry >> 8) as usize, entry as u8);
            assert!(above < len, "only cells are entered");
            for (view, offset) in views.iter().zip(offsets) {
                let mark = view[above].get();
                if mark <= twice_left {
                    view[above].set(twice_left + 2 - mark % 2);
                    ring[tail % RING] = entry.wrapping_add(offset) - u64::from(2 * (mark % 2));
                    tail += 1;
                }
            }
        }
        steps += 1;
        if walk.finishes.iter().any(|finish| marks[finish.index()].get() > 1) {
            return Ok(NarrowSearch::Ended(Some(steps as u64)));
        }
    }
    Ok(if head == tail { NarrowSearch::Ended(None) } else { NarrowSearch::Widened(steps) })
}
