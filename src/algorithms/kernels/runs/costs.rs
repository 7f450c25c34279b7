//! The least cost of ending a run in each cell, by relaxing a vector of cells at a time.
//!
//! A horizontal run follows a vertical one, so a row's horizontal costs depend only on its vertical
//! costs, and those only on other rows: the cells of a row never wait for one another. The board is
//! cut into blocks. The block with the cheapest new arrival is swept down and up until its rows stop
//! changing, and tells its neighbours which of their rows to look at. Any order of relaxing ends in
//! the same costs; this one is close to Dijkstra's, and so relaxes each row only a few times.

use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::RunRules;
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::base::watch::Watch;

const LANES: usize = 16;
const VECTORS: usize = 2;
/// The side of a block. Its rows are the bits of a `u32`.
const SIDE: usize = LANES * VECTORS;

/// A cell stores its *credit*, this less its cost. So memory starts out as "not reached", and a step
/// onto a wall, which weighs this much, takes all the credit there is.
const CREDIT: u32 = u32::MAX;
/// When the board has been swept this many times over, the general search is the faster.
const MAX_SWEEPS: usize = 200;

pub struct RunCosts {
    shape: Shape,
    /// Rows are this far apart, with a margin of walls between that no run can cross.
    pitch: usize,
    /// The index of the first cell.
    first: usize,
    blocks_across: usize,
    weights: Buffer<u32>,
    /// By axis: after a vertical run, and after a horizontal one.
    credits: [Buffer<u32>; 2],
    shortest: usize,
    longest: usize,
    turn: u32,
    /// No cheapest route costs more.
    ceiling: u64,
    pending: Vec<Pending>,
    /// The blocks that have pending rows, the one with the most credit first.
    waiting: BinaryHeap<(u32, usize)>,
}

/// A bit for each row of a block that has to be looked at.
#[derive(Clone, Copy, Default)]
struct Pending {
    /// Its vertical credits rose.
    own: u32,
    /// Those of a neighbouring block did.
    beside: u32,
    /// Its horizontal credits rose, and have not been passed on.
    seeded: u32,
    credit: u32,
}

fn lane(cost: u64) -> u32 {
    cost.try_into().unwrap_or(CREDIT)
}

impl RunCosts {
    /// `None` if a single cost is too large for a lane.
    pub fn new(grid: TileGrid, runs: &RunRules) -> Result<Option<Self>> {
        let (shape, longest) = (grid.shape, *runs.lengths.end());
        let heaviest = runs
            .weights
            .iter()
            .flatten()
            .chain(runs.origins.iter().map(|(_, _, cost)| cost))
            .fold(runs.turn, |most, &cost| most.max(cost));
        if heaviest >= CREDIT.into() {
            return Ok(None);
        }
        let blocks_across = shape.cols.div_ceil(SIDE);
        let pitch = blocks_across * SIDE + longest.next_multiple_of(LANES);
        let first = longest.next_multiple_of(SIDE);
        let len = first + shape.rows * pitch;
        grid.watch.afford(3 * len * size_of::<u32>())?;
        let by_tile: [u32; 256] =
            std::array::from_fn(|tile| runs.weights.get(tile).copied().flatten().map_or(CREDIT, lane));
        let mut weights = Buffer::zeroed(len)?;
        for (row, line) in weights[first..].chunks_mut(pitch).enumerate() {
            let (cells, margin) = line.split_at_mut(shape.cols);
            cells
                .iter_mut()
                .zip(&grid.tiles[shape.row(row + 1)])
                .for_each(|(weight, &tile)| *weight = by_tile[usize::from(tile)]);
            margin.fill(CREDIT);
        }
        Ok(Some(Self {
            shape,
            pitch,
            first,
            blocks_across,
            weights,
            credits: [Buffer::zeroed(len)?, Buffer::zeroed(len)?],
            shortest: *runs.lengths.start(),
            longest,
            turn: lane(runs.turn),
            ceiling: heaviest.saturating_mul(((longest + 1) * 2 * (shape.cell_count() + 1)) as u64),
            pending: vec![Pending::default(); blocks_across * shape.rows.div_ceil(SIDE)],
            waiting: BinaryHeap::new(),
        }))
    }

    fn index(&self, cell: Place) -> usize {
        let (row, col) = self.shape.coordinates(cell);
        self.first + (row - 1) * self.pitch + col - 1
    }

    /// The least cost of ending a run in a cell, along the axis of a heading.
    pub fn cost(&self, cell: Place, heading: Heading) -> Option<u64> {
        let credit = self.credits[heading.quarter() % 2][self.index(cell)];
        (credit > 0).then(|| (CREDIT - credit).into())
    }

    /// Whether no cost that matters to this result has run out of credit.
    pub fn can_tell(&self, least: Option<u64>) -> bool {
        least.unwrap_or(self.ceiling) < CREDIT.into()
    }

    /// Lets a run end in a cell at this cost.
    pub fn offer(&mut self, cell: Place, heading: Heading, cost: u64) {
        let (index, credit) = (self.index(cell), CREDIT - lane(cost));
        let known = &mut self.credits[heading.quarter() % 2][index];
        *known = credit.max(*known);
        let (row, col) = self.shape.coordinates(cell);
        let rows = 1 << ((row - 1) % SIDE);
        self.tell(
            (row - 1) / SIDE * self.blocks_across + (col - 1) / SIDE,
            Pending { own: rows, beside: 0, seeded: rows, credit },
        );
    }

    #[inline(always)]
    fn tell(&mut self, block: usize, fresh: Pending) {
        if fresh.own | fresh.beside == 0 {
            return;
        }
        let known = &mut self.pending[block];
        if fresh.credit > known.credit || known.own | known.beside == 0 {
            known.credit = fresh.credit;
            self.waiting.push((fresh.credit, block));
        }
        known.own |= fresh.own;
        known.beside |= fresh.beside;
        known.seeded |= fresh.seeded;
    }

    /// Relaxes until nothing changes, or gives up with false.
    pub fn relax(&mut self, watch: &Watch) -> Result<bool> {
        let (mut rows, mut blocks) = (0, 0);
        while let Some((credit, block)) = self.waiting.pop() {
            if self.pending[block].credit != credit {
                continue;
            }
            rows += dispatch!(Level::new(), simd => self.relax_block(simd, block));
            blocks += 1;
            if blocks % 64 == 0 {
                watch.check()?;
            }
            if rows > MAX_SWEEPS * SIDE * self.pending.len() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Deals with a block's pending rows, and says how many rows that took.
    #[inline(always)]
    fn relax_block<S: Simd>(&mut self, simd: S, block: usize) -> usize {
        let (band, column) = (block / self.blocks_across, block % self.blocks_across);
        let Pending { mut own, mut beside, mut seeded, .. } = std::mem::take(&mut self.pending[block]);
        let [vertical, horizontal] = &mut self.credits;
        let Self { pitch, first, shortest, longest, turn, .. } = *self;
        let mut sweep =
            RowSweep { simd, weights: &self.weights, vertical, horizontal, shortest, longest, turn, far: Vec::new() };
        let (mut above, mut below, mut risen, mut count) = (Pending::default(), Pending::default(), 0, 0);
        let mut best = [u32x16::splat(simd, 0); VECTORS];
        let (mut row, mut is_falling) = (0, true);
        while own | beside != 0 {
            let (lower, upper) = ((own | beside) >> row << row, (own | beside) & !(u32::MAX << row));
            is_falling = if is_falling { lower != 0 } else { upper == 0 };
            row = if is_falling { lower.trailing_zeros() } else { upper.ilog2() };
            let (bit, line) = (1 << row, band * SIDE + row as usize);
            let at = first + line * pitch + column * SIDE;
            risen |= own & bit;
            (own, beside, count) = (own & !bit, beside & !bit, count + 1);
            let Some(credits) = sweep.across(at, seeded & bit != 0) else { continue };
            seeded &= !bit;
            best = std::array::from_fn(|index| best[index].max(credits[index]));
            let up = sweep.along(credits, at, pitch.wrapping_neg(), line).reverse_bits();
            let down = sweep.along(credits, at, pitch, self.shape.rows - 1 - line);
            // The rows of the block above, this one and the one below, in that order.
            let rows = (u128::from(down) << (SIDE as u32 + row)) | (u128::from(up) << (SIDE as u32 + row) >> 63);
            above.own |= rows as u32;
            own |= (rows >> SIDE) as u32;
            below.own |= (rows >> (2 * SIDE)) as u32;
        }
        let credit = best.iter().fold(0, |most, credits| credits.reduce_max().max(most));
        for line in sweep.far.into_iter().map(|at| (at - first) / pitch) {
            let own = 1 << (line % SIDE);
            self.tell(line / SIDE * self.blocks_across + column, Pending { own, credit, ..Pending::default() });
        }
        self.tell(block.wrapping_sub(self.blocks_across), Pending { credit, ..above });
        self.tell(block + self.blocks_across, Pending { credit, ..below });
        let beside = Pending { beside: risen, credit, ..Pending::default() };
        let reach = longest.div_ceil(SIDE);
        for other in column.saturating_sub(reach)..self.blocks_across.min(column + reach + 1) {
            if other != column {
                self.tell(block - column + other, beside);
            }
        }
        count
    }
}

/// The credits of one row of a block.
type Credits<S> = [u32x16<S>; VECTORS];

struct RowSweep<'a, S> {
    simd: S,
    weights: &'a [u32],
    vertical: &'a mut [u32],
    horizontal: &'a mut [u32],
    shortest: usize,
    longest: usize,
    turn: u32,
    /// The rows whose credits were raised by a run that is longer than a block.
    far: Vec<usize>,
}

impl<S: Simd> RowSweep<'_, S> {
    #[inline(always)]
    fn load(&self, from: &[u32], at: usize) -> Credits<S> {
        let row = &from[at..at + SIDE];
        [u32x16::from_slice(self.simd, &row[..LANES]), u32x16::from_slice(self.simd, &row[LANES..])]
    }

    /// Tries the horizontal runs into a row. Gives its credits if any rose, now or `earlier`.
    #[inline(always)]
    fn across(&mut self, at: usize, earlier: bool) -> Option<Credits<S>> {
        // Horner's rule: the runs of all lengths are carried to the row together, a step at a time.
        let mut sides = [self.load(self.vertical, at - self.longest), self.load(self.vertical, at + self.longest)];
        for gap in (0..self.longest).rev() {
            for (credits, at) in sides.iter_mut().zip([at - gap, at + gap]) {
                *credits = less(*credits, self.load(self.weights, at));
                if gap >= self.shortest {
                    *credits = most(*credits, self.load(self.vertical, at));
                }
            }
        }
        let arriving = less(most(sides[0], sides[1]), [u32x16::splat(self.simd, self.turn); VECTORS]);
        let known = self.load(self.horizontal, at);
        (raise(known, arriving, &mut self.horizontal[at..at + SIDE]) || earlier).then_some(most(known, arriving))
    }

    /// Tries the vertical runs out of a row. Gives a bit for each length, up to a block's side, at which some credit rose.
    #[inline(always)]
    fn along(&mut self, credits: Credits<S>, mut at: usize, step: usize, room: usize) -> u64 {
        let mut credits = less(credits, [u32x16::splat(self.simd, self.turn); VECTORS]);
        let mut risen = 0;
        let longest = self.longest.min(room);
        for length in 0..=longest.min(SIDE) {
            if length > 0 {
                at = at.wrapping_add(step);
                credits = less(credits, self.load(self.weights, at));
            }
            if length >= self.shortest {
                risen |= u64::from(raise(self.load(self.vertical, at), credits, &mut self.vertical[at..at + SIDE]))
                    << length;
            }
        }
        for length in SIDE + 1..longest + 1 {
            at = at.wrapping_add(step);
            credits = less(credits, self.load(self.weights, at));
            if length >= self.shortest
                && raise(self.load(self.vertical, at), credits, &mut self.vertical[at..at + SIDE])
            {
                self.far.push(at);
            }
        }
        risen
    }
}

#[inline(always)]
fn less<S: Simd>(credits: Credits<S>, costs: Credits<S>) -> Credits<S> {
    [credits[0].saturating_sub(costs[0]), credits[1].saturating_sub(costs[1])]
}

#[inline(always)]
fn most<S: Simd>(these: Credits<S>, those: Credits<S>) -> Credits<S> {
    [these[0].max(those[0]), these[1].max(those[1])]
}

/// Stores the greater credits, and says whether any of the offered ones was.
#[inline(always)]
fn raise<S: Simd>(known: Credits<S>, offered: Credits<S>, row: &mut [u32]) -> bool {
    let raised = most(known, offered);
    raised[0].store_slice(&mut row[..LANES]);
    raised[1].store_slice(&mut row[LANES..]);
    (offered[0].simd_gt(known[0]) | offered[1].simd_gt(known[1])).any_true()
}
