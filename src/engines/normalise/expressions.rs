//! The normal form of an expression.
//!
//! Each rule here keeps the value, and evaluates all that can fail where and when the original would.
//!
//! | Written | Normal form |
//! |---|---|
//! | `3 > X`, `not (X >= 3)` | `X < 3` |
//! | `C == true`, `not not C`, `if C then true else false` | `C` |
//! | `distance < infinite`, `routes > 0` | `finishes` |
//! | `sum(A: 1)`, `sum(A: if B then 1 else 0)` | `count(A)`, `count(A: B)` |
//! | `count(A: B) == 0`, `no(A and B)`, `all(A: not B)` | `no(A: B)` |
//! | `no(A: not B)`, `count(A: B) == count(A)` | `all(A: B)` |
//! | `no(A: X != Y)`, `no(A: X > 3)` | `all(A: X == Y)`, `all(A: X <= 3)` |
//! | `count(A) >= 1`, `not no(A)` | `count(A) > 0` |
//! | `max(A: N) <= 3`, `min(A: N) >= 3` | `all(A: N <= 3)`, `all(A: N >= 3)` |
//! | `count(each region(A)) <= 1`, `max(region(A)) <= 1` | `connected(A)` |

use std::borrow::Cow;
use std::ops::Not;

use super::failure::may_excuse_errors;
use super::{as_aggregate, set_objective};
use crate::language::rules::{
    Aggregate, Arguments, Arithmetic, Atom, Comparison, Condition, Connected, Connection, Expr, Fold, Goal, Measure,
    Needs, Origin, Range, Type, Value,
};
use crate::meaning::{At, Problem};

/// With costs below this, no route's total overflows.
const SMALL_COST: i64 = 1 << 31;

pub fn rewrite_goal(problem: &Problem, goal: &mut Cow<Goal>) {
    let mut is_normal = true;
    for (expr, _) in goal.expressions() {
        expr.walk(&mut |part| is_normal &= rewritten(problem, part).is_none());
    }
    if is_normal {
        return;
    }
    let goal = goal.to_mut();
    for Condition { expr, span } in std::mem::take(&mut goal.conditions) {
        for part in normal(problem, &expr).conjuncts() {
            if goal.conditions.iter().all(|earlier| earlier.expr != *part) {
                goal.conditions.push(Condition { expr: part.clone(), span });
            }
        }
    }
    if let Some(objective) = goal.question.objective().map(|objective| normal(problem, objective)) {
        set_objective(goal, objective);
    }
}

fn normal(problem: &Problem, expr: &Expr) -> Expr {
    let inside_normal = expr.with_parts(&mut |part| normal(problem, part));
    // `down.(up.X)` looks at X from off the board, and `down.(up.X == true)` is simply false there.
    let is_false_off_board = |expr: &Expr| matches!(expr, Expr::Elsewhere(own) if own.is_false_off_board());
    if is_false_off_board(expr) != is_false_off_board(&inside_normal) {
        return expr.clone();
    }
    rewritten(problem, &inside_normal).map_or(inside_normal, |next| normal(problem, &next))
}

/// What the first rule that applies to the top of an expression makes of it.
fn rewritten(problem: &Problem, expr: &Expr) -> Option<Expr> {
    match expr {
        _ if expr.operands().iter().chain([expr]).filter_map(as_aggregate).any(may_excuse_errors) => None,
        Expr::Not(inner) => negation(inner),
        Expr::If(parts) => choice(parts),
        Expr::Compare(comparison, both) => compared(problem, *comparison, both),
        Expr::Aggregate(aggregate) => folded(aggregate),
        Expr::Constant(_) | Expr::Atom(_) | Expr::And(_) | Expr::Or(_) | Expr::Arithmetic(..) => None,
        Expr::Call(..) | Expr::Member(..) | Expr::Has(_) => None,
        Expr::Elsewhere(_) | Expr::Connection(_) | Expr::AtFinish(_) => None,
    }
}

/// `not inner`, without the `not`.
fn negation(inner: &Expr) -> Option<Expr> {
    if let Expr::Not(condition) = inner {
        // A bare `adjacent` among a function's conditions would give its cells a heading.
        return (!has_adjacency(condition)).then(|| Expr::clone(condition));
    }
    if let Expr::Compare(comparison, both) = inner {
        return Some(Expr::Compare(comparison.negated(), both.clone()));
    }
    if let Expr::Or(both) = inner {
        // Only about the whole board, where it lets a condition split in two.
        let is_whole = !inner.needs().any(Needs::VIEWPOINT);
        return is_whole.then(|| Expr::And(Box::new(both.clone().map(Expr::not))));
    }
    let aggregate = as_aggregate(inner).filter(|aggregate| matches!(aggregate.fold, Fold::No | Fold::All))?;
    let body = if aggregate.fold == Fold::No { aggregate.body.clone() } else { Expr::not(aggregate.body.clone()) };
    Some(Expr::compare(refolded(aggregate, Fold::Count, body), Comparison::Greater, Expr::ZERO))
}

fn has_adjacency(condition: &Expr) -> bool {
    condition.mentions(&Atom::is_adjacency)
}

/// An `if` whose first branch is `true`, or whose second is `false`, as a condition.
fn choice([condition, then, otherwise]: &[Expr; 3]) -> Option<Expr> {
    let is = |expr: &Expr, truth| matches!(expr, Expr::Constant(Value::Bool(own)) if *own == truth);
    (!has_adjacency(condition) && !has_adjacency(then)).then_some(())?;
    if is(otherwise, false) {
        return Some(condition.clone().and(then.clone()));
    }
    is(then, true).then(|| Expr::Or(Box::new([condition.clone(), otherwise.clone()])))
}

/// A comparison, in normal form.
fn compared(problem: &Problem, comparison: Comparison, both: &[Expr; 2]) -> Option<Expr> {
    use Comparison::{Equal, Unequal};
    match both {
        [Expr::Constant(_), Expr::Constant(_)] => None,
        [constant @ Expr::Constant(_), other] => {
            Some(Expr::compare(other.clone(), comparison.mirrored(), constant.clone()))
        }
        [condition, Expr::Constant(Value::Bool(truth))] => {
            let is_plain = matches!(comparison, Equal | Unequal) && !has_adjacency(condition);
            is_plain
                .then(|| if *truth == (comparison == Equal) { condition.clone() } else { Expr::not(condition.clone()) })
        }
        [Expr::Atom(Atom::Measure(measure)), Expr::Constant(bound)] => {
            as_finishes(problem, *measure, comparison, bound)
        }
        [Expr::Aggregate(aggregate), Expr::Constant(bound)] => bounded(aggregate, comparison, bound),
        [left, right] => {
            let (left, right) = (as_aggregate(left)?, as_aggregate(right)?);
            (comparison == Equal).then(|| as_all(left, right).or_else(|| as_all(right, left)))?
        }
    }
}

/// For a comparison of a count with a bound: true if it says "some", and false if it says "none".
fn says_some(comparison: Comparison, bound: &Value) -> Option<bool> {
    let holds = |count| comparison.accepts(Value::Int(count).cmp(bound));
    (matches!(bound, Value::Int(0 | 1)) && holds(0) != holds(1) && holds(1) == holds(2)).then(|| holds(1))
}

/// A comparison of a measure that only asks whether there is a route.
fn as_finishes(problem: &Problem, measure: Measure, comparison: Comparison, bound: &Value) -> Option<Expr> {
    let holds = |value: Value| comparison.accepts(value.cmp(bound));
    let is_finite_with_route = matches!(measure, Measure::Distance | Measure::Length | Measure::Bottleneck);
    let says_finishes = if matches!(measure, Measure::Routes | Measure::BestRoutes) {
        says_some(comparison, bound)?
    } else if is_finite_with_route && *bound == Value::Infinite {
        Some(holds(Value::Int(0))).filter(|&when_finite| when_finite != holds(Value::Infinite))?
    } else {
        return None;
    };
    (measure == Measure::Routes || has_small_costs(problem)).then_some(())?;
    let finishes = Expr::Atom(Atom::Measure(Measure::Finishes));
    Some(if says_finishes { finishes } else { Expr::not(finishes) })
}

/// Whether `distance` cannot overflow. That would be an error which `finishes` does not meet.
fn has_small_costs(problem: &Problem) -> bool {
    let scene = problem.as_read();
    let is_small =
        |cost: &Expr, tile| scene.value_at(cost, At::tile(tile)).is_ok_and(|cost| cost < Value::Int(SMALL_COST));
    problem.rules.start.is_some()
        && problem.rules.terms().filter_map(|terms| terms.cost.as_ref()).all(|cost| {
            cost.needs().within(Needs::TILE | Needs::PIECES | Needs::HEADER)
                && problem.possible_tiles().all(|tile| is_small(cost, tile))
        })
}

/// A function over cells, compared with a constant.
fn bounded(aggregate: &Aggregate, comparison: Comparison, bound: &Value) -> Option<Expr> {
    let holds = |number| comparison.accepts(Value::Int(number).cmp(bound));
    if let Some(regions) = counted_regions(aggregate)
        && matches!(bound, Value::Int(1 | 2))
        && holds(1)
        && !holds(2)
        && !holds(3)
    {
        let Connection { among, step, span, .. } = regions.clone();
        let connected = Connection::new(Connected::IsOne, among.clone(), step, span).into();
        let cells = Arguments { range: Range::Board, among, each: None, body: Expr::TRUE };
        let some = Expr::compare(
            Aggregate::new(Fold::Count, cells, Type::Number, span).into(),
            Comparison::Greater,
            Expr::ZERO,
        );
        return Some(if holds(0) { connected } else { Expr::and(connected, some) });
    }
    let body = aggregate.body.clone();
    if aggregate.fold == Fold::Count {
        return match says_some(comparison, bound)? {
            true => (comparison != Comparison::Greater)
                .then(|| Expr::compare(aggregate.clone().into(), Comparison::Greater, Expr::ZERO)),
            false => Some(refolded(aggregate, Fold::No, body)),
        };
    }
    // Over no cells `all` is true, `max` is 0 and `min` is infinite.
    let is_for_all = match comparison {
        Comparison::Less | Comparison::AtMost => aggregate.fold == Fold::Max && holds(0),
        Comparison::Greater | Comparison::AtLeast => aggregate.fold == Fold::Min && *bound != Value::Infinite,
        Comparison::Equal | Comparison::Unequal => false,
    };
    (is_for_all && !body.can_be_missing())
        .then(|| refolded(aggregate, Fold::All, Expr::compare(body, comparison, Expr::Constant(bound.clone()))))
}

/// The `region` whose number of regions this is.
fn counted_regions(aggregate: &Aggregate) -> Option<&Connection> {
    let counted = match &aggregate.each {
        Some(key) => (aggregate.fold == Fold::Count && aggregate.body == Expr::TRUE).then_some(key)?,
        None => (aggregate.fold == Fold::Max).then_some(&aggregate.body)?,
    };
    let Expr::Connection(regions) = counted else { return None };
    let is_whole_board = aggregate.range == Range::Board && aggregate.among == Expr::TRUE;
    (is_whole_board && regions.kind == Connected::Region && !regions.among.mentions_rim()).then_some(regions)
}

/// `count(A: B) == count(A)`, as `all(A: B)`.
fn as_all(some: &Aggregate, every: &Aggregate) -> Option<Expr> {
    let are_counts = some.fold == Fold::Count && every.fold == Fold::Count && every.body == Expr::TRUE;
    let are_alike = (&some.range, &some.each, some.visits_rim) == (&every.range, &every.each, every.visits_rim);
    (are_counts && are_alike).then_some(())?;
    if some.among == every.among {
        return Some(refolded(every, Fold::All, some.body.clone()));
    }
    let (among, body) = split(some)?;
    (*among == every.among).then(|| refolded(every, Fold::All, body.clone()))
}

/// The A and the B of a function written `(A and B)`, where `(A: B)` would mean the same.
fn split(aggregate: &Aggregate) -> Option<(&Expr, &Expr)> {
    let Expr::And(both) = &aggregate.among else { return None };
    let is_whole = aggregate.body == Expr::TRUE && aggregate.each.is_none() && aggregate.range == Range::Board;
    is_whole.then_some((&both[0], &both[1]))
}

/// A function over cells, in normal form.
fn folded(aggregate: &Aggregate) -> Option<Expr> {
    if let (Fold::No | Fold::All, Expr::Not(body)) = (aggregate.fold, &aggregate.body) {
        let fold = if aggregate.fold == Fold::No { Fold::All } else { Fold::No };
        return Some(refolded(aggregate, fold, Expr::clone(body)));
    }
    // A comparison with 0 is left alone, since that is how `any` is written out.
    if let (Fold::No, Expr::Compare(comparison, both)) = (aggregate.fold, &aggregate.body)
        && (*comparison == Comparison::Unequal
            || matches!(comparison, Comparison::Less | Comparison::Greater) && both[1] != Expr::ZERO)
    {
        return Some(refolded(aggregate, Fold::All, negation(&aggregate.body)?));
    }
    if let (Fold::No, Some((among, body))) = (aggregate.fold, split(aggregate)) {
        return Some(refolded(&Aggregate { among: among.clone(), ..aggregate.clone() }, Fold::No, body.clone()));
    }
    (aggregate.fold == Fold::Sum).then_some(())?;
    let (counted, amount) = if let Expr::If(parts) = &aggregate.body {
        match &**parts {
            [condition, amount, Expr::Constant(Value::Int(0))] => (condition.clone(), amount),
            [condition, Expr::Constant(Value::Int(0)), amount] => (Expr::not(condition.clone()), amount),
            [..] => return None,
        }
    } else {
        (Expr::TRUE, &aggregate.body)
    };
    let Expr::Constant(Value::Int(factor)) = amount else { return None };
    let count = refolded(aggregate, Fold::Count, counted);
    let scaled =
        |count| Expr::Arithmetic(Arithmetic::Multiply, Box::new([amount.clone(), count]), Origin(aggregate.span));
    Some(if *factor == 1 { count } else { scaled(count) })
}

/// Another function over the same cells.
fn refolded(aggregate: &Aggregate, fold: Fold, body: Expr) -> Expr {
    let range = if aggregate.range == Range::Neighbours { Range::Board } else { aggregate.range.clone() };
    let arguments = Arguments { range, among: aggregate.among.clone(), each: aggregate.each.clone(), body };
    let sort = if fold == Fold::Count { Type::Number } else { Type::Condition };
    Aggregate::new(fold, arguments, sort, aggregate.span).into()
}
