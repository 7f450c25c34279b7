//! Changing a board a cell at a time, toward a larger answer.

use super::palette::Urn;
use super::{Aim, Generator, MOST_CELLS_TRIED, SPARE_RATION, SampledCase, unless_invalid};
use crate::answers::toolkit::case::{Case, CaseNumber};
use crate::base::error::{Diagnostic, Result};
use crate::engines::plan::Plan;
use crate::language::rules::{Question, Value};
use crate::meaning::{Problem, State};

/// Changes that are tried for one that alters an answer.
const MOST_STEPS_OVER: usize = 24;

/// What a climb raises. Each has the index of its goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Height {
    Answer(usize),
    /// The most that the register with the second index holds along a cheapest route.
    Register(usize, usize),
}

impl Generator<'_> {
    /// Swaps cells for a while, which keeps the mix, where that gives a larger answer.
    pub(super) fn enliven(&mut self, sample: SampledCase, position: CaseNumber) -> Result<SampledCase> {
        let (cells, has_number) = (sample.case.cells.len(), sample.height().is_some());
        let steps = if has_number { self.rng.usize(..=(2 * cells).min(MOST_CELLS_TRIED / cells)) } else { 0 };
        self.climb(sample, position, steps, Height::Answer(self.toolkit.goals.len() - 1), None)
    }

    pub(super) fn harden(&mut self, sample: SampledCase, position: CaseNumber, steps: usize) -> Result<SampledCase> {
        let last = self.toolkit.goals.len() - 1;
        if !self.has_number(last) {
            let goal = &self.toolkit.goals[last];
            let error = Diagnostic::error(format!("the goal `{}` has no number to make large", goal.name));
            return Err(error.hint("`--unique` makes a puzzle with one solution").into());
        }
        match self.levels {
            Some(_) => self.grow_level(sample, position, steps),
            None => self.climb(sample, position, steps, Height::Answer(last), Some(self.palette.changes())),
        }
    }

    pub(super) fn has_number(&self, goal: usize) -> bool {
        !matches!(self.toolkit.goals[goal].question, Question::Find)
    }

    /// Keeps each random change that raises the height. Given symbols to write, it also writes those,
    /// and keeps the changes that leave the height as it is, so that it can cross a plain.
    pub(super) fn climb(
        &mut self,
        mut best: SampledCase,
        position: CaseNumber,
        steps: usize,
        height: Height,
        changes: Option<Urn>,
    ) -> Result<SampledCase> {
        let mut highest = self.measure(&best, position, height)?;
        let last_check = self.spent.get().saturating_add(match self.recipe.aim {
            Aim::Hard(_) => i64::MAX,
            Aim::Varied | Aim::Fresh | Aim::Unique => SPARE_RATION,
        });
        for _ in 0..steps {
            self.toolkit.watch.check()?;
            if self.spent.get() > last_check {
                break;
            }
            let mut case = best.case.clone();
            (0..self.rng.usize(1..=3)).for_each(|_| self.change_a_cell(&mut case, changes.as_ref()));
            if case == best.case {
                continue;
            }
            let answers = match self.appraise(&mut case, position) {
                Ok(None) if !matches!(self.recipe.aim, Aim::Hard(_)) => break,
                appraised => unless_invalid(appraised)?,
            };
            let sample = SampledCase { case, answers };
            let reached = self.measure(&sample, position, height)?;
            if sample.answers.is_some() && (reached > highest || reached == highest && changes.is_some()) {
                (best, highest) = (sample, reached);
            }
        }
        Ok(best)
    }

    /// One change that alters what is printed, if there is one: from a peak, that is just past the edge.
    pub(super) fn step_over(&mut self, peak: SampledCase, position: CaseNumber) -> Result<SampledCase> {
        let changes = self.palette.changes();
        for _ in 0..MOST_STEPS_OVER {
            let mut case = peak.case.clone();
            self.change_a_cell(&mut case, Some(&changes));
            let answers = unless_invalid(self.appraise(&mut case, position))?;
            if answers.iter().flatten().zip(peak.answers.iter().flatten()).any(|(new, old)| new.value != old.value) {
                return Ok(SampledCase { case, answers });
            }
        }
        Ok(peak)
    }

    /// Writes one of some symbols on a cell, or swaps two cells, or their fields.
    pub(super) fn change_a_cell(&mut self, case: &mut Case, changes: Option<&Urn>) {
        if !case.fields.is_empty() && self.rng.bool() {
            return self.change_a_field(case, changes.is_some());
        }
        if let Some(kit) = &self.levels {
            return kit.edit(self.toolkit.puzzle(), case, &mut self.rng);
        }
        let legend = &self.toolkit.puzzle().legend;
        let [cell, other] = [(); 2].map(|()| self.rng.usize(..case.cells.len()));
        match changes.filter(|_| self.rng.u8(..3) > 0).and_then(|urn| urn.draw(legend, &mut self.rng)) {
            Some(glyph) => case.cells[cell] = glyph,
            None => case.cells.swap(cell, other),
        }
    }

    fn measure(&self, sample: &SampledCase, position: CaseNumber, height: Height) -> Result<Option<Value>> {
        let (answers, goal, register) = match (&sample.answers, height) {
            (None, _) => return Ok(None),
            (Some(answers), Height::Answer(goal)) => return Ok(answers[goal].number().cloned()),
            (Some(answers), Height::Register(goal, register)) => (answers, goal, register),
        };
        let (puzzle, plan) = (self.toolkit.puzzle(), Plan::default());
        let board = sample.case.board(puzzle, position)?;
        let peak = self.toolkit.within(self.ration, |toolkit| {
            let problem = Problem::of_input(puzzle, &toolkit.goals[goal], &board, toolkit.watch, &plan).bind()?;
            let (slot, winner) = (problem.registers[register], answers[goal].winner.clone().unwrap_or_default());
            let held = |state: &State| match slot.is_set {
                true => (state.registers.0 & slot.mask()).count_ones().into(),
                false => slot.get(state.registers),
            };
            Ok(problem.scene(&winner).best_route()?.iter().map(held).max())
        });
        Ok(unless_invalid(peak)?.flatten().map(Value::Int))
    }
}
