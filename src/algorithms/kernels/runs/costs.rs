//! The least cost at which a run can follow another in each cell, by relaxing a vector of cells at a time.
//!
//! A horizontal run follows a vertical one, so the cells of a row never wait for one another, unless a run may turn
//! back. The board is cut into blocks. The block with the cheapest new arrival is swept down and up until its rows stop
//! changing, and tells its neighbours which of their rows to look at. Any order of relaxing ends in the same costs;
//! this one is close to Dijkstra's, and so relaxes each row only a few times.

use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::RunRules;
use super::rows::{CREDIT, DOWN, LANES, LEFT, RIGHT, RowSweep, RunLayout, SIDE, UP};
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::base::watch::Watch;

/// When the board has been swept this many times over, the general search is the faster.
const MAX_SWEEPS: usize = 200;

pub struct RunCosts {
    shape: Shape,
    layout: RunLayout,
    /// The index of the first cell.
    first: usize,
    blocks_across: usize,
    weights: Buffer<u32>,
    credits: Buffer<u32>,
    /// No cheapest route costs more.
    ceiling: u64,
    pending: Vec<Pending>,
    /// The blocks that have pending rows, the one with the most credit first.
    waiting: BinaryHeap<(u32, usize)>,
}

/// A bit for each row of a block that has to be looked at.
#[derive(Clone, Copy, Default)]
struct Pending {
    /// By quarter: the vertical runs out of it, or the horizontal runs into it, have not been tried.
    due: [u32; 4],
    /// Its credits for horizontal runs rose, which the blocks beside it have not been told.
    risen: u32,
    credit: u32,
}

impl Pending {
    /// Rows whose credits for horizontal runs rose, and some whose credits for a run up, or down, did.
    fn after_rise(level: u32, [up, down]: [u32; 2], credit: u32) -> Self {
        Self { due: [up, level, down, level], risen: level, credit }
    }

    #[inline(always)]
    fn rows(&self) -> u32 {
        self.due[0] | self.due[1] | self.due[2] | self.due[3]
    }

    #[inline(always)]
    fn add(&mut self, more: Self) {
        self.due = std::array::from_fn(|quarter| self.due[quarter] | more.due[quarter]);
        self.risen |= more.risen;
    }
}

fn lane(cost: u64) -> u32 {
    cost.try_into().unwrap_or(CREDIT)
}

impl RunCosts {
    /// `None` if a single cost is too large for a lane.
    pub fn new(grid: TileGrid, runs: &RunRules) -> Result<Option<Self>> {
        let (shape, longest) = (grid.shape, *runs.lengths.end());
        let single = runs.weights.iter().flatten().chain(runs.origins.iter().map(|(_, _, cost)| cost));
        let heaviest = single.fold(runs.turn.saturating_add(runs.back.unwrap_or(0)), |most, &cost| most.max(cost));
        if heaviest >= CREDIT.into() {
            return Ok(None);
        }
        let blocks_across = shape.cols.div_ceil(SIDE);
        let pitch = blocks_across * SIDE + longest.next_multiple_of(LANES);
        let first = longest.next_multiple_of(SIDE);
        let (len, planes) = (first + shape.rows * pitch, if runs.back.is_some() { 4 } else { 2 });
        grid.watch.afford((1 + planes) * len * size_of::<u32>())?;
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
        let layout = RunLayout {
            pitch,
            planes: std::array::from_fn(|quarter| quarter % planes * len),
            shortest: *runs.lengths.start(),
            longest,
            turn: lane(runs.turn),
            back: runs.back.map(lane),
        };
        Ok(Some(Self {
            shape,
            layout,
            first,
            blocks_across,
            weights,
            credits: Buffer::zeroed(planes * len)?,
            ceiling: heaviest.saturating_mul(((longest + 1) * planes * (shape.cell_count() + 1)) as u64),
            pending: vec![Pending::default(); blocks_across * shape.rows.div_ceil(SIDE)],
            waiting: BinaryHeap::new(),
        }))
    }

    fn index(&self, cell: Place, heading: Heading) -> usize {
        let (row, col) = self.shape.coordinates(cell);
        self.layout.planes[heading.quarter()] + self.first + (row - 1) * self.layout.pitch + col - 1
    }

    /// The least cost of ending a run in a cell so that one in a heading may follow, but for the cost of a turn.
    pub fn cost_before(&self, cell: Place, heading: Heading) -> Option<u64> {
        let credit = self.credits[self.index(cell, heading)];
        (credit > 0).then(|| (CREDIT - credit).into())
    }

    /// Whether no cost that matters to this result has run out of credit.
    pub fn can_tell(&self, least: Option<u64>) -> bool {
        least.unwrap_or(self.ceiling) < CREDIT.into()
    }

    /// Lowers [`RunCosts::cost_before`] to this.
    pub fn offer(&mut self, cell: Place, heading: Heading, cost: u64) {
        let (index, credit) = (self.index(cell, heading), CREDIT - lane(cost));
        self.credits[index] = credit.max(self.credits[index]);
        let (row, col) = self.shape.coordinates(cell);
        let rows = 1 << ((row - 1) % SIDE);
        self.tell(
            (row - 1) / SIDE * self.blocks_across + (col - 1) / SIDE,
            Pending::after_rise(rows, [rows; 2], credit),
        );
    }

    fn tell(&mut self, block: usize, fresh: Pending) {
        if fresh.rows() == 0 {
            return;
        }
        let known = &mut self.pending[block];
        if fresh.credit > known.credit || known.rows() == 0 {
            known.credit = fresh.credit;
            self.waiting.push((fresh.credit, block));
        }
        known.add(fresh);
    }

    /// Relaxes until nothing changes, or gives up with false.
    pub fn relax(&mut self, watch: &Watch) -> Result<bool> {
        let (mut rows, mut blocks) = (0, 0);
        while let Some((credit, block)) = self.waiting.pop() {
            if self.pending[block].credit != credit {
                continue;
            }
            rows += match self.layout.back {
                Some(_) => dispatch!(Level::new(), simd => self.relax_block::<_, true>(simd, block)),
                None => dispatch!(Level::new(), simd => self.relax_block::<_, false>(simd, block)),
            };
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
    fn relax_block<S: Simd, const TURNS_BACK: bool>(&mut self, simd: S, block: usize) -> usize {
        let (band, column) = (block / self.blocks_across, block % self.blocks_across);
        let (mut own, layout) = (std::mem::take(&mut self.pending[block]), self.layout);
        let mut sweep = RowSweep::<S, TURNS_BACK> {
            simd,
            weights: &self.weights,
            credits: &mut self.credits,
            layout,
            far: Vec::new(),
        };
        let (mut above, mut below, mut count) = (Pending::default(), Pending::default(), 0);
        let (mut row, mut is_falling, mut best) = (0, true, u32x16::splat(simd, 0));
        while own.rows() != 0 {
            let (lower, upper) = (own.rows() >> row << row, own.rows() & !(u32::MAX << row));
            is_falling = if is_falling { lower != 0 } else { upper == 0 };
            row = if is_falling { lower.trailing_zeros() } else { upper.ilog2() };
            let line = band * SIDE + row as usize;
            let at = self.first + line * layout.pitch + column * SIDE;
            let mut due = own.due.map(|rows| rows >> row & 1 == 1);
            own.due = own.due.map(|rows| rows & !(1 << row));
            count += 1;
            let risen = sweep.across(at, [due[RIGHT], due[LEFT]], &mut best);
            (due[UP], due[DOWN]) = (due[UP] | risen[UP], due[DOWN] | risen[DOWN]);
            own.due[RIGHT] |= u32::from(risen[RIGHT]) << row;
            own.due[LEFT] |= u32::from(risen[LEFT]) << row;
            own.risen |= u32::from(risen[RIGHT] | risen[LEFT]) << row;
            if !(due[UP] | due[DOWN]) {
                continue;
            }
            let up = if due[UP] { sweep.along(at, UP, line, &mut best) } else { [0; 2] };
            let down = if due[DOWN] { sweep.along(at, DOWN, self.shape.rows - 1 - line, &mut best) } else { [0; 2] };
            // The rows of the block above, this one and the one below, in that order.
            let up = up.map(|lengths| u128::from(lengths.reverse_bits()) << (SIDE as u32 + row) >> 63);
            let down = down.map(|lengths| u128::from(lengths) << (SIDE as u32 + row));
            let in_band = |band: usize| {
                let rows = |rows: u128| (rows >> (band * SIDE)) as u32;
                Pending::after_rise(rows(up[0] | down[0]), [rows(down[1]), rows(up[1])], 0)
            };
            above.add(in_band(0));
            own.add(in_band(1));
            below.add(in_band(2));
        }
        let (credit, first) = (best.reduce_max(), self.first);
        for line in sweep.far.into_iter().map(|at| (at - first) / layout.pitch) {
            let rows = 1 << (line % SIDE);
            let fresh = Pending::after_rise(rows, [if TURNS_BACK { rows } else { 0 }; 2], credit);
            self.tell(line / SIDE * self.blocks_across + column, fresh);
        }
        self.tell(block.wrapping_sub(self.blocks_across), Pending { credit, ..above });
        self.tell(block + self.blocks_across, Pending { credit, ..below });
        let reach = layout.longest.div_ceil(SIDE);
        for other in
            (column.saturating_sub(reach)..self.blocks_across.min(column + reach + 1)).filter(|&own| own != column)
        {
            let mut beside = Pending { credit, ..Pending::default() };
            beside.due[if other < column { LEFT } else { RIGHT }] = own.risen;
            self.tell(block - column + other, beside);
        }
        count
    }
}
