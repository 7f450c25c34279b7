//! Mending a board that breaks a condition on its cells.
//!
//! Such a condition rests on how many cells are of some sort: counted by a `count`, or at fault in an
//! `all` or a `no`. The condition is asked which numbers would suit it, and that many cells are
//! rewritten, each to a symbol that the conditions are asked about in turn. So nothing here has to
//! understand the form in which a condition is written. [`super::mend`] has the other sorts of condition.

use super::Generator;
use crate::answers::solve::{first_aggregate, notable};
use crate::answers::toolkit::case::{Case, CaseNumber, CellSymbol};
use crate::answers::toolkit::glyph::glyph_text;
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::engines::plan::Plan;
use crate::language::rules::{
    Aggregate, Atom, Condition, Context, Expr, Fingerprint, Fold, Needs, ReadField, ThingAtom, Value,
};
use crate::meaning::{At, Problem, Scene};

/// Mending one condition may break another, so each gets this many turns.
const TURNS: usize = 4;
/// Where cells break a rule together, one in this many is rewritten in a turn, so that some of them come right.
const SHARE_OF_A_TURN: usize = 4;
/// That takes more turns.
const GENTLE_TURNS: usize = 64;

impl Generator<'_> {
    /// Fails if some condition is still broken at the end.
    pub(super) fn repair(&mut self, case: &mut Case, position: CaseNumber) -> Result<()> {
        let (puzzle, plan) = (self.toolkit.puzzle(), Plan::default());
        let turns = |condition: &Condition| {
            if fault(&condition.expr).is_some_and(|it| is_shared(&it)) { GENTLE_TURNS } else { TURNS }
        };
        for turns_left in (0..=self.conditions.iter().map(turns).sum()).rev() {
            let board = self.board(case, position)?;
            let problem = Problem::of_input(puzzle, puzzle.goal_for_input(), &board, self.toolkit.watch, &plan);
            let scene = problem.as_read();
            let is_broken = |expr| scene.holds_at(expr, At::NOWHERE).map(|holds| !holds);
            let mut verdicts = self.conditions.iter().map(|condition| Ok((is_broken(&condition.expr)?, condition)));
            let Some(found) = verdicts.find(|verdict: &Result<_>| !matches!(verdict, Ok((false, _)))) else {
                break;
            };
            let condition = found?.1.clone();
            if turns_left == 0 || !self.mend(&scene, &condition.expr, case, position)? {
                return Err(Diagnostic::error(format!("the board broke `{}`", puzzle.quote(condition.span))).into());
            }
        }
        Ok(())
    }

    /// Says whether it found anything to try.
    fn mend(&mut self, scene: &Scene, condition: &Expr, case: &mut Case, position: CaseNumber) -> Result<bool> {
        match (condition, first_aggregate(condition)) {
            (Expr::Connection(connection), _) => self.keep_largest_region(scene, connection, case),
            (Expr::Aggregate(aggregate), _) if aggregate.fold == Fold::Distinct && aggregate.is_over_board() => {
                self.make_distinct(scene, aggregate, case)
            }
            (_, Some(aggregate)) if is_tally(aggregate) => self.mend_tally(scene, condition, aggregate, case),
            (_, Some(aggregate)) => self.nudge(scene, condition, aggregate, case, position),
            (_, None) => Ok(false),
        }
    }

    /// The conditions on the cells that break an `all` or a `no`.
    pub(super) fn faults(&self) -> Vec<Expr> {
        self.conditions.iter().filter_map(|condition| fault(&condition.expr)).collect()
    }

    fn mend_tally(&mut self, scene: &Scene, condition: &Expr, aggregate: &Aggregate, case: &mut Case) -> Result<bool> {
        let sort = notable(aggregate);
        let members = scene.instruments.select(scene, &sort)?;
        let count = members.count();
        let Some(wanted) = self.suitable_count(scene, condition, aggregate, count) else {
            return Ok(false);
        };
        let (is_adding, ground) = (wanted > count, self.palette.ground);
        let mut cells: Vec<Place> = case.shape.cells().filter(|&cell| members.contains(cell) != is_adding).collect();
        self.rng.shuffle(&mut cells);
        cells.sort_by_cached_key(|cell| usize::from(scene.tiles[cell.index()] != ground.0));

        let faults = self.faults();
        let glyphs = self.palette.glyphs(scene.problem.puzzle, &mut self.rng);
        let share = if aggregate.fold != Fold::Count && is_shared(&sort) { SHARE_OF_A_TURN } else { 1 };
        let planned = wanted.abs_diff(count).div_ceil(share);
        let mut left = planned;
        for cell in cells {
            scene.problem.watch.tick()?;
            let suits = |&glyph: &CellSymbol| {
                would_hold(scene, &sort, cell, glyph) == is_adding
                    && !faults.iter().any(|fault| would_hold(scene, fault, cell, glyph))
            };
            let (before, after) = glyphs.split_at(self.rng.usize(..=glyphs.len()));
            // A thing with a wrong value gets another. To take each away would leave a bare board.
            let (own, _) = *case.cell_mut(cell);
            let is_kept = aggregate.fold != Fold::Count && !scene.problem.rules.piece(own).holds.is_empty();
            let revalued = after.iter().chain(before).filter(|(symbol, _)| is_kept && *symbol == own);
            if let Some(glyph) = revalued.chain([&ground]).chain(after).chain(before).copied().find(suits) {
                *case.cell_mut(cell) = glyph;
                left -= 1;
            }
            if left == 0 {
                break;
            }
        }
        Ok(left < planned)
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
            AlteredScene::that(scene, aggregate, value).holds(condition)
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

/// Whether a condition on a cell looks at other cells too.
fn is_shared(condition: &Expr) -> bool {
    let mut looks_around = false;
    condition.walk(&mut |part| {
        looks_around |= matches!(part, Expr::Connection(_))
            || matches!(part, Expr::Aggregate(aggregate) if aggregate.needs.any(Needs::PLACE));
    });
    looks_around
}

/// Whether a cell would meet a condition if it held another symbol, with all else as it is.
pub fn would_hold(scene: &Scene, condition: &Expr, cell: Place, glyph: CellSymbol) -> bool {
    AlteredScene::at(scene, cell).with_glyph(glyph).holds(condition)
}

/// A scene in which the current place's symbol, one of its fields, or one aggregate is taken to be something else.
pub struct AlteredScene<'a> {
    scene: &'a Scene<'a>,
    at: At<'a>,
    glyph: Option<CellSymbol>,
    field: Option<(Atom, Option<Value>)>,
    aggregate: Option<(Fingerprint, Value)>,
}

impl<'a> AlteredScene<'a> {
    pub fn at(scene: &'a Scene<'a>, place: Place) -> Self {
        Self { scene, at: scene.at(place), glyph: None, field: None, aggregate: None }
    }

    pub fn that(scene: &'a Scene<'a>, aggregate: &Aggregate, value: Value) -> Self {
        Self { scene, at: At::NOWHERE, glyph: None, field: None, aggregate: Some((aggregate.id, value)) }
    }

    pub fn with_glyph(self, glyph: CellSymbol) -> Self {
        Self { at: At { tile: glyph.0, ..self.at }, glyph: Some(glyph), ..self }
    }

    pub fn with_field(self, field: ReadField, value: Option<Value>) -> Self {
        Self { field: Some((Atom::Field(field), value)), ..self }
    }

    pub fn holds(&self, condition: &Expr) -> bool {
        condition.evaluate(self).is_ok_and(|value| value.is_true())
    }
}

impl Context for AlteredScene<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        let Problem { puzzle, rules, .. } = self.scene.problem;
        match (atom, self.glyph, &self.field) {
            (Atom::Value { .. }, Some((symbol, offset)), _) => {
                Ok(Value::Int(puzzle.legend.symbols[usize::from(symbol)].text.value(offset)))
            }
            (Atom::Symbol { .. }, Some(glyph), _) => Ok(Value::symbol(glyph_text(&puzzle.legend, glyph))),
            (Atom::Thing(ThingAtom::Is(things)), Some((symbol, _)), _) => {
                Ok(Value::Bool(rules.piece(symbol).holds.iter().any(|held| things.contains(held.thing))))
            }
            (Atom::Thing(ThingAtom::Empty), Some((symbol, _)), _) => {
                let (piece, solids) = (rules.piece(symbol), rules.solid_things());
                Ok(Value::Bool(!piece.blocks() && !piece.holds.iter().any(|held| solids.contains(held.thing))))
            }
            (_, _, Some((field, value))) if *field == atom => {
                Ok(value.clone().unwrap_or_else(|| atom.sort().missing()))
            }
            _ => self.scene.value_at(&Expr::Atom(atom), self.at),
        }
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        match (expr, &self.aggregate, &self.field) {
            (Expr::Aggregate(aggregate), Some((id, value)), _) if *id == aggregate.id => Ok(value.clone()),
            (Expr::Has(inner), _, Some((field, value))) if **inner == Expr::Atom(*field) => {
                Ok(Value::Bool(value.is_some()))
            }
            _ => self.scene.value_at(expr, self.at),
        }
    }
}

/// Whether it just counts the cells of the board that meet a condition, or that fail one.
fn is_tally(aggregate: &Aggregate) -> bool {
    aggregate.is_over_board() && matches!(aggregate.fold, Fold::Count | Fold::All | Fold::No)
}
