//! A flood along straight runs, in squares of 8 by 8 cells.
//!
//! A square has one word for each fact about its cells, so a few shifts spread any number of seeds along
//! their runs inside it. What spills over its edge is queued for the next square. The inner loop does
//! not branch on the board.

use bytemuck::Pod;

use super::RunThrough;
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::{Buffer, ByteSet};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};

const SIDE: usize = 8;
const SPARE_SLOTS: usize = 64;
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
/// By axis, the cells at which runs enter a square from lower indices, and from higher ones.
const EDGES: [[u64; 2]; 2] = [[0xff, 0xff << 56], [LEFT_COLUMN, LEFT_COLUMN << 7]];
/// By axis, the shift from one cell to the next.
const SHIFTS: [usize; 2] = [SIDE, 1];

/// Cells of one square whose runs are to be swept.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Seed {
    square: u32,
    cells: u64,
}

/// Seeds, then spare room that can be written before it is known whether there is a seed to add.
#[derive(Default)]
struct SeedQueue {
    slots: Vec<Seed>,
    len: usize,
}

/// By axis, where a search goes on.
#[derive(Default)]
pub struct Seeds([SeedQueue; 2]);

/// The board in squares, row by row, with closed squares all round. A square is `N` sets of cells, a byte
/// to a row. The first two are, by axis, the open cells that have not been swept along it.
pub struct Squares<const N: usize> {
    pub words: Buffer<[u64; N]>,
    stride: usize,
    shape: Shape,
}

/// Sweeps the runs of `queue` along one axis, on which squares lie `step` apart, and fills `turned`
/// with the seeds for the other. It is [`Squares::sweep`] for one axis.
#[inline(always)]
fn sweep<const AXIS: usize, const N: usize>(
    squares: &mut [[u64; N]],
    step: usize,
    queue: &mut SeedQueue,
    turned: &mut SeedQueue,
    visit: impl Fn(&mut [u64; N], usize, u64) -> (u64, u64),
) -> bool {
    let ([low_edge, high_edge], across) = (EDGES[AXIS], (SIDE - 1) * SHIFTS[AXIS]);
    let (mut done, mut queued, mut turns, mut found) = (0, queue.len, 0, 0);
    while done < queued && found == 0 {
        // The slots of the seeds that are done are used again, which keeps the queues small.
        if done > 0 {
            queue.slots.copy_within(done..queued, 0);
            (done, queued) = (0, queued - done);
        }
        let (seeds, turned) = (queue.with_room(queued), turned.with_room(turns));
        while done < queued && queued + 2 <= seeds.len() && turns < turned.len() {
            let (at, cells) = (seeds[done].square as usize, seeds[done].cells);
            done += 1;
            let [after, before] = [at + step, at - step];
            let [open_after, open_before] = [squares[after][AXIS], squares[before][AXIS]];
            let square = &mut squares[at];
            let swept = spread::<AXIS>(cells, square[AXIS]);
            square[AXIS] &= !swept;

            let (turning, sought) = visit(square, AXIS, swept);
            let crossing = turning & square[1 - AXIS];
            found |= sought;
            turned[turns] = Seed::new(at, crossing);
            turns += usize::from(crossing != 0);

            let onward = (swept & high_edge) >> across & open_after;
            let back = (swept & low_edge) << across & open_before;
            seeds[queued] = Seed::new(after, onward);
            queued += usize::from(onward != 0);
            seeds[queued] = Seed::new(before, back);
            queued += usize::from(back != 0);
        }
    }
    turned.len = turns;
    found != 0
}

/// The cells of `open` that are joined to an open seed along an axis, by doubling the reach thrice.
#[inline]
fn spread<const AXIS: usize>(seeds: u64, open: u64) -> u64 {
    let mut swept = seeds & open;
    // The cells that are joined to the one a shift below them.
    let mut joined = open & open << SHIFTS[AXIS] & !EDGES[AXIS][0];
    for shift in [1, 2, 4].map(|cells| cells * SHIFTS[AXIS]) {
        swept |= joined & swept << shift | (joined & swept) >> shift;
        joined &= joined << shift;
    }
    swept
}

impl Seed {
    fn new(square: usize, cells: u64) -> Self {
        Self { square: square as u32, cells }
    }
}

impl SeedQueue {
    /// The slots, with room to spare beyond the first `used`.
    #[inline]
    fn with_room(&mut self, used: usize) -> &mut [Seed] {
        if self.slots.len() < used + used / 8 + SPARE_SLOTS {
            self.slots.resize(used + used / 4 + 2 * SPARE_SLOTS, Seed::default());
        }
        &mut self.slots
    }
}

impl Seeds {
    pub fn count(&self) -> usize {
        self.0[0].len + self.0[1].len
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

    /// A cell's square, and its bit there.
    #[inline(always)]
    pub fn locate(&self, cell: Place) -> (usize, usize) {
        let width = self.shape.stride() as u32;
        let (row, col) = ((cell.0 / width) as usize - 1, (cell.0 % width) as usize - 1);
        ((row / SIDE + 1) * self.stride + col / SIDE, row % SIDE * SIDE + col % SIDE)
    }

    pub fn seeds(&self, runs: impl IntoIterator<Item = RunThrough>) -> Seeds {
        let mut queues: [SeedQueue; 2] = Default::default();
        for (cell, axis) in runs {
            let (square, bit) = self.locate(cell);
            queues[axis].slots.push(Seed::new(square, 1 << bit));
            queues[axis].len += 1;
        }
        Seeds(queues)
    }

    /// Whether the run of some seed has been swept.
    pub fn has_swept(&self, Seeds(queues): &Seeds) -> bool {
        let is_swept = |seed: &Seed, axis: usize| seed.cells & !self.words[seed.square as usize][axis] != 0;
        (0..2).any(|axis| queues[axis].slots[..queues[axis].len].iter().any(|seed| is_swept(seed, axis)))
    }

    /// Sweeps the runs of some seeds, and replaces those by the seeds of the runs that are one turn further.
    ///
    /// `visit` gets a square, an axis and the cells just swept along it. It gives those of them that
    /// allow a turn, and those that the search is looking for. Finding one ends the sweep, with true.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        seeds: &mut Seeds,
        spare: &mut Seeds,
        visit: impl Fn(&mut [u64; N], usize, u64) -> (u64, u64) + Copy,
    ) -> bool {
        let in_columns = sweep::<0, N>(&mut self.words, self.stride, &mut seeds.0[0], &mut spare.0[1], visit);
        let in_rows = sweep::<1, N>(&mut self.words, 1, &mut seeds.0[1], &mut spare.0[0], visit);
        std::mem::swap(seeds, spare);
        in_columns || in_rows
    }
}

/// Turns eight rows of 64 cells into eight squares, by swapping ever smaller blocks of bytes.
#[inline(always)]
fn transpose_bytes(mut words: [u64; SIDE]) -> [u64; SIDE] {
    for (apart, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for first in (0..SIDE).filter(|first| first & apart == 0) {
            let difference = (words[first] >> (8 * apart) ^ words[first + apart]) & mask;
            words[first] ^= difference << (8 * apart);
            words[first + apart] ^= difference;
        }
    }
    words
}
