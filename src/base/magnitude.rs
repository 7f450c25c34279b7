//! Counts of states and configurations, which may have millions of digits.

use std::fmt;

/// Below this a double holds every integer.
const EXACT: f64 = 1e15;

/// A count that is exact while it is small, and keeps its leading digits after that. It uses no
/// logarithms, as linking the system's library for those would slow the start of every run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Magnitude {
    digits: f64,
    tens: u64,
}

impl Magnitude {
    pub const ONE: Self = Self { digits: 1.0, tens: 0 };

    pub fn of(count: usize) -> Self {
        Self::near(count as f64)
    }

    pub fn near(count: f64) -> Self {
        Self { digits: count.min(f64::MAX), tens: 0 }.shifted_below(EXACT)
    }

    fn shifted_below(mut self, bound: f64) -> Self {
        while self.digits >= bound {
            self = Self { digits: self.digits / 10.0, tens: self.tens + 1 };
        }
        self
    }

    pub fn times(self, other: Self) -> Self {
        Self { digits: self.digits * other.digits, tens: self.tens + other.tens }.shifted_below(EXACT)
    }

    /// The count to two digits, as for an estimate.
    pub fn roughly(self) -> String {
        let Self { digits, tens } = self.shifted_below(9.95);
        format!("about {digits:.1} x 10^{tens}")
    }

    /// The count, or infinity if it is beyond a double's range.
    pub fn to_f64(self) -> f64 {
        (0..self.tens.min(400)).fold(self.digits, |count, _| count * 10.0)
    }

    pub fn power(base: usize, exponent: usize) -> Self {
        (0..usize::BITS - exponent.leading_zeros()).rev().fold(Self::ONE, |power, bit| {
            power.times(power).times(if exponent >> bit & 1 == 1 { Self::of(base) } else { Self::ONE })
        })
    }

    /// The ways to take some of a number of things.
    pub fn binomial(things: usize, taken: usize) -> Self {
        let Some(left) = things.checked_sub(taken) else {
            return Self::of(0);
        };
        (0..taken.min(left)).fold(Self::ONE, |ways, at| {
            Self { digits: ways.digits * (things - at) as f64 / (at + 1) as f64, ..ways }.shifted_below(EXACT)
        })
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST_IN_FULL: f64 = 1e12;
        if self.digits < LONGEST_IN_FULL {
            return write!(out, "{:.0}", self.digits);
        }
        out.write_str(&self.roughly())
    }
}
