//! A set of cells that moves as a whole, one tick at a time.
//!
//! The board is cut into strips 64 columns wide, each with a word for each row. A step up or down is then the
//! next word, a step sideways is a shift, and every pass over a strip takes a vector of rows
//! at a time. Rows and columns count from 0 here.

mod passes;
mod target;

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use smallvec::SmallVec;

use passes::{ROWS, StripRows};
pub use target::{Remoteness, Target};

use crate::base::bits::{Buffer, Plane, ones, window};
use crate::base::geometry::{Place, Shape};

/// Cells by strip, then row, inside a frame of empty strips and rows. Each strip starts on a whole vector.
#[derive(Clone, PartialEq, Eq)]
pub struct Strips {
    shape: Shape,
    /// The words of a strip, with the vector of empty rows above it.
    height: usize,
    words: Buffer<u64>,
}

/// [`Strips`] that know which of their rows may hold cells.
#[derive(Clone, PartialEq, Eq)]
pub struct Swarm {
    cells: Strips,
    /// By strip, the frame's included.
    spans: Vec<Range<usize>>,
}

/// A rectangle from which cells are removed.
#[derive(Clone)]
pub struct Barrier<'a> {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    /// Removes only the cells that have one of these so many rows down and columns right. That is never off the board.
    pub pattern: Option<(&'a Strips, isize, isize)>,
    /// Removes only these.
    pub among: Option<&'a Strips>,
}

/// By rows down and columns right, each plus one: whether that is a move.
pub type Neighbourhood = [[bool; 3]; 3];

const NO_ROWS: Range<usize> = Range { start: usize::MAX, end: 0 };

/// The bits of a strip's words that lie in some columns.
#[inline(always)]
fn columns(strip: usize, cols: &Range<usize>) -> u64 {
    let from = |col: usize| u64::MAX.unbounded_shl((col + 64).saturating_sub(64 * strip) as u32);
    from(cols.start) & !from(cols.end)
}

impl Strips {
    pub fn empty(shape: Shape) -> Self {
        let height = shape.rows.next_multiple_of(ROWS) + ROWS;
        Self { shape, height, words: Buffer::modest((shape.cols.div_ceil(64) + 2) * height + ROWS) }
    }

    pub fn of(shape: Shape, cells: &Plane) -> Self {
        let (mut made, words) = (Self::empty(shape), cells.words());
        for strip in made.strips() {
            let mask = columns(strip, &(0..shape.cols));
            for (row, word) in made.part_mut(strip, 0..shape.rows).iter_mut().enumerate() {
                let first = shape.place(row + 1, 64 * (strip - 1) + 1).index();
                *word = window(|at| words.get(at).copied().unwrap_or(0), first) & mask;
            }
        }
        made
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The strips inside the frame.
    fn strips(&self) -> Range<usize> {
        1..self.shape.cols.div_ceil(64) + 1
    }

    #[inline(always)]
    fn index(&self, strip: usize, row: usize) -> usize {
        strip * self.height + ROWS + row
    }

    #[inline(always)]
    fn part(&self, strip: usize, rows: &Range<usize>) -> &[u64] {
        &self.words[self.index(strip, rows.start)..][..rows.len()]
    }

    #[inline(always)]
    fn part_mut(&mut self, strip: usize, rows: Range<usize>) -> &mut [u64] {
        let first = self.index(strip, rows.start);
        &mut self.words[first..][..rows.len()]
    }

    /// A cell's strip, row and bit.
    fn locate(&self, cell: Place) -> (usize, usize, u64) {
        let (row, col) = self.shape.coordinates(cell);
        ((col - 1) / 64 + 1, row - 1, 1 << ((col - 1) % 64))
    }
}

impl Swarm {
    pub fn empty(shape: Shape) -> Self {
        Self { cells: Strips::empty(shape), spans: vec![NO_ROWS; shape.cols.div_ceil(64) + 2] }
    }

    pub fn of(cells: Strips) -> Self {
        let (shape, strips) = (cells.shape, cells.strips());
        let mut made = Self { cells, ..Self::empty(shape) };
        made.spans[strips].fill(0..shape.rows);
        made
    }

    pub fn is_empty(&self) -> bool {
        let mut occupied = self.spans.iter().enumerate().filter(|(_, rows)| !rows.is_empty());
        occupied.all(|(strip, rows)| self.cells.part(strip, rows).iter().all(|&word| word == 0))
    }

    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.cells == other.cells
    }

    fn occupied(&self) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        self.spans.clone().into_iter().enumerate().filter(|(_, rows)| !rows.is_empty())
    }

    pub fn contains(&self, cell: Place) -> bool {
        let (strip, row, bit) = self.cells.locate(cell);
        self.cells.words[self.cells.index(strip, row)] & bit != 0
    }

    pub fn insert(&mut self, cell: Place) {
        let (strip, row, bit) = self.cells.locate(cell);
        self.cells.part_mut(strip, row..row + 1)[0] |= bit;
        self.spans[strip] = self.spans[strip].start.min(row)..self.spans[strip].end.max(row + 1);
    }

    /// Removes a cell, and says whether it was there.
    pub fn take(&mut self, cell: Place) -> bool {
        let (strip, row, bit) = self.cells.locate(cell);
        let word = &mut self.cells.part_mut(strip, row..row + 1)[0];
        std::mem::replace(word, *word & !bit) & bit != 0
    }

    /// Removes the cells that fail a test, and gives up if the test does. Only cells in `among` are tested.
    pub fn retain(&mut self, among: Option<&Strips>, mut keeps: impl FnMut(Place) -> Option<bool>) -> Option<()> {
        let shape = self.cells.shape;
        for (strip, rows) in self.occupied() {
            for row in rows {
                let index = self.cells.index(strip, row);
                for bit in ones(self.cells.words[index] & among.map_or(u64::MAX, |among| among.words[index])) {
                    let is_kept = keeps(shape.place(row + 1, 64 * (strip - 1) + bit + 1))?;
                    self.cells.words[index] ^= u64::from(!is_kept) << bit;
                }
            }
        }
        Some(())
    }

    /// Removes the cells that have been seen, adds the rest to those, and says how many they are.
    pub fn keep_unseen(&mut self, seen: &mut Strips) -> usize {
        let mut count = 0;
        for (strip, rows) in self.occupied() {
            for (word, seen) in self.cells.part_mut(strip, rows.clone()).iter_mut().zip(seen.part_mut(strip, rows)) {
                *word &= !*seen;
                *seen |= *word;
                count += word.count_ones() as usize;
            }
            self.trim(strip);
        }
        count
    }

    /// Becomes the open cells that are one move from `before` and behind no barrier. Given a target, it may leave out
    /// those that are further from that than so many moves. Gives the number of words worked on.
    pub fn advance(
        &mut self,
        before: &Self,
        moves: Neighbourhood,
        open: &Strips,
        barriers: &[Barrier],
        reach: Option<(&Target, usize)>,
    ) -> usize {
        let (strips, mut work) = (self.make_room(before, reach), barriers.len());
        let mut waiting: SmallVec<[&Barrier; 16]> = barriers.iter().collect();
        waiting.sort_unstable_by_key(|barrier| std::cmp::Reverse(barrier.rows.start));
        // The rows are cut into bands, from the top, in each of which the same barriers stand.
        let (mut standing, mut top) = (SmallVec::<[&Barrier; 16]>::new(), 0);
        while top < open.shape.rows {
            while let Some(&next) = waiting.last().filter(|next| next.rows.start <= top) {
                standing.push(next);
                waiting.pop();
            }
            standing.retain(|barrier| barrier.rows.end > top);
            let next_start = waiting.last().map_or(open.shape.rows, |next| next.rows.start);
            let bottom = standing.iter().map(|barrier| barrier.rows.end).fold(next_start, usize::min);
            dispatch!(Level::new(), simd => {
                for strip in strips.clone() {
                    let rows = self.spans[strip].start.max(top)..self.spans[strip].end.min(bottom);
                    if !rows.is_empty() {
                        work += rows.len() + standing.len();
                        StripRows::new(open, strip, rows).advance(simd, &mut self.cells, &before.cells, moves, &standing);
                    }
                }
            });
            top = bottom;
        }
        for strip in strips {
            if let Range { start, end } = self.spans[strip]
                && start < end
            {
                self.cells.part_mut(strip, end..end + ROWS).fill(0);
                self.trim(strip);
            }
        }
        work
    }

    /// Takes the spans that one move from `before` can reach, and clears the rows outside them.
    /// Gives a range that holds the strips which have any.
    fn make_room(&mut self, before: &Self, reach: Option<(&Target, usize)>) -> Range<usize> {
        let (height, mut strips) = (self.cells.shape.rows, NO_ROWS);
        for (strip, [left, own, right]) in (1..).zip(before.spans.array_windows()) {
            let (top, bottom) = (left.start.min(own.start).min(right.start), left.end.max(own.end).max(right.end));
            if top >= bottom && self.spans[strip].is_empty() {
                continue;
            }
            let wanted = reach.map_or(0..height, |(target, moves)| target.rows_within(moves, strip));
            let rows = top.saturating_sub(1).max(wanted.start)..(bottom + 1).min(height).min(wanted.end);
            let rows = if rows.is_empty() { NO_ROWS } else { rows };
            let stale = std::mem::replace(&mut self.spans[strip], rows.clone());
            for outside in [stale.start..stale.end.min(rows.start), stale.start.max(rows.end)..stale.end] {
                if !outside.is_empty() {
                    self.cells.part_mut(strip, outside).fill(0);
                }
            }
            strips = strips.start.min(strip)..strip + 1;
        }
        strips
    }

    #[inline(always)]
    fn trim(&mut self, strip: usize) {
        let rows = self.spans[strip].clone();
        let words = self.cells.part(strip, &rows);
        let ends = words.iter().position(|&word| word != 0).zip(words.iter().rposition(|&word| word != 0));
        self.spans[strip] = ends.map_or(NO_ROWS, |(first, last)| rows.start + first..rows.start + last + 1);
    }
}
