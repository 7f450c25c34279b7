//! The words round a figure: its caption and its legend.

use rustc_hash::FxHashSet;

use super::excerpt;
use super::figure::{Badge, Figure};
use super::glyph::{Form, Glyph};
use crate::answers::solve::{Answer, GoalKind, Status};
use crate::base::geometry::Place;
use crate::language::rules::{Atom, Question, TileId, Type};
use crate::meaning::Problem;
use crate::meaning::things::Item;

/// What a line of the legend explains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sample {
    /// Whatever stands on this cell.
    Cell(Place),
    Thing(Item),
    Wash,
    Light,
    Traveller,
    Badge(Badge),
}

impl Figure<'_> {
    /// A line for each sort of piece but the floor, then for each thing, trail and badge.
    pub fn legend(&self) -> Vec<(Sample, String)> {
        let mut tiles: Vec<TileId> = self.scene.present_tiles().collect();
        tiles.sort_by_cached_key(|&tile| usize::from(self.scene.problem.rules.tile(tile).symbol));
        let mut labels = FxHashSet::default();
        let is_new = |&cell: &Place| self.needs_key(cell) && labels.insert(&self.glyph(cell).label);
        let line = |cell| {
            let Glyph { label, is_lettered, emits, .. } = self.glyph(cell);
            // A sample that is its symbol need not be told it again.
            let rest = label.strip_prefix(&format!("'{}' ", self.text(cell)));
            (Sample::Cell(cell), rest.filter(|_| *is_lettered && emits.is_empty()).unwrap_or(label).to_owned())
        };
        let pieces = tiles.into_iter().filter_map(|tile| self.sample_of(tile)).filter(is_new).map(line);
        pieces.chain(self.thing_keys()).chain(self.keys.iter().cloned()).collect()
    }

    /// The first cell on which a tile is drawn.
    fn sample_of(&self, tile: TileId) -> Option<Place> {
        let first = self.cell_with(tile)?;
        if !self.is_in_doubt(first) {
            return Some(first);
        }
        self.shape().cells().find(|&cell| self.scene.tiles[cell.index()] == tile && !self.is_in_doubt(cell))
    }

    /// A pencil puzzle's numbers, walls and pearls speak for themselves, as they do in print.
    fn needs_key(&self, cell: Place) -> bool {
        let (problem, glyph) = (self.scene.problem, self.glyph(cell));
        match (&self.pencil, glyph.form) {
            (_, Form::Floor) => false,
            (None, _) => true,
            (Some(pencil), Form::Plain) => {
                pencil.has_clue(problem, cell) && self.text(cell).chars().all(|letter| letter.is_alphabetic())
            }
            (Some(_), _) => glyph.is_chosen,
        }
    }

    /// Each thing and mark that is there, by one that stands on bare floor if one does.
    fn thing_keys(&self) -> impl Iterator<Item = (Sample, String)> {
        self.scene.problem.rules.things.iter().enumerate().filter_map(|(index, thing)| {
            let state = self.things.as_ref()?;
            let items = state.things.iter().chain(&state.marks).filter(|item| item.thing.index() == index);
            let item = items.min_by_key(|item| self.glyph(item.place).form != Form::Floor)?;
            Some((Sample::Thing(*item), thing.name.clone()))
        })
    }
}

/// The numbers of a board's header that a person needs to solve it: those that the rules read, but for its size.
pub fn header_values(Problem { puzzle, board, .. }: &Problem) -> Option<String> {
    let size = puzzle.format.written_size().into_iter().flatten();
    let is_size = |index| size.clone().any(|expr| expr.any_atom(&mut |atom| atom == Atom::Header(index)));
    let fields = puzzle.format.fields.iter().zip(&board.header).enumerate();
    let needed = fields.filter(|&(index, (field, _))| {
        field.matters
            && field.sort == Type::Number
            && !is_size(index)
            && !["rows", "cols"].contains(&field.name.as_str())
    });
    let told: Vec<_> = needed.map(|(_, (field, value))| format!("{} = {}", field.name, puzzle.spell(value))).collect();
    (!told.is_empty()).then(|| told.join(", "))
}

pub fn caption(answer: &Answer) -> String {
    let (goal, value) = (answer.goal(), excerpt(&answer.value().unwrap_or_default()));
    let has_solution = answer.outcome.winner.is_some();
    let has_many = matches!(answer.goal_kind(), GoalKind::Count | GoalKind::Listing) && value != "1";
    match answer.status {
        Status::Stopped if has_solution => format!("{goal}: the best so far, unproven"),
        Status::Stopped => format!("{goal}: stopped"),
        Status::NoSolution => format!("{goal}: no solution"),
        Status::Listed => format!("{goal}: solution {value}"),
        Status::Solved if matches!(answer.problem.goal.question, Question::Find) => format!("{goal}: solved"),
        Status::Solved if has_solution && has_many => format!("{goal} = {value}, of which this is one"),
        Status::Solved => format!("{goal} = {value}"),
    }
}
