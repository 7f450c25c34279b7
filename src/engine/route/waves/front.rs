//! The front of the search, moved on one level at a time.
//!
//! A level is a list of cells in *bands*, one for each amount that is left, the richest first, so
//! that a level enters a cell at most once. A step `away` leads to the next level. A step `toward`
//! stays in the level, which makes the search A*; without any, a level is a number of steps.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::Walk;
use crate::bits::{Buffer, ones};
use crate::error::Result;

/// Fewer cells than this are stepped one by one, where the branches are worth their risk.
const MIN_BATCH: usize = 12;
const BATCH: usize = 64;
/// A band that grows by this many cells drops those that can lead nowhere.
const PURGE_INTERVAL: usize = 1 << 14;

/// What a cell remembers: twice the least that must be left for entering it to be of use, less one
/// if it takes a toll. So it may be entered with `left` if its mark is at most `2 * left`.
pub trait Mark: Pod + Into<u32> + Send {
    const CLOSED: Self;

    fn narrow(mark: u32) -> Self;

    fn holds(allowance: u32) -> bool {
        2 * allowance + 2 < Self::CLOSED.into()
    }
}

impl Mark for u8 {
    const CLOSED: Self = Self::MAX;

    fn narrow(mark: u32) -> Self {
        mark as Self
    }
}

impl Mark for u32 {
    const CLOSED: Self = Self::MAX;

    fn narrow(mark: u32) -> Self {
        mark
    }
}

#[derive(Clone, Copy)]
pub struct Band {
    pub left: u32,
    /// Where its cells end in the level.
    pub end: u32,
}

#[derive(Clone, Default)]
pub struct Level {
    pub cells: Vec<u32>,
    pub bands: Vec<Band>,
}

pub struct Front<M, const TOWARD: usize, const AWAY: usize> {
    pub marks: Buffer<M>,
    toward: [i32; TOWARD],
    away: [i32; AWAY],
    pub level: Level,
    spare: Level,
    /// Cells that have been entered with `richest` left, and join the next level.
    pub spilled: Vec<u32>,
    pub richest: u32,
    /// Cells that are entered with less left than this stay in `spilled`.
    pub poorest: u32,
}

impl<M: Mark, const TOWARD: usize, const AWAY: usize> Front<M, TOWARD, AWAY> {
    pub fn new(walk: &Walk, toward: [i32; TOWARD], away: [i32; AWAY]) -> Result<Self> {
        let tiles = &walk.scene.tiles[..];
        walk.scene.problem.watch.afford(tiles.len() * size_of::<M>())?;
        let unvisited: [M; 256] = std::array::from_fn(|tile| match walk.open.contains(tile as u8) {
            true => M::narrow(walk.tolled.contains(tile as u8).into()),
            false => M::CLOSED,
        });
        let mut marks = Buffer::zeroed(tiles.len())?;
        marks.iter_mut().zip(tiles).for_each(|(mark, &tile)| *mark = unvisited[usize::from(tile)]);
        walk.starts.iter().for_each(|start| marks[start.place.index()] = M::CLOSED);
        let spilled = walk.starts.iter().map(|start| start.place.0).collect();
        let (level, spare) = Default::default();
        Ok(Self { marks, toward, away, level, spare, spilled, richest: walk.allowance, poorest: 0 })
    }

    /// Hands the bands from this one on to a front of their own.
    pub fn split_off(&mut self, band: usize) -> Result<Self> {
        let Band { left, end } = self.level.bands[band - 1];
        let bands = self.level.bands.drain(band..).map(|band| Band { end: band.end - end, ..band }).collect();
        let level = Level { cells: self.level.cells.split_off(end as usize), bands };
        self.poorest = left;
        let (marks, spare) = (Buffer::copy_of(&self.marks)?, Level::default());
        Ok(Self { marks, level, spare, spilled: Vec::new(), richest: left - 1, poorest: 0, ..*self })
    }

    /// Moves on to the next level. Gives true as soon as `stop` does, which sees the marks and the
    /// cells of each band.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, stop: impl Fn(&[M], &[u32]) -> bool) -> bool {
        std::mem::swap(&mut self.level, &mut self.spare);
        let (Level { cells, bands }, earlier) = (&mut self.level, &self.spare);
        cells.clear();
        bands.clear();
        let mut wave = Wave { simd, marks: &mut self.marks, cells, spilled: &mut self.spilled, twice_left: 0 };
        let (mut earlier_bands, mut from, mut left) = (earlier.bands.iter().peekable(), 0, self.richest);
        loop {
            if wave.spilled.is_empty() {
                let Some(band) = earlier_bands.peek() else { return false };
                left = band.left;
            } else if left < self.poorest {
                return false;
            }
            let first = wave.begin_band(left);
            if let Some(band) = earlier_bands.next_if(|band| band.left == left) {
                wave.step_all(&earlier.cells[from..band.end as usize], self.away);
                from = band.end as usize;
            }
            if TOWARD > 0 {
                wave.flood(first, self.toward, self.away);
            }
            if wave.cells.len() > first {
                bands.push(Band { left, end: wave.cells.len() as u32 });
            }
            if stop(wave.marks, &wave.cells[first..]) {
                return true;
            }
            left = left.wrapping_sub(1);
        }
    }
}

/// The band that is being built.
struct Wave<'a, S, M> {
    simd: S,
    marks: &'a mut [M],
    cells: &'a mut Vec<u32>,
    /// The cells that took a toll, and so belong to the next band.
    spilled: &'a mut Vec<u32>,
    twice_left: u32,
}

impl<S: Simd, M: Mark> Wave<'_, S, M> {
    #[inline(always)]
    fn begin_band(&mut self, left: u32) -> usize {
        let first = self.cells.len();
        self.twice_left = 2 * left;
        while let Some(cell) = self.spilled.pop() {
            self.cells.push(cell);
        }
        first
    }

    #[inline(always)]
    fn enter(&mut self, cell: u32, takes_toll: bool) {
        self.marks[cell as usize] = M::narrow(self.twice_left + 2 - u32::from(takes_toll));
        if takes_toll { self.spilled.push(cell) } else { self.cells.push(cell) }
    }

    #[inline(always)]
    fn step<const N: usize>(&mut self, from: u32, offsets: [i32; N]) {
        for offset in offsets {
            let cell = from.wrapping_add_signed(offset);
            let mark = self.marks[cell as usize].into();
            if mark <= self.twice_left {
                self.enter(cell, mark % 2 == 1);
            }
        }
    }

    /// Steps from at most [`BATCH`] cells with no branch on a mark. One offset never leads two of
    /// them to the same cell, so all their marks can be read before any is written.
    #[inline(always)]
    fn step_batch<const N: usize>(&mut self, batch: &[u32], offsets: [i32; N]) {
        for offset in offsets {
            let mut verdicts = [u8::MAX; BATCH];
            for (verdict, from) in verdicts.iter_mut().zip(batch) {
                let mark = self.marks[from.wrapping_add_signed(offset) as usize].into();
                *verdict = mark as u8 % 2 + 2 * u8::from(mark > self.twice_left);
            }
            let verdicts = u8x64::from_slice(self.simd, &verdicts);
            for takes_toll in [false, true] {
                for index in ones(verdicts.simd_eq(u8::from(takes_toll)).to_bitmask()) {
                    self.enter(batch[index].wrapping_add_signed(offset), takes_toll);
                }
            }
        }
    }

    #[inline(always)]
    fn step_all<const N: usize>(&mut self, cells: &[u32], offsets: [i32; N]) {
        if cells.len() < MIN_BATCH {
            for &cell in cells {
                self.step(cell, offsets);
            }
        } else {
            for batch in cells.chunks(BATCH) {
                self.step_batch(batch, offsets);
            }
        }
    }

    /// Steps from the band's cells, and from those that this adds, until there are no more.
    #[inline(always)]
    fn flood<const N: usize, const AWAY: usize>(&mut self, first: usize, offsets: [i32; N], away: [i32; AWAY]) {
        let (mut done, mut purged) = (first, first);
        while let Some(&cell) = self.cells.get(done) {
            let count = BATCH.min(self.cells.len() - done);
            if count < MIN_BATCH {
                self.step(cell, offsets);
                done += 1;
                continue;
            }
            let mut batch = [0; BATCH];
            batch[..count].copy_from_slice(&self.cells[done..done + count]);
            self.step_batch(&batch[..count], offsets);
            done += count;
            if done - purged > PURGE_INTERVAL {
                let leads_on = |cell: u32| {
                    away.iter()
                        .any(|&offset| self.marks[cell.wrapping_add_signed(offset) as usize].into() <= self.twice_left)
                };
                done -= self.cells.extract_if(purged..done, |cell| !leads_on(*cell)).count();
                purged = done;
            }
        }
    }
}
