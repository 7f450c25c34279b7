//! The fewest turns from every run to the last runs, by a breadth-first search back from those.
//!
//! Two runs that cross at a turning cell are at most one turn apart. So it is enough to keep the turns
//! modulo 3, in two bits for each cell and axis.

use super::flood::Seeds;
use super::{RunThrough, TurningTiles};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::kernels::squares::Squares;
use crate::base::bits::accelerated;
use crate::base::error::Result;
use crate::base::geometry::Place;

/// The word of a square that holds its turning cells.
const TURNING: usize = 2;
/// From this word on, each axis has two for the bits of its code.
const CODES: usize = 4;

pub struct TurnLevels {
    squares: Squares<8>,
    /// For each of the first runs, its fewest turns, if the search came to it.
    pub of_first_runs: Vec<Option<u64>>,
}

/// What is kept of a number of turns. A run that the search did not come to has the code 0.
pub const fn code_of(turns: u64) -> u64 {
    1 + turns % 3
}

impl TurnLevels {
    /// Searches the whole board, or if `stops_early` only until it comes to one of the first runs.
    pub fn new(
        grid: TileGrid,
        tiles: &TurningTiles,
        [first, last]: [&[RunThrough]; 2],
        stops_early: bool,
    ) -> Result<Self> {
        let squares =
            Squares::new(grid, [&tiles.open, &tiles.turning], |[open, turning]| [open, open, turning, 0, 0, 0, 0, 0])?;
        let (mut seeds, mut spare) = (squares.seeds(last.iter().copied()), Seeds::default());
        let mut levels = Self { squares, of_first_runs: vec![None; first.len()] };
        for turns in 0.. {
            grid.watch.spend(seeds.count() + first.len())?;
            let code = code_of(turns);
            let record = |square: &mut [u64; 8], axis: usize, swept: u64| {
                square[CODES + 2 * axis] |= swept * (code & 1);
                square[CODES + 2 * axis + 1] |= swept * (code >> 1);
                (swept & square[TURNING], 0)
            };
            accelerated(
                #[inline(always)]
                || levels.squares.sweep(&mut seeds, &mut spare, record),
            );
            for (index, &(cell, axis)) in first.iter().enumerate() {
                if levels.codes(cell)[axis] != 0 {
                    levels.of_first_runs[index].get_or_insert(turns);
                }
            }
            if seeds.count() == 0 || stops_early && levels.of_first_runs.iter().any(Option::is_some) {
                break;
            }
        }
        Ok(levels)
    }

    /// By axis, the codes of the runs through a cell.
    #[inline(always)]
    pub fn codes(&self, cell: Place) -> [u64; 2] {
        let (square, bit) = self.squares.locate(cell);
        let words = &self.squares.words[square];
        [CODES, CODES + 2].map(|low| (words[low] >> bit & 1) + 2 * (words[low + 1] >> bit & 1))
    }
}
