//! Sums along every straight line of sight at once, where what a line sees depends on the tile that it starts from.
//!
//! The board is swept against the heading. Each line of the board keeps a vector with a lane for each tile:
//! what a line of sight would see from here on, if it had started on that tile. A cell reads its own lane, and
//! then takes its place in the vector with one mask and one addition.

use crate::base::bits::accelerated;
use crate::base::geometry::{Heading, RIM, Shape};

/// What a tile does to the lines that enter it, by the tile that they started from.
#[derive(Clone, Copy)]
pub struct Meeting<const N: usize> {
    pub adds: [u16; N],
    /// All ones if the line goes on, and otherwise 0.
    pub keeps: [u16; N],
}

/// Adds each cell's sum in a heading to its total. `N` is a power of two above every tile, and no sum overflows.
pub fn add_sums<const N: usize>(
    shape: Shape,
    tiles: &[u8],
    heading: Heading,
    meetings: &[Meeting<N>; N],
    totals: &mut [u16],
) {
    #[inline(always)]
    fn visit<const N: usize>(seen: &mut [u16; N], tile: u8, total: &mut u16, meetings: &[Meeting<N>; N]) {
        let tile = usize::from(tile) % N;
        *total += seen[tile];
        let Meeting { adds, keeps } = &meetings[tile];
        *seen = std::array::from_fn(|lane| (seen[lane] & keeps[lane]) + adds[lane]);
    }

    let ((down, right), from_rim) = (heading.delta(), meetings[usize::from(RIM)].adds);
    let mut lines = vec![from_rim; if down == 0 { 0 } else { shape.cols + shape.rows * right.unsigned_abs() }];
    accelerated(
        #[inline(always)]
        || {
            for count in 0..shape.rows {
                let row = shape.row(if down > 0 { shape.rows - count } else { count + 1 });
                let cells = tiles[row.clone()].iter().zip(&mut totals[row]);
                let mut seen = from_rim;
                match (down, right) {
                    (0, 1) => cells.rev().for_each(|(&tile, total)| visit(&mut seen, tile, total, meetings)),
                    (0, _) => cells.for_each(|(&tile, total)| visit(&mut seen, tile, total, meetings)),
                    _ => {
                        // A diagonal line lies one column further over in each row.
                        let first = if right < 0 { shape.rows - count } else { count * right as usize };
                        for ((&tile, total), seen) in cells.zip(&mut lines[first..]) {
                            visit(seen, tile, total, meetings);
                        }
                    }
                }
            }
        },
    );
}
