//! What all the solutions of a goal share, as a figure.

use super::borders::Border;
use super::figure::{Badge, Figure};
use super::glyph::Form;
use crate::answers::solve::Answer;
use crate::answers::wording::counted;
use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{ChosenField, Domain};
use crate::meaning::Config;

impl<'a> Figure<'a> {
    /// What is forced, if that was asked for, and otherwise the solution.
    pub fn first_of(answer: &'a Answer) -> Result<Self> {
        Self::forced(answer).map_or_else(|| Self::of(answer, 0), Ok)
    }

    /// One solution, less its choices in the cells where another differs. `None` unless that was asked for.
    pub fn forced(answer: &'a Answer) -> Option<Self> {
        let (problem, open, winner) = (answer.problem, answer.open_cells.as_ref()?, answer.outcome.winner.as_ref()?);
        let kept = |(field, numbers): (&ChosenField, &Numbers)| {
            // Parts are drawn by their borders, which cannot say that they are in doubt.
            let is_unknown = matches!(field.domain, Domain::Parts) && open.count() > 0;
            let is_kept = |&cell: &_| !is_unknown && !open.contains(cell);
            let mut kept = Numbers::empty(problem.shape);
            for cell in problem.shape.cells().filter(is_kept) {
                numbers.get(cell).into_iter().for_each(|number| kept.set(cell, number));
            }
            kept
        };
        let shared = Config {
            changes: winner.changes.iter().copied().filter(|&(cell, _)| !open.contains(cell)).collect(),
            chosen: problem.rules.chosen.iter().zip(winner.chosen.iter()).map(kept).collect(),
            ..Config::default()
        };
        let mut figure = Self::untraced(problem, Some(&shared), format!("{}: what is forced", answer.goal()));
        figure.open = Some(open);
        // A loop or a region would seem to end where the open cells begin.
        for cell in open.iter() {
            figure.borders.erase_round(Border::Chosen, problem.shape, cell);
        }
        figure.award(Badge::Counted, open.iter(), &format!("not forced: {}", counted(open.count(), "cell")));
        Some(figure)
    }

    /// Whether a cell is open, and its first option would look like a choice. It is then drawn as `?` instead.
    pub fn is_in_doubt(&self, cell: Place) -> bool {
        if !self.open.is_some_and(|open| open.contains(cell)) {
            return false;
        }
        let (rules, glyph) = (self.scene.problem.rules, self.glyph(cell));
        let symbol = rules.tile(self.scene.tiles[cell.index()]).symbol;
        let looks_unchosen =
            matches!(glyph.form, Form::Floor | Form::Plain) && !glyph.is_chosen && glyph.emits.is_empty();
        rules.options[usize::from(symbol)].len() > 1 && !looks_unchosen
    }
}
