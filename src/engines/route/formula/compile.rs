//! From an expression to operations.

use std::cell::{Cell, RefCell};

use super::{FormulaOp, OtherCell, PlaceValues, RampAxis, Way, encode};
use crate::language::rules::{
    Aggregate, Atom, Comparison, Elsewhere, Expr, Fingerprint, Fold, Function, Locator, Needs, Type,
};
use crate::meaning::{At, Scene};

/// Whether an expression has one value wherever the parts of the viewpoint in `these` are the same.
fn follows_from(expr: &Expr, these: Needs) -> bool {
    !expr.needs().any(Needs::VIEWPOINT.without(these))
}

pub(super) fn compile(scene: &Scene, expr: &Expr) -> FormulaOp {
    let plain = || FormulaOp::Plain(Box::new(expr.clone()));
    let value_at = |at| encode(scene, &scene.value_at(expr, at).ok()?);
    if follows_from(expr, Needs::NOTHING) {
        return value_at(At::NOWHERE).map_or_else(plain, FormulaOp::Constant);
    }
    if follows_from(expr, Needs::TILE) {
        // The rim has no entry, since each of its places has a value of its own.
        let mut values = vec![None; scene.counts.len()];
        scene.present_tiles().for_each(|tile| values[usize::from(tile)] = value_at(At::tile(tile)));
        return FormulaOp::ByTile(values, Box::new(plain()));
    }
    operation(scene, expr).unwrap_or_else(|| kept(scene, expr, plain()))
}

/// The operation for an expression's outermost part, unless that is better left to the scene.
fn operation(scene: &Scene, expr: &Expr) -> Option<FormulaOp> {
    let one = |inner: &Expr| Box::new(compile(scene, inner));
    let two = |both: &[Expr]| Box::new([compile(scene, &both[0]), compile(scene, &both[1])]);
    Some(match expr {
        Expr::Atom(Atom::Row) => FormulaOp::Coordinate(RampAxis::Rows),
        Expr::Atom(Atom::Col) => FormulaOp::Coordinate(RampAxis::Cols),
        Expr::Atom(Atom::Heading) => FormulaOp::Heading,
        Expr::Atom(Atom::Register(register)) => FormulaOp::Register(scene.problem.registers[*register]),
        Expr::Member(number, set) => FormulaOp::Member(one(number), scene.problem.registers[*set]),
        Expr::Not(inner) => FormulaOp::Not(one(inner)),
        Expr::And(both) => FormulaOp::And(two(&both[..])),
        Expr::Or(both) => FormulaOp::Or(two(&both[..])),
        Expr::Compare(comparison, both) => {
            // The numbers of symbols are not in their order, and lists have none.
            let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
            let sort = scene.problem.puzzle.sort_of(&both[0]);
            (sort == Type::Number || is_equality && !matches!(sort, Type::List(_))).then_some(())?;
            FormulaOp::Compare(*comparison, two(&both[..]))
        }
        Expr::Arithmetic(operator, both, _) => FormulaOp::Arithmetic(*operator, two(&both[..])),
        Expr::If(parts) => FormulaOp::If(Box::new(parts.each_ref().map(|part| compile(scene, part)))),
        Expr::Call(Function::Abs, arguments, _) => FormulaOp::Abs(one(&arguments[0])),
        Expr::Call(Function::Min, arguments, _) => FormulaOp::Min(two(arguments)),
        Expr::Call(Function::Max, arguments, _) => FormulaOp::Max(two(arguments)),
        _ if follows_from(expr, Needs::CELL) => return None,
        Expr::Elsewhere(there) => elsewhere(scene, expr, there)?,
        Expr::Aggregate(aggregate) => kept(scene, expr, count(scene, aggregate)?),
        _ => return None,
    })
}

/// Keeps the values of a slow operation, if few things tell them apart.
fn kept(scene: &Scene, expr: &Expr, slow: FormulaOp) -> FormulaOp {
    if follows_from(expr, Needs::REGISTERS) {
        return FormulaOp::ByRegisters(RefCell::default(), Box::new(slow));
    }
    let table = || {
        let places = scene.problem.shape.place_count();
        scene.problem.watch.afford(places * size_of::<u32>())?;
        Ok(PlaceValues(vec![Cell::new(0); places]))
    };
    match follows_from(expr, Needs::CELL).then(|| scene.keep(Fingerprint::of(expr), table)) {
        Some(Ok(values)) => FormulaOp::ByPlace(values, Box::new(slow)),
        _ => slow,
    }
}

fn elsewhere(scene: &Scene, whole: &Expr, Elsewhere { place, inner, .. }: &Elsewhere) -> Option<FormulaOp> {
    let way = match place {
        Locator::Outer => return Some(FormulaOp::Outer(Box::new(compile(scene, inner)))),
        Locator::Step { heading, keeps_heading } => {
            Way::Step { heading: compile(scene, heading), keeps_heading: *keeps_heading }
        }
        Locator::Pair(both) => Way::Pair(both.each_ref().map(|number| compile(scene, number))),
        Locator::End(_) => return None,
    };
    let reads_registers = whole.needs().any(Needs::REGISTERS);
    let whole = FormulaOp::Plain(Box::new(whole.clone()));
    Some(FormulaOp::Elsewhere(Box::new(OtherCell { way, inner: compile(scene, inner), whole, reads_registers })))
}

/// A `count`, an `all` or a `no` over the board. The cells that may take part are listed once.
fn count(scene: &Scene, aggregate: &Aggregate) -> Option<FormulaOp> {
    let counted = match aggregate.fold {
        _ if !aggregate.is_over_board() => return None,
        Fold::Count | Fold::No => aggregate.body.clone(),
        Fold::All => Expr::Not(Box::new(aggregate.body.clone())),
        _ => return None,
    };
    let (fixed, varying): (Vec<_>, Vec<_>) =
        aggregate.among.conjuncts().into_iter().cloned().partition(|part| follows_from(part, Needs::CELL));
    let cells = scene.instruments.list(scene, &fixed.into_iter().fold(Expr::TRUE, Expr::and)).ok()?;
    let condition = varying.into_iter().fold(Expr::TRUE, Expr::and).and(counted);
    let count = FormulaOp::Count(cells, Box::new(compile(scene, &condition)));
    Some(match aggregate.fold == Fold::Count {
        true => count,
        false => FormulaOp::Compare(Comparison::Equal, Box::new([count, FormulaOp::Constant(0)])),
    })
}
