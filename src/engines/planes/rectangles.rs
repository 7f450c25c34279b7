//! A count, a sum or an extreme over a rectangle, from a few numbers in a table.
//!
//! For a sum the table holds, for each cell, the total of all the cells that are neither below it nor to its right. For
//! an extreme it holds that of each square whose side is a power of two, and a few of those cover any rectangle. Making
//! a table takes passes over the board, so that is put off until the windows have covered the board a few times.

use std::cell::{Cell, RefCell};

use super::bounds::INFINITE;
use super::print::number_cells;
use super::{Attempt, Halt, NO_LANE, keep, speculate};
use crate::base::bits::{Buffer, Numbers};
use crate::base::geometry::Shape;
use crate::language::rules::{Aggregate, Arithmetic, Comparison, Expr, Fingerprint, Fold, Needs, Origin, Value};
use crate::meaning::Scene;

/// How many times the windows may cover the board before the table is made.
const COVERINGS: u64 = 2;

/// The first and the last row, and likewise the columns. It may be empty.
pub type Rectangle = [i64; 4];

/// What each cell brings to any rectangle that holds it.
pub struct CellShare {
    /// The amounts are added up. For an extreme the least is taken, so those of `max` are negated.
    pub amount: Expr,
    id: Fingerprint,
    fold: Fold,
}

/// How many cells the windows have visited in a scene.
#[derive(Default)]
struct AreaVisited(Cell<u64>);

/// By place. The top and the left of the rim hold 0.
struct CornerSums(Buffer<i64>);

/// By power of two and place, the least amount in the square of that side whose top left corner is there.
/// Each size is made when it is first asked for.
pub struct SquareMinima {
    shape: Shape,
    by_size: RefCell<Vec<Buffer<i64>>>,
}

fn area([top, bottom, left, right]: Rectangle) -> i64 {
    (bottom + 1 - top).max(0) * (right + 1 - left).max(0)
}

/// A function's value, from the sum or the least of its amounts.
pub fn value_of(fold: Fold, total: i64) -> i64 {
    match fold {
        Fold::No | Fold::All => (total == 0).into(),
        Fold::Max if total == INFINITE => 0,
        Fold::Max => -total,
        _ => total,
    }
}

/// `0 - infinite` is `infinite`, which stands for no amount. So that gets the least number in its place.
fn negated(number: Expr) -> Expr {
    let is_infinite = Expr::Compare(Comparison::Equal, Box::new([number.clone(), Expr::Constant(Value::Infinite)]));
    let negated = Expr::Arithmetic(Arithmetic::Subtract, Box::new([Expr::ZERO, number]), Origin::default());
    Expr::If(Box::new([is_infinite, Expr::Constant(Value::Int(-INFINITE)), negated]))
}

impl CellShare {
    /// `conditions` is what A says beyond its rectangle. `None` if a cell's share depends on the enclosing cell.
    pub fn of(aggregate: &Aggregate, conditions: &[Expr]) -> Option<Self> {
        let (fold, body, one) = (aggregate.fold, aggregate.body.clone(), Expr::Constant(Value::Int(1)));
        let (counts, amount, otherwise) = match fold {
            Fold::Sum => (Expr::TRUE, body, Value::Int(0)),
            Fold::Count | Fold::No => (body, one, Value::Int(0)),
            Fold::All => (Expr::Not(Box::new(body)), one, Value::Int(0)),
            Fold::Min => (body.is_had(), body, Value::Infinite),
            Fold::Max => (body.is_had(), negated(body), Value::Infinite),
            Fold::Product | Fold::Distinct | Fold::List | Fold::Runs => return None,
        };
        let counts = Expr::all_of(conditions).and(counts);
        let amount = Expr::If(Box::new([counts, amount, Expr::Constant(otherwise)]));
        let varies = Needs::ENCLOSING | Needs::HEADING | Needs::REGISTERS;
        let stands_alone = aggregate.each.is_none() && !amount.needs().any(varies);
        stands_alone.then(|| Self { id: Fingerprint::of(&amount), amount, fold })
    }

    /// The function's value for each rectangle, unless it is cheaper or safer to visit their cells.
    pub fn values(
        &self,
        scene: &Scene,
        rectangles: impl Iterator<Item = Rectangle> + Clone,
    ) -> Attempt<Option<Vec<i64>>> {
        let shape = scene.problem.shape;
        let visited = speculate(scene.keep(self.id, || Ok(AreaVisited::default())))?;
        visited.0.set(visited.0.get().saturating_add(rectangles.clone().map(area).sum::<i64>() as u64));
        if visited.0.get() <= COVERINGS * shape.cell_count() as u64 {
            return Ok(None);
        }
        let amounts = || number_cells(scene, &self.amount);
        let totals: Attempt<Vec<i64>> = match self.fold {
            Fold::Min | Fold::Max => keep(scene, self.id, || SquareMinima::new(scene, &amounts()?))
                .and_then(|minima| rectangles.map(|rectangle| minima.least(scene, rectangle)).collect()),
            _ => keep(scene, self.id, || CornerSums::new(shape, &amounts()?))
                .map(|sums| rectangles.map(|rectangle| sums.total(shape, rectangle)).collect()),
        };
        match totals {
            // The cell that is at fault may lie in no window.
            Err(Halt::Declined(_) | Halt::Unrelated) => Ok(None),
            totals => Ok(Some(totals?.into_iter().map(|total| value_of(self.fold, total)).collect())),
        }
    }
}

impl CornerSums {
    fn new(shape: Shape, amounts: &Numbers) -> Attempt<Self> {
        // No sum of such amounts overflows, in any order.
        let largest = i64::MAX as u64 / 2 / shape.cell_count() as u64;
        let mut sums = Buffer::modest(shape.place_count());
        for row in 1..=shape.rows {
            let mut along_row = 0;
            for col in 1..=shape.cols {
                let cell = shape.place(row, col);
                along_row += amounts.get(cell).filter(|amount| amount.unsigned_abs() <= largest).ok_or(NO_LANE)?;
                sums[cell.index()] = sums[cell.index() - shape.stride()] + along_row;
            }
        }
        Ok(Self(sums))
    }

    #[inline]
    fn total(&self, shape: Shape, rectangle @ [top, bottom, left, right]: Rectangle) -> i64 {
        let up_to = |row: i64, col: i64| self.0[shape.place(row as usize, col as usize).index()];
        match area(rectangle) {
            0 => 0,
            _ => up_to(bottom, right) - up_to(top - 1, right) - (up_to(bottom, left - 1) - up_to(top - 1, left - 1)),
        }
    }
}

impl SquareMinima {
    pub fn new(scene: &Scene, amounts: &Numbers) -> Attempt<Self> {
        let mut cells = Self::room(scene)?;
        cells.iter_mut().zip(amounts.iter()).for_each(|(own, amount)| *own = amount.unwrap_or(INFINITE));
        Ok(Self { shape: scene.problem.shape, by_size: vec![cells].into() })
    }

    fn room(scene: &Scene) -> Attempt<Buffer<i64>> {
        scene.problem.watch.afford(scene.problem.shape.place_count() * size_of::<i64>())?;
        Ok(Buffer::zeroed(scene.problem.shape.place_count())?)
    }

    /// The least amount in a rectangle of the board. The squares that cover it may overlap.
    #[inline]
    pub fn least(&self, scene: &Scene, rectangle: Rectangle) -> Attempt<i64> {
        if area(rectangle) == 0 {
            return Ok(INFINITE);
        }
        let [top, bottom, left, right] = rectangle.map(|edge| edge as usize);
        let power = (bottom + 1 - top).min(right + 1 - left).ilog2() as usize;
        while self.by_size.borrow().len() <= power {
            self.double(scene)?;
        }
        let (squares, side, stride) = (&self.by_size.borrow()[power], 1 << power, self.shape.stride());
        let (last_row, last_col, mut least) = (bottom + 1 - side, right + 1 - side, INFINITE);
        for row in (top..last_row + side).step_by(side) {
            let corners = &squares[row.min(last_row) * stride..][left..=last_col];
            least =
                corners.iter().step_by(side).fold(least.min(corners[last_col - left]), |least, &own| least.min(own));
        }
        scene.problem.watch.spend((area(rectangle) >> (2 * power)) as usize)?;
        Ok(least)
    }

    /// Adds the next size. What it holds for a square that leaves the board is never read.
    #[cold]
    fn double(&self, scene: &Scene) -> Attempt<()> {
        let (mut by_size, mut larger) = (self.by_size.borrow_mut(), Self::room(scene)?);
        let (smaller, side) = (&by_size[by_size.len() - 1], 1 << (by_size.len() - 1));
        let pairs =
            |first: usize| smaller[first..].iter().zip(&smaller[first + side..]).map(|(&one, &other)| one.min(other));
        for (own, (upper, lower)) in larger.iter_mut().zip(pairs(0).zip(pairs(side * self.shape.stride()))) {
            *own = upper.min(lower);
        }
        by_size.push(larger);
        Ok(())
    }
}
