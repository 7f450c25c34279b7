//! Counting paths modulo a number, where every move goes the same way across the board.
//!
//! If moves go only right and down, each leads from one diagonal to a later one. The counts of a diagonal
//! are then sums of counts on earlier diagonals, and none depends on its neighbour, so a whole diagonal is a
//! few vector additions. In general a *line* is the cells with one value of `slant * row + col`, and is
//! stored by row. Rows and columns count from 0 here.

use std::ops::Range;

use crate::base::bits::{Plane, accelerated, transpose, window};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::base::watch::Watch;

/// The sum of two residues has to fit in 32 bits.
pub const MAX_MODULUS: u64 = 1 << 31;
/// The counts of this many rows are added at once, and the open cells of this many lines are gathered at once.
const BLOCK: usize = 64;

/// A path is in one of a few *layers* at each cell, such as "at rest" and "sliding right".
pub struct PathSums<'a> {
    pub shape: Shape,
    pub watch: &'a Watch,
    pub modulus: u32,
    pub layers: usize,
    pub inflows: Vec<Inflow>,
    /// Each with its layer. One may be listed several times.
    pub starts: Vec<(Place, usize)>,
    /// Paths end here. Each is listed once.
    pub finishes: Vec<(Place, usize)>,
}

/// Moves into one layer that can enter the same cells.
pub struct Inflow {
    pub layer: usize,
    pub open: Plane,
    /// The layer that each leaves, and its rows down and columns right.
    pub moves: Vec<(usize, (i64, i64))>,
}

/// An order of the lines in which every move leads to a later one.
#[derive(Clone, Copy)]
pub struct Sweep {
    slant: i64,
    /// 1 if the lines are taken in rising order, and otherwise -1.
    sign: i64,
}

impl Sweep {
    pub fn along(moves: impl Iterator<Item = (i64, i64)> + Clone) -> Option<Self> {
        let mut sweeps = [1, -1, 2, -2, 3, -3].into_iter().flat_map(|slant| [1, -1].map(|sign| Self { slant, sign }));
        sweeps.find(|sweep| moves.clone().all(|one| sweep.time(one) > 0))
    }

    /// When the line of a position is taken. For a move, how many lines it advances.
    fn time(self, (row, col): (i64, i64)) -> i64 {
        self.sign * (self.slant * row + col)
    }

    /// The rows in which some lines have a cell, and perhaps one more at each end.
    fn rows(self, lines: Range<i64>, shape: Shape) -> Range<usize> {
        let ends = [lines.start - shape.cols as i64, lines.end].map(|end| end / self.slant);
        let clamped = |row: i64| row.clamp(0, shape.rows as i64) as usize;
        clamped(ends[0].min(ends[1]))..clamped(ends[0].max(ends[1]) + 1)
    }
}

/// The counts of the latest lines, by layer and row.
struct Counts {
    numbers: Vec<u32>,
    depth: usize,
    layers: usize,
    /// The zeros before row 0, and after the last block.
    margin: usize,
    height: usize,
}

impl Counts {
    #[inline(always)]
    fn index(&self, time: i64, layer: usize, row: usize) -> usize {
        ((time as usize % self.depth) * self.layers + layer) * self.height + self.margin + row
    }
}

#[inline(always)]
fn add(first: u32, second: u32, modulus: u32) -> u32 {
    (first + second).min((first + second).wrapping_sub(modulus))
}

impl PathSums<'_> {
    /// How many paths lead from a start to a finish.
    pub fn count(&self, sweep: Sweep) -> Result<u32> {
        let moves = || self.inflows.iter().flat_map(|inflow| &inflow.moves).map(|&(_, one)| one);
        let (starts, finishes) = (self.by_time(&self.starts, sweep), self.by_time(&self.finishes, sweep));
        let (Some(&(first, ..)), Some(&(last, ..))) = (starts.first(), finishes.last()) else { return Ok(0) };
        // A power of two divides 2^64, so that even a negative time has its place in the ring.
        let depth = (moves().map(|one| sweep.time(one)).max().unwrap_or(0) as usize + 1).next_power_of_two();
        let margin = moves().map(|(down, _)| down.unsigned_abs() as usize).max().unwrap_or(0).next_multiple_of(8);
        let height = self.shape.rows.next_multiple_of(BLOCK) + 2 * margin;
        self.watch.afford(depth * self.layers * height * size_of::<u32>())?;
        let mut counts =
            Counts { numbers: vec![0; depth * self.layers * height], depth, layers: self.layers, margin, height };

        let (mut starts, mut finishes) = (starts.into_iter().peekable(), finishes.into_iter().peekable());
        while finishes.next_if(|&(time, ..)| time < first).is_some() {}
        let mut total = 0;
        for earliest in (first..=last).step_by(BLOCK) {
            // A line takes the place of one `depth` earlier, whose rows have to be cleared too.
            let [low, high] = [earliest - depth as i64, earliest + BLOCK as i64].map(|time| sweep.sign * time);
            let rows = sweep.rows(low.min(high)..low.max(high), self.shape);
            let blocks = rows.start / BLOCK..rows.end.div_ceil(BLOCK);
            let open: Vec<_> =
                self.inflows.iter().map(|inflow| self.open_rows(inflow, sweep, earliest, &blocks)).collect();
            self.watch.spend(blocks.len() * BLOCK * self.layers + 1)?;
            for (line, time) in (earliest..=last).take(BLOCK).enumerate() {
                self.fill_line(&mut counts, sweep, time, &blocks, |inflow| &open[inflow][line * blocks.len()..]);
                while let Some((_, layer, row)) = starts.next_if(|start| start.0 == time) {
                    let at = counts.index(time, layer, row);
                    counts.numbers[at] = add(counts.numbers[at], 1 % self.modulus, self.modulus);
                }
                while let Some((_, layer, row)) = finishes.next_if(|finish| finish.0 == time) {
                    let at = counts.index(time, layer, row);
                    total = add(total, std::mem::take(&mut counts.numbers[at]), self.modulus);
                }
            }
        }
        Ok(total)
    }

    /// The time, the layer and the row of some cells, earliest first.
    fn by_time(&self, cells: &[(Place, usize)], sweep: Sweep) -> Vec<(i64, usize, usize)> {
        let timed = cells.iter().map(|&(cell, layer)| {
            let (row, col) = self.shape.coordinates(cell);
            (sweep.time((row as i64 - 1, col as i64 - 1)), layer, row - 1)
        });
        let mut timed: Vec<_> = timed.collect();
        timed.sort_unstable();
        timed
    }

    /// For the [`BLOCK`] lines from a time on, and by block of rows: a bit for each row whose cell is open.
    fn open_rows(&self, inflow: &Inflow, sweep: Sweep, earliest: i64, blocks: &Range<usize>) -> Vec<u64> {
        let lowest_line = if sweep.sign > 0 { earliest } else { -earliest - (BLOCK as i64 - 1) };
        let (shape, words) = (self.shape, inflow.open.words());
        let read = |row: usize, _| {
            let row = BLOCK * blocks.start + row;
            let col = lowest_line - sweep.slant * row as i64;
            if row >= shape.rows || col <= -64 || col >= shape.cols as i64 {
                return 0;
            }
            let (skipped, col) = ((-col).max(0), col.max(0) as usize);
            let bits = window(|at| words.get(at).copied().unwrap_or(0), shape.place(row + 1, col + 1).index());
            (bits & !u64::MAX.unbounded_shl((shape.cols - col) as u32)) << skipped
        };
        let mut open = vec![0; BLOCK * blocks.len()];
        transpose(BLOCK * blocks.len(), BLOCK, read, |line, row, bits| {
            open[if sweep.sign > 0 { line } else { BLOCK - 1 - line } * blocks.len() + row / BLOCK] = bits;
        });
        open
    }

    /// Works out one line from those before it.
    fn fill_line<'o>(
        &self,
        counts: &mut Counts,
        sweep: Sweep,
        time: i64,
        blocks: &Range<usize>,
        open: impl Fn(usize) -> &'o [u64],
    ) {
        let (modulus, top) = (self.modulus, BLOCK * blocks.start);
        for layer in 0..self.layers {
            let first = counts.index(time, layer, top);
            counts.numbers[first..][..BLOCK * blocks.len()].fill(0);
        }
        let mut sources = Vec::new();
        for (number, inflow) in self.inflows.iter().enumerate() {
            let source = |&(layer, one): &(usize, (i64, i64))| {
                counts.index(time - sweep.time(one), layer, top).wrapping_add_signed(-one.0 as isize)
            };
            sources.clear();
            sources.extend(inflow.moves.iter().map(source));
            let target = counts.index(time, inflow.layer, top);
            let (numbers, open) = (&mut counts.numbers[..], &open(number)[..blocks.len()]);
            accelerated(
                #[inline(always)]
                || {
                    for (block, &open) in open.iter().enumerate().filter(|(_, open)| **open != 0) {
                        add_block(numbers, &sources, target, BLOCK * block, open, modulus);
                    }
                },
            );
        }
    }
}

/// Adds the counts at `sources` to those at `target`, in the open rows of one block.
#[inline(always)]
fn add_block(numbers: &mut [u32], sources: &[usize], target: usize, offset: usize, open: u64, modulus: u32) {
    let mut sums = [0; BLOCK];
    for &source in sources {
        let counts = &numbers[source + offset..][..BLOCK];
        for row in 0..BLOCK {
            sums[row] = add(sums[row], counts[row], modulus);
        }
    }
    let counts = &mut numbers[target + offset..][..BLOCK];
    for (half, open) in [open as u32, (open >> 32) as u32].into_iter().enumerate() {
        for bit in 0..32 {
            let (row, mask) = (32 * half + bit, (open >> bit & 1).wrapping_neg());
            counts[row] = add(counts[row], sums[row] & mask, modulus);
        }
    }
}
