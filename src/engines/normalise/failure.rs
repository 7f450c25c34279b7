//! Which expressions may end in an error. A rewrite must neither hide one nor bring one about.

use super::as_aggregate;
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr, Fold, Function, Needs, Value};

/// Whether no part of an expression can overflow, divide by zero or lack an item.
pub fn cannot_fail(expr: &Expr) -> bool {
    all_parts(expr, |part| match part {
        Expr::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, both, _) => {
            matches!(both[1], Expr::Constant(Value::Int(1..)))
        }
        Expr::Arithmetic(..) | Expr::Call(..) => all_parts(part, stays_small),
        _ => !as_aggregate(part).is_some_and(|own| matches!(own.fold, Fold::Sum | Fold::Product)),
    })
}

/// Whether a function may pass over a cell on which one of its conditions is an error. Another spelling might not.
pub fn may_excuse_errors(aggregate: &Aggregate) -> bool {
    // A body that is one condition has no other part to rule its cell out.
    let is_one_condition = || all_parts(&aggregate.body, |part| !matches!(part, Expr::And(_) | Expr::If(_)));
    aggregate.inner_needs().any(Needs::ENCLOSING)
        && !(cannot_fail(&aggregate.among) && (is_one_condition() || cannot_fail(&aggregate.body)))
}

/// Sums of coordinates and short constants come nowhere near an overflow.
fn stays_small(part: &Expr) -> bool {
    match part {
        Expr::Constant(Value::Int(number)) => i32::try_from(*number).is_ok(),
        Expr::Atom(atom) => matches!(atom, Atom::Row | Atom::Col | Atom::Rows | Atom::Cols),
        Expr::Arithmetic(operation, ..) => matches!(operation, Arithmetic::Add | Arithmetic::Subtract),
        Expr::Call(function, ..) => *function == Function::Abs,
        _ => matches!(part, Expr::Elsewhere(_)),
    }
}

fn all_parts(expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
    let mut do_all_pass = true;
    expr.walk(&mut |part| do_all_pass &= test(part));
    do_all_pass
}
