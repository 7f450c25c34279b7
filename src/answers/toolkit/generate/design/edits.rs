//! Small changes to a board, and how often each is tried.

use fastrand::Rng;

use super::{BareBoard, Designer};
use crate::answers::toolkit::case::{Case, CellSymbol};
use crate::answers::toolkit::generate::rooms::{beside, image};
use crate::base::geometry::{Place, Shape};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BoardEdit {
    Put,
    /// Some symbols make sense only in pairs.
    PutTwo,
    Clear,
    ClearTwo,
    /// The nearest symbol moves.
    Shift,
    Renumber,
    JoinRoom,
    SplitRoom,
    /// The board stays, and the solution changes.
    Shake,
}

/// Edits, each drawn as often as it has been of use so far. Which of them suit a puzzle is not known beforehand.
pub struct Repertoire {
    /// With its successes and its tries.
    edits: Vec<(BoardEdit, f64, f64)>,
}

impl Repertoire {
    pub fn new(edits: impl IntoIterator<Item = BoardEdit>) -> Self {
        Self { edits: edits.into_iter().map(|edit| (edit, 1.0, 2.0)).collect() }
    }

    /// Each edit is as likely as its rate of success.
    pub fn draw(&self, rng: &mut Rng) -> Option<BoardEdit> {
        let rates = self.edits.iter().map(|&(edit, successes, tries)| (edit, successes / tries));
        let mut left = rng.f64() * rates.clone().map(|(_, rate)| rate).sum::<f64>();
        let mut drawn = None;
        for (edit, rate) in rates {
            if left >= 0.0 {
                drawn = Some(edit);
            }
            left -= rate;
        }
        drawn
    }

    pub fn note(&mut self, edit: BoardEdit, success: f64) {
        for (_, successes, tries) in self.edits.iter_mut().filter(|row| row.0 == edit) {
            (*successes, *tries) = (*successes + success, *tries + 1.0);
        }
    }
}

/// The steps between two cells.
pub fn gap(shape: Shape, one: Place, other: Place) -> usize {
    let [one, other] = [one, other].map(|cell| shape.coordinates(cell));
    one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
}

impl Designer<'_, '_> {
    /// Those of some edits that the materials allow.
    pub(super) fn repertoire(&self, edits: &[BoardEdit]) -> Repertoire {
        let materials = &self.materials;
        Repertoire::new(edits.iter().copied().filter(|edit| match edit {
            BoardEdit::Put | BoardEdit::PutTwo | BoardEdit::Clear | BoardEdit::ClearTwo | BoardEdit::Shift => {
                !materials.active.is_empty()
            }
            BoardEdit::Renumber => materials.is_numbered,
            BoardEdit::JoinRoom | BoardEdit::SplitRoom => materials.room_key.is_some(),
            BoardEdit::Shake => self.clues.relaxed.conditions.len() < self.goal.conditions.len(),
        }))
    }

    /// A cell, and its image under the symmetry if there is one, in reading order.
    pub(super) fn orbit(&self, shape: Shape, cell: Place) -> Vec<Place> {
        let image = image(shape, cell);
        if self.generator.recipe.is_symmetric { vec![cell.min(image), cell.max(image)] } else { vec![cell] }
    }

    /// Writes a symbol on a cell. Its image gets another of its sort, so that only the pattern is symmetric.
    pub(super) fn put(&mut self, case: &mut Case, cell: Place, glyph: CellSymbol) {
        let is_active = self.materials.kind(glyph).is_some_and(|kind| self.materials.active.contains(&kind));
        for image in self.orbit(case.shape, cell) {
            let other =
                (is_active && image != cell).then(|| self.materials.any_active(case.shape, &mut self.generator.rng));
            *case.cell_mut(image) = other.flatten().unwrap_or(glyph);
        }
    }

    /// One of the active symbols that are nearest to a cell.
    fn active_near(&mut self, case: &Case, cell: Place) -> Option<Place> {
        let (materials, rng) = (&self.materials, &mut self.generator.rng);
        let is_active =
            |&other: &Place| materials.kind(case.cell(other)).is_some_and(|it| materials.active.contains(&it));
        case.shape.cells().filter(is_active).min_by_key(|&other| 8 * gap(case.shape, cell, other) + rng.usize(..20))
    }

    fn any_beside(&mut self, shape: Shape, cell: Place) -> Option<Place> {
        self.generator.rng.choice(beside(shape, cell).collect::<Vec<_>>())
    }

    /// Makes an edit at or near a cell. `None` if it cannot be made there.
    pub(super) fn edited(&mut self, layout: &BareBoard, edit: BoardEdit, mut cell: Place) -> Option<BareBoard> {
        let (mut layout, shape) = (layout.clone(), layout.case.shape);
        if self.generator.rng.u8(..3) == 0 {
            cell = self.any_beside(shape, cell)?;
        }
        let (case, next) = (&mut layout.case, self.any_beside(shape, cell)?);
        let blank = self.blank(shape);
        match edit {
            BoardEdit::Put | BoardEdit::PutTwo => {
                let glyph = self.materials.any_active(shape, &mut self.generator.rng)?;
                self.put(case, cell, glyph);
                if edit == BoardEdit::PutTwo {
                    self.put(case, next, glyph);
                }
            }
            BoardEdit::Clear | BoardEdit::ClearTwo => {
                for _ in 0..=usize::from(edit == BoardEdit::ClearTwo) {
                    cell = self.active_near(case, cell)?;
                    self.put(case, cell, blank);
                }
            }
            BoardEdit::Shift => {
                let from = self.active_near(case, cell)?;
                let to = if from == cell || self.generator.rng.bool() { self.any_beside(shape, from)? } else { cell };
                let (moved, displaced) = (case.cell(from), case.cell(to));
                self.put(case, from, displaced);
                self.put(case, to, moved);
            }
            BoardEdit::Renumber => {
                let kind =
                    self.materials.kind(self.materials.ground).filter(|_| self.materials.is_ground(case.cell(cell)))?;
                *case.cell_mut(cell) = self.materials.any_of(kind, shape, &mut self.generator.rng);
            }
            BoardEdit::JoinRoom | BoardEdit::SplitRoom => {
                let rooms = layout.rooms.as_mut()?;
                *rooms = match (edit, rooms.of(cell) == rooms.of(next)) {
                    (BoardEdit::SplitRoom, true) => rooms.moved(&[cell, next], None)?,
                    (BoardEdit::JoinRoom, false) if self.generator.rng.bool() => rooms.moved(&[cell], Some(next))?,
                    (BoardEdit::JoinRoom, false) => rooms.moved(&[next], Some(cell))?,
                    _ => return None,
                };
                self.materials.write_rooms(rooms, case)?;
            }
            BoardEdit::Shake => {}
        }
        Some(layout)
    }
}
