//! A board cut into squares of 8 by 8 cells, so that one word holds a fact about a whole square.
//!
//! Unlike 64 cells of a row, a square lets a few shifts move bits in every heading.

use bytemuck::Pod;

use super::TileGrid;
use crate::base::bits::{Buffer, ByteSet};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};

pub const SIDE: usize = 8;
const SPARE_SLOTS: usize = 64;
pub const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;

/// Cells of one square from which a search goes on.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Seed {
    pub square: u32,
    pub cells: u64,
}

/// Seeds, then spare room that can be written before it is known whether there is a seed to add.
#[derive(Default)]
pub struct SeedQueue {
    pub slots: Vec<Seed>,
    pub len: usize,
}

/// The board in squares, row by row, with closed squares all round. A square is `N` sets of cells, a byte
/// to a row.
pub struct Squares<const N: usize> {
    pub words: Buffer<[u64; N]>,
    /// The distance between two squares, one above the other.
    pub stride: usize,
    shape: Shape,
}

impl Seed {
    pub fn new(square: usize, cells: u64) -> Self {
        Self { square: square as u32, cells }
    }
}

impl SeedQueue {
    pub fn push(&mut self, seed: Seed) {
        let len = self.len;
        self.with_room(len)[len] = seed;
        self.len += 1;
    }

    /// Takes all the seeds of another queue.
    pub fn append(&mut self, other: &mut Self) {
        let (len, more) = (self.len, &other.slots[..std::mem::take(&mut other.len)]);
        self.with_room(len + more.len())[len..][..more.len()].copy_from_slice(more);
        self.len += more.len();
    }

    /// The slots, with room to spare beyond the first `used`.
    #[inline]
    pub fn with_room(&mut self, used: usize) -> &mut [Seed] {
        if self.slots.len() < used + used / 8 + SPARE_SLOTS {
            self.slots.resize(used + used / 4 + 2 * SPARE_SLOTS, Seed::default());
        }
        &mut self.slots
    }
}

impl<const N: usize> Squares<N>
where
    [u64; N]: Pod,
{
    /// Cuts a board up. `square` makes a square's words from its cells that hold each of the `sets` of tiles.
    #[inline(always)]
    pub fn new<const SETS: usize>(
        TileGrid { tiles, shape, watch }: TileGrid,
        sets: [&ByteSet; SETS],
        square: impl Fn([u64; SETS]) -> [u64; N],
    ) -> Result<Self> {
        let stride = shape.cols.div_ceil(SIDE) + 1;
        let count = (shape.rows.div_ceil(SIDE) + 2) * stride;
        watch.afford(count * size_of::<[u64; N]>())?;
        let mut words: Buffer<[u64; N]> = Buffer::zeroed(count)?;
        let width = shape.cols.div_ceil(64);
        let mut bands = sets.map(|_| vec![0; SIDE * width]);
        for (squares, top) in words[stride..].chunks_mut(stride).zip((1..=shape.rows).step_by(SIDE)) {
            for (band, set) in bands.iter_mut().zip(sets) {
                for (row, line) in (top..).zip(band.chunks_mut(width)) {
                    match row <= shape.rows {
                        true => set.mark(&tiles[shape.row(row)], line),
                        false => line.fill(0),
                    }
                }
            }
            for (word, eight) in squares[..stride - 1].chunks_mut(SIDE).enumerate() {
                let cut =
                    bands.each_ref().map(|band| transpose_bytes(std::array::from_fn(|row| band[row * width + word])));
                for (index, own) in eight.iter_mut().enumerate() {
                    *own = square(cut.each_ref().map(|cells| cells[index]));
                }
            }
        }
        Ok(Self { words, stride, shape })
    }

    /// The square of a cell, or of a place beside one, and its bit there.
    #[inline(always)]
    pub fn locate(&self, cell: Place) -> (usize, usize) {
        let width = self.shape.stride() as u32;
        let (row, col) = ((cell.0 / width) as usize + SIDE - 1, (cell.0 % width) as usize + SIDE - 1);
        (row / SIDE * self.stride + col / SIDE - 1, row % SIDE * SIDE + col % SIDE)
    }
}

/// Turns eight rows of 64 cells into eight squares, by swapping ever smaller blocks of bytes.
#[inline(always)]
pub fn transpose_bytes(mut words: [u64; SIDE]) -> [u64; SIDE] {
    for (apart, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for first in (0..SIDE).filter(|first| first & apart == 0) {
            let difference = (words[first] >> (8 * apart) ^ words[first + apart]) & mask;
            words[first] ^= difference << (8 * apart);
            words[first + apart] ^= difference;
        }
    }
    words
}
