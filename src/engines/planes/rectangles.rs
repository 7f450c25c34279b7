//! A count or a sum over a rectangle, from four numbers in a table.
//!
//! The table holds, for each cell, the total of all the cells that are neither below it nor to its right. Making it takes
//! a pass over the board, so that is put off until the windows have covered the board a few times.

use std::cell::Cell;

use super::print::number_cells;
use super::{Attempt, Halt, NO_LANE, keep, speculate};
use crate::base::bits::Buffer;
use crate::language::rules::{Aggregate, Expr, Fingerprint, Fold, Needs, Value};
use crate::meaning::Scene;

/// How many times the windows may cover the board before the table is made.
const COVERINGS: u64 = 2;

/// The first and the last row, and likewise the columns. It may be empty.
type Rectangle = [i64; 4];

/// What each cell adds to any rectangle that holds it.
pub struct Summand {
    amount: Expr,
    id: Fingerprint,
    /// Whether the function asks only if the total is 0.
    is_test: bool,
}

/// How many cells the windows have visited in a scene.
#[derive(Default)]
struct AreaVisited(Cell<u64>);

/// By place. The top and the left of the rim hold 0.
struct CornerSums(Buffer<i64>);

impl Summand {
    /// `conditions` is what A says beyond its rectangle. `None` if a cell's share depends on the enclosing cell.
    pub fn of(aggregate: &Aggregate, conditions: &[Expr]) -> Option<Self> {
        let (body, one) = (aggregate.body.clone(), Expr::Constant(Value::Int(1)));
        let (counts, amount) = match aggregate.fold {
            Fold::Sum => (Expr::TRUE, body),
            Fold::Count | Fold::No => (body, one),
            Fold::All => (Expr::Not(Box::new(body)), one),
            Fold::Min | Fold::Max | Fold::Product | Fold::Distinct | Fold::List | Fold::Runs => return None,
        };
        let counts = conditions.iter().cloned().chain([counts]).fold(Expr::TRUE, Expr::and);
        let amount = Expr::If(Box::new([counts, amount, Expr::ZERO]));
        let varies = Needs::ENCLOSING | Needs::HEADING | Needs::REGISTERS;
        let stands_alone = aggregate.each.is_none() && !amount.needs().any(varies);
        let is_test = matches!(aggregate.fold, Fold::No | Fold::All);
        stands_alone.then(|| Self { id: Fingerprint::of(&amount), amount, is_test })
    }

    /// The function's value for each rectangle, unless it is cheaper or safer to visit their cells.
    pub fn totals(
        &self,
        scene: &Scene,
        rectangles: impl Iterator<Item = Rectangle> + Clone,
    ) -> Attempt<Option<Vec<i64>>> {
        let shape = scene.problem.shape;
        let area = |[top, bottom, left, right]: Rectangle| (bottom + 1 - top).max(0) * (right + 1 - left).max(0);
        let visited = speculate(scene.keep(self.id, || Ok(AreaVisited::default())))?;
        visited.0.set(visited.0.get().saturating_add(rectangles.clone().map(area).sum::<i64>() as u64));
        if visited.0.get() <= COVERINGS * shape.cell_count() as u64 {
            return Ok(None);
        }
        let sums = match keep(scene, self.id, || self.corner_sums(scene)) {
            // The cell that is at fault may lie in no window.
            Err(Halt::Declined(_) | Halt::Unrelated) => return Ok(None),
            sums => sums?,
        };
        let up_to = |row: i64, col: i64| sums.0[shape.place(row as usize, col as usize).index()];
        let total = |rectangle @ [top, bottom, left, right]: Rectangle| match area(rectangle) {
            0 => 0,
            _ => up_to(bottom, right) - up_to(top - 1, right) - (up_to(bottom, left - 1) - up_to(top - 1, left - 1)),
        };
        Ok(Some(rectangles.map(total).map(|total| if self.is_test { (total == 0).into() } else { total }).collect()))
    }

    fn corner_sums(&self, scene: &Scene) -> Attempt<CornerSums> {
        let shape = scene.problem.shape;
        // No sum of such amounts overflows, in any order.
        let largest = i64::MAX as u64 / 2 / shape.cell_count() as u64;
        let (amounts, mut sums) = (number_cells(scene, &self.amount)?, Buffer::modest(shape.place_count()));
        for row in 1..=shape.rows {
            let mut along_row = 0;
            for col in 1..=shape.cols {
                let cell = shape.place(row, col);
                along_row += amounts.get(cell).filter(|amount| amount.unsigned_abs() <= largest).ok_or(NO_LANE)?;
                sums[cell.index()] = sums[cell.index() - shape.stride()] + along_row;
            }
        }
        Ok(CornerSums(sums))
    }
}
