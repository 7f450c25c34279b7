//! Counting the turns of routes that go straight for nothing.
//!
//! A *run* is a longest straight line of open cells. The fewest turns between two places is the
//! length of a shortest path over runs, where two runs are joined if they cross at a turning cell.

mod among_walls;
mod bound;
mod flood;
mod levels;
mod open_board;
mod path;

pub use bound::TurnBound;
pub use path::path_of_fewest_turns;

use super::TileGrid;
use super::sides::Approach;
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

/// The runs that hold a source, and those that end in a sink.
fn end_runs(grid: TileGrid, tiles: &TurningTiles, [sources, sinks]: [&[Approach]; 2]) -> [Vec<RunThrough>; 2] {
    let is_open = |(cell, _): &RunThrough| tiles.open.contains(grid.tiles[cell.index()]);
    let first = sources.iter().map(|source| (source.place, source.axis()));
    let last = sinks.iter().map(|sink| (sink.behind(grid.shape), sink.axis()));
    [first.filter(is_open).collect(), last.filter(is_open).collect()]
}

/// The fewest turns from a source to a sink, if there is a way.
pub fn fewest_turns(grid: TileGrid, tiles: &TurningTiles, ends: [&[Approach]; 2]) -> Result<Option<i64>> {
    let ends = end_runs(grid, tiles, ends);
    match tiles.has_walls {
        true => among_walls::fewest_turns(grid, tiles, ends),
        false => Ok(open_board::line_levels(grid, &tiles.turning, ends)?.turns),
    }
}
