//! The level of each cell, noted a square at a time.
//!
//! A search crosses a square in a few levels. So a byte for each cell, counted from the square's first level, nearly
//! always does, and the square's bytes are one cache line that two vector operations bring up to date.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::super::squares::SIDE;
use crate::base::bits::{Buffer, accelerated, ones};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::base::watch::Watch;

pub struct SquareLevels {
    /// By square, one more than the level at which it was first entered.
    firsts: Buffer<u32>,
    /// By square and cell, one more than the levels since then. It is 0 for a cell that was not entered.
    offsets: Buffer<[u8; 64]>,
    /// The cells that came too late for a byte: their square, themselves, and their level.
    late: Vec<(u32, u64, u32)>,
}

impl SquareLevels {
    pub fn new(squares: usize, watch: &Watch) -> Result<Self> {
        watch.afford(squares * size_of::<([u8; 64], u32)>())?;
        Ok(Self { firsts: Buffer::zeroed(squares)?, offsets: Buffer::zeroed(squares)?, late: Vec::new() })
    }

    /// Notes the cells of one level, by square.
    #[inline(never)]
    pub fn note(&mut self, front: &[(u32, u64)], level: u32) {
        let (firsts, offsets) = (&mut self.firsts[..], &mut self.offsets[..]);
        dispatch!(Level::new(), simd => {
            for &(square, cells) in front {
                let first = firsts[square as usize].wrapping_sub(1).min(level);
                firsts[square as usize] = first + 1;
                let Ok(offset) = u8::try_from(level - first + 1) else {
                    self.late.push((square, cells, level));
                    continue;
                };
                let known = &mut offsets[square as usize];
                let entered = mask8x64::from_bitmask(simd, cells);
                entered.select(u8x64::splat(simd, offset), u8x64::load_array_ref(simd, known)).store_array(known);
            }
        });
    }

    /// Writes one more than each level, by place. The squares are `stride` to a row, inside a frame.
    pub fn write(&self, shape: Shape, stride: usize, levels: &mut [u32]) {
        accelerated(
            #[inline(always)]
            || {
                for row in 0..shape.rows {
                    let first = (row / SIDE + 1) * stride + 1;
                    let eight = |(&first, offsets): (&u32, &[u8; 64])| {
                        let (offsets, mut levels) = (&offsets.as_chunks::<SIDE>().0[row % SIDE], [0; SIDE]);
                        for (level, &offset) in levels.iter_mut().zip(offsets) {
                            *level = if offset == 0 { 0 } else { first + u32::from(offset) - 1 };
                        }
                        levels
                    };
                    let mut squares = self.firsts[first..].iter().zip(&self.offsets[first..]);
                    let (whole, rest) = levels[shape.row(row + 1)].as_chunks_mut::<SIDE>();
                    for (levels, square) in whole.iter_mut().zip(&mut squares) {
                        *levels = eight(square);
                    }
                    rest.iter_mut()
                        .zip(squares.next().map(eight).unwrap_or_default())
                        .for_each(|(to, level)| *to = level);
                }
            },
        );
        for &(square, cells, level) in &self.late {
            let (top, left) = (SIDE * (square as usize / stride - 1) + 1, SIDE * (square as usize % stride - 1) + 1);
            ones(cells).for_each(|bit| levels[shape.place(top + bit / SIDE, left + bit % SIDE).index()] = level + 1);
        }
    }
}
