//! A function that sees the enclosing cell only through how far away it is, such as the distance to the nearest tree.
//!
//! What it makes of each offset is its *stencil*, which is the same from every cell. That is worked out once, by standing
//! in each corner of the board in turn. A lane then takes a few look-ups for each row, and none for each cell:
//! [`nearest`] finds the extremes of a stencil that rises with the distance, and [`sums`] adds up one that is made of
//! straight pieces. An extreme of the cells' own values is taken over the rectangles that the stencil covers.

mod nearest;
mod sums;
mod table;

use std::rc::Rc;

use self::nearest::NearestCells;
use self::sums::StencilSums;
use self::table::Stencil;
use super::bounds::{Bounds, INFINITE};
use super::compile::Compiler;
use super::graph::{LaneTask, NodeId};
use super::print::number_cells;
use super::rectangles::{CellShare, Rectangle, SquareMinima, value_of};
use super::scope::{Scope, Standing};
use super::totals::result_bounds;
use super::{Attempt, Halt, NO_LANE, keep};
use crate::engines::cell_range::is_of_offset;
use crate::language::rules::{Aggregate, Arithmetic, Expr, Fold, Needs, Value};
use crate::meaning::Scene;

/// With no more cells to visit than this, each lane is quicker to visit them.
const FEW_CELLS: usize = 24;
const INFINITY: Expr = Expr::Constant(Value::Infinite);

/// A function, taken apart.
pub struct StencilParts {
    /// What a cell brings by itself, as a [`CellShare`].
    amount: Expr,
    /// What its offset brings. It takes no part where that is infinite.
    weight: Expr,
    fold: Fold,
    /// Whether an extreme is of the weights, and not of the amounts.
    is_of_weights: bool,
}

/// Its arguments are the row and the column of the enclosing cell.
struct StencilTask {
    fold: Fold,
    tables: StencilTables,
    bounds: Bounds,
}

enum StencilTables {
    Nearest(NearestCells),
    Sums(StencilSums),
    /// The rectangles are offsets.
    Extremes(SquareMinima, Vec<Rectangle>),
}

/// Whether an expression of the offset has some part that could make it infinite.
fn may_be_infinite(expr: &Expr) -> bool {
    match expr.needs().any(Needs::VIEWPOINT) {
        true => expr.parts().any(may_be_infinite),
        false => !expr.needs().within(Needs::HEADER) || *expr == INFINITY || expr.parts().any(may_be_infinite),
    }
}

impl StencilParts {
    /// `own` is what A says of the cell visited alone, and `mixed` all else that it says of that cell.
    pub fn of(aggregate: &Aggregate, own: Expr, mixed: Expr) -> Option<Self> {
        (aggregate.each.is_none() && !aggregate.visits_rim && is_of_offset(&mixed)).then_some(())?;
        let (body, one) = (&aggregate.body, &Expr::Constant(Value::Int(1)));
        let is_of_weights = matches!(aggregate.fold, Fold::Min | Fold::Max | Fold::Sum) && is_of_offset(body);
        let (fold, amount, weight) = match (aggregate.fold, body, body.operands()) {
            _ if is_of_weights => (Fold::Sum, one, body),
            (Fold::Sum, Expr::Arithmetic(Arithmetic::Multiply, ..), [amount, weight] | [weight, amount])
                if is_of_offset(weight) =>
            {
                (Fold::Sum, amount, weight)
            }
            (fold, ..) => (fold, body, one),
        };
        let amount = CellShare::of(&Aggregate { fold, body: amount.clone(), ..aggregate.clone() }, &[own])?.amount;
        // An infinite weight would be taken for a cell that is left out, which only `min` cannot tell apart.
        (aggregate.fold == Fold::Min || !may_be_infinite(weight)).then_some(())?;
        let weight = Expr::If(Box::new([mixed, weight.clone(), INFINITY]));
        Some(Self { amount, weight, fold: aggregate.fold, is_of_weights })
    }

    fn task(&self, scene: &Scene) -> Attempt<StencilTask> {
        let (fold, amounts) = (self.fold, number_cells(scene, &self.amount)?);
        let is_extreme = matches!(fold, Fold::Min | Fold::Max);
        let absent = if is_extreme && !self.is_of_weights { None } else { Some(0) };
        let cells = scene.problem.shape.cells().filter(|&cell| amounts.get(cell) != absent).count();
        (cells > FEW_CELLS).then_some(()).ok_or(NO_LANE)?;
        let stencil = Stencil::new(scene, &self.weight)?;
        let (tables, bounds) = if !is_extreme {
            let sums = StencilSums::new(&stencil, &amounts, cells).ok_or(NO_LANE)?;
            let bounds = if matches!(fold, Fold::All | Fold::No) { Bounds::CONDITION } else { sums.bounds };
            (StencilTables::Sums(sums), bounds)
        } else if self.is_of_weights {
            let bounds = result_bounds(fold, stencil.bounds, cells);
            (StencilTables::Nearest(NearestCells::new(stencil, &amounts, fold == Fold::Max).ok_or(NO_LANE)?), bounds)
        } else {
            let rectangles = stencil.rectangles(cells).ok_or(NO_LANE)?;
            let values = amounts.iter().map(|amount| value_of(fold, amount.unwrap_or(INFINITE)));
            (StencilTables::Extremes(SquareMinima::new(scene, &amounts)?, rectangles), Bounds::of(values))
        };
        Ok(StencilTask { fold, tables, bounds })
    }
}

impl LaneTask for Rc<StencilTask> {
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], _: usize) -> Attempt<Vec<i64>> {
        let (rows, cols) = (scene.problem.shape.rows as i64, scene.problem.shape.cols as i64);
        let value = |(&row, &col): (&i64, &i64)| {
            scene.problem.watch.spend(rows as usize / 8 + 1)?;
            let total = match &self.tables {
                StencilTables::Nearest(cells) => cells.least_from(row as usize, col as usize),
                StencilTables::Sums(sums) => sums.total_from(row, col),
                StencilTables::Extremes(minima, rectangles) => {
                    rectangles.iter().try_fold(INFINITE, |least, [top, bottom, left, right]| {
                        let clipped = [
                            (row + top).max(1),
                            (row + bottom).min(rows),
                            (col + left).max(1),
                            (col + right).min(cols),
                        ];
                        Attempt::Ok(least.min(minima.least(scene, clipped)?))
                    })?
                }
            };
            Ok(value_of(self.fold, total))
        };
        arguments[0].iter().zip(&arguments[1]).map(value).collect()
    }
}

impl Compiler<'_> {
    /// A function's value by its stencil, unless that is of no help.
    pub fn over_stencil(
        &mut self,
        aggregate: &Aggregate,
        parts: Option<&StencilParts>,
        outer: &Scope,
        needed: NodeId,
    ) -> Attempt<Option<NodeId>> {
        let Some(parts) = parts.filter(|_| outer.standing == Standing::Cell) else { return Ok(None) };
        let task = match keep(self.scene, aggregate.id, || parts.task(self.scene)) {
            Err(Halt::Declined(_) | Halt::Unrelated) => return Ok(None),
            task => task?,
        };
        let (position, bounds) = (self.position(outer), task.bounds);
        Ok(Some(self.graph.task(task, needed, &position, bounds)))
    }
}
