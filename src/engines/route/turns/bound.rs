//! How many turns and steps remain at least, from any cell and axis.
//!
//! The steps are the distance to the box round the finishes. The turns come from a breadth-first
//! search back from the finishes, one turn to a layer, on blocks of 8 x 8 cells that are one word
//! each. No move lowers either by more than it takes, so A* with their cost stays exact. The two
//! axes of a cell are at most one turn apart, so it is enough to keep the layer modulo 3.

use std::ops::RangeInclusive;

use super::Maze;
use crate::base::bits::{Buffer, accelerated, window};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::base::watch::Watch;
use crate::engines::route::dijkstra::Node;

const SIDE: usize = 8;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// An axis is a heading's quarter modulo 2.
const VERTICAL: usize = 0;
const HORIZONTAL: usize = 1;

/// The words of a block, which fill one cache line.
type Block = [u64; 8];
const GROUND: usize = 0;
/// By axis, the cells where the next layer starts.
const SEEDS: usize = 1;
/// By axis, two words for the bits of `1 + layer % 3`. They are 0 where no finish can be reached.
const CODES: usize = 4;

pub struct Bound {
    shape: Shape,
    blocks: Buffer<Block>,
    blocks_across: usize,
    /// The rows and the columns of the finishes.
    extent: [RangeInclusive<usize>; 2],
    /// The starts that can finish, with the bound added to their cost.
    pub starts: Vec<(Node, u64)>,
}

impl Bound {
    pub(super) fn new(maze: &Maze) -> Result<Self> {
        let (shape, watch) = (maze.scene.problem.shape, maze.scene.problem.watch);
        let blocks_across = shape.stride().div_ceil(SIDE);
        let count = blocks_across * (shape.rows + 2).div_ceil(SIDE);
        watch.afford(count * size_of::<Block>())?;
        let extent = [0, 1].map(|axis| {
            let along = || maze.finishes.iter().map(|&cell| <[usize; 2]>::from(shape.coordinates(cell))[axis]);
            along().min().unwrap_or(0)..=along().max().unwrap_or(0)
        });
        let mut bound = Self { shape, blocks: Buffer::zeroed(count)?, blocks_across, extent, starts: Vec::new() };
        bound.cut_ground(maze.ground.words());
        accelerated(
            #[inline(always)]
            || bound.count_turns(maze, watch),
        )?;
        Ok(bound)
    }

    fn cut_ground(&mut self, words: &[u64]) {
        let stride = self.shape.stride();
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        for (band, blocks) in self.blocks.chunks_mut(self.blocks_across).enumerate() {
            for (group, blocks) in blocks.chunks_mut(SIDE).enumerate() {
                // What spills over from the next row lies beyond the rim, where no run gets to.
                let rows: [u64; SIDE] =
                    std::array::from_fn(|row| window(word, (SIDE * band + row) * stride + 64 * group));
                for (index, block) in blocks.iter_mut().enumerate() {
                    block[GROUND] = u64::from_le_bytes(rows.map(|row| (row >> (SIDE * index)) as u8));
                }
            }
        }
    }

    #[inline(always)]
    fn locate(&self, cell: Place) -> (usize, usize) {
        let stride = self.shape.stride() as u32;
        let (row, col) = ((cell.0 / stride) as usize, (cell.0 % stride) as usize);
        (row / SIDE * self.blocks_across + col / SIDE, row % SIDE * SIDE + col % SIDE)
    }

    #[inline(always)]
    fn code(&self, (block, bit): (usize, usize), quarter: usize) -> u64 {
        let words = &self.blocks[block][CODES + 2 * (quarter % 2)..];
        (words[0] >> bit & 1) + 2 * (words[1] >> bit & 1)
    }

    /// How many more turns remain after changing heading in a cell: -1, 0 or 1.
    #[inline(always)]
    pub fn change_in_turns(&self, cell: Place, before: usize, after: usize) -> i64 {
        let spot = self.locate(cell);
        ((self.code(spot, after) + 4 - self.code(spot, before)) % 3) as i64 - 1
    }

    #[inline(always)]
    pub fn steps(&self, cell: Place) -> i64 {
        let gap = |at: usize, range: &RangeInclusive<usize>| at.abs_diff(at.clamp(*range.start(), *range.end()));
        let (row, col) = self.shape.coordinates(cell);
        (gap(row, &self.extent[0]) + gap(col, &self.extent[1])) as i64
    }

    #[inline(always)]
    fn count_turns(&mut self, maze: &Maze, watch: &Watch) -> Result<()> {
        let seed = |&cell| self.locate(cell);
        let first: Vec<_> = maze.finishes.iter().map(seed).map(|(block, bit)| (block as u32, 1 << bit)).collect();
        let (mut layer, mut seeded) = ([first.clone(), first], [Vec::new(), Vec::new()]);
        let mut unreached = maze.starts.clone();
        for turns in 0.. {
            if layer.iter().all(Vec::is_empty) {
                break;
            }
            if turns % 16 == 0 {
                watch.check()?;
            }
            self.spread::<VERTICAL>(&mut layer[VERTICAL], 1 + turns % 3, &mut seeded[HORIZONTAL]);
            self.spread::<HORIZONTAL>(&mut layer[HORIZONTAL], 1 + turns % 3, &mut seeded[VERTICAL]);
            for axis in [VERTICAL, HORIZONTAL] {
                let take = |block: u32| (block, std::mem::take(&mut self.blocks[block as usize][SEEDS + axis]));
                layer[axis].extend(seeded[axis].drain(..).map(take));
            }
            unreached.retain(|&(start, cost)| {
                let is_reached = self.code(self.locate(start.place), start.mode.index()) != 0;
                if is_reached {
                    let bound = maze.prices.turn * turns + maze.prices.step * self.steps(start.place).unsigned_abs();
                    self.starts.push((start, cost + bound));
                }
                !is_reached
            });
        }
        Ok(())
    }

    /// Marks the whole runs through the cells of a layer, and seeds the runs that cross them.
    #[inline(always)]
    fn spread<const AXIS: usize>(&mut self, layer: &mut Vec<(u32, u64)>, code: u64, seeded: &mut Vec<u32>) {
        let (next_block, wrap, low_edge, high_edge) = match AXIS {
            VERTICAL => (self.blocks_across as u32, 56, 0xff, 0xff << 56),
            _ => (1, 7, FIRST_COLUMN, LAST_COLUMN),
        };
        let blocks = &mut self.blocks[..];
        let reached = |block: &Block, axis: usize| block[CODES + 2 * axis] | block[CODES + 2 * axis + 1];
        let mut done = 0;
        while let Some(&(index, seeds)) = layer.get(done) {
            done += 1;
            let block = &mut blocks[index as usize];
            let open = block[GROUND] & !reached(block, AXIS);
            let fresh = fill::<AXIS>(seeds & open, open);
            block[CODES + 2 * AXIS] |= fresh * (code & 1);
            block[CODES + 2 * AXIS + 1] |= fresh * (code >> 1);
            let crossing = fresh & !reached(block, 1 - AXIS);
            if (block[SEEDS + 1 - AXIS] == 0) & (crossing != 0) {
                seeded.push(index);
            }
            block[SEEDS + 1 - AXIS] |= crossing;
            for (neighbour, spill) in [
                (index.wrapping_sub(next_block), (fresh & low_edge) << wrap),
                (index + next_block, (fresh & high_edge) >> wrap),
            ] {
                if blocks
                    .get(neighbour as usize)
                    .is_some_and(|block| spill & block[GROUND] & !reached(block, AXIS) != 0)
                {
                    layer.push((neighbour, spill));
                }
            }
        }
        layer.clear();
    }
}

/// The open cells of a block that a straight run joins to one of the seeds.
#[inline(always)]
fn fill<const AXIS: usize>(seeds: u64, open: u64) -> u64 {
    let (unit, mut joined) = match AXIS {
        VERTICAL => (SIDE, open & open << SIDE),
        _ => (1, open & open << 1 & !FIRST_COLUMN),
    };
    let mut filled = seeds;
    // `joined` holds the cells that are joined to the one `reach` before them.
    for reach in [unit, 2 * unit, 4 * unit] {
        filled |= filled << reach & joined | (filled & joined) >> reach;
        joined &= joined << reach;
    }
    filled
}
