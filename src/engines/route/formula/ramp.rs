//! A formula along a whole row, column or range of a register at once.
//!
//! `(col - 2 + t) % width + 2` rises by one from each column to the next, but for one place where it
//! wraps. So two evaluations that also tell how far their slope lasts do for a thousand columns.

use super::{Formula, FormulaOp, INFINITE, arithmetic};
use crate::language::rules::{Arithmetic, Needs};
use crate::meaning::{At, Scene};

/// What varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RampAxis {
    Rows,
    Cols,
    /// The only register, which is a number.
    Registers,
}

/// A value here, and how it goes on: `value + slope * i` holds for each `i` below `length`, which is at least 1.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub value: i64,
    pub slope: i64,
    pub length: i64,
}

/// Longer than any board. Values and slopes are followed only below this, so that nothing overflows on the way.
const LONG: i64 = 1 << 30;

impl Formula<'_> {
    /// The value at a state, and at those after it along an axis.
    pub fn ramp(&self, axis: RampAxis, at: &At) -> Option<Ramp> {
        self.root.ramp(self.scene, axis, at)
    }
}

impl Ramp {
    fn level(value: i64, length: i64) -> Self {
        Self { value, slope: 0, length }
    }

    /// For how long it stays within a range that it starts in.
    fn length_within(self, low: i64, high: i64) -> i64 {
        let room = if self.slope > 0 { high - self.value } else { self.value - low };
        let steps = if self.slope.abs() == 1 { Some(room) } else { room.checked_div(self.slope.abs()) };
        steps.map_or(self.length, |steps| self.length.min(steps + 1))
    }

    /// The ramp of an operator's result, which is `value` here.
    #[inline(always)]
    fn combined(self, operator: Arithmetic, other: Self, value: i64) -> Self {
        let length = self.length.min(other.length);
        let is_small = |ramp: Self| ramp.value.unsigned_abs().max(ramp.slope.unsigned_abs()) < LONG as u64;
        let (slope, length) = match operator {
            _ if self.slope == 0 && other.slope == 0 => (0, length),
            _ if !is_small(self) || !is_small(other) => (0, 1),
            Arithmetic::Add => (self.slope + other.slope, length),
            Arithmetic::Subtract => (self.slope - other.slope, length),
            Arithmetic::Multiply if self.slope == 0 || other.slope == 0 => {
                (self.slope * other.value + self.value * other.slope, length)
            }
            Arithmetic::Remainder if other.slope == 0 && other.value > 0 => {
                (self.slope, Self { value, length, ..self }.length_within(0, other.value - 1))
            }
            Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder => (0, 1),
        };
        Self { value, slope, length }
    }

    /// For how long it compares with another as it does here.
    fn length_of_order(self, other: Self) -> i64 {
        let Some(gap) = arithmetic(self.value, Arithmetic::Subtract, other.value).filter(|&gap| gap != INFINITE) else {
            return if self.slope == 0 && other.slope == 0 { self.length.min(other.length) } else { 1 };
        };
        match self.combined(Arithmetic::Subtract, other, gap) {
            gap @ Self { slope: 0, .. } => gap.length,
            gap if gap.value < 0 => gap.length_within(-LONG * LONG, -1),
            gap if gap.value > 0 => gap.length_within(1, LONG * LONG),
            _ => 1,
        }
    }
}

impl FormulaOp {
    /// The commonest operations take no large stack frame, and constants no call.
    #[inline(always)]
    fn ramp(&self, scene: &Scene, axis: RampAxis, at: &At) -> Option<Ramp> {
        match self {
            Self::Constant(value) => Some(Ramp::level(*value, LONG)),
            Self::Coordinate(own) => {
                Some(Ramp { value: self.value(scene, at)?, slope: (*own == axis).into(), length: LONG })
            }
            Self::Register(_) => {
                Some(Ramp { value: self.value(scene, at)?, slope: (axis == RampAxis::Registers).into(), length: LONG })
            }
            Self::Arithmetic(operator, both) => Self::arithmetic_ramp(*operator, both, scene, axis, at),
            _ => self.other_ramp(scene, axis, at),
        }
    }

    #[inline(never)]
    fn arithmetic_ramp(operator: Arithmetic, both: &[Self; 2], scene: &Scene, axis: RampAxis, at: &At) -> Option<Ramp> {
        let (left, right) = (both[0].ramp(scene, axis, at)?, both[1].ramp(scene, axis, at)?);
        Some(left.combined(operator, right, arithmetic(left.value, operator, right.value)?))
    }

    #[inline(never)]
    fn other_ramp(&self, scene: &Scene, axis: RampAxis, at: &At) -> Option<Ramp> {
        let ramp = |op: &Self| op.ramp(scene, axis, at);
        // Any operation is level for as long as all its operands are.
        let level_with = |operands: &[Self]| {
            let lengths =
                operands.iter().map(|op| ramp(op).map_or(1, |own| if own.slope == 0 { own.length } else { 1 }));
            Some(Ramp::level(self.value(scene, at)?, lengths.min().unwrap_or(LONG)))
        };
        match self {
            Self::Constant(_) | Self::Coordinate(_) | Self::Register(_) | Self::Arithmetic(..) => ramp(self),
            Self::Compare(comparison, both) => {
                let (left, right) = (ramp(&both[0])?, ramp(&both[1])?);
                Some(Ramp::level(comparison.accepts(left.value.cmp(&right.value)).into(), left.length_of_order(right)))
            }
            Self::If(parts) => {
                let condition = ramp(&parts[0])?;
                let branch = ramp(&parts[if condition.value != 0 { 1 } else { 2 }])?;
                Some(Ramp { length: branch.length.min(condition.length), ..branch })
            }
            Self::Min(both) | Self::Max(both) => {
                let (left, right, value) = (ramp(&both[0])?, ramp(&both[1])?, self.value(scene, at)?);
                Some(Ramp { length: left.length_of_order(right), ..if left.value == value { left } else { right } })
            }
            Self::Abs(inner) => {
                let inner = ramp(inner)?;
                let length = inner.length_of_order(Ramp::level(0, LONG));
                Some(Ramp { value: self.value(scene, at)?, slope: inner.slope * inner.value.signum(), length })
            }
            Self::Heading => level_with(&[]),
            Self::Not(inner) | Self::Member(inner, _) => level_with(std::slice::from_ref(inner)),
            Self::And(both) | Self::Or(both) => level_with(&both[..]),
            Self::ByRegisters(..) if axis != RampAxis::Registers => level_with(&[]),
            Self::ByTile(..) | Self::ByPlace(..) if axis == RampAxis::Registers => level_with(&[]),
            Self::Outer(inner) if axis == RampAxis::Registers => {
                inner.ramp(scene, axis, &at.enclosing?.holding(at.registers))
            }
            Self::Elsewhere(other) if axis == RampAxis::Registers && !other.reads_registers => level_with(&[]),
            Self::Plain(expr) if axis == RampAxis::Registers && !expr.needs().any(Needs::REGISTERS) => level_with(&[]),
            Self::ByRegisters(..)
            | Self::ByTile(..)
            | Self::ByPlace(..)
            | Self::Outer(_)
            | Self::Elsewhere(_)
            | Self::Count(..)
            | Self::Plain(_) => Some(Ramp::level(self.value(scene, at)?, 1)),
        }
    }
}
