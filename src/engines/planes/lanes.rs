//! Vectors of 32 or 64 bits to a lane, and what can be made of one.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Shr, Sub};

use num_traits::Euclid;

use super::bounds::INFINITE;
use crate::base::bits::accelerated;

/// The bounds of a program show that its operations cannot overflow. The greatest value stands for `infinite`.
pub trait Lane:
    Copy
    + Ord
    + Default
    + From<bool>
    + From<u8>
    + Into<i64>
    + Euclid
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shr<Output = Self>
{
    fn from_finite(value: i64) -> Self;
    fn narrow(value: i64) -> Self;
    fn widen(self) -> i64;
}

impl Lane for i32 {
    #[inline(always)]
    fn from_finite(value: i64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn narrow(value: i64) -> Self {
        value.min(Self::MAX.into()) as Self
    }

    #[inline(always)]
    fn widen(self) -> i64 {
        if self == Self::MAX { INFINITE } else { self.into() }
    }
}

impl Lane for i64 {
    #[inline(always)]
    fn from_finite(value: i64) -> Self {
        value
    }

    #[inline(always)]
    fn narrow(value: i64) -> Self {
        value
    }

    #[inline(always)]
    fn widen(self) -> i64 {
        self
    }
}

/// One output of a program, for one batch.
#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

/// Runs the same vector code for either width.
macro_rules! either_width {
    ($lanes:expr, $name:ident => $work:expr) => {
        accelerated(
            #[inline(always)]
            || match $lanes {
                Lanes::Narrow($name) => $work,
                Lanes::Wide($name) => $work,
            },
        )
    };
}

impl Lanes<'_> {
    #[inline]
    pub fn get(self, lane: usize) -> i64 {
        match self {
            Self::Narrow(lanes) => lanes[lane].widen(),
            Self::Wide(lanes) => lanes[lane],
        }
    }

    /// The caller has made sure that the total is finite, and fits.
    pub fn sum(self) -> i64 {
        either_width!(self, lanes => sum(lanes))
    }

    /// The least and the greatest. There is at least one lane.
    pub fn extremes(self) -> [i64; 2] {
        either_width!(self, lanes => extremes(lanes))
    }

    /// Hands over a condition as bits: each word with the lane that it starts at.
    pub fn each_word(self, mut take: impl FnMut(usize, u32)) {
        either_width!(self, lanes => each_word(lanes, &mut take));
    }

    /// Visits the lanes where a condition holds.
    pub fn each_true(self, mut visit: impl FnMut(usize) -> super::Attempt<()>) -> super::Attempt<()> {
        let mut words = [0; super::machine::BATCH / 32];
        self.each_word(|first, word| words[first / 32] = word);
        for (at, word) in words.into_iter().enumerate() {
            crate::base::bits::ones(word.into()).try_for_each(|bit| visit(32 * at + bit))?;
        }
        Ok(())
    }
}

#[inline(always)]
fn sum<T: Lane>(lanes: &[T]) -> i64 {
    let mut total = 0;
    for &lane in lanes {
        total += lane.into();
    }
    total
}

#[inline(always)]
fn extremes<T: Lane>(lanes: &[T]) -> [i64; 2] {
    let (mut least, mut greatest) = (lanes[0], lanes[0]);
    for &lane in lanes {
        (least, greatest) = (least.min(lane), greatest.max(lane));
    }
    [least.widen(), greatest.widen()]
}

#[inline(always)]
fn each_word<T: Lane>(lanes: &[T], take: &mut impl FnMut(usize, u32)) {
    #[inline(always)]
    fn pack<T: Lane>(lanes: &[T]) -> u32 {
        let mut word = 0;
        for (bit, &lane) in (0_u32..).zip(lanes) {
            word |= (lane.into() as u32) << bit;
        }
        word
    }
    let (whole, rest) = lanes.as_chunks::<32>();
    for (at, chunk) in whole.iter().enumerate() {
        take(32 * at, pack(chunk));
    }
    if !rest.is_empty() {
        take(32 * whole.len(), pack(rest));
    }
}
