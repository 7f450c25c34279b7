//! Changing a board a cell at a time: until its solution is the only one, or toward a larger answer.

use super::palette::Urn;
use super::{Generator, MOST_CELLS_TRIED, Sample};
use crate::error::{Diagnostic, Error, Result};
use crate::geometry::Place;
use crate::graph::{Config, Problem};
use crate::plan::Plan;
use crate::rules::{Goal, Question, Value};
use crate::toolkit::Solved;
use crate::toolkit::case::{Case, Position};

/// Edits that are tried against one rival before the board is given up.
const MOST_EDITS: usize = 400;

/// An invalid board is only a step that failed.
fn unless_invalid<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(Error::Invalid(_)) => Ok(None),
        other => other,
    }
}

impl Generator<'_> {
    /// Rules out one rival solution after another. Fails if that gets stuck; `None` if it is too hard.
    pub(super) fn make_unique(&mut self, mut case: Case, position: Position) -> Result<Option<Sample>> {
        for _ in 0..=case.cells.len() {
            let Some(answers) = self.appraise(&mut case, position)? else {
                return Ok(None);
            };
            let Some((goal, answer)) = self.toolkit.goals.iter().zip(&answers).find(|(_, it)| !it.is_unique) else {
                return Ok(Some(Sample { case, answers: Some(answers) }));
            };
            match self.without_rival(&case, position, goal, answer)? {
                Some(edited) => case = edited,
                None => break,
            }
        }
        Err(Diagnostic::error("the board did not have exactly one solution").into())
    }

    /// Changes one cell, at or beside one where two solutions differ, so that just one of them survives.
    fn without_rival(&mut self, case: &Case, position: Position, goal: &Goal, answer: &Solved) -> Result<Option<Case>> {
        let (Some(winner), Some(rival)) = (&answer.winner, &answer.rival) else {
            return Ok(None);
        };
        let puzzle = self.toolkit.puzzle();
        let is_shared =
            |change: &&(Place, _)| [winner, rival].iter().all(|it| it.changes.binary_search(change).is_ok());
        let differing = winner.changes.iter().chain(&rival.changes).filter(|change| !is_shared(change));
        let mut cells: Vec<Place> = differing.map(|(cell, _)| *cell).collect();
        for cell in cells.clone() {
            cells.extend(puzzle.compass.iter().filter_map(|heading| case.shape.cell_ahead(cell, heading)));
        }
        let glyphs = self.palette.glyphs(puzzle, &mut self.rng);
        for _ in 0..MOST_EDITS {
            let (Some(&cell), Some(&glyph)) = (self.rng.choice(&cells), self.rng.choice(&glyphs)) else {
                break;
            };
            let mut edited = case.clone();
            *edited.cell_mut(cell) = glyph;
            let scores = unless_invalid(self.scores(&mut edited, position, goal, [winner, rival], cell).map(Some))?;
            if scores.is_some_and(|[one, other]| one != other) {
                return Ok(Some(edited));
            }
        }
        Ok(None)
    }

    /// What two configurations come to on a board in which one cell has been changed.
    fn scores(
        &self,
        case: &mut Case,
        position: Position,
        goal: &Goal,
        configs: [&Config; 2],
        changed: Place,
    ) -> Result<[Option<Value>; 2]> {
        let (board, plan) = (self.board(case, position)?, Plan::default());
        self.toolkit.check_input(&board)?;
        let problem = Problem::of_input(self.toolkit.puzzle(), goal, &board, self.toolkit.watch, &plan).bind()?;
        let [one, other] = configs.map(|config| {
            let mut config = config.clone();
            config.changes.retain(|(cell, _)| *cell != changed);
            if problem.offers(&config) { problem.scene(&config).score() } else { Ok(None) }
        });
        Ok([one?, other?])
    }

    /// Swaps cells for a while, which keeps the mix, where that gives a larger answer.
    pub(super) fn enliven(&mut self, sample: Sample, position: Position) -> Result<Sample> {
        let (cells, has_number) = (sample.case.cells.len(), sample.height().is_some());
        let steps = if has_number { self.rng.usize(..=(2 * cells).min(MOST_CELLS_TRIED / cells)) } else { 0 };
        self.climb(sample, position, steps, None)
    }

    pub(super) fn harden(&mut self, sample: Sample, position: Position, steps: usize) -> Result<Sample> {
        let goal = &self.toolkit.goals[self.toolkit.goals.len() - 1];
        if matches!(goal.question, Question::Find) {
            let error = Diagnostic::error(format!("the goal `{}` has no number to make large", goal.name));
            return Err(error.hint("`--unique` makes a puzzle with one solution").into());
        }
        self.climb(sample, position, steps, Some(self.palette.changes()))
    }

    /// Keeps each random change that raises the answer. Given symbols to write, it also writes those,
    /// and keeps the changes that leave the answer as it is, so that it can cross a plain.
    fn climb(&mut self, mut best: Sample, position: Position, steps: usize, changes: Option<Urn>) -> Result<Sample> {
        let legend = &self.toolkit.puzzle().legend;
        for _ in 0..steps {
            self.toolkit.watch.check()?;
            let mut case = best.case.clone();
            for _ in 0..self.rng.usize(1..=3) {
                let [cell, other] = [(); 2].map(|()| self.rng.usize(..case.cells.len()));
                match changes.as_ref().filter(|_| self.rng.u8(..3) > 0).and_then(|urn| urn.draw(legend, &mut self.rng))
                {
                    Some(glyph) => case.cells[cell] = glyph,
                    None => case.cells.swap(cell, other),
                }
            }
            if case == best.case {
                continue;
            }
            let answers = match self.appraise(&mut case, position) {
                Ok(None) if changes.is_none() => break,
                appraised => unless_invalid(appraised)?,
            };
            let sample = Sample { case, answers };
            let order = sample.height().cmp(&best.height());
            if sample.answers.is_some() && (order.is_gt() || order.is_eq() && changes.is_some()) {
                best = sample;
            }
        }
        Ok(best)
    }
}
