//! An aggregate as a sum over the cells that a candidate changes.
//!
//! If what a cell adds to an aggregate depends on that cell alone, then the aggregate is its value
//! in one scene, plus a difference for each cell that is as in another. Both scenes are made up
//! (nothing is reached, everything is) and the condition itself is evaluated in them, so any
//! condition will do.

use super::inputs::{GoalInputs, is_operator};
use crate::algorithms::kernels::beams::{Flood, LaidCells};
use crate::base::bits::{ByteSet, Plane, ones};
use crate::base::error::Span;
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
    if aggregate.fold == Fold::Sum && aggregate.body.needs().any(varying) {
        return decline("what is summed differs between candidates");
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
                let among = select(Expr::TRUE)?;
                for (weight, cells) in in_binary(scene, body, *span)? {
                    weighted_cells.push(WeightedCells { input, weight, cells: cells.intersection(&among) });
                }
            }
        }
    }
    Ok(weighted_cells)
}

/// A number of each cell as planes with weights: one for each sign and each bit that some cell has set.
fn in_binary(scene: &Scene, number: &Expr, span: Span) -> Attempt<Vec<(i64, Plane)>> {
    let (board, shape) = (scene.problem.board, scene.problem.shape);
    let digits = |at| -> Attempt<_> {
        let number =
            speculate(scene.value_at(number, at))?.to_int().filter(|number| number.unsigned_abs() < MAX_WEIGHT);
        let number = number.ok_or(Decline::at(span, "what is summed is too large"))?;
        Ok(ones(number.unsigned_abs()).map(move |bit| 2 * bit + usize::from(number < 0)))
    };
    let mut planes: [Option<Plane>; 64] = [const { None }; 64];
    if number.needs().within(Needs::TILE | Needs::HEADER) {
        let mut symbols = [ByteSet::default(); 64];
        for symbol in (0..=u8::MAX).filter(|&symbol| board.counts.get(usize::from(symbol)) > Some(&0)) {
            digits(At::tile(symbol))?.for_each(|digit| symbols[digit].insert(symbol));
        }
        planes = symbols.map(|set| (set != ByteSet::default()).then(|| Plane::matching(board.symbols(), &set)));
    } else {
        for cell in shape.cells() {
            digits(scene.at(cell))?
                .for_each(|digit| planes[digit].get_or_insert_with(|| Plane::empty(shape)).insert(cell));
        }
    }
    let weight = |digit: usize| (if digit % 2 == 1 { -1 } else { 1 }) << (digit / 2);
    Ok(planes.into_iter().enumerate().filter_map(|(digit, cells)| Some((weight(digit), cells?))).collect())
}

/// The readings of a traveller that visits nothing, and what each cell adds to them by being visited.
pub fn gains_by_visiting(scene: &Scene, inputs: &GoalInputs) -> Attempt<(Vec<i64>, Vec<WeightedCells>)> {
    let cells_if = |visited| {
        weighted_cells(&supposing(scene.problem.as_read(), [(Measure::Visited, visited)]), inputs.aggregates())
    };
    let before = cells_if(Plane::empty(scene.problem.shape))?;
    let after = cells_if(cells_with(scene, |piece| !piece.blocks()))?;
    let mut readings = vec![0; inputs.list.len()];
    add_all(&before, &mut readings);
    Ok((readings, change(&before, &after)))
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
