//! Counting the turns of routes that go straight for nothing.
//!
//! A *run* is a longest straight line of open cells. The fewest turns between two places is the
//! length of a shortest path over runs, where two runs are joined if they cross at a turning cell.

mod among_walls;
mod bound;
mod open_board;
mod squares;

pub use bound::TurnBound;

use super::TileGrid;
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::base::geometry::Place;

/// The run through a cell along an axis, which is 0 for a column and 1 for a row.
pub type RunThrough = (Place, usize);

/// What the tiles of a board allow.
#[derive(Clone, Copy, Default)]
pub struct TurningTiles {
    /// These let both axes straight through.
    pub open: ByteSet,
    /// These also allow every turn.
    pub turning: ByteSet,
    /// Whether some cell is not open.
    pub has_walls: bool,
}

/// The fewest turns from one of the first runs to one of the last, if there is a way.
pub fn fewest_turns(grid: TileGrid, tiles: &TurningTiles, ends: [Vec<RunThrough>; 2]) -> Result<Option<i64>> {
    match tiles.has_walls {
        true => among_walls::fewest_turns(grid, tiles, ends),
        false => open_board::fewest_turns(grid, &tiles.turning, ends),
    }
}
