//! A number as a sum of terms, or as a product of factors.

use super::ties;
use crate::language::rules::{Arithmetic, Comparison, Expr, Function, Value};

/// A number, and what it is multiplied by.
pub type ScaledTerm = (i64, Expr);

/// Takes a number apart for as long as it ties the two cells.
pub fn terms(scale: i64, number: &Expr) -> Vec<ScaledTerm> {
    let scaled = |factor: i64, part: &Expr| Some(terms(scale.checked_mul(factor)?, part));
    let parts = match (number, number.operands()) {
        _ if !ties(number) => None,
        (Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), ..), [one, other]) => {
            let sign = if *operator == Arithmetic::Add { 1 } else { -1 };
            scaled(sign, other).map(|later| [terms(scale, one), later].concat())
        }
        (
            Expr::Arithmetic(Arithmetic::Multiply, ..),
            [Expr::Constant(Value::Int(factor)), other] | [other, Expr::Constant(Value::Int(factor))],
        ) => scaled(*factor, other),
        _ => None,
    };
    parts.unwrap_or_else(|| vec![(scale, number.clone())])
}

pub fn total(terms: &[ScaledTerm]) -> Expr {
    let add = |sum: Expr, (scale, term): &ScaledTerm| match scale {
        1 if sum == Expr::ZERO => term.clone(),
        1 => sum.arithmetic(Arithmetic::Add, term.clone()),
        -1 => sum.arithmetic(Arithmetic::Subtract, term.clone()),
        _ => sum.arithmetic(Arithmetic::Add, product(&[Expr::Constant(Value::Int(*scale)), term.clone()])),
    };
    terms.iter().fold(Expr::ZERO, add)
}

pub fn negated(number: &Expr) -> Expr {
    total(&[(-1, number.clone())])
}

/// Takes a number apart for as long as it ties the two cells.
pub fn factors(number: &Expr) -> Vec<Expr> {
    match number {
        Expr::Arithmetic(Arithmetic::Multiply, both, _) if ties(number) => both.iter().flat_map(factors).collect(),
        _ => vec![number.clone()],
    }
}

pub fn product(factors: &[Expr]) -> Expr {
    factors.iter().cloned().reduce(|one, other| one.arithmetic(Arithmetic::Multiply, other)).unwrap_or(Expr::ONE)
}

/// A number that is one of two others.
pub struct EitherNumber {
    /// It holds where the number is the first.
    pub condition: Expr,
    pub values: [Expr; 2],
    /// Whether it is always the greater, or always the less.
    pub is_greater: Option<bool>,
}

impl EitherNumber {
    pub fn of(number: &Expr) -> Option<Self> {
        let extreme = |[first, second]: [&Expr; 2], rival: &Expr, is_greater: bool| {
            let comparison = if is_greater { Comparison::AtLeast } else { Comparison::AtMost };
            let condition = first.clone().compare(comparison, rival.clone());
            Self { condition, values: [first.clone(), second.clone()], is_greater: Some(is_greater) }
        };
        Some(match (number, number.operands()) {
            (Expr::Call(Function::Abs, ..), [inner]) => extreme([inner, &negated(inner)], &Expr::ZERO, true),
            (Expr::Call(Function::Max, ..), [one, other]) => extreme([one, other], other, true),
            (Expr::Call(Function::Min, ..), [one, other]) => extreme([one, other], other, false),
            (Expr::If(_), [condition, then, otherwise]) => {
                Self { condition: condition.clone(), values: [then.clone(), otherwise.clone()], is_greater: None }
            }
            _ => return None,
        })
    }
}
