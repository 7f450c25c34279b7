//! What a designer has to work with, as far as the rules tell: the symbols that matter, and the rooms.

use fastrand::Rng;

use super::clues::Clues;
use crate::answers::toolkit::case::{Case, CellSymbol, ground};
use crate::answers::toolkit::generate::rooms::{Rooms, groups_by};
use crate::answers::toolkit::glyph::any_member;
use crate::base::geometry::{Place, Shape};
use crate::language::rules::{Atom, Behaviour, Expr, Goal, InputStep, KindId, Legend, Puzzle, TileId, Value};

pub struct Materials<'a> {
    pub legend: &'a Legend,
    pub ground: CellSymbol,
    /// The kinds that shape a solution, as walls, pearls and islands do.
    pub active: Vec<KindId>,
    /// A kind that only reports on a solution, as a given digit does. It may stand on every cell.
    pub passive: Option<KindId>,
    /// The layer, or the cells' values, that the rules group cells by.
    pub room_key: Option<Atom>,
    /// Whether the ground has values that are no rooms, so that every cell needs one.
    pub is_numbered: bool,
}

fn mentions(expr: &Expr, kind: KindId) -> bool {
    expr.any_atom(&mut |atom| atom == Atom::Kind(kind))
}

impl<'a> Materials<'a> {
    pub fn of(puzzle: &'a Puzzle, goal: &Goal, clues: &Clues) -> Self {
        let (legend, ground, rules) = (&puzzle.legend, ground(puzzle), &goal.rules);
        let mut materials =
            Self { legend, ground, active: Vec::new(), passive: None, room_key: None, is_numbered: false };
        let pieces = |symbol: TileId| rules.options[usize::from(symbol)].iter().map(|&tile| rules.piece(tile));
        let is_in = |goal: &Goal, kind| goal.conditions.iter().any(|condition| mentions(&condition.expr, kind));
        let mut met = vec![materials.kind(ground)];
        for (symbol, kind) in legend.cell_symbols().filter_map(|(id, symbol)| Some((id, symbol.kind?))) {
            if met.contains(&Some(kind)) {
                continue;
            }
            met.push(Some(kind));
            let piece = rules.piece(symbol);
            let is_like_ground = pieces(symbol)
                .map(|it| (&it.behaviour, &it.names))
                .eq(pieces(ground.0).map(|it| (&it.behaviour, &it.names)));
            let mut is_name = |atom| matches!(atom, Atom::Piece(name) if piece.names.contains(&name));
            let is_named = goal.conditions.iter().any(|condition| condition.expr.any_atom(&mut is_name));
            let shapes = is_in(&clues.relaxed, kind) || rules.chosen.iter().any(|field| mentions(&field.on, kind));
            if is_in(goal, kind) && is_like_ground && !shapes {
                materials.passive = Some(kind);
            } else if is_in(goal, kind) || piece.behaviour != Behaviour::Pass || !is_like_ground && is_named {
                materials.active.push(kind);
            }
        }
        let values = [true, false].map(|by_place| Atom::Value { by_place });
        let has_values = materials.kind(ground).is_some_and(|kind| materials.numbered(kind, 2).is_some());
        let layers = puzzle.format.steps.iter().filter_map(|step| match step {
            InputStep::Layer(field, _) => Some(Atom::Field(*field)),
            _ => None,
        });
        materials.room_key = layers.chain(values.into_iter().filter(|_| has_values)).find(|&key| groups_by(goal, key));
        materials.is_numbered = has_values && !materials.room_key.is_some_and(|key| values.contains(&key));
        materials
    }

    pub fn kind(&self, (symbol, _): CellSymbol) -> Option<KindId> {
        self.legend.symbols[usize::from(symbol)].kind
    }

    pub fn is_ground(&self, glyph: CellSymbol) -> bool {
        self.kind(glyph) == self.kind(self.ground)
    }

    /// The cells that hold a symbol other than the ground.
    pub fn marked_cells(&self, case: &Case) -> Vec<Place> {
        case.shape.cells().filter(|&cell| !self.is_ground(case.cell(cell))).collect()
    }

    /// The symbol of a kind that is written as a number.
    pub fn numbered(&self, kind: KindId, number: i64) -> Option<CellSymbol> {
        self.legend.find(&number.to_string()).filter(|&glyph| self.kind(glyph) == Some(kind))
    }

    /// The symbol of the ground's kind that is written as a number.
    pub fn numbered_ground(&self, number: i64) -> Option<CellSymbol> {
        self.numbered(self.kind(self.ground)?, number)
    }

    /// Any symbol of a kind. If it has numbers, that is one no greater than the board's side.
    pub fn any_of(&self, kind: KindId, shape: Shape, rng: &mut Rng) -> CellSymbol {
        let number = rng.usize(1..=shape.rows.max(shape.cols)) as i64;
        (1..=number).rev().find_map(|number| self.numbered(kind, number)).unwrap_or_else(|| {
            let symbols = self.legend.cell_symbols().filter(|(_, symbol)| symbol.kind == Some(kind));
            any_member(self.legend, rng.choice(symbols.collect::<Vec<_>>()).map_or(self.ground.0, |it| it.0), rng)
        })
    }

    pub fn any_active(&self, shape: Shape, rng: &mut Rng) -> Option<CellSymbol> {
        rng.choice(&self.active).map(|&kind| self.any_of(kind, shape, rng))
    }

    /// What is left of a symbol without its clue. Where a pattern has a plain symbol of its kind, as a wall may, it is that.
    pub fn without_clue(&self, glyph: CellSymbol) -> CellSymbol {
        let is_pattern = |symbol: TileId| self.legend.symbols[usize::from(symbol)].text.pattern().is_some();
        let mut alike = self.legend.cell_symbols().map(|(symbol, _)| (symbol, 0));
        let plain = alike.find(|&other| self.kind(other) == self.kind(glyph) && !is_pattern(other.0));
        plain.filter(|_| is_pattern(glyph.0)).unwrap_or(self.ground)
    }

    /// `None` if there are too few symbols for so many rooms.
    pub fn write_rooms(&self, rooms: &mut Rooms, case: &mut Case) -> Option<()> {
        rooms.renumber();
        for cell in case.shape.cells() {
            match self.room_key? {
                Atom::Field(field) => case.set_field(field, cell, Some(Value::Int(rooms.of(cell)))),
                _ if self.is_ground(case.cell(cell)) => *case.cell_mut(cell) = self.numbered_ground(rooms.of(cell))?,
                _ => {}
            }
        }
        Some(())
    }
}
