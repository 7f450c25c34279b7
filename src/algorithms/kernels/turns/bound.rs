//! How many turns and steps remain at least, from any cell and axis.
//!
//! The steps are the distance to the box round the finishes, and the turns are the fewest of any way there.
//! No move lowers either by more than it takes, so A* with their cost stays exact.

use std::ops::RangeInclusive;

use super::levels::TurnLevels;
use super::{RunThrough, TurningTiles};
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};

pub struct TurnBound {
    shape: Shape,
    levels: TurnLevels,
    /// The rows and the columns of the finishes.
    extent: [RangeInclusive<usize>; 2],
}

impl TurnBound {
    pub fn new(grid: TileGrid, ground: &ByteSet, starts: &[RunThrough], finishes: &[Place]) -> Result<Self> {
        let extent = [0, 1].map(|axis| {
            let along = || finishes.iter().map(|&cell| <[usize; 2]>::from(grid.shape.coordinates(cell))[axis]);
            along().min().unwrap_or(0)..=along().max().unwrap_or(0)
        });
        let tiles = TurningTiles { open: *ground, turning: *ground, has_walls: true };
        let last: Vec<_> = finishes.iter().flat_map(|&cell| [(cell, 0), (cell, 1)]).collect();
        Ok(Self { shape: grid.shape, levels: TurnLevels::new(grid, &tiles, [starts, &last], false)?, extent })
    }

    /// For each start, the fewest turns that take it to a finish, if any do.
    pub fn turns_from_starts(&self) -> &[Option<u64>] {
        &self.levels.of_first_runs
    }

    /// How many more turns remain after changing heading in a cell: -1, 0 or 1. Headings are in quarters.
    #[inline(always)]
    pub fn change_in_turns(&self, cell: Place, before: usize, after: usize) -> i64 {
        let codes = self.levels.codes(cell);
        ((codes[after % 2] + 4 - codes[before % 2]) % 3) as i64 - 1
    }

    #[inline(always)]
    pub fn steps(&self, cell: Place) -> i64 {
        let gap = |at: usize, range: &RangeInclusive<usize>| at.abs_diff(at.clamp(*range.start(), *range.end()));
        let (row, col) = self.shape.coordinates(cell);
        (gap(row, &self.extent[0]) + gap(col, &self.extent[1])) as i64
    }
}
