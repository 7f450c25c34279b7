//! Refusing a board that the puzzle has no meaning for.

use std::collections::BTreeSet;

use crate::base::bits::Plane;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Place;
use crate::base::watch::Watch;
use crate::engines::plan::Plan;
use crate::language::rules::{Aggregate, Condition, Expr, Fold, Puzzle, RIM};
use crate::meaning::board::Board;
use crate::meaning::reference::each_member;
use crate::meaning::{At, Problem, Scene};

pub fn check_expectations(puzzle: &Puzzle, board: &Board, watch: &Watch) -> Result<()> {
    if puzzle.expectations.is_empty() {
        return Ok(());
    }
    let plan = Plan::default();
    let problem = Problem::of_input(puzzle, puzzle.goal_for_input(), board, watch, &plan);
    let scene = problem.as_read();
    for expectation in &puzzle.expectations {
        if !scene.holds_at(&expectation.condition.expr, At::NOWHERE)? {
            let message =
                expectation.message.as_ref().map(|message| super::print::fill(message, &scene)).transpose()?;
            let standard = || format!("the board does not meet `{}`", puzzle.quote(expectation.condition.span));
            return Err(broken(&scene, &expectation.condition, message.unwrap_or_else(standard))?.into());
        }
    }
    Ok(())
}

/// The error for a condition that does not hold. It points at a cell that is to blame, if one is.
pub fn broken(scene: &Scene, condition: &Condition, message: String) -> Result<Diagnostic> {
    let Problem { puzzle, board, shape, .. } = scene.problem;
    let (cell, label) = culprit(scene, condition)?;
    let (line, _) = puzzle.source.position(condition.span.start);
    let hint = format!("line {line} of {} asks for `{}`", puzzle.source.name, puzzle.quote(condition.span));
    Ok(board.point_at(puzzle, cell.unwrap_or(shape.place(1, 1)), Diagnostic::error(message).hint(hint), &label))
}

/// The cell that is to blame for a condition that does not hold, if one is, and what to say there.
pub fn culprit(scene: &Scene, condition: &Condition) -> Result<(Option<Place>, String)> {
    let mut failing = &condition.expr;
    for conjunct in condition.expr.conjuncts() {
        failing = conjunct;
        if !scene.holds_at(conjunct, At::NOWHERE)? {
            break;
        }
    }
    match first_aggregate(failing).map(|aggregate| blame(scene, aggregate)) {
        // The condition may have guarded against evaluating that function.
        None | Some(Err(Error::Invalid(_))) => Ok((None, "the board starts here".to_owned())),
        Some(blamed) => blamed,
    }
}

pub fn first_aggregate(expr: &Expr) -> Option<&Aggregate> {
    if let Expr::Aggregate(aggregate) = expr {
        Some(aggregate)
    } else {
        expr.operands().iter().find_map(first_aggregate)
    }
}

/// The condition on the cells that break an `all` or a `no`, or that are counted or summed.
pub fn notable(aggregate: &Aggregate) -> Expr {
    let (among, body) = (aggregate.among.clone(), aggregate.body.clone());
    match aggregate.fold {
        Fold::All => Expr::And(Box::new([among, Expr::Not(Box::new(body))])),
        Fold::No | Fold::Count => Expr::And(Box::new([among, body])),
        Fold::Sum | Fold::Product | Fold::Min | Fold::Max | Fold::Distinct | Fold::List | Fold::Runs => among,
    }
}

/// The cells that [`notable`] stands for. For `distinct`, those that repeat an earlier value.
pub fn notable_cells(scene: &Scene, aggregate: &Aggregate) -> Result<Plane> {
    if aggregate.is_over_board() && aggregate.fold != Fold::Distinct {
        return scene.instruments.select(scene, &notable(aggregate));
    }
    let (mut cells, mut seen) = (Plane::empty(scene.problem.shape), BTreeSet::new());
    let (condition, is_had) = (notable(aggregate), aggregate.body.is_had());
    each_member(scene, aggregate, At::NOWHERE, &mut |at| {
        let is_notable = match aggregate.fold == Fold::Distinct {
            true => scene.holds_at(&is_had, at)? && !seen.insert(scene.value_at(&aggregate.body, at)?),
            false => scene.holds_at(&condition, at)?,
        };
        if is_notable && at.tile != RIM {
            cells.insert(at.place);
        }
        Ok(())
    })?;
    Ok(cells)
}

/// The first cell that breaks an `all` or a `no`, or the last one that is counted, and what to say.
fn blame(scene: &Scene, aggregate: &Aggregate) -> Result<(Option<Place>, String)> {
    let cells = notable_cells(scene, aggregate)?;
    let puzzle = scene.problem.puzzle;
    let value = puzzle.spell(&scene.value(&Expr::Aggregate(Box::new(aggregate.clone())))?);
    let quoted = puzzle.quote(aggregate.span);
    Ok(match (aggregate.fold, cells.iter().next()) {
        (Fold::All | Fold::No | Fold::Distinct, Some(first)) => (Some(first), format!("this cell breaks `{quoted}`")),
        (Fold::Count, Some(_)) => (cells.iter().last(), format!("with this cell, `{quoted}` is {value}")),
        (Fold::Count, None) if quoted.starts_with("any") => (None, format!("no cell meets `{quoted}`")),
        _ => (None, format!("on this board `{quoted}` is {value}")),
    })
}
