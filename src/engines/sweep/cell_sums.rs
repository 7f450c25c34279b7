//! An aggregate as a sum over the cells that a candidate changes.
//!
//! If what a cell adds to an aggregate depends on that cell alone, then the aggregate is its value
//! in one scene, plus a difference for each cell that is as in another. Both scenes are made up
//! (nothing is reached, everything is) and the condition itself is evaluated in them, so any
//! condition will do.

use super::inputs::is_operator;
use crate::algorithms::kernels::beams::{Flood, LaidCells};
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::flood::tables::tiles_holding;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Aggregate, Atom, Expr, Fold, Measure, Needs, Piece};
use crate::meaning::{At, Reading, Scene};

/// With weights below this, the sum over the largest board still fits.
const MAX_WEIGHT: u64 = 1 << 30;

/// Each of these cells adds `weight` to the reading of one input.
#[derive(Clone)]
pub struct WeightedCells {
    pub input: usize,
    pub weight: i64,
    pub cells: Plane,
}

impl WeightedCells {
    pub fn laid(&self, flood: &Flood) -> LaidCells {
        LaidCells::new(self.input, self.weight, &self.cells, &flood.lines)
    }

    #[inline(always)]
    pub fn add_cell(&self, cell: Place, readings: &mut [i64]) {
        readings[self.input] += self.weight * i64::from(self.cells.contains(cell));
    }
}

/// Declines unless all that varies in an aggregate is a cell's own piece, and these marks on it.
pub fn require_local(aggregate: &Aggregate, varying: Needs, marks: &[Measure]) -> Result<(), Decline> {
    fn is_local(expr: &Expr, varying: Needs, marks: &[Measure]) -> bool {
        let is_own = |atom| matches!(atom, Atom::Piece(_)) || marks.iter().any(|&mark| atom == Atom::Measure(mark));
        !expr.needs().any(varying)
            || matches!(expr, Expr::Atom(atom) if is_own(*atom))
            || is_operator(expr) && expr.operands().iter().all(|operand| is_local(operand, varying, marks))
    }
    let decline = |reason| Err(Decline::at(aggregate.span, reason));
    if !aggregate.is_over_board() || !matches!(aggregate.fold, Fold::Count | Fold::All | Fold::No | Fold::Sum) {
        return decline("it only counts and adds the cells of the board");
    }
    if !is_local(&aggregate.among, varying, marks) || !is_local(&aggregate.body, varying, marks) {
        return decline("a count of cells takes a whole trace of each candidate");
    }
    if aggregate.fold == Fold::Sum && !aggregate.body.needs().within(Needs::TILE | Needs::HEADER) {
        return decline("what is summed depends on more than a cell's symbol");
    }
    Ok(())
}

/// The cells whose piece passes a test.
pub fn cells_with(scene: &Scene, test: impl Fn(&Piece) -> bool) -> Plane {
    Plane::matching(&scene.tiles, &tiles_holding(scene, test))
}

/// A scene in which the marks are as given, whatever tracing would say.
pub fn supposing<'a>(scene: Scene<'a>, marks: impl IntoIterator<Item = (Measure, Plane)>) -> Scene<'a> {
    marks.into_iter().for_each(|(measure, cells)| scene.record(measure, Reading::Cells(cells)));
    scene
}

/// What each cell of a scene adds to some inputs. For the same inputs on the same board, the results
/// for any two scenes correspond one to one.
pub fn weighted_cells<'a>(
    scene: &Scene,
    aggregates: impl Iterator<Item = (usize, &'a Aggregate)>,
) -> Attempt<Vec<WeightedCells>> {
    let mut weighted_cells = Vec::new();
    for (input, Aggregate { fold, among, body, span, .. }) in aggregates {
        let select = |body| {
            let condition = Expr::And(Box::new([among.clone(), body]));
            speculate(scene.instruments.select(scene, &condition))
        };
        match fold {
            Fold::Count | Fold::No if *body == Expr::TRUE => {
                weighted_cells.push(WeightedCells {
                    input,
                    weight: 1,
                    cells: speculate(scene.instruments.select(scene, among))?,
                });
            }
            Fold::Count | Fold::No => {
                weighted_cells.push(WeightedCells { input, weight: 1, cells: select(body.clone())? })
            }
            Fold::All => weighted_cells.push(WeightedCells {
                input,
                weight: 1,
                cells: select(Expr::Not(Box::new(body.clone())))?,
            }),
            Fold::Product | Fold::Min | Fold::Max | Fold::Distinct | Fold::List | Fold::Runs => {
                return Err(Decline::at(*span, "it only counts and adds").into());
            }
            Fold::Sum => {
                let (board, among) = (scene.problem.board, select(Expr::TRUE)?);
                for symbol in (0..=u8::MAX)
                    .filter(|&symbol| board.counts.get(usize::from(symbol)).is_some_and(|&count| count > 0))
                {
                    let weight = speculate(scene.value_at(body, At::tile(symbol)))?.to_int();
                    let weight = weight.filter(|weight| weight.unsigned_abs() < MAX_WEIGHT);
                    let weight = weight.ok_or(Decline::at(*span, "what is summed is too large"))?;
                    let cells = Plane::matching(board.symbols(), &[symbol].into_iter().collect());
                    weighted_cells.push(WeightedCells { input, weight, cells: cells.intersection(&among) });
                }
            }
        }
    }
    Ok(weighted_cells)
}

/// What each cell adds by going from one scene to another.
pub fn change(before: &[WeightedCells], after: &[WeightedCells]) -> Vec<WeightedCells> {
    let only_in = |ours: &WeightedCells, theirs: &WeightedCells, weight| {
        let has_any = ours.cells.words().iter().zip(theirs.cells.words()).any(|(ours, theirs)| ours & !theirs != 0);
        (has_any && weight != 0).then(|| WeightedCells {
            input: ours.input,
            weight,
            cells: ours.cells.clone().difference(&theirs.cells),
        })
    };
    let both_ways =
        |(old, new): (&WeightedCells, &WeightedCells)| [only_in(new, old, new.weight), only_in(old, new, -old.weight)];
    before.iter().zip(after).flat_map(both_ways).flatten().collect()
}

/// Adds all of some cells to the readings.
pub fn add_all(weighted_cells: &[WeightedCells], readings: &mut [i64]) {
    weighted_cells
        .iter()
        .for_each(|weighted| readings[weighted.input] += weighted.weight * weighted.cells.count() as i64);
}
