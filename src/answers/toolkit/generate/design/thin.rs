//! Taking away what a puzzle with one solution can do without.

use super::edits::BoardEdit;
use super::{CluedBoard, Designer};
use crate::answers::toolkit::case::Case;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{FieldSort, InputStep};

/// A board with more active symbols than one for this many cells is thinned, even if that changes its solution.
const CELLS_PER_SYMBOL: usize = 6;
/// The effort for that goes with the square of the symbols too many, up to a limit.
const EFFORT_PER_EXCESS: u64 = 1_500_000;
const MOST_EFFORT: u64 = 120_000_000;
/// The edits that may go on making a thinned board unique again.
const PATIENCE: usize = 12;

impl Designer<'_, '_> {
    /// Takes away each clue that the solution does not need: first those of the cells, then those at the sides.
    pub(super) fn stripped(&mut self, mut draft: CluedBoard) -> Result<CluedBoard> {
        let shape = draft.layout.case.shape;
        let mut places: Vec<Place> = shape.cells().chain(shape.rim(self.generator.toolkit.puzzle().compass)).collect();
        places.retain(|&place| self.orbit(shape, place)[0] == place);
        self.generator.rng.shuffle(&mut places);
        places.sort_by_cached_key(|&place| usize::from(!shape.is_cell(place)));
        for place in places {
            let mut case = draft.layout.case.clone();
            self.orbit(shape, place).into_iter().for_each(|place| self.take_clue(&mut case, place));
            if case == draft.layout.case {
                continue;
            }
            let kept = self.ask(Some(self.goal), &mut case, |_, problem, _| match draft.intent.kept(problem)? {
                Some(intent) if intent.doubts(problem, 0)?.is_empty() => Ok(Some(intent)),
                _ => Ok(None),
            })?;
            if let Some(intent) = kept {
                (draft.layout.case, draft.intent) = (case, intent);
            }
        }
        Ok(draft)
    }

    fn take_clue(&self, case: &mut Case, place: Place) {
        if case.shape.is_cell(place) {
            let glyph = case.cell(place);
            let is_sum = self.sums.as_ref().is_some_and(|sums| self.materials.kind(glyph) == Some(sums.kind));
            if !is_sum && !self.materials.is_ground(glyph) {
                *case.cell_mut(place) = self.materials.without_clue(glyph);
            }
            return;
        }
        for step in &self.generator.toolkit.puzzle().format.steps {
            // A list at a side is the whole of its line's clue, and stays.
            if let InputStep::Sides(field, _) = step
                && field.sort == FieldSort::Number
                && case.field(*field, place).is_some()
            {
                case.set_field(*field, place, None);
            }
        }
    }

    /// Clears symbols that the solution rests on, and looks for a unique board nearby, while there are too many.
    pub(super) fn thinned(&mut self, mut draft: CluedBoard) -> Result<CluedBoard> {
        // Symbols that carry no clue, such as mirrors, are what the puzzle is about.
        let has_clues_on_cells = self.clues.of_places.iter().any(|(clue, _)| !clue.is_side_field());
        if !has_clues_on_cells || self.sums.is_some() || self.materials.passive.is_some() {
            return Ok(draft);
        }
        let mut clearings = self.repertoire(&[BoardEdit::Clear, BoardEdit::ClearTwo]);
        let mut repairs = self.repertoire(&[BoardEdit::Shift, BoardEdit::Shake]);
        let (start, cells) = (self.effort, draft.layout.case.cells.len());
        self.last_effort = self.last_effort.max(start + MOST_EFFORT);
        loop {
            let (marked, rng) = (self.materials.marked_cells(&draft.layout.case), &mut self.generator.rng);
            let excess = marked.len().saturating_sub(cells / CELLS_PER_SYMBOL) as u64;
            let is_spent = self.effort - start >= MOST_EFFORT.min(EFFORT_PER_EXCESS * excess * excess);
            let Some((&cell, edit)) = rng.choice(&marked).zip(clearings.draw(rng)).filter(|_| !is_spent) else {
                return Ok(draft);
            };
            let mut unique = None;
            if let Some((layout, intent)) = self.step(&draft.layout, &draft.intent, edit, cell)?
                && let Some(cleared) = self.draft(layout, intent, cells / 4, None)?
            {
                unique = self.climb(cleared, &mut repairs, PATIENCE)?;
            }
            clearings.note(edit, f64::from(unique.is_some()));
            draft = unique.unwrap_or(draft);
        }
    }
}
