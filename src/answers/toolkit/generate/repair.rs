//! Mending a board that breaks a condition on its cells.
//!
//! Such a condition rests on how many cells are of some sort: counted by a `count`, or at fault in an
//! `all` or a `no`. The condition is asked which numbers would suit it, and that many cells are
//! rewritten, each to a symbol that the conditions are asked about in turn. So nothing here has to
//! understand the form in which a condition is written.

use super::Generator;
use crate::answers::solve::{first_aggregate, notable};
use crate::answers::toolkit::case::{Case, Glyph, Position};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::engines::plan::Plan;
use crate::language::rules::{Aggregate, Atom, Context, Expr, Fingerprint, Fold, Value};
use crate::meaning::{At, Problem, Scene};

/// Mending one condition may break another, so each gets this many turns.
const TURNS: usize = 4;

impl Generator<'_> {
    /// Fails if some condition is still broken at the end.
    pub(super) fn repair(&mut self, case: &mut Case, position: Position) -> Result<()> {
        let (puzzle, plan) = (self.toolkit.puzzle(), Plan::default());
        for turns_left in (0..=TURNS * self.conditions.len()).rev() {
            let board = self.board(case, position)?;
            let problem = Problem::of_input(puzzle, &self.toolkit.goals[0], &board, self.toolkit.watch, &plan);
            let scene = problem.as_read();
            let is_broken = |expr| scene.holds_at(expr, At::NOWHERE).map(|holds| !holds);
            let mut verdicts = self.conditions.iter().map(|condition| Ok((is_broken(&condition.expr)?, condition)));
            let Some(found) = verdicts.find(|verdict: &Result<_>| !matches!(verdict, Ok((false, _)))) else {
                break;
            };
            let condition = found?.1.clone();
            if turns_left == 0 || !self.mend(&scene, &condition.expr, case)? {
                return Err(Diagnostic::error(format!("the board broke `{}`", puzzle.quote(condition.span))).into());
            }
        }
        Ok(())
    }

    /// Says whether it found anything to try.
    fn mend(&mut self, scene: &Scene, condition: &Expr, case: &mut Case) -> Result<bool> {
        let Some(aggregate) = first_aggregate(condition).filter(|aggregate| is_tally(aggregate)) else {
            return Ok(false);
        };
        let sort = notable(aggregate);
        let members = scene.instruments.select(scene, &sort)?;
        let count = members.count();
        let Some(wanted) = self.suitable_count(scene, condition, aggregate, count) else {
            return Ok(false);
        };
        let (is_adding, ground) = (wanted > count, self.palette.ground);
        let mut cells: Vec<Place> = case.shape.cells().filter(|&cell| members.contains(cell) != is_adding).collect();
        self.rng.shuffle(&mut cells);
        cells.sort_by_key(|cell| scene.tiles[cell.index()] != ground.0);

        let faults: Vec<Expr> = self.conditions.iter().filter_map(|condition| fault(&condition.expr)).collect();
        let glyphs = self.palette.glyphs(scene.problem.puzzle, &mut self.rng);
        let mut left = wanted.abs_diff(count);
        for cell in cells {
            scene.problem.watch.tick()?;
            let suits = |&glyph: &Glyph| {
                would_hold(scene, &sort, cell, glyph) == is_adding
                    && !faults.iter().any(|fault| would_hold(scene, fault, cell, glyph))
            };
            let (before, after) = glyphs.split_at(self.rng.usize(..=glyphs.len()));
            if let Some(glyph) = [ground].iter().chain(after).chain(before).copied().find(suits) {
                *case.cell_mut(cell) = glyph;
                left -= 1;
            }
            if left == 0 {
                break;
            }
        }
        Ok(left < wanted.abs_diff(count))
    }

    /// A number of cells of the aggregate's sort with which the condition would hold: the nearest,
    /// or when there are too many, at times a smaller one.
    fn suitable_count(
        &mut self,
        scene: &Scene,
        condition: &Expr,
        aggregate: &Aggregate,
        count: usize,
    ) -> Option<usize> {
        let cells = scene.problem.shape.cell_count();
        let suits = |&count: &usize| {
            let value = if aggregate.fold == Fold::Count { count.into() } else { Value::Bool(count == 0) };
            Supposing { scene, at: At::NOWHERE, value: None, aggregate: Some((aggregate.id, value)) }.holds(condition)
        };
        let around = (1..=cells).flat_map(|gap| [count.checked_sub(gap), Some(count + gap).filter(|&it| it <= cells)]);
        let nearest = around.flatten().find(suits)?;
        let smaller = self.rng.usize(nearest.min(1)..=nearest);
        Some(if nearest < count && self.rng.bool() && suits(&smaller) { smaller } else { nearest })
    }
}

/// If a condition is an `all` or a `no`, the condition on the cells that break it.
pub fn fault(condition: &Expr) -> Option<Expr> {
    match condition {
        Expr::Aggregate(aggregate) if is_tally(aggregate) && aggregate.fold != Fold::Count => Some(notable(aggregate)),
        _ => None,
    }
}

/// Whether a cell would meet a condition if it held another symbol, with all else as it is.
pub fn would_hold(scene: &Scene, condition: &Expr, cell: Place, (symbol, offset): Glyph) -> bool {
    let value = scene.problem.puzzle.legend.symbols[usize::from(symbol)].text.value(offset);
    Supposing { scene, at: At { tile: symbol, ..scene.at(cell) }, value: Some(value), aggregate: None }.holds(condition)
}

/// A scene in which the current cell's value, or one aggregate, is taken to be something else.
struct Supposing<'a> {
    scene: &'a Scene<'a>,
    at: At<'a>,
    value: Option<i64>,
    aggregate: Option<(Fingerprint, Value)>,
}

impl Supposing<'_> {
    fn holds(&self, condition: &Expr) -> bool {
        condition.evaluate(self).is_ok_and(|value| value.is_true())
    }
}

impl Context for Supposing<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        match (atom, self.value) {
            (Atom::Value { .. }, Some(value)) => Ok(Value::Int(value)),
            _ => self.scene.value_at(&Expr::Atom(atom), self.at),
        }
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        match (expr, &self.aggregate) {
            (Expr::Aggregate(aggregate), Some((id, value))) if *id == aggregate.id => Ok(value.clone()),
            _ => self.scene.value_at(expr, self.at),
        }
    }
}

/// Whether it just counts the cells of the board that meet a condition, or that fail one.
fn is_tally(aggregate: &Aggregate) -> bool {
    aggregate.is_over_board() && matches!(aggregate.fold, Fold::Count | Fold::All | Fold::No)
}
