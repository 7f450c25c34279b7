//! The front of the search, moved on one level at a time.
//!
//! A level lists its cells in *bands*: first those reached with the most allowance left, then those with
//! one less, and so on. In that order a level enters each cell at most once. A step `away` from the finish
//! leads to the next level. A step `toward` it stays in the level, which makes the search A*. If no step
//! counts as toward, a level is simply a number of steps.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use crate::base::bits::{Buffer, ones};
use crate::base::error::Result;

/// Fewer cells than this are stepped one by one, where the branches are worth their risk.
const MIN_BATCH: usize = 12;
const BATCH: usize = 64;
/// A band that grows by this many cells drops those that can lead nowhere.
const PURGE_INTERVAL: usize = 1 << 13;

/// What a cell remembers. Entering it with `left` is of use only if its mark is at most `2 * left`. The
/// mark starts at 0, or at 1 on a tolled cell, and each visit raises it and keeps its parity.
pub trait VisitMark: Pod + Into<u32> + Send {
    const CLOSED: Self;

    fn narrow(mark: u32) -> Self;

    /// A byte that passes the same test once `twice_left` is cut off at 254, and then has the same parity.
    fn abridged(self, twice_left: u32) -> u8;

    /// For an open cell, the most that has been left after entering it, if it has been entered.
    fn most_left(self) -> Option<u32> {
        (self.into() / 2).checked_sub(1)
    }

    fn holds(allowance: u32) -> bool {
        2 * allowance + 2 < Self::CLOSED.into()
    }
}

impl VisitMark for u8 {
    const CLOSED: Self = Self::MAX;

    fn narrow(mark: u32) -> Self {
        mark as Self
    }

    fn abridged(self, _: u32) -> u8 {
        self
    }
}

impl VisitMark for u32 {
    const CLOSED: Self = Self::MAX;

    fn narrow(mark: u32) -> Self {
        mark
    }

    fn abridged(self, twice_left: u32) -> u8 {
        if self <= twice_left { self as u8 % 2 } else { u8::MAX }
    }
}

#[derive(Clone, Copy)]
pub struct Band {
    pub left: u32,
    /// Where its cells end in the level.
    pub end: u32,
}

pub struct FrontLevel {
    /// Room for every cell that a level can hold.
    room: Buffer<u32>,
    pub bands: Vec<Band>,
}

impl FrontLevel {
    fn new(places: usize) -> Self {
        // A level enters a cell once, and another front may hand it over once more.
        Self { room: Buffer::sparse(2 * places + BATCH), bands: Vec::new() }
    }

    pub fn cells(&self) -> &[u32] {
        &self.room[..self.bands.last().map_or(0, |band| band.end as usize)]
    }
}

pub struct Front<M, const TOWARD: usize, const AWAY: usize> {
    pub marks: Buffer<M>,
    toward: [i32; TOWARD],
    away: [i32; AWAY],
    pub level: FrontLevel,
    spare: FrontLevel,
    spill_room: Buffer<u32>,
    /// The most that can be left in a band.
    richest: u32,
    /// Cells that are entered with less left than this are handed over.
    poorest: u32,
}

impl<M: VisitMark, const TOWARD: usize, const AWAY: usize> Front<M, TOWARD, AWAY> {
    pub fn new(marks: Buffer<M>, richest: u32, toward: [i32; TOWARD], away: [i32; AWAY]) -> Self {
        let (level, spare, spill_room) =
            (FrontLevel::new(marks.len()), FrontLevel::new(marks.len()), Buffer::sparse(marks.len()));
        Self { marks, toward, away, level, spare, spill_room, richest, poorest: 0 }
    }

    /// Leaves the bands from this one on to a front of their own.
    pub fn split_off(&mut self, band: usize) -> Result<Self> {
        let Band { left, end } = self.level.bands[band - 1];
        let mut poorer = Self::new(Buffer::copy_of(&self.marks)?, left - 1, self.toward, self.away);
        let cells = &self.level.cells()[end as usize..];
        poorer.level.room[..cells.len()].copy_from_slice(cells);
        poorer.level.bands.extend(self.level.bands.drain(band..).map(|band| Band { end: band.end - end, ..band }));
        self.poorest = left;
        Ok(poorer)
    }

    /// Moves on to the next level, whose richest band also gets the cells that are `handed` to it.
    /// Gives the cells to hand over, or nothing once `stop` holds of the marks and a band's cells.
    #[inline(always)]
    pub fn advance(&mut self, handed: &[u32], stop: impl Fn(&[M], &[u32]) -> bool) -> Option<&[u32]> {
        std::mem::swap(&mut self.level, &mut self.spare);
        let (FrontLevel { room, bands }, earlier) = (&mut self.level, &self.spare);
        bands.clear();
        let (cells, spilled) = (CellList { room, len: 0 }, CellList { room: &mut self.spill_room, len: 0 });
        let mut wave = NextBand { marks: &mut self.marks, cells, spilled, twice_left: 0 };
        handed.iter().for_each(|&cell| wave.spilled.push(cell));
        let (mut earlier_bands, mut from, mut left) = (&earlier.bands[..], 0, self.richest);
        loop {
            match earlier_bands {
                [band, ..] if wave.spilled.len == 0 => left = band.left,
                _ if wave.spilled.len == 0 || left < self.poorest => break,
                _ => {}
            }
            let first = wave.begin_band(left);
            let mut sources = &[][..];
            if let [band, rest @ ..] = earlier_bands
                && band.left == left
            {
                sources = &earlier.room[from..band.end as usize];
                (earlier_bands, from) = (rest, band.end as usize);
            }
            wave.grow(first, sources, self.toward, self.away);
            if wave.cells.len > first {
                bands.push(Band { left, end: wave.cells.len as u32 });
            }
            if stop(wave.marks, &wave.cells.room[first..wave.cells.len]) {
                return None;
            }
            left = left.wrapping_sub(1);
        }
        Some(&wave.spilled.room[..wave.spilled.len])
    }
}

/// A list that never has to grow, so that its length can stay in a register.
struct CellList<'a> {
    room: &'a mut [u32],
    len: usize,
}

impl CellList<'_> {
    #[inline(always)]
    fn push(&mut self, cell: u32) {
        self.room[self.len] = cell;
        self.len += 1;
    }
}

/// The band that is being built.
struct NextBand<'a, M> {
    marks: &'a mut [M],
    cells: CellList<'a>,
    /// The cells that took a toll, and so belong to the next band.
    spilled: CellList<'a>,
    twice_left: u32,
}

impl<M: VisitMark> NextBand<'_, M> {
    #[inline(always)]
    fn begin_band(&mut self, left: u32) -> usize {
        let first = self.cells.len;
        self.twice_left = 2 * left;
        while self.spilled.len > 0 {
            self.spilled.len -= 1;
            self.cells.push(self.spilled.room[self.spilled.len]);
        }
        first
    }

    #[inline(always)]
    fn enter(&mut self, cell: u32, takes_toll: bool) {
        if takes_toll {
            self.marks[cell as usize] = M::narrow(self.twice_left + 1);
            self.spilled.push(cell);
        } else {
            self.marks[cell as usize] = M::narrow(self.twice_left + 2);
            self.cells.push(cell);
        }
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
    fn step_batch<S: Simd, const N: usize>(&mut self, simd: S, batch: &[u32], offsets: [i32; N]) {
        for offset in offsets {
            let mut marks = [u8::MAX; BATCH];
            for (mark, from) in marks.iter_mut().zip(batch) {
                *mark = self.marks[from.wrapping_add_signed(offset) as usize].abridged(self.twice_left);
            }
            let marks = u8x64::from_slice(simd, &marks);
            let useful = marks.simd_le(self.twice_left.min(254) as u8).to_bitmask();
            let free = (marks & 1).simd_eq(0).to_bitmask();
            ones(useful & free).for_each(|index| self.enter(batch[index].wrapping_add_signed(offset), false));
            ones(useful & !free).for_each(|index| self.enter(batch[index].wrapping_add_signed(offset), true));
        }
    }

    /// Steps away from `sources`, then toward from the band's cells until there are no more.
    #[inline(always)]
    fn grow<const TOWARD: usize, const AWAY: usize>(
        &mut self,
        mut done: usize,
        mut sources: &[u32],
        toward: [i32; TOWARD],
        away: [i32; AWAY],
    ) {
        loop {
            if sources.len() < MIN_BATCH {
                std::mem::take(&mut sources).iter().for_each(|&cell| self.step(cell, away));
                while TOWARD > 0 && (1..MIN_BATCH).contains(&(self.cells.len - done)) {
                    self.step(self.cells.room[done], toward);
                    done += 1;
                }
                if TOWARD == 0 || done == self.cells.len {
                    return;
                }
            }
            // Only a copy leaves this function, so that the original can live in registers.
            let mut copy = self.reborrow();
            done = copy.grow_in_batches(done, std::mem::take(&mut sources), toward, away);
            (self.cells.len, self.spilled.len) = (copy.cells.len, copy.spilled.len);
        }
    }

    #[inline(always)]
    fn reborrow(&mut self) -> NextBand<'_, M> {
        let cells = CellList { room: self.cells.room, len: self.cells.len };
        let spilled = CellList { room: self.spilled.room, len: self.spilled.len };
        NextBand { marks: self.marks, cells, spilled, twice_left: self.twice_left }
    }

    /// Grows the band until few cells are waiting, and says where those start. It floods a part of
    /// the board before it takes more sources, while that part is still in the cache.
    #[inline(never)]
    fn grow_in_batches<const TOWARD: usize, const AWAY: usize>(
        &mut self,
        mut done: usize,
        sources: &[u32],
        toward: [i32; TOWARD],
        away: [i32; AWAY],
    ) -> usize {
        let (mut wave, mut sources, mut purged) = (self.reborrow(), sources.chunks(BATCH), done);
        dispatch!(fearless_simd::Level::new(), simd => loop {
            let waiting = if TOWARD == 0 { 0 } else { BATCH.min(wave.cells.len - done) };
            if waiting < BATCH && let Some(batch) = sources.next() {
                wave.step_batch(simd, batch, away);
            } else if waiting < MIN_BATCH {
                break;
            } else {
                let batch: [u32; BATCH] = *wave.cells.room[done..].first_chunk().expect("a level has room to spare");
                wave.step_batch(simd, &batch[..waiting], toward);
                done += waiting;
                if done - purged > PURGE_INTERVAL {
                    done = wave.purge(purged..done, away);
                    purged = done;
                }
            }
        });
        (self.cells.len, self.spilled.len) = (wave.cells.len, wave.spilled.len);
        done
    }

    /// Drops those of some cells from which no step is of use, and says where the others now end.
    #[inline(always)]
    fn purge<const N: usize>(&mut self, cells: Range<usize>, offsets: [i32; N]) -> usize {
        let mut kept = cells.start;
        for index in cells.clone() {
            let cell = self.cells.room[index];
            if offsets
                .iter()
                .any(|&offset| self.marks[cell.wrapping_add_signed(offset) as usize].into() <= self.twice_left)
            {
                self.cells.room[kept] = cell;
                kept += 1;
            }
        }
        self.cells.room.copy_within(cells.end..self.cells.len, kept);
        self.cells.len -= cells.end - kept;
        kept
    }
}
