//! The values of expressions, and exact arithmetic on them.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::base::error::{Diagnostic, Error, Result, Span};
use crate::base::geometry::Heading;
use crate::language::syntax::Arithmetic;

/// What an expression comes to. Values of different types are never compared.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    /// A count of routes or solutions, or a number computed from one. It never overflows.
    Big(Arc<BigInt>),
    Infinite,
    Bool(bool),
    Heading(Heading),
}

impl Value {
    pub fn big(number: impl Into<BigInt>) -> Self {
        Self::Big(Arc::new(number.into()))
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The number, if it is finite and fits.
    pub fn to_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Big(number) => number.to_i64(),
            _ => None,
        }
    }

    fn to_big(&self) -> Option<BigInt> {
        match self {
            Self::Int(number) => Some(BigInt::from(*number)),
            Self::Big(number) => Some(BigInt::clone(number)),
            _ => None,
        }
    }

    /// `self OPERATOR other`, or an error that points at `span`.
    pub fn apply(&self, operator: Arithmetic, other: &Self, span: Span) -> Result<Self> {
        let divides = matches!(operator, Arithmetic::Divide | Arithmetic::Remainder);
        if divides && other.to_int() == Some(0) {
            let error = Diagnostic::error("division by zero").label(span, "the divisor is 0 here");
            return Err(error.hint("guard the division, as in `n != 0 and 6 / n == 2`").into());
        }
        let result = match (self, other) {
            (Self::Int(left), Self::Int(right)) => apply_small(*left, operator, *right).map(Self::Int),
            _ => match (self.to_big(), other.to_big()) {
                (Some(left), Some(right)) => Some(Self::big(apply_big(left, operator, &right))),
                _ => Some(Self::Infinite),
            },
        };
        result.ok_or_else(|| overflow(span))
    }
}

/// The error for a result that does not fit.
pub fn overflow(span: Span) -> Error {
    Diagnostic::error("a number is too large")
        .label(span, "this overflows")
        .hint("integers have 64 bits; only `routes` and `count solutions` grow beyond that")
        .into()
}

fn apply_small(left: i64, operator: Arithmetic, right: i64) -> Option<i64> {
    match operator {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide if right == -1 => left.checked_neg(),
        Arithmetic::Divide => Some(Integer::div_floor(&left, &right)),
        Arithmetic::Remainder if right == -1 => Some(0),
        Arithmetic::Remainder => Some(left.mod_floor(&right)),
    }
}

fn apply_big(left: BigInt, operator: Arithmetic, right: &BigInt) -> BigInt {
    match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left.div_floor(right),
        Arithmetic::Remainder => left.mod_floor(right),
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Heading(left), Self::Heading(right)) => left.cmp(right),
            (Self::Infinite, Self::Infinite) => Ordering::Equal,
            (Self::Infinite, _) => Ordering::Greater,
            (_, Self::Infinite) => Ordering::Less,
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}
