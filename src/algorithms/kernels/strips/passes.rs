//! The passes over some rows of one strip.
//!
//! A tick makes many short passes, so each takes whole vectors, and masks the last instead of ending word by word.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{Barrier, Neighbourhood, Strips, columns};

/// The rows in a vector.
pub const ROWS: usize = 8;

/// The vectors that cover some rows of a strip, or those so many rows further down.
#[inline(always)]
fn vectors<'s>(cells: &'s Strips, strip: usize, rows: &Range<usize>, down: isize) -> &'s [[u64; ROWS]] {
    let first = cells.index(strip, rows.start).wrapping_add_signed(down);
    &cells.words[first..].as_chunks().0[..rows.len().div_ceil(ROWS)]
}

/// Replaces some rows of a strip, of which there is at least one. `new` is given a vector's index and its old rows.
#[inline(always)]
fn rewrite<S: Simd>(
    simd: S,
    cells: &mut Strips,
    strip: usize,
    rows: &Range<usize>,
    new: impl Fn(usize, u64x8<S>) -> u64x8<S>,
) {
    const WINDOW: [[u64; ROWS]; 2] = [[u64::MAX; ROWS], [0; ROWS]];
    let (first, count) = (cells.index(strip, rows.start), rows.len().div_ceil(ROWS));
    let vectors = &mut cells.words[first..].as_chunks_mut().0[..count];
    let last = u64x8::load_array_ref(simd, &vectors[count - 1]);
    let mut latest = last;
    for (at, vector) in vectors.iter_mut().enumerate() {
        latest = new(at, u64x8::load_array_ref(simd, vector));
        latest.store_array(vector);
    }
    let is_wanted = u64x8::from_slice(simd, &WINDOW.as_flattened()[count * ROWS - rows.len()..][..ROWS]);
    (latest & is_wanted | last & !is_wanted).store_array(&mut vectors[count - 1]);
}

/// Fills some rows of a strip with the open cells that are one move from `before`.
#[inline(always)]
pub fn spread<S: Simd>(
    simd: S,
    cells: &mut Strips,
    before: &Strips,
    strip: usize,
    rows: &Range<usize>,
    moves: Neighbourhood,
    open: &Strips,
) {
    let mask = |down: usize, right: usize| u64::MAX * u64::from(moves[down][right]);
    let open = vectors(open, strip, rows, 0);
    let (above, below) = (vectors(before, strip, rows, -1), vectors(before, strip, rows, 1));
    let (upwards, stays, downwards) = (mask(0, 1), mask(1, 1), mask(2, 1));
    let level = Sideways::new(before, strip, rows, 0, moves);
    rewrite(
        simd,
        cells,
        strip,
        rows,
        #[inline(always)]
        move |at, _| {
            let upright = load(simd, above, at) & downwards | load(simd, below, at) & upwards;
            (level.reached(simd, at) | load(simd, level.own, at) & stays | upright) & load(simd, open, at)
        },
    );
    for down in [-1, 1] {
        let diagonal = Sideways::new(before, strip, rows, down, moves);
        if diagonal.to_left | diagonal.to_right != 0 {
            rewrite(
                simd,
                cells,
                strip,
                rows,
                #[inline(always)]
                move |at, old| old | diagonal.reached(simd, at) & load(simd, open, at),
            );
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, vectors: &[[u64; ROWS]], at: usize) -> u64x8<S> {
    u64x8::load_array_ref(simd, &vectors[at])
}

/// The moves that go one column to the left or the right, from the rows that lie some way further down.
#[derive(Clone, Copy)]
struct Sideways<'s> {
    left: &'s [[u64; ROWS]],
    own: &'s [[u64; ROWS]],
    right: &'s [[u64; ROWS]],
    /// All ones if there is such a move.
    to_left: u64,
    to_right: u64,
}

impl<'s> Sideways<'s> {
    #[inline(always)]
    fn new(before: &'s Strips, strip: usize, rows: &Range<usize>, down: isize, moves: Neighbourhood) -> Self {
        let [to_left, _, to_right] = moves[(1 - down) as usize];
        Self {
            left: vectors(before, strip - 1, rows, down),
            own: vectors(before, strip, rows, down),
            right: vectors(before, strip + 1, rows, down),
            to_left: u64::MAX * u64::from(to_left),
            to_right: u64::MAX * u64::from(to_right),
        }
    }

    #[inline(always)]
    fn reached<S: Simd>(self, simd: S, at: usize) -> u64x8<S> {
        let (left, own, right) = (load(simd, self.left, at), load(simd, self.own, at), load(simd, self.right, at));
        (own << 1 | left >> 63) & self.to_right | (own >> 1 | right << 63) & self.to_left
    }
}

impl Barrier<'_> {
    #[inline(always)]
    pub(super) fn clear<S: Simd>(&self, simd: S, cells: &mut Strips, strip: usize, rows: &Range<usize>) {
        let rows = rows.start.max(self.rows.start)..rows.end.min(self.rows.end);
        if rows.is_empty() || self.cols.end <= 64 * (strip - 1) || self.cols.start >= 64 * strip {
            return;
        }
        let mask = u64x8::splat(simd, columns(strip, &self.cols));
        let Some((pattern, down, right)) = self.pattern else {
            return self.remove(
                simd,
                cells,
                strip,
                &rows,
                #[inline(always)]
                move |_| mask,
            );
        };
        let (source, shift) = (strip.wrapping_add_signed(right.div_euclid(64)), right.rem_euclid(64) as u32);
        let low = vectors(pattern, source, &rows, down);
        if shift == 0 {
            return self.remove(
                simd,
                cells,
                strip,
                &rows,
                #[inline(always)]
                move |at| load(simd, low, at) & mask,
            );
        }
        let high = vectors(pattern, source + 1, &rows, down);
        self.remove(
            simd,
            cells,
            strip,
            &rows,
            #[inline(always)]
            move |at| (load(simd, low, at) >> shift | load(simd, high, at) << (64 - shift)) & mask,
        );
    }

    #[inline(always)]
    fn remove<S: Simd>(
        &self,
        simd: S,
        cells: &mut Strips,
        strip: usize,
        rows: &Range<usize>,
        barred: impl Fn(usize) -> u64x8<S>,
    ) {
        match self.among {
            None => rewrite(
                simd,
                cells,
                strip,
                rows,
                #[inline(always)]
                move |at, old| old & !barred(at),
            ),
            Some(among) => {
                let among = vectors(among, strip, rows, 0);
                rewrite(
                    simd,
                    cells,
                    strip,
                    rows,
                    #[inline(always)]
                    move |at, old| old & !(barred(at) & load(simd, among, at)),
                );
            }
        }
    }
}
