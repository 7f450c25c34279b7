//! The fewest turns among walls: breadth-first search over straight runs, from both ends.
//!
//! Going straight is free both ways and all turns cost the same, so the search from the finish is
//! the same as the one from the start. Whichever has less to do goes next. They meet when one sweeps
//! a turning cell that the other has swept along the other axis. That run was the other's next level,
//! so the number of levels swept before this one is the number of turns.

use super::flood::Seeds;
use super::{RunThrough, TurningTiles};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::kernels::squares::Squares;
use crate::base::error::Result;

/// The word of a square that holds its turning cells.
const TURNING: usize = 2;
/// The word that holds the turning cells that the search from the finish has swept.
const FROM_FINISH: usize = 3;

pub fn fewest_turns(grid: TileGrid, tiles: &TurningTiles, ends: [Vec<RunThrough>; 2]) -> Result<Option<i64>> {
    let mut squares = Squares::new(grid, [&tiles.open, &tiles.turning], |[open, turning]| [open, open, turning, 0])?;
    let [mut forward, mut backward] = ends.map(|runs| squares.seeds(runs));
    let mut spare = Seeds::default();
    for level in 0.. {
        grid.watch.tick()?;
        let is_backward = level == 1 || level > 1 && backward.count() < forward.count();
        let (seeds, side) = if is_backward { (&mut backward, u64::MAX) } else { (&mut forward, 0) };
        if seeds.count() == 0 {
            break;
        }
        let has_met = squares.sweep(seeds, &mut spare, |square, axis, swept| {
            let turning = swept & square[TURNING];
            let met = turning & !square[1 - axis] & (square[FROM_FINISH] ^ side);
            square[FROM_FINISH] |= turning & side;
            (turning, met)
        });
        if has_met || level == 0 && squares.has_swept(&backward) {
            return Ok(Some(level));
        }
    }
    Ok(None)
}
