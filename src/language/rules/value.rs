//! The values of expressions, and exact arithmetic on them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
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
    Symbol(Arc<String>),
    List(Arc<Vec<Value>>),
    /// A heading that is missing, or the symbol of a place off the board.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Condition,
    Heading,
    Symbol,
    List(&'static Type),
    /// An `if` whose branches differ in type. It can only be printed.
    Mixed {
        /// Whether every branch is a symbol, or a heading that is spelled with one character.
        is_glyph: bool,
    },
}

impl Type {
    /// The type of a list of these. There are no lists of lists.
    pub fn list(self) -> Option<Self> {
        Some(Self::List(match self {
            Self::Number => &Self::Number,
            Self::Condition => &Self::Condition,
            Self::Heading => &Self::Heading,
            Self::Symbol => &Self::Symbol,
            Self::List(_) | Self::Mixed { .. } => return None,
        }))
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Condition => "a condition",
            Self::Heading => "a heading",
            Self::Symbol => "a symbol",
            Self::List(Self::Condition) => "a list of conditions",
            Self::List(Self::Heading) => "a list of headings",
            Self::List(Self::Symbol) => "a list of symbols",
            Self::List(_) => "a list of numbers",
            Self::Mixed { .. } => "an `if` with branches of two types",
        }
    }

    /// What a value of this type reads as where it is missing.
    pub fn missing(self) -> Value {
        match self {
            Self::Number => Value::Int(0),
            Self::Condition => Value::Bool(false),
            Self::List(_) => Value::list(Vec::new()),
            Self::Heading | Self::Symbol | Self::Mixed { .. } => Value::Nothing,
        }
    }
}

impl Value {
    pub fn big(number: impl Into<BigInt>) -> Self {
        Self::Big(Arc::new(number.into()))
    }

    pub fn symbol(text: impl Into<String>) -> Self {
        Self::Symbol(Arc::new(text.into()))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Arc::new(items))
    }

    pub fn sort(&self) -> Type {
        match self {
            Self::Int(_) | Self::Big(_) | Self::Infinite => Type::Number,
            Self::Bool(_) => Type::Condition,
            Self::Heading(_) => Type::Heading,
            Self::Symbol(_) | Self::Nothing => Type::Symbol,
            Self::List(items) => items.first().and_then(|item| item.sort().list()).unwrap_or(Type::List(&Type::Number)),
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn to_heading(&self) -> Option<Heading> {
        if let Self::Heading(heading) = self { Some(*heading) } else { None }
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

/// `None` on overflow. A divisor must not be 0.
pub fn apply_small(left: i64, operator: Arithmetic, right: i64) -> Option<i64> {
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
            (Self::Symbol(left), Self::Symbol(right)) => left.cmp(right),
            (Self::List(left), Self::List(right)) => left.cmp(right),
            (Self::Infinite, Self::Infinite) | (Self::Nothing, Self::Nothing) => Ordering::Equal,
            (Self::Nothing, _) => Ordering::Less,
            (_, Self::Nothing) => Ordering::Greater,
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

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            // Equal numbers must hash alike, however they are held.
            Self::Int(_) | Self::Big(_) => match self.to_int() {
                Some(small) => (0_u8, small).hash(state),
                None => (1_u8, self.to_big()).hash(state),
            },
            Self::Infinite => 2_u8.hash(state),
            Self::Bool(holds) => (3_u8, holds).hash(state),
            Self::Heading(heading) => (4_u8, heading).hash(state),
            Self::Symbol(text) => (5_u8, text).hash(state),
            Self::List(items) => (6_u8, items).hash(state),
            Self::Nothing => 7_u8.hash(state),
        }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}
