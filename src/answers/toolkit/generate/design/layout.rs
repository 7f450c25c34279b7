//! A first board: its header, its rooms and its symbols, with no thought of a second solution yet.

use super::Designer;
use super::edits::{BoardEdit, gap};
use crate::answers::toolkit::case::{Case, CaseNumber, CellSymbol, frame_claims, is_free_number, reads_field};
use crate::answers::toolkit::generate::rooms::Rooms;
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::engines::constraint::why_unsolvable;
use crate::language::rules::{FieldSort, InputStep, Type, Value};

/// The average areas of rooms. Each suits some puzzles, so they take turns, and after them comes one room for each row.
const ROOM_AREAS: [f64; 4] = [3.0, 4.5, 6.0, 7.5];
/// The least and the greatest share of the cells that get an active symbol at first.
const DENSITIES: [f64; 2] = [0.12, 0.28];
/// The edits for each cell that may go on a layout for sums.
const SUM_EDITS_PER_CELL: usize = 40;
/// In that search, a flaw is as bad as this many symbols too many or too few.
const FLAW_WEIGHT: usize = 2;

#[derive(Clone)]
pub struct BareBoard {
    pub case: Case,
    /// As the case has them.
    pub rooms: Option<Rooms>,
    /// How many active symbols it should have before it is made unique.
    pub wanted_symbols: usize,
}

impl Designer<'_, '_> {
    /// What a cell holds if it has no active symbol.
    pub(super) fn blank(&mut self, shape: Shape) -> CellSymbol {
        let passive = self.materials.passive.filter(|&kind| self.sums.as_ref().is_none_or(|sums| sums.kind != kind));
        passive.map_or(self.materials.ground, |kind| self.materials.any_of(kind, shape, &mut self.generator.rng))
    }

    /// A board with its rooms, every clue that it can have, and some active symbols.
    pub(super) fn layout(
        &mut self,
        side: usize,
        turn: usize,
        later: Option<(&Case, CaseNumber)>,
    ) -> Result<Option<BareBoard>> {
        let mut case = self.header(side, later)?;
        let shape = case.shape;
        case.cells = vec![self.blank(shape); shape.cell_count()];
        self.generator.paint_fields(&mut case, self.position)?;
        for step in &self.generator.toolkit.puzzle().format.steps {
            let InputStep::Sides(field, sides) = step else { continue };
            for place in sides.iter().flat_map(|side| side.places(shape)).filter(|_| field.sort != FieldSort::Heading) {
                case.set_field(*field, place, Some(Type::from(field.sort).missing()));
            }
        }
        if self.materials.is_numbered {
            self.number_cells(&mut case);
        }
        let density = DENSITIES[0] + self.generator.rng.f64() * (DENSITIES[1] - DENSITIES[0]);
        let wanted_symbols = (density * shape.cell_count() as f64).ceil() as usize;
        // Where so many at random leave no solution, a few may, and the rest are added later.
        let count = if turn % 2 == 1 && self.sums.is_none() { self.generator.rng.usize(2..=4) } else { wanted_symbols };
        self.scatter(&mut case, count);
        self.generator.repair(&mut case, self.position)?;
        let is_ground = |cell| self.materials.is_ground(case.cell(cell));
        if shape
            .cells()
            .any(|cell| self.orbit(shape, cell).into_iter().any(|image| is_ground(image) != is_ground(cell)))
        {
            return Ok(None);
        }
        let mut rooms = self.materials.room_key.map(|_| {
            let area = ROOM_AREAS.get(turn % (ROOM_AREAS.len() + 1));
            let count = area.map_or(shape.rows, |area| (shape.cell_count() as f64 / area) as usize);
            // Symmetric rooms with no clues would have their solutions in pairs.
            match self.generator.recipe.is_symmetric && !self.clues.of_places.is_empty() {
                true => Rooms::grown_symmetric(shape, count, &mut self.generator.rng),
                false => Rooms::grown(shape, count, &mut self.generator.rng),
            }
        });
        if let Some(rooms) = &mut rooms {
            rooms.merge_lone_cells(&mut self.generator.rng);
            if self.materials.write_rooms(rooms, &mut case).is_none() {
                return Ok(None);
            }
        }
        self.with_sound_sums(BareBoard { case, rooms, wanted_symbols })
    }

    /// A number in the header of a pencil puzzle is mostly the board's side, or very small.
    fn header(&mut self, side: usize, later: Option<(&Case, CaseNumber)>) -> Result<Case> {
        let generator = &mut *self.generator;
        let asked = generator.recipe.size;
        generator.recipe.size = asked.or(Some(Shape { rows: side, cols: side }));
        let header = generator.header(side, later);
        generator.recipe.size = asked;
        let (case, position) = header.or_else(|_| generator.header(side, later))?;
        self.position = position;
        let (format, mut usual) = (&generator.toolkit.puzzle().format, case.clone());
        let claims = frame_claims(format, case.shape, position.cases);
        for field in (0..case.header.len()).filter(|&field| is_free_number(format, field) && later.is_none()) {
            if !claims.iter().any(|(claim, _)| reads_field(claim, field)) && generator.rng.u8(..4) > 0 {
                usual.header[field] = Value::from([1, 2, 2, case.shape.rows][generator.rng.usize(..4)]);
            }
        }
        Ok(if generator.broken_by_header(&usual, position).is_none() { usual } else { case })
    }

    /// Gives the cells values of which none comes twice in a line.
    fn number_cells(&mut self, case: &mut Case) {
        let (shape, rng) = (case.shape, &mut self.generator.rng);
        let side = shape.rows.max(shape.cols);
        let [rows, cols, values] = [(); 3].map(|()| {
            let mut order: Vec<usize> = (0..side).collect();
            rng.shuffle(&mut order);
            order
        });
        for (index, glyph) in case.cells.iter_mut().enumerate() {
            let value = values[(rows[index / shape.cols] + cols[index % shape.cols]) % side] + 1;
            *glyph = self.materials.numbered_ground(value as i64).unwrap_or(*glyph);
        }
    }

    /// Puts active symbols on random cells. Many puzzles cannot have two side by side.
    fn scatter(&mut self, case: &mut Case, count: usize) {
        let (shape, rng) = (case.shape, &mut self.generator.rng);
        let (least_gap, mut cells) = (rng.usize(1..=3).min(2), shape.cells().collect::<Vec<_>>());
        rng.shuffle(&mut cells);
        let mut taken: Vec<Place> = Vec::new();
        for cell in cells {
            if taken.len() < count
                && taken.iter().all(|&other| gap(shape, cell, other) >= least_gap)
                && let Some(glyph) = self.materials.any_active(shape, &mut self.generator.rng)
            {
                self.put(case, cell, glyph);
                taken.extend(self.orbit(shape, cell));
            }
        }
    }

    /// Gives a board the clues of its sums, if it has any, and returns the cells at which they are flawed.
    pub(super) fn lay_sums(&mut self, case: &mut Case) -> Result<Option<Vec<Place>>> {
        if self.sums.is_none() {
            return Ok(Some(Vec::new()));
        }
        self.ask(None, case, |designer, problem, case| {
            Ok(designer.sums.as_ref().map(|sums| sums.lay(problem, &designer.materials, case)).transpose()?)
        })
    }

    /// Edits a layout until its sums have no flaw, keeping about as many symbols as sums need.
    fn with_sound_sums(&mut self, mut layout: BareBoard) -> Result<Option<BareBoard>> {
        let Some(mut flaws) = self.lay_sums(&mut layout.case)? else { return Ok(None) };
        let (shape, edits) = (
            layout.case.shape,
            self.repertoire(&[BoardEdit::Put, BoardEdit::Clear, BoardEdit::Shift, BoardEdit::JoinRoom]),
        );
        // Sums along lines need a clue at the head of each row and column, and about a quarter of the cells besides.
        let wanted = shape.rows + shape.cols + shape.cell_count() / 4;
        let badness = |designer: &Self, layout: &BareBoard, flaws: &[Place]| {
            FLAW_WEIGHT * flaws.len() + designer.materials.marked_cells(&layout.case).len().abs_diff(wanted)
        };
        for _ in 0..SUM_EDITS_PER_CELL * shape.cell_count() {
            let rng = &mut self.generator.rng;
            let Some((&cell, edit)) = rng.choice(&flaws).zip(edits.draw(rng)) else { break };
            let slack = usize::from(rng.u8(..8) == 0) * FLAW_WEIGHT;
            if let Some(mut edited) = self.edited(&layout, edit, cell)
                && let Some(left) = self.lay_sums(&mut edited.case)?
                && badness(self, &edited, &left) <= badness(self, &layout, &flaws) + slack
            {
                (layout, flaws) = (edited, left);
            }
        }
        Ok(flaws.is_empty().then_some(layout))
    }

    /// Edits a layout that has no solution, even without its clues, where the rules clash. `None` if that is everywhere.
    pub(super) fn mended(&mut self, mut layout: BareBoard) -> Result<Option<BareBoard>> {
        let clashes = self.ask(None, &mut layout.case, |_, problem, _| why_unsolvable(problem))?;
        let mut cells: Vec<Place> = clashes.into_iter().flatten().flat_map(|clash| clash.cells).collect();
        cells.retain(|&cell| layout.case.shape.is_cell(cell));
        let edits = self.repertoire(&[BoardEdit::Clear, BoardEdit::Shift, BoardEdit::JoinRoom, BoardEdit::Renumber]);
        for _ in 0..cells.len() * 8 {
            let rng = &mut self.generator.rng;
            let Some((&cell, edit)) = rng.choice(&cells).zip(edits.draw(rng)) else { break };
            if let Some(edited) = self.edited(&layout, edit, cell) {
                return Ok(Some(edited));
            }
        }
        Ok(None)
    }
}
