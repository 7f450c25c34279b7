//! How many turns and steps remain at least, from any cell and axis.
//!
//! The steps are the distance to the box round the finishes. The turns come from a breadth-first search
//! back from the finishes. No move lowers either by more than it takes, so A* with their cost stays
//! exact. The two axes of a cell are at most one turn apart, so it is enough to keep the turns modulo 3.

use std::ops::RangeInclusive;

use super::RunThrough;
use super::squares::{Seeds, Squares};
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::{ByteSet, accelerated};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};

/// From this word of a square on, each axis has two for the bits of `1 + turns % 3`. They are 0 where no
/// finish can be reached.
const CODES: usize = 2;

pub struct TurnBound {
    shape: Shape,
    squares: Squares<6>,
    /// The rows and the columns of the finishes.
    extent: [RangeInclusive<usize>; 2],
    /// For each start, the fewest turns that take it to a finish, if any do.
    pub turns_from_starts: Vec<Option<u64>>,
}

impl TurnBound {
    pub fn new(grid: TileGrid, ground: &ByteSet, starts: &[RunThrough], finishes: &[Place]) -> Result<Self> {
        let extent = [0, 1].map(|axis| {
            let along = || finishes.iter().map(|&cell| <[usize; 2]>::from(grid.shape.coordinates(cell))[axis]);
            along().min().unwrap_or(0)..=along().max().unwrap_or(0)
        });
        let squares = Squares::new(grid, [ground], |[open]| [open, open, 0, 0, 0, 0])?;
        let mut seeds = squares.seeds(finishes.iter().flat_map(|&cell| [(cell, 0), (cell, 1)]));
        let mut bound = Self { shape: grid.shape, squares, extent, turns_from_starts: vec![None; starts.len()] };
        let (mut spare, mut turns) = (Seeds::default(), 0);
        while seeds.count() > 0 {
            grid.watch.spend(seeds.count())?;
            let code = 1 + turns % 3;
            let record = |square: &mut [u64; 6], axis: usize, swept: u64| {
                square[CODES + 2 * axis] |= swept * (code & 1);
                square[CODES + 2 * axis + 1] |= swept * (code >> 1);
                (swept, 0)
            };
            accelerated(
                #[inline(always)]
                || bound.squares.sweep(&mut seeds, &mut spare, record),
            );
            for (index, &(cell, axis)) in starts.iter().enumerate() {
                if bound.code(bound.squares.locate(cell), axis) != 0 {
                    bound.turns_from_starts[index].get_or_insert(turns);
                }
            }
            turns += 1;
        }
        Ok(bound)
    }

    #[inline(always)]
    fn code(&self, (square, bit): (usize, usize), axis: usize) -> u64 {
        let words = &self.squares.words[square][CODES + 2 * axis..];
        (words[0] >> bit & 1) + 2 * (words[1] >> bit & 1)
    }

    /// How many more turns remain after changing heading in a cell: -1, 0 or 1. Headings are in quarters.
    #[inline(always)]
    pub fn change_in_turns(&self, cell: Place, before: usize, after: usize) -> i64 {
        let spot = self.squares.locate(cell);
        ((self.code(spot, after % 2) + 4 - self.code(spot, before % 2)) % 3) as i64 - 1
    }

    #[inline(always)]
    pub fn steps(&self, cell: Place) -> i64 {
        let gap = |at: usize, range: &RangeInclusive<usize>| at.abs_diff(at.clamp(*range.start(), *range.end()));
        let (row, col) = self.shape.coordinates(cell);
        (gap(row, &self.extent[0]) + gap(col, &self.extent[1])) as i64
    }
}
