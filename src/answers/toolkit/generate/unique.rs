//! Changing a board a cell at a time, until its solution is the only one.

use super::{Generator, SampledCase, unless_invalid};
use crate::answers::toolkit::Solved;
use crate::answers::toolkit::case::{Case, CaseNumber};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::engines::plan::Plan;
use crate::language::rules::{Goal, Value};
use crate::meaning::{Config, Problem};

/// Edits that are tried against one rival before the board is given up.
const MOST_EDITS: usize = 400;

impl Generator<'_> {
    /// Rules out one rival solution after another. Fails if that gets stuck; `None` if it is too hard.
    pub(super) fn make_unique(&mut self, mut case: Case, position: CaseNumber) -> Result<Option<SampledCase>> {
        for _ in 0..=case.cells.len() {
            let Some(answers) = self.appraise(&mut case, position)? else {
                return Ok(None);
            };
            let Some((goal, answer)) = self.toolkit.goals.iter().zip(&answers).find(|(_, it)| !it.is_unique) else {
                return Ok(Some(SampledCase { case, answers: Some(answers) }));
            };
            match self.without_rival(&case, position, goal, answer)? {
                Some(edited) => case = edited,
                None => break,
            }
        }
        Err(Diagnostic::error("the board did not have exactly one solution").into())
    }

    /// Changes one cell, at or beside one where two solutions differ, so that just one of them survives.
    fn without_rival(
        &mut self,
        case: &Case,
        position: CaseNumber,
        goal: &Goal,
        answer: &Solved,
    ) -> Result<Option<Case>> {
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
        position: CaseNumber,
        goal: &Goal,
        configs: [&Config; 2],
        changed: Place,
    ) -> Result<[Option<Value>; 2]> {
        let (board, plan) = (self.board(case, position)?, Plan::default());
        self.check_input(&board)?;
        let problem = Problem::of_input(self.toolkit.puzzle(), goal, &board, self.toolkit.watch, &plan).bind()?;
        let [one, other] = configs.map(|config| {
            let mut config = config.clone();
            config.changes.retain(|(cell, _)| *cell != changed);
            if problem.offers(&config) { problem.scene(&config).score() } else { Ok(None) }
        });
        Ok([one?, other?])
    }
}
