//! A set of cells that moves as a whole, one tick at a time.
//!
//! The board is cut into strips 64 columns wide, each with a word for each row. A step up or down is then the
//! next word, a step sideways is a shift, and every pass over a strip is a loop that the compiler turns into
//! vector code. Rows and columns count from 0 here.

use std::ops::Range;

use crate::base::bits::{Plane, accelerated, ones, window};
use crate::base::geometry::{Place, Shape};

/// Cells by strip, then row, inside a frame of empty strips and rows.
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

/// A rectangle that the cells are making for.
pub struct Target {
    shape: Shape,
    rows: Range<usize>,
    cols: Range<usize>,
    /// Whether one move can gain both a row and a column.
    has_diagonals: bool,
}

/// How far a swarm is from a target.
#[derive(Clone, Copy)]
pub struct Remoteness {
    /// The fewest moves that could lead there.
    pub moves: usize,
    /// As the crow flies.
    pub straight: usize,
}

/// How far apart two ranges lie.
fn gap(first: &Range<usize>, second: &Range<usize>) -> usize {
    (first.start + 1).saturating_sub(second.end).max((second.start + 1).saturating_sub(first.end))
}

impl Target {
    /// The least rectangle that holds some cells.
    pub fn around(shape: Shape, cells: &[Place], moves: Neighbourhood) -> Self {
        let span = |part: fn((usize, usize)) -> usize| {
            let lines = cells.iter().map(|&cell| part(shape.coordinates(cell)));
            lines.clone().min().unwrap_or(1) - 1..lines.max().unwrap_or(1)
        };
        let has_diagonals = [moves[0], moves[2]].iter().any(|row| row[0] || row[2]);
        Self { shape, rows: span(|(row, _)| row), cols: span(|(_, col)| col), has_diagonals }
    }

    /// The fewest moves that could lead there from a cell.
    pub fn distance(&self, cell: Place) -> usize {
        let (row, col) = self.shape.coordinates(cell);
        self.moves_for(gap(&(row - 1..row), &self.rows), gap(&(col - 1..col), &self.cols))
    }

    fn moves_for(&self, down: usize, across: usize) -> usize {
        if self.has_diagonals { down.max(across) } else { down + across }
    }

    /// The rows of a strip in which some cell is within so many moves.
    #[inline(always)]
    fn rows_within(&self, moves: usize, strip: usize) -> Range<usize> {
        let across = gap(&(64 * (strip - 1)..64 * strip), &self.cols);
        let Some(rest) = moves.checked_sub(across) else { return 0..0 };
        let down = if self.has_diagonals { moves } else { rest };
        self.rows.start.saturating_sub(down)..self.rows.end + down
    }
}

const NO_ROWS: Range<usize> = Range { start: usize::MAX, end: 0 };

/// The bits of a strip's words that lie in some columns.
fn columns(strip: usize, cols: &Range<usize>) -> u64 {
    let from = |col: usize| u64::MAX.unbounded_shl((col + 64).saturating_sub(64 * strip).min(64) as u32);
    from(cols.start) & !from(cols.end)
}

impl Strips {
    pub fn empty(shape: Shape) -> Self {
        Self { shape, words: vec![0; (shape.cols.div_ceil(64) + 2) * (shape.rows + 2)] }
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

    /// The words of some rows of a strip, or those so many rows further down.
    #[inline(always)]
    fn part(&self, strip: usize, rows: &Range<usize>, down: isize) -> &[u64] {
        &self.words[self.index(strip, rows.start).wrapping_add_signed(down)..][..rows.len()]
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
        occupied.all(|(strip, rows)| self.cells.part(strip, rows, 0).iter().all(|&word| word == 0))
    }

    /// `None` if it is empty.
    pub fn remoteness(&self, target: &Target) -> Option<Remoteness> {
        let (mut moves, mut square) = (usize::MAX, u64::MAX);
        for (strip, rows) in self.occupied() {
            let (left, on_or_before) = (64 * (strip - 1), columns(strip, &(0..target.cols.end)));
            for (row, &word) in rows.clone().zip(self.cells.part(strip, &rows, 0)).filter(|(_, word)| **word != 0) {
                let (before, after) = (word & on_or_before, word & !on_or_before);
                let from_before =
                    before.checked_ilog2().map(|bit| target.cols.start.saturating_sub(left + bit as usize));
                let from_after = (after != 0).then(|| left + after.trailing_zeros() as usize + 1 - target.cols.end);
                let across = from_before.unwrap_or(usize::MAX).min(from_after.unwrap_or(usize::MAX));
                let down = gap(&(row..row + 1), &target.rows);
                moves = moves.min(target.moves_for(down, across));
                square = square.min((down as u64).pow(2) + (across as u64).pow(2));
            }
        }
        (moves < usize::MAX).then(|| Remoteness { moves, straight: square.isqrt() as usize })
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
        accelerated(
            #[inline(always)]
            || {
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
                        spread(self.cells.part_mut(strip, rows.clone()), &before.cells, strip, &rows, moves, open);
                        for barrier in barriers {
                            barrier.clear(&mut self.cells, strip, &rows);
                        }
                        work += rows.len() + barriers.len();
                    }
                    self.trim(strip);
                }
            },
        );
        work
    }

    #[inline(always)]
    fn trim(&mut self, strip: usize) {
        let rows = self.spans[strip].clone();
        let words = self.cells.part(strip, &rows, 0);
        let ends = words.iter().position(|&word| word != 0).zip(words.iter().rposition(|&word| word != 0));
        self.spans[strip] = ends.map_or(NO_ROWS, |(first, last)| rows.start + first..rows.start + last + 1);
    }
}

/// Fills some rows of a strip with the open cells that are one move from `before`.
#[inline(always)]
fn spread(words: &mut [u64], before: &Strips, strip: usize, rows: &Range<usize>, moves: Neighbourhood, open: &Strips) {
    let mask = |down: usize, right: usize| u64::MAX * u64::from(moves[down][right]);
    let (open, len) = (open.part(strip, rows, 0), rows.len());
    let (above, below, words) = (before.part(strip, rows, -1), before.part(strip, rows, 1), &mut words[..len]);
    // The moves that end in these rows from those so many further down, and go one column to the left or the right.
    let sideways = |down: isize| {
        let (left, right) = (before.part(strip - 1, rows, down), before.part(strip + 1, rows, down));
        let (to_left, to_right) = (mask((1 - down) as usize, 0), mask((1 - down) as usize, 2));
        (left, before.part(strip, rows, down), right, to_left, to_right)
    };
    let (left, own, right, to_left, to_right) = sideways(0);
    let (upwards, stays, downwards) = (mask(0, 1), mask(1, 1), mask(2, 1));
    let (left, own, right) = (&left[..len], &own[..len], &right[..len]);
    for row in 0..len {
        let across = (own[row] << 1 | left[row] >> 63) & to_right | (own[row] >> 1 | right[row] << 63) & to_left;
        words[row] = (across | own[row] & stays | above[row] & downwards | below[row] & upwards) & open[row];
    }
    for down in [-1, 1] {
        if moves[(1 - down) as usize][0] || moves[(1 - down) as usize][2] {
            let (left, own, right, to_left, to_right) = sideways(down);
            let (left, own, right) = (&left[..len], &own[..len], &right[..len]);
            for row in 0..len {
                let across =
                    (own[row] << 1 | left[row] >> 63) & to_right | (own[row] >> 1 | right[row] << 63) & to_left;
                words[row] |= across & open[row];
            }
        }
    }
}

impl Barrier<'_> {
    #[inline(always)]
    fn clear(&self, cells: &mut Strips, strip: usize, rows: &Range<usize>) {
        let (rows, mask) = (rows.start.max(self.rows.start)..rows.end.min(self.rows.end), columns(strip, &self.cols));
        if rows.is_empty() || mask == 0 {
            return;
        }
        let words = cells.part_mut(strip, rows.clone());
        let among = self.among.map(|among| among.part(strip, &rows, 0));
        let Some((pattern, down, right)) = self.pattern else {
            return clear(words, among, std::iter::repeat(mask));
        };
        let (source, shift) = (strip.wrapping_add_signed(right.div_euclid(64)), right.rem_euclid(64) as u32);
        let low = pattern.part(source, &rows, down).iter();
        match shift {
            0 => clear(words, among, low.map(|&low| low & mask)),
            _ => {
                let both = low.zip(pattern.part(source + 1, &rows, down));
                clear(words, among, both.map(|(&low, &high)| (low >> shift | high << (64 - shift)) & mask));
            }
        }
    }
}

#[inline(always)]
fn clear(words: &mut [u64], among: Option<&[u64]>, barred: impl Iterator<Item = u64>) {
    match among {
        None => {
            for (word, barred) in words.iter_mut().zip(barred) {
                *word &= !barred;
            }
        }
        Some(among) => {
            for ((word, barred), among) in words.iter_mut().zip(barred).zip(among) {
                *word &= !(barred & among);
            }
        }
    }
}
