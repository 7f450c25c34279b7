//! The pass over some rows of one strip.
//!
//! One pass makes the moves and applies a few barriers, so a word is written once. It takes whole vectors. It puts
//! back what lay above its first row, and leaves those past its last row for the caller to write again or clear.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::{Barrier, Neighbourhood, Strips, columns};

/// The rows in a vector.
pub const ROWS: usize = 4;

type RowVectors<'s> = &'s [[u64; ROWS]];

/// Where a pass works.
#[derive(Clone, Copy)]
pub struct StripRows<'s> {
    open: &'s Strips,
    strip: usize,
    /// The index of the first word, and how many vectors cover the rows.
    first: usize,
    count: usize,
    /// The rows of the first vector that lie above the first row.
    skipped: usize,
}

/// The barriers of one pass: any number with no pattern, two that lie a whole number of strips away, and two others.
/// A slot that no barrier takes has an empty pattern.
struct Sieve<'s> {
    /// Whether there are only patterns, and each applies to every cell. Most passes are so, and need no masks.
    is_plain: bool,
    closed: u64,
    /// The pattern and the columns.
    aligned: [(RowVectors<'s>, u64); 2],
    /// The two strips of the pattern, how many columns lie before it in the first, and the columns.
    shifted: [([RowVectors<'s>; 2], u32, u64); 2],
    among: RowVectors<'s>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, vectors: RowVectors, at: usize) -> u64x4<S> {
    u64x4::load_array_ref(simd, &vectors[at])
}

/// The cells that a step right leads to, and those that a step left does, from a strip and its two neighbours.
#[inline(always)]
fn sideways<S: Simd>(simd: S, [left, own, right]: [RowVectors; 3], at: usize) -> [u64x4<S>; 2] {
    let own = load(simd, own, at);
    [own << 1 | load(simd, left, at) >> 63, own >> 1 | load(simd, right, at) << 63]
}

#[inline(always)]
fn four_steps<S: Simd>(simd: S, level: [RowVectors; 3], [above, below]: [RowVectors; 2], at: usize) -> u64x4<S> {
    let [to_right, to_left] = sideways(simd, level, at);
    to_right | to_left | load(simd, above, at) | load(simd, below, at)
}

impl<'s> StripRows<'s> {
    #[inline(always)]
    pub fn new(open: &'s Strips, strip: usize, rows: Range<usize>) -> Self {
        let skipped = rows.start % ROWS;
        let (first, count) = (open.index(strip, rows.start - skipped), (skipped + rows.len()).div_ceil(ROWS));
        Self { open, strip, first, count, skipped }
    }

    /// The vectors that lie so many rows down and strips right.
    #[inline(always)]
    fn of(self, cells: &'s Strips, down: isize, across: isize) -> RowVectors<'s> {
        let first = self.first.wrapping_add_signed(down + across * self.open.height as isize);
        &cells.words[first..].as_chunks().0[..self.count]
    }

    #[inline(always)]
    fn with_neighbours(self, cells: &'s Strips, down: isize) -> [RowVectors<'s>; 3] {
        [self.of(cells, down, -1), self.of(cells, down, 0), self.of(cells, down, 1)]
    }

    /// Fills the rows with the open cells that are one move from `before` and behind no barrier.
    /// Each barrier holds all the rows.
    #[expect(clippy::needless_range_loop, reason = "one index for all the slices leaves no bound to check")]
    #[inline(always)]
    pub fn advance<S: Simd>(
        self,
        simd: S,
        cells: &mut Strips,
        before: &'s Strips,
        moves: Neighbourhood,
        mut barriers: &[&Barrier<'s>],
    ) {
        let out = &mut cells.words[self.first..].as_chunks_mut().0[..self.count];
        let first_vector = u64x4::load_array_ref(simd, &out[0]);
        let mask = |is_move: bool| u64::MAX * u64::from(is_move);
        let (open, level) = (self.of(self.open, 0, 0), self.with_neighbours(before, 0));
        let mut is_filled = matches!(moves, [[false, true, false], [true, _, true], [false, true, false]]);
        if is_filled {
            let (above, below, stays) = (self.of(before, -1, 0), self.of(before, 1, 0), mask(moves[1][1]));
            let sieve = self.sieve(&mut barriers);
            if sieve.is_plain && moves[1][1] {
                for at in 0..self.count {
                    let reached = four_steps(simd, level, [above, below], at) | load(simd, level[1], at);
                    (reached & load(simd, open, at) & !sieve.barred::<S, true>(simd, at)).store_array(&mut out[at]);
                }
            } else {
                for at in 0..self.count {
                    let reached = four_steps(simd, level, [above, below], at) | load(simd, level[1], at) & stays;
                    (reached & load(simd, open, at) & !sieve.barred::<S, false>(simd, at)).store_array(&mut out[at]);
                }
            }
        } else {
            for (down, [left, straight, right]) in [1, 0, -1].into_iter().zip(moves) {
                let (from, earlier) = (self.with_neighbours(before, down), mask(is_filled));
                for at in 0..self.count {
                    let [to_right, to_left] = sideways(simd, from, at);
                    let new = to_right & mask(right) | to_left & mask(left) | load(simd, from[1], at) & mask(straight);
                    (u64x4::load_array_ref(simd, &out[at]) & earlier | new & load(simd, open, at))
                        .store_array(&mut out[at]);
                }
                is_filled = true;
            }
        }
        while !barriers.is_empty() {
            let sieve = self.sieve(&mut barriers);
            for at in 0..self.count {
                (u64x4::load_array_ref(simd, &out[at]) & !sieve.barred::<S, false>(simd, at)).store_array(&mut out[at]);
            }
        }
        const EDGE: [[u64; ROWS]; 2] = [[u64::MAX; ROWS], [0; ROWS]];
        let is_skipped = u64x4::from_slice(simd, &EDGE.as_flattened()[ROWS - self.skipped..][..ROWS]);
        (first_vector & is_skipped | u64x4::load_array_ref(simd, &out[0]) & !is_skipped).store_array(&mut out[0]);
    }

    /// Takes as many barriers as fit in one pass, and drops those that miss the strip.
    #[inline(always)]
    fn sieve(self, barriers: &mut &[&Barrier<'s>]) -> Sieve<'s> {
        let (frame, among) = (&self.open.words.as_chunks().0[..self.count], barriers.first().and_then(|one| one.among));
        let own_cols = 64 * (self.strip - 1)..self.open.shape.cols.min(64 * self.strip);
        let (mut closed, mut is_plain) = (0, among.is_none());
        let (mut aligned, mut shifted) = ([(frame, 0); 2], [([frame; 2], 1, 0); 2]);
        while let [barrier, rest @ ..] = barriers {
            if barrier.cols.start < own_cols.end && barrier.cols.end > own_cols.start {
                let is_whole = barrier.cols.start <= own_cols.start && barrier.cols.end >= own_cols.end;
                let cols = if is_whole { u64::MAX } else { columns(self.strip, &barrier.cols) };
                match barrier.pattern {
                    _ if barrier.among.map(std::ptr::from_ref) != among.map(std::ptr::from_ref) => break,
                    None => closed |= cols,
                    Some((_, _, right)) if right % 64 == 0 && aligned[1].1 != 0 => break,
                    Some((pattern, down, right)) if right % 64 == 0 => {
                        aligned = [(self.of(pattern, down, right >> 6), cols), aligned[0]];
                    }
                    Some(_) if shifted[1].2 != 0 => break,
                    Some((pattern, down, right)) => {
                        let halves = [self.of(pattern, down, right >> 6), self.of(pattern, down, (right >> 6) + 1)];
                        shifted = [(halves, right.rem_euclid(64) as u32, cols), shifted[0]];
                    }
                }
                is_plain &= is_whole && closed == 0;
            }
            *barriers = rest;
        }
        Sieve { is_plain, closed, aligned, shifted, among: self.of(among.unwrap_or(self.open), 0, 0) }
    }
}

impl Sieve<'_> {
    #[inline(always)]
    fn barred<S: Simd, const IS_PLAIN: bool>(&self, simd: S, at: usize) -> u64x4<S> {
        let mut barred = u64x4::splat(simd, 0);
        for slot in 0..2 {
            let ((pattern, cols), ([low, high], shift, shifted_cols)) = (self.aligned[slot], self.shifted[slot]);
            let (aligned, shifted) =
                (load(simd, pattern, at), load(simd, low, at) >> shift | load(simd, high, at) << (64 - shift));
            barred |= if IS_PLAIN { aligned | shifted } else { aligned & cols | shifted & shifted_cols };
        }
        if IS_PLAIN { barred } else { (barred | self.closed) & load(simd, self.among, at) }
    }
}
