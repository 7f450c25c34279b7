//! A condition on the cell and the registers, applied to a whole swarm.
//!
//! The condition is split at its `and`s. A part that reads no register is a set of cells. One like
//! `(row, (col + t) % cols + 1).symbol != '<'` is a fixed pattern that the registers slide about, and one like
//! `row != t` is a band: both come to a few rectangles. Only what is left is evaluated cell by cell.

use std::ops::Range;

use smallvec::SmallVec;

use super::super::binding::with_registers;
use crate::algorithms::kernels::strips::{Barrier, Strips, Swarm};
use crate::base::bits::Plane;
use crate::engines::route::formula::{Formula, RampAxis};
use crate::engines::{Attempt, speculate};
use crate::language::rules::{Atom, Elsewhere, Expr, Locator, Needs, Value};
use crate::meaning::{At, Registers, Scene};

pub struct Guard<'a> {
    scene: &'a Scene<'a>,
    /// The cells that it applies to, unless those are all that can be entered.
    among: Option<Strips>,
    bands: Vec<(RampAxis, Formula<'a>)>,
    patterns: Vec<GuardPattern<'a>>,
    others: Vec<(Expr, Formula<'a>)>,
    /// The cells that it applies to, if there are such other parts.
    cells: Option<Plane>,
}

/// A condition on the cell at `(row, col)`, where the first number reads only the row and the second only the column.
struct GuardPattern<'a> {
    row: Coordinate<'a>,
    col: Coordinate<'a>,
    failing: Strips,
    fails_off_board: bool,
}

enum Coordinate<'a> {
    /// It reads no register.
    Fixed(Vec<EvenLines>),
    Sliding(Formula<'a>),
}

/// Rows or columns that all look the same distance away, or all off the board.
type EvenLines = (Range<usize>, Option<isize>);

/// The conditions that have to hold, with each `not` moved inside an `or`.
fn parts(condition: &Expr) -> Vec<Expr> {
    let not = |inner: &Expr| Expr::Not(Box::new(inner.clone()));
    match condition {
        Expr::And(both) => both.iter().flat_map(parts).collect(),
        Expr::Not(inner) => match &**inner {
            Expr::Or(both) => both.iter().flat_map(|operand| parts(&not(operand))).collect(),
            Expr::Not(twice) => parts(twice),
            _ => vec![condition.clone()],
        },
        _ => vec![condition.clone()],
    }
}

/// Whether the only thing about the cell that an expression reads is one coordinate.
fn follows_axis(expr: &Expr, axis: RampAxis) -> bool {
    match expr {
        _ if !expr.needs().any(Needs::CELL) => true,
        Expr::Atom(atom) => *atom == if axis == RampAxis::Rows { Atom::Row } else { Atom::Col },
        _ => !expr.operands().is_empty() && expr.operands().iter().all(|operand| follows_axis(operand, axis)),
    }
}

/// The one `P.X` of a condition, if the rest is the same everywhere.
fn lone_look(expr: &Expr) -> Option<&Elsewhere> {
    if let Expr::Elsewhere(there) = expr {
        return Some(there);
    }
    let mut varying = expr.operands().iter().filter(|operand| operand.needs().any(Needs::VIEWPOINT));
    let is_operator = matches!(expr, Expr::Not(_) | Expr::Compare(..) | Expr::Arithmetic(..));
    varying.next().filter(|_| is_operator && varying.next().is_none()).and_then(lone_look)
}

/// A copy of a condition with something else in place of its [`lone_look`].
fn with_look(expr: &Expr, replacement: &Expr) -> Expr {
    match expr {
        _ if !expr.needs().any(Needs::VIEWPOINT) => expr.clone(),
        Expr::Elsewhere(_) => replacement.clone(),
        _ => expr.with_parts(&mut |part| with_look(part, replacement)),
    }
}

impl<'a> Guard<'a> {
    /// Removes from `cells` those that fail whatever the registers hold. The guard applies to the rest, and
    /// `is_alone` says that it will meet no others.
    pub fn new(scene: &'a Scene<'a>, condition: &Expr, cells: &mut Plane, is_alone: bool) -> Attempt<Self> {
        let mut guard =
            Self { scene, among: None, bands: Vec::new(), patterns: Vec::new(), others: Vec::new(), cells: None };
        for part in parts(condition) {
            if !part.needs().any(Needs::REGISTERS) {
                *cells = speculate(scene.instruments.select(scene, &part))?.intersection(cells);
            } else if let Some(axis) =
                [RampAxis::Rows, RampAxis::Cols].into_iter().find(|&axis| follows_axis(&part, axis))
            {
                guard.bands.push((axis, Formula::new(scene, &part)));
            } else if let Some(pattern) = GuardPattern::new(scene, &part) {
                guard.patterns.push(pattern);
            } else {
                guard.others.push((part.clone(), Formula::new(scene, &part)));
            }
        }
        guard.cells = (!guard.others.is_empty()).then(|| cells.clone());
        guard.among = (!is_alone).then(|| Strips::of(scene.problem.shape, cells));
        Ok(guard)
    }

    /// Adds the rectangles that the bands and the patterns close. `None` where some formula has no value.
    pub fn add_barriers<'g>(&'g self, registers: Registers, barriers: &mut Vec<Barrier<'g>>) -> Option<()> {
        let (shape, among) = (self.scene.problem.shape, self.among.as_ref());
        for (axis, condition) in &self.bands {
            let (mut first, size) = (0, size(self.scene, *axis));
            while first < size {
                let ramp = condition.ramp(*axis, &on_line(self.scene, *axis, first, registers))?;
                let band = first..size.min(first + ramp.length as usize);
                first = band.end;
                let (rows, cols) = if *axis == RampAxis::Rows { (band, 0..shape.cols) } else { (0..shape.rows, band) };
                barriers.extend((ramp.value == 0).then_some(Barrier { rows, cols, pattern: None, among }));
            }
        }
        for GuardPattern { row, col, failing, fails_off_board } in &self.patterns {
            let mut spare = [SmallVec::new(), SmallVec::new()];
            let [spare_rows, spare_cols] = &mut spare;
            let across = col.stretches(self.scene, RampAxis::Cols, registers, spare_cols)?;
            for (rows, down) in row.stretches(self.scene, RampAxis::Rows, registers, spare_rows)? {
                for (cols, right) in across {
                    let pattern = down.zip(*right).map(|(down, right)| (failing, down, right));
                    if pattern.is_some() || *fails_off_board {
                        barriers.push(Barrier { rows: rows.clone(), cols: cols.clone(), pattern, among });
                    }
                }
            }
        }
        Some(())
    }

    /// Removes the cells that fail the parts which make no rectangles.
    pub fn sift(&self, swarm: &mut Swarm, registers: Registers) -> Option<()> {
        self.others.iter().try_for_each(|(_, condition)| {
            swarm.retain(self.among.as_ref(), |cell| condition.holds(&self.scene.at(cell).holding(registers)))
        })
    }

    /// All the cells that [`Guard::sift`] would remove, found for the whole board at once.
    pub fn sifted_out(&self, registers: Registers) -> Attempt<Option<Plane>> {
        let Some(cells) = &self.cells else { return Ok(None) };
        let condition =
            self.others.iter().map(|(part, _)| with_registers(self.scene, part, registers)).fold(Expr::TRUE, Expr::and);
        Ok(Some(cells.clone().difference(&speculate(self.scene.instruments.select(self.scene, &condition))?)))
    }
}

fn size(scene: &Scene, axis: RampAxis) -> usize {
    if axis == RampAxis::Rows { scene.problem.shape.rows } else { scene.problem.shape.cols }
}

/// Some cell of a row or a column, which counts from 0.
fn on_line(scene: &Scene, axis: RampAxis, line: usize, registers: Registers) -> At<'static> {
    let (row, col) = if axis == RampAxis::Rows { (line + 1, 1) } else { (1, line + 1) };
    scene.at(scene.problem.shape.place(row, col)).holding(registers)
}

impl<'a> Coordinate<'a> {
    fn new(scene: &'a Scene<'a>, axis: RampAxis, expr: &Expr) -> Self {
        let sliding = Self::Sliding(Formula::new(scene, expr));
        let is_fixed = !expr.needs().any(Needs::REGISTERS);
        let fixed =
            is_fixed.then(|| Some(sliding.stretches(scene, axis, Registers(0), &mut SmallVec::new())?.to_vec()));
        fixed.flatten().map_or(sliding, Self::Fixed)
    }

    /// Cuts an axis into stretches by where the coordinate leads. `spare` is empty room for them.
    fn stretches<'s>(
        &'s self,
        scene: &Scene,
        axis: RampAxis,
        registers: Registers,
        spare: &'s mut SmallVec<[EvenLines; 4]>,
    ) -> Option<&'s [EvenLines]> {
        let formula = match self {
            Self::Fixed(stretches) => return Some(stretches),
            Self::Sliding(formula) => formula,
        };
        let (mut first, size) = (0, size(scene, axis) as i64);
        while first < size {
            let ramp = formula.ramp(axis, &on_line(scene, axis, first as usize, registers))?;
            let (target, length) = (ramp.value.saturating_sub(1), if ramp.slope == 1 { ramp.length } else { 1 });
            let (length, shift) = match target {
                ..0 => (length.min(target.saturating_neg()), None),
                _ if target >= size => (length, None),
                _ => (length.min(size - target), Some((target - first) as isize)),
            };
            let end = size.min(first + length);
            spare.push((first as usize..end as usize, shift));
            first = end;
        }
        Some(spare)
    }
}

impl<'a> GuardPattern<'a> {
    fn new(scene: &'a Scene<'a>, condition: &Expr) -> Option<Self> {
        let there = lone_look(condition)?;
        let Locator::Pair([row, col]) = &there.place else { return None };
        // These are the same at every place off the board.
        let is_of_cell = matches!(there.inner, Expr::Atom(Atom::Value { .. } | Atom::Symbol { .. }))
            || !there.inner.needs().any(Needs::VIEWPOINT.without(Needs::TILE));
        (is_of_cell && follows_axis(row, RampAxis::Rows) && follows_axis(col, RampAxis::Cols)).then_some(())?;
        let nowhere = Locator::Pair([Value::Infinite, Value::Infinite].map(Expr::Constant));
        let off_board = with_look(condition, &Elsewhere::new(nowhere, there.inner.clone(), there.sort).into());
        let failing = scene.instruments.select(scene, &Expr::Not(Box::new(with_look(condition, &there.inner)))).ok()?;
        Some(Self {
            row: Coordinate::new(scene, RampAxis::Rows, row),
            col: Coordinate::new(scene, RampAxis::Cols, col),
            failing: Strips::of(scene.problem.shape, &failing),
            fails_off_board: !scene.value(&off_board).ok()?.is_true(),
        })
    }
}
