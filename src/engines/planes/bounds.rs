//! What a number is known to lie between. It decides how wide the lanes are, and what can overflow.

use super::lanes::Width;
use crate::language::rules::Arithmetic;

/// Stands for `infinite` in a lane of 64 bits. The engine declines a finite number that large.
pub const INFINITE: i64 = i64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least and the greatest finite value.
    pub low: i64,
    pub high: i64,
    pub may_be_infinite: bool,
}

impl Bounds {
    pub const CONDITION: Self = Self::finite(0, 1);
    pub const UNKNOWN: Self = Self { low: i64::MIN, high: INFINITE - 1, may_be_infinite: true };

    pub const fn finite(low: i64, high: i64) -> Self {
        Self { low, high, may_be_infinite: false }
    }

    pub fn of(values: impl IntoIterator<Item = i64>) -> Self {
        let (mut low, mut high, mut may_be_infinite) = (INFINITE, i64::MIN, false);
        for value in values {
            may_be_infinite |= value == INFINITE;
            low = low.min(value);
            high = high.max(if value == INFINITE { i64::MIN } else { value });
        }
        if low > high { Self { low: 0, high: 0, may_be_infinite } } else { Self { low, high, may_be_infinite } }
    }

    /// The greatest value, infinite or not.
    pub fn top(self) -> i64 {
        if self.may_be_infinite { INFINITE } else { self.high }
    }

    pub fn union(self, other: Self) -> Self {
        let may_be_infinite = self.may_be_infinite || other.may_be_infinite;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), may_be_infinite }
    }

    /// How many values lie between the ends, if that is a modest number.
    pub fn size(self) -> Option<i64> {
        self.high.checked_sub(self.low).filter(|&size| size < 1 << 60 && !self.may_be_infinite).map(|size| size + 1)
    }

    /// The narrowest lanes that hold the values, with their greatest left over for `infinite`.
    pub fn width(self) -> Width {
        let fits = |&width: &Width| {
            let greatest = (1 << (8 * width as u32 - 1)) - 1;
            self.low >= -greatest && self.high < greatest
        };
        [Width::Byte, Width::Short, Width::Word].into_iter().find(fits).unwrap_or(Width::Long)
    }

    /// The bounds of an operation on finite values, unless it might fail. A divisor has to be positive.
    pub fn apply(self, operator: Arithmetic, other: Self) -> Option<Self> {
        match operator {
            Arithmetic::Divide | Arithmetic::Remainder if other.low <= 0 => None,
            Arithmetic::Remainder => Some(Self::finite(0, other.high - 1)),
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Divide => {
                let corner = |left, right| checked(left, operator, right);
                let with = |left| Some([corner(left, other.low)?, corner(left, other.high)?]);
                Some(Self::of([with(self.low)?, with(self.high)?].into_iter().flatten()))
            }
        }
    }
}

/// An operation on two lanes, or `None` where enumeration meets an error or the result has no lane.
#[inline]
pub fn checked(left: i64, operator: Arithmetic, right: i64) -> Option<i64> {
    if right == 0 && matches!(operator, Arithmetic::Divide | Arithmetic::Remainder) {
        return None;
    }
    if left == INFINITE || right == INFINITE {
        return Some(INFINITE);
    }
    crate::language::rules::apply_small(left, operator, right).filter(|&result| result != INFINITE)
}
