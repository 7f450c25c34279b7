//! A set of cells that moves as a whole, one tick at a time.
//!
//! The board is cut into strips 64 columns wide, each with a word for each row. A step up or down is then the
//! next word, a step sideways is a shift, and every pass over a strip takes a vector of rows
//! at a time. Rows and columns count from 0 here.

mod passes;
mod target;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

pub use target::{Remoteness, Target};

use crate::base::bits::{Plane, ones, window};
use crate::base::geometry::{Place, Shape};

/// Cells by strip, then row, inside a frame of empty strips and rows. A spare vector follows.
#[derive(Clone, PartialEq, Eq)]
pub struct Strips {
    shape: Shape,
    words: Vec<u64>,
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
fn columns(strip: usize, cols: &Range<usize>) -> u64 {
    let from = |col: usize| u64::MAX.unbounded_shl((col + 64).saturating_sub(64 * strip).min(64) as u32);
    from(cols.start) & !from(cols.end)
}

impl Strips {
    pub fn empty(shape: Shape) -> Self {
        Self { shape, words: vec![0; (shape.cols.div_ceil(64) + 2) * (shape.rows + 2) + passes::ROWS] }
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
        strip * (self.shape.rows + 2) + row + 1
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
        let (height, mut work) = (open.shape.rows, 0);
        dispatch!(Level::new(), simd => {
            for strip in open.strips() {
                let near = &before.spans[strip - 1..=strip + 1];
                let top = near.iter().map(|rows| rows.start).fold(usize::MAX, usize::min).saturating_sub(1);
                let bottom = (near.iter().map(|rows| rows.end).fold(0, usize::max) + 1).min(height);
                let wanted = reach.map_or(0..height, |(target, moves)| target.rows_within(moves, strip));
                let (top, bottom) = (top.max(wanted.start), bottom.min(wanted.end));
                let rows = top.min(bottom)..bottom;
                if rows.is_empty() && self.spans[strip].is_empty() {
                    continue;
                }
                let stale = std::mem::replace(&mut self.spans[strip], rows.clone());
                for outside in [stale.start..stale.end.min(rows.start), stale.start.max(rows.end)..stale.end] {
                    if !outside.is_empty() {
                        self.cells.part_mut(strip, outside).fill(0);
                    }
                }
                if !rows.is_empty() {
                    passes::spread(simd, &mut self.cells, &before.cells, strip, &rows, moves, open);
                    for barrier in barriers {
                        barrier.clear(simd, &mut self.cells, strip, &rows);
                    }
                    work += rows.len() + barriers.len();
                }
                self.trim(strip);
            }
        });
        work
    }

    #[inline(always)]
    fn trim(&mut self, strip: usize) {
        let rows = self.spans[strip].clone();
        let words = self.cells.part(strip, &rows);
        let ends = words.iter().position(|&word| word != 0).zip(words.iter().rposition(|&word| word != 0));
        self.spans[strip] = ends.map_or(NO_ROWS, |(first, last)| rows.start + first..rows.start + last + 1);
    }
}
