//! A group's pattern database, filled by a breadth-first search from its homes.
//!
//! A placement is a number with a digit for each member's cell, in base `CELLS`. For each there is a set of cells
//! for the hole. A **row** holds the sets of all the placements that differ only in the first member's cell, so
//! it is one vector, and the search takes a whole row at a time.
//!
//! One step changes a distance by at most 1, so only its remainder by 3 is kept: in two bits, which spell 0 where
//! the search has not been.

use std::array::from_fn;
use std::collections::BTreeMap;

use bytemuck::Pod;
use num_traits::PrimInt;

use crate::base::bits::{Buffer, accelerated, ones};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A word with a bit for each of `CELLS` cells.
pub trait CellSet: PrimInt + Pod + Into<u64> {}

impl<T: PrimInt + Pod + Into<u64>> CellSet for T {}

/// Where a group's things and the hole are.
#[derive(Clone, Copy)]
pub struct GroupPlacement {
    pub things: usize,
    pub hole: usize,
}

/// For each row, one vector of low bits and one of high bits.
pub type Rows<T, const CELLS: usize> = [[[T; CELLS]; 2]];

/// The two bits that are kept for a placement.
#[inline(always)]
pub fn code<T: CellSet, const CELLS: usize>(
    rows: &Rows<T, CELLS>,
    GroupPlacement { things, hole }: GroupPlacement,
) -> u32 {
    let [low, high] = &rows[things / CELLS];
    let bit = |sets: &[T; CELLS]| (sets[things % CELLS].into() >> (hole % CELLS) & 1) as u32;
    bit(low) | bit(high) << 1
}

/// One more than the change in distance, between the codes of two placements that are a step apart.
#[inline(always)]
pub fn change_plus_one(before: u32, after: u32) -> u32 {
    // Two bits for each of the differences -2 to 2.
    0b00_10_01_00_10 >> (2 * (2 + after - before)) & 3
}

/// The steps that all lead the same number of cells onward, and their reverses.
struct PebbleStride<T, const CELLS: usize> {
    by: usize,
    /// The lower cell of each.
    lows: T,
    /// By cell, the cell that it is joined to above, and the one below, as sets.
    above: [T; CELLS],
    below: [T; CELLS],
}

pub struct Filler<'a, T, const CELLS: usize> {
    neighbours: &'a [u64],
    strides: Vec<PebbleStride<T, CELLS>>,
    /// By cell, the set of just that cell.
    own: [T; CELLS],
    /// The placements that steps have led to, for this distance and the next. They are empty between searches.
    arrivals: [Buffer<T>; 2],
}

impl<'a, T: CellSet, const CELLS: usize> Filler<'a, T, CELLS> {
    const DIGIT: usize = CELLS.ilog2() as usize;

    /// For groups with at most so many placements.
    pub fn new(neighbours: &'a [u64], placements: usize) -> Result<Self> {
        let (mut strides, none) = (BTreeMap::new(), [T::zero(); CELLS]);
        for (low, &joined) in neighbours.iter().enumerate() {
            for high in ones(joined).filter(|&high| high > low) {
                let by = high - low;
                let stride =
                    strides.entry(by).or_insert(PebbleStride { by, lows: T::zero(), above: none, below: none });
                stride.lows = stride.lows | T::one() << low;
                (stride.above[low], stride.below[high]) = (T::one() << high, T::one() << low);
            }
        }
        let arrivals = [Buffer::zeroed(placements)?, Buffer::zeroed(placements)?];
        Ok(Self { neighbours, strides: strides.into_values().collect(), own: from_fn(|at| T::one() << at), arrivals })
    }

    /// Fills rows that are all zeros, and gives the distances of some placements, unless they cannot get home.
    pub fn fill<const N: usize>(
        &mut self,
        rows: &mut Rows<T, CELLS>,
        home: GroupPlacement,
        asked: [GroupPlacement; N],
        watch: &Watch,
    ) -> Result<[Option<u16>; N]> {
        let (mut distances, words) = ([None; N], rows.len().div_ceil(64));
        let (mut due, mut due_next) = (vec![0_u64; words], vec![0_u64; words]);
        let [mut now, mut next] = self.arrivals.each_mut().map(|sets| std::mem::replace(sets, Buffer::modest(0)));
        now[home.things] = self.own[home.hole];
        due[home.things / CELLS / 64] = 1 << (home.things / CELLS % 64);
        let mut steps = 0;
        while due.iter().any(|&word| word != 0) {
            watch.spend(rows.len())?;
            let (arrived, onward) = (now.as_chunks_mut().0, next.as_chunks_mut().0);
            accelerated(
                #[inline(always)]
                || {
                    for (at, word) in due.iter_mut().enumerate() {
                        for bit in ones(std::mem::take(word)) {
                            let arrived = std::mem::replace(&mut arrived[64 * at + bit], [T::zero(); CELLS]);
                            self.settle(rows, 64 * at + bit, arrived, steps, onward, &mut due_next);
                        }
                    }
                },
            );
            for (distance, placement) in distances.iter_mut().zip(asked) {
                *distance = distance.or((code(rows, placement) != 0).then_some(steps));
            }
            (now, next, due, due_next, steps) = (next, now, due_next, due, steps + 1);
        }
        self.arrivals = [now, next];
        Ok(distances)
    }

    /// Records what has arrived in a row for the first time, and takes every step from there.
    #[inline(always)]
    fn settle(
        &self,
        rows: &mut Rows<T, CELLS>,
        row: usize,
        arrived: [T; CELLS],
        steps: u16,
        onward: &mut [[T; CELLS]],
        due: &mut [u64],
    ) {
        let shifts = (0..rows.len().ilog2() as usize).step_by(Self::DIGIT);
        let [low, high] = &mut rows[row];
        let fresh = lanes(|at| arrived[at] & !(low[at] | high[at]));
        if is_empty(fresh) {
            return;
        }
        let covered = shifts.clone().fold(T::zero(), |all, shift| all | self.own[(row >> shift) % CELLS]);
        let holes = self.flood(fresh, lanes(|at| !(covered | self.own[at])));
        let [to_low, to_high] = [0, 1].map(|bit| all_if::<T>((steps % 3 + 1) >> bit & 1 == 1));
        (*low, *high) = (lanes(|at| low[at] | holes[at] & to_low), lanes(|at| high[at] | holes[at] & to_high));

        arrive(onward, due, row, self.steps_of_first(holes));
        for shift in shifts {
            let from = (row >> shift) % CELLS;
            for to in ones(self.neighbours[from] & !covered.into()).map(|to| to % CELLS) {
                arrive(onward, due, row ^ (from ^ to) << shift, lanes(|at| (holes[at] >> to & T::one()) << from));
            }
        }
    }

    /// All the cells that the hole can reach from some.
    #[inline(always)]
    fn flood(&self, mut holes: [T; CELLS], free: [T; CELLS]) -> [T; CELLS] {
        loop {
            let before = holes;
            for &PebbleStride { by, lows, .. } in &self.strides {
                let by = by % CELLS;
                holes = lanes(|at| holes[at] | ((holes[at] & lows) << by | holes[at] >> by & lows) & free[at]);
            }
            if is_empty::<T, CELLS>(lanes(|at| holes[at] ^ before[at])) {
                return holes;
            }
        }
    }

    /// The first member steps into the hole, which leads to another place in the same row.
    #[inline(always)]
    fn steps_of_first(&self, holes: [T; CELLS]) -> [T; CELLS] {
        let (padded, mut after) = ([[T::zero(); CELLS], holes, [T::zero(); CELLS]], [T::zero(); CELLS]);
        for PebbleStride { by, above, below, .. } in &self.strides {
            for (first, left) in [(CELLS + by % CELLS, above), (CELLS - by % CELLS, below)] {
                let holes = &padded.as_flattened()[first..][..CELLS];
                after = lanes(|at| after[at] | left[at] & all_if(holes[at] & self.own[at] != T::zero()));
            }
        }
        after
    }
}

#[inline(always)]
fn arrive<T: CellSet, const CELLS: usize>(arrivals: &mut [[T; CELLS]], due: &mut [u64], row: usize, sets: [T; CELLS]) {
    let known = &mut arrivals[row];
    *known = lanes(|at| known[at] | sets[at]);
    due[row / 64] |= 1 << (row % 64);
}

/// Like `from_fn`, but sure to be inlined into accelerated code.
#[inline(always)]
fn lanes<T: CellSet, const CELLS: usize>(lane: impl Fn(usize) -> T) -> [T; CELLS] {
    let mut all = [T::zero(); CELLS];
    for (at, one) in all.iter_mut().enumerate() {
        *one = lane(at);
    }
    all
}

#[inline(always)]
fn all_if<T: CellSet>(holds: bool) -> T {
    if holds { T::max_value() } else { T::zero() }
}

#[inline(always)]
fn is_empty<T: CellSet, const CELLS: usize>(sets: [T; CELLS]) -> bool {
    sets.iter().fold(T::zero(), |all, &set| all | set) == T::zero()
}
