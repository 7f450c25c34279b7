//! Trying the runs into and out of one row of a block, for all its cells at once.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::base::bits::ones;

pub const LANES: usize = 16;
const VECTORS: usize = 2;
/// The side of a block. Its rows are the bits of a `u32`.
pub const SIDE: usize = LANES * VECTORS;

/// A cell stores its *credit*, this less its cost. So memory starts out as "not reached", and a step
/// onto a wall, which weighs this much, takes all the credit there is.
pub const CREDIT: u32 = u32::MAX;

/// The headings, as quarters.
pub const UP: usize = 0;
pub const RIGHT: usize = 1;
pub const DOWN: usize = 2;
pub const LEFT: usize = 3;

/// A vertical run is asked whether it is still of use after every so many steps. It divides [`SIDE`].
const STEPS_BETWEEN_CHECKS: usize = 4;

/// Where the credits lie, and the rules of a run in their terms.
#[derive(Clone, Copy)]
pub struct RunLayout {
    /// Rows are this far apart, with a margin of walls between that no run can cross.
    pub pitch: usize,
    /// By quarter, where the credits for starting a run that way begin. Opposite ways share them if no run turns back.
    pub planes: [usize; 4],
    pub shortest: usize,
    pub longest: usize,
    pub turn: u32,
    pub back: Option<u32>,
}

/// The credits of one row of a block.
type Credits<S> = [u32x16<S>; VECTORS];

pub struct RowSweep<'a, S, const TURNS_BACK: bool> {
    pub simd: S,
    pub weights: &'a [u32],
    pub credits: &'a mut [u32],
    pub layout: RunLayout,
    /// The rows whose credits were raised by a run that is longer than a block.
    pub far: Vec<usize>,
}

impl<S: Simd, const TURNS_BACK: bool> RowSweep<'_, S, TURNS_BACK> {
    #[inline(always)]
    fn load(&self, from: &[u32], at: usize) -> Credits<S> {
        let row = &from[at..at + SIDE];
        [u32x16::from_slice(self.simd, &row[..LANES]), u32x16::from_slice(self.simd, &row[LANES..])]
    }

    #[inline(always)]
    fn before(&self, quarter: usize, at: usize) -> Credits<S> {
        self.load(self.credits, self.layout.planes[quarter] + at)
    }

    #[inline(always)]
    fn paying(&self, credits: Credits<S>, cost: u32) -> Credits<S> {
        less(credits, [u32x16::splat(self.simd, cost); VECTORS])
    }

    /// Stores the greater credits for starting a run one way, and says whether any of the offered ones was.
    #[inline(always)]
    fn raise(&mut self, quarter: usize, at: usize, offered: Credits<S>) -> bool {
        let known = self.before(quarter, at);
        let (raised, row) = (most(known, offered), &mut self.credits[self.layout.planes[quarter] + at..][..SIDE]);
        raised[0].store_slice(&mut row[..LANES]);
        raised[1].store_slice(&mut row[LANES..]);
        differ(known, raised)
    }

    /// The credits with which the runs to the right, or to the left, end in a row and turn.
    #[inline(always)]
    fn carried(&self, quarter: usize, at: usize) -> Credits<S> {
        let RunLayout { planes, shortest, longest, turn, .. } = self.layout;
        let first = if quarter == RIGHT { at - longest } else { at };
        let (weights, starts) =
            (&self.weights[first..][..longest + SIDE], &self.credits[planes[quarter] + first..][..longest + SIDE]);
        let behind = |gap: usize| if quarter == RIGHT { longest - gap } else { gap };
        // Horner's rule: the runs of all lengths are carried to the row together, a step at a time.
        let mut credits = self.load(starts, behind(longest));
        for gap in (0..longest).rev() {
            credits = less(credits, self.load(weights, behind(gap)));
            if gap >= shortest {
                credits = most(credits, self.load(starts, behind(gap)));
            }
        }
        self.paying(credits, turn)
    }

    /// Tries the runs to the right into a row, and those to the left, as far as they are due. Says by quarter whether
    /// the row's credits rose.
    #[inline(always)]
    pub fn across(&mut self, at: usize, due: [bool; 2], best: &mut u32x16<S>) -> [bool; 4] {
        let none = [u32x16::splat(self.simd, 0); VECTORS];
        let to_right = if due[0] { self.carried(RIGHT, at) } else { none };
        let to_left = if due[1] { self.carried(LEFT, at) } else { none };
        let (arriving, back) = (most(to_right, to_left), self.layout.back.unwrap_or(0));
        let up = self.raise(UP, at, arriving);
        if !TURNS_BACK {
            return [up, false, up, false];
        }
        let down = self.raise(DOWN, at, arriving);
        let right = self.raise(RIGHT, at, self.paying(to_left, back));
        let left = self.raise(LEFT, at, self.paying(to_right, back));
        if right | left {
            *best = best.max(arriving[0]).max(arriving[1]);
        }
        [up, right, down, left]
    }

    /// Tries the runs up or down out of a row. Gives a bit for each length, up to a block's side, at which the credits
    /// for a horizontal run rose, and one for each at which those for a run back did.
    #[inline(always)]
    pub fn along(&mut self, mut at: usize, quarter: usize, room: usize, best: &mut u32x16<S>) -> [u64; 2] {
        let RunLayout { pitch, shortest, longest, turn, back, .. } = self.layout;
        let (step, start) = (if quarter == UP { pitch.wrapping_neg() } else { pitch }, self.before(quarter, at));
        *best = best.max(start[0]).max(start[1]);
        let (mut credits, mut risen) = (self.paying(start, turn), [0; 2]);
        let (mut length, mut last) = (0, longest.min(room));
        if shortest == 0 {
            risen[0] = self.raise(RIGHT, at, credits).into();
        }
        while length < last {
            let mut stretch = [0_u64; 2];
            let first = length + 1;
            for bit in 0..STEPS_BETWEEN_CHECKS.min(last - length) {
                (at, length) = (at.wrapping_add(step), length + 1);
                credits = less(credits, self.load(self.weights, at));
                if length >= shortest {
                    stretch[0] |= u64::from(self.raise(RIGHT, at, credits)) << bit;
                    if TURNS_BACK {
                        stretch[0] |= u64::from(self.raise(LEFT, at, credits)) << bit;
                        stretch[1] |=
                            u64::from(self.raise(quarter ^ 2, at, self.paying(credits, back.unwrap_or(0)))) << bit;
                    }
                }
            }
            if first <= SIDE {
                risen = [risen[0] | stretch[0] << first, risen[1] | stretch[1] << first];
            } else {
                self.far.extend(
                    ones(stretch[0] | stretch[1]).map(|bit| at.wrapping_sub(step.wrapping_mul(length - first - bit))),
                );
            }
            // Where a new run from this row is as good, this one is of use only until that is long enough.
            if length + shortest < last {
                let new = self.paying(self.before(quarter, at), turn);
                if !differ(new, most(new, credits)) {
                    last = length + shortest.saturating_sub(1);
                }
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

#[inline(always)]
fn differ<S: Simd>(these: Credits<S>, those: Credits<S>) -> bool {
    !(these[0].simd_eq(those[0]) & these[1].simd_eq(those[1])).all_true()
}
