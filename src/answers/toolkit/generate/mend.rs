//! Mending the conditions that do not just count cells: `distinct`, `connected`, and any other number.

use std::collections::{BTreeMap, BTreeSet};

use super::Generator;
use super::repair::{AlteredScene, would_hold};
use super::unless_invalid;
use crate::answers::toolkit::case::{Case, CaseNumber, CellSymbol};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::engines::plan::Plan;
use crate::language::rules::{Aggregate, Connected, Connection, Expr, Value};
use crate::meaning::{Problem, Scene};

/// Changes that are tried for the sake of one number: as many as have this many cells, within the bounds below.
const MOST_CELLS_NUDGED: usize = 100_000;
const NUDGES: [usize; 2] = [8, 100];

impl Generator<'_> {
    /// Gives each cell that repeats a value one that is still free, or else takes it out of the function's reach.
    pub(super) fn make_distinct(&mut self, scene: &Scene, aggregate: &Aggregate, case: &mut Case) -> Result<bool> {
        let among = aggregate.among.clone().and(aggregate.body.is_had());
        let mut cells = scene.instruments.list(scene, &among)?;
        self.rng.shuffle(&mut cells);
        let (mut taken, mut repeats) = (BTreeSet::new(), Vec::new());
        for &cell in &cells {
            repeats.extend((!taken.insert(scene.value_at(&aggregate.body, scene.at(cell))?)).then_some(cell));
        }
        let (faults, before) = (self.faults(), case.cells.clone());
        let mut unused = self.palette.glyphs_up_to(cells.len() as u32 + 1, scene.problem.puzzle, &mut self.rng);
        for cell in repeats {
            let mut index = 0;
            while let Some(&glyph) = unused.get(index) {
                scene.problem.watch.tick()?;
                let supposed = AlteredScene::at(scene, cell).with_glyph(glyph);
                if !supposed.holds(&among) || faults.iter().any(|fault| supposed.holds(fault)) {
                    index += 1;
                    continue;
                }
                unused.swap_remove(index);
                if aggregate.body.evaluate(&supposed).is_ok_and(|value| taken.insert(value)) {
                    *case.cell_mut(cell) = glyph;
                    index = usize::MAX;
                }
            }
            if index != usize::MAX {
                self.take_out(scene, &among, &[cell], case);
            }
        }
        Ok(case.cells != before)
    }

    /// Rewrites the cells of every region but the largest.
    pub(super) fn keep_largest_region(
        &mut self,
        scene: &Scene,
        connected: &Connection,
        case: &mut Case,
    ) -> Result<bool> {
        let Connection { among, step, span, .. } = connected;
        let region = Expr::from(Connection::new(Connected::Region, among.clone(), step.clone(), *span));
        let mut regions: BTreeMap<Value, Vec<Place>> = BTreeMap::new();
        for cell in scene.instruments.list(scene, among)? {
            regions.entry(scene.value_at(&region, scene.at(cell))?).or_default().push(cell);
        }
        let mut regions: Vec<Vec<Place>> = regions.into_values().collect();
        regions.sort_by_cached_key(Vec::len);
        regions.pop();
        Ok(self.take_out(scene, among, &regions.concat(), case))
    }

    /// Rewrites cells so that they fail a condition, and says whether it could for any.
    fn take_out(&mut self, scene: &Scene, condition: &Expr, cells: &[Place], case: &mut Case) -> bool {
        let (faults, glyphs) = (self.faults(), self.palette.glyphs(scene.problem.puzzle, &mut self.rng));
        let mut has_changed = false;
        for &cell in cells {
            let suits =
                |&glyph: &CellSymbol| !faults.iter().chain([condition]).any(|it| would_hold(scene, it, cell, glyph));
            if let Some(glyph) = [self.palette.ground].iter().chain(&glyphs).copied().find(suits) {
                (*case.cell_mut(cell), has_changed) = (glyph, true);
            }
        }
        has_changed
    }

    /// Paints a cell, a row or a column at random, and keeps what brings a number nearer to one that suits.
    pub(super) fn nudge(
        &mut self,
        scene: &Scene,
        condition: &Expr,
        aggregate: &Aggregate,
        case: &mut Case,
        position: CaseNumber,
    ) -> Result<bool> {
        let (measure, shape) = (Expr::from(aggregate.clone()), case.shape);
        let Some(first) = scene.value(&measure)?.to_int() else { return Ok(false) };
        let near =
            (1..=shape.cell_count() as i64).flat_map(|gap| [first.saturating_sub(gap), first.saturating_add(gap)]);
        let named = super::header::numbers(condition)
            .into_iter()
            .flat_map(|it| [it, it.saturating_sub(1), it.saturating_add(1)]);
        let suits = |&number: &i64| AlteredScene::that(scene, aggregate, Value::Int(number)).holds(condition);
        let Some(wanted) = near.chain(named).find(suits) else { return Ok(false) };

        let (puzzle, plan, mut reached) = (self.toolkit.puzzle(), Plan::default(), first);
        let glyphs = self.palette.glyphs(puzzle, &mut self.rng);
        for _ in 0..(MOST_CELLS_NUDGED / shape.cell_count()).clamp(NUDGES[0], NUDGES[1]) {
            let Some(&glyph) = self.rng.choice(&glyphs).filter(|_| !suits(&reached)) else { break };
            let (mut edited, stroke) = (case.clone(), self.rng.u8(..3));
            let (row, col) = (self.rng.usize(..shape.rows), self.rng.usize(..shape.cols));
            for (at, cell) in edited.cells.iter_mut().enumerate() {
                if (at / shape.cols == row || stroke == 1) && (at % shape.cols == col || stroke == 2) {
                    *cell = glyph;
                }
            }
            let measured = self.board(&mut edited, position).and_then(|board| {
                let problem = Problem::of_input(puzzle, puzzle.goal_for_input(), &board, self.toolkit.watch, &plan);
                problem.as_read().value(&measure).map(|value| value.to_int())
            });
            if let Some(number) =
                unless_invalid(measured)?.filter(|it| suits(it) || it.abs_diff(wanted) < reached.abs_diff(wanted))
            {
                (*case, reached) = (edited, number);
            }
        }
        Ok(reached != first)
    }
}
