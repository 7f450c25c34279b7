//! A checked spec: names resolved, types agreed, tables dense.
//!
//! `with` can change any definition, so each goal has [`Rules`] of its own. Their unit is the
//! *tile*: a symbol together with one piece that may stand on it. A tile fits in a byte, and a
//! symbol's index is the tile of its first option, so a board as read is already a configuration.

pub mod actions;
mod aggregate;
mod atom;
mod chosen;
mod expr;
mod format;
mod goal;
mod jump;
mod legend;
mod memo;
mod needs;
mod piece;
mod places;
mod symbol_pattern;
mod things;
mod value;

use std::sync::{Arc, OnceLock};

pub use aggregate::{Aggregate, Arguments, Fingerprint, Range};
pub use atom::{Atom, End, EndPart};
pub use chosen::{ChosenField, Domain};
pub use expr::{Context, Expr, Origin};
pub use format::{Cases, FieldSort, Format, HeaderField, InputStep, Layout, PointPart, Points, ReadField, Side};
pub use goal::{Condition, Goal, Question, Template, TemplatePart};
pub use jump::{Jump, JumpKind, Jumps};
pub use legend::{Glyphs, Legend, Symbol, letter_value, plain_number};
pub use memo::Memo;
pub use needs::Needs;
pub use piece::{Behaviour, Branch, Move, Piece, Row, Table, Terms, Update, apply};
pub use places::{AtFinish, Connected, Connection, Elsewhere, FinishPick, Locator};
pub use symbol_pattern::{Spellings, SymbolPart, SymbolPattern};
pub use things::{Carries, Held, Thing, ThingAtom, ThingId, ThingSet};
pub use value::{Type, Value, apply_small, overflow};

use crate::base::error::{Diagnostic, Source, Span};
pub use crate::base::geometry::RIM;
use crate::base::geometry::{Heading, Headings};
pub use crate::language::builtins::{Fold, Function, Measure};
use crate::language::features::Uses;
pub use crate::language::syntax::{Arithmetic, Change, Comparison, Pick};

/// An index into [`Rules::tiles`].
pub type TileId = u8;

/// An index into [`Legend::kinds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindId(pub usize);

/// An index into [`Puzzle::piece_names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(pub usize);

impl NameId {
    pub const BLOCK: Self = Self(1);
}

/// Everything that a spec says.
#[derive(Debug)]
pub struct Puzzle {
    pub source: Arc<Source>,
    pub title: Option<String>,
    pub format: Format,
    pub legend: Legend,
    /// The four or the eight headings.
    pub compass: Headings,
    /// Whether each edge is joined to its opposite, so that there is no rim.
    pub wraps: bool,
    /// How each heading is read and printed, by its index.
    pub spelling: [String; 8],
    /// The predefined names, then the spec's own.
    pub piece_names: Vec<String>,
    pub expectations: Vec<Expectation>,
    /// The judge's promises about each case. Solving ignores them.
    pub limits: Vec<Condition>,
    /// Its promises about a whole file. They read only totals, and the header values before `cases`.
    pub file_limits: Vec<Condition>,
    pub totals: Vec<FileTotal>,
    /// At least one.
    pub goals: Vec<Goal>,
    /// Ask [`Puzzle::goal_for_input`].
    pub input_goal: Option<Goal>,
    pub warnings: Vec<Diagnostic>,
}

/// A number of each case, which a limit adds up over a file.
#[derive(Debug)]
pub struct FileTotal {
    pub term: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expectation {
    pub condition: Condition,
    pub message: Option<Template>,
}

/// The board's physics and the choices left open, as one goal sees them.
#[derive(Clone, Debug)]
pub struct Rules {
    pub pieces: Vec<Piece>,
    pub tiles: Vec<Tile>,
    /// By symbol, the tiles that its legend entry offers, as written. The first is the symbol itself.
    pub options: Vec<Vec<TileId>>,
    pub placements: Vec<Placement>,
    /// The outer `choose` statements, then the goal's own.
    pub chosen: Vec<ChosenField>,
    /// What light does where it passes: it goes straight.
    pub straight: Table,
    /// What the traveller does where it passes. Every heading has a row.
    pub moves: Table,
    pub registers: Vec<Register>,
    pub start: Option<Start>,
    pub finish: Option<Finish>,
    /// The things and the marks.
    pub things: Vec<Thing>,
    /// With these there is no traveller, and its measures are about the states of the things.
    pub actions: Option<actions::Actions>,
    /// What prices, terms, register ranges and the finish's `if` depend on, all together.
    pub needs: Needs,
    /// The header values among those needs.
    pub header_atoms: Vec<Atom>,
    pub memo: Memo,
    /// Kept by [`Uses::of_physics`].
    pub uses: OnceLock<Uses>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub symbol: TileId,
    /// An index into [`Rules::pieces`].
    pub piece: usize,
    /// An index into [`Rules::placements`], if the piece was placed.
    pub placement: Option<usize>,
}

/// The `place` statements that offer the same pieces. Which of them took a cell makes no difference.
#[derive(Clone, Debug)]
pub struct Placement {
    /// By symbol, the tiles that result; none for the rim and for `choose` symbols.
    pub tiles: Vec<Vec<TileId>>,
    pub demands: Vec<Demand>,
}

/// One `place` statement.
#[derive(Clone, Debug)]
pub struct Demand {
    /// `None` for `any`.
    pub count: Option<Expr>,
    pub on: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Register {
    pub name: String,
    pub is_set: bool,
    /// The lowest and the highest value or member.
    pub range: [Expr; 2],
    /// What it starts at, on the start's cell, if not its low end.
    pub first: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Start {
    pub places: Vec<Places>,
    pub chooses_place: bool,
    pub headings: Vec<Facing>,
    pub chooses_heading: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Finish {
    pub places: Vec<Places>,
    pub headings: Vec<Facing>,
    pub condition: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Places {
    At([Expr; 2]),
    /// The rim takes part only if the condition mentions it.
    Matching(Pick, Expr),
}

impl Places {
    pub fn expressions(&self) -> &[Expr] {
        match self {
            Self::At(both) => both,
            Self::Matching(_, condition) => std::slice::from_ref(condition),
        }
    }

    /// How many places a list may name, where 2 stands for any more than one.
    pub fn most(items: &[Self]) -> usize {
        if matches!(items, [Self::At(_) | Self::Matching(Pick::First | Pick::Last, _)]) { 1 } else { 2 }
    }
}

/// One item of the headings of a `start`, a `finish` or an `along`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Facing {
    Along(Expr),
    Inward,
}

impl Facing {
    pub fn expr(&self) -> Option<&Expr> {
        if let Self::Along(expr) = self { Some(expr) } else { None }
    }
}

/// Who follows the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mover {
    Light,
    Traveller,
}

impl Rules {
    pub fn tile(&self, tile: TileId) -> Tile {
        self.tiles[usize::from(tile)]
    }

    pub fn piece(&self, tile: TileId) -> &Piece {
        &self.pieces[self.tile(tile).piece]
    }

    /// The rows that act on a mover that has arrived on a cell's tile. [`apply`] gives their meaning.
    pub fn rows(&self, mover: Mover, tile: TileId, heading: Heading) -> &[Row] {
        let passing = match mover {
            Mover::Light => &self.straight,
            Mover::Traveller => &self.moves,
        };
        self.piece(tile).rows(heading, passing)
    }

    /// The headings in which a mover tries to leave a tile, with pivots followed through and costs
    /// ignored. Fails, naming the row, where that depends on more than the tile: on an `else` or a jump, or
    /// for the traveller on a condition or a register. Terms for entering are not looked at.
    pub fn exits(&self, mover: Mover, tile: TileId, heading: Heading) -> Result<Headings, Span> {
        let (mut faced, mut exits) = (Headings::only(heading), Headings::NONE);
        let mut pending = vec![heading];
        while let Some(heading) = pending.pop() {
            for row in self.rows(mover, tile, heading) {
                let [branch @ Branch { steps, pivots, terms, .. }] = &row.branches[..] else {
                    return Err(row.origin.0);
                };
                let has_terms = terms.condition.is_some() || !terms.updates.is_empty();
                if branch.goes_far() || mover == Mover::Traveller && has_terms {
                    return Err(row.origin.0);
                }
                exits |= *steps;
                pending.extend(pivots.iter().filter(|&turned| faced.insert(turned)));
            }
        }
        Ok(exits)
    }

    /// The branches of every table.
    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.pieces.iter().filter_map(Piece::table).chain([&self.moves]).flat_map(Table::branches)
    }

    /// The terms of every move, and of entering every piece.
    pub fn terms(&self) -> impl Iterator<Item = &Terms> {
        self.branches().map(|branch| &branch.terms).chain(self.pieces.iter().map(|piece| &piece.terms))
    }

    /// Whether some terms have a `before`.
    pub fn has_deadlines(&self) -> bool {
        self.terms().any(|terms| terms.before.is_some())
    }

    /// Whether some piece sends out light.
    pub fn has_emitters(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.emits.is_empty())
    }

    /// How many of the chosen fields are links.
    pub fn link_fields(&self) -> usize {
        self.chosen.iter().filter(|field| matches!(field.domain, Domain::Links)).count()
    }

    /// Whether any cell could take more than one piece.
    pub fn chooses_pieces(&self) -> bool {
        self.tiles.len() > self.options.len() || !self.placements.is_empty()
    }

    /// Whether any piece, field or start is chosen.
    pub fn has_choices(&self) -> bool {
        self.chooses_pieces() || self.chooses_start() || !self.chosen.is_empty()
    }

    pub fn chooses_start(&self) -> bool {
        self.start.as_ref().is_some_and(|start| start.chooses_place || start.chooses_heading)
    }
}

impl Puzzle {
    /// The goal whose rules `expect` and `limit` see. No `with` has changed its pieces or its things.
    pub fn goal_for_input(&self) -> &Goal {
        self.input_goal.as_ref().unwrap_or(&self.goals[0])
    }

    /// A value as it is printed.
    pub fn spell(&self, value: &Value) -> String {
        match value {
            Value::Int(number) => number.to_string(),
            Value::Big(number) => number.to_string(),
            Value::Infinite => "infinite".into(),
            Value::Bool(true) => "yes".into(),
            Value::Bool(false) => "no".into(),
            Value::Heading(heading) => self.spelling[heading.index()].clone(),
            Value::Symbol(text) => text.to_string(),
            Value::Nothing => "-".into(),
            Value::List(items) => {
                let is_glyph = |item: &Value| match item.to_heading() {
                    Some(heading) => self.spelling[heading.index()].chars().count() == 1,
                    None => item.sort() == Type::Symbol,
                };
                self.spell_items(items, if items.iter().all(is_glyph) { "" } else { " " })
            }
        }
    }

    pub fn spell_items(&self, items: &[Value], gap: &str) -> String {
        let mut text = String::new();
        for (at, item) in items.iter().enumerate() {
            text += if at > 0 { gap } else { "" };
            text += &self.spell(item);
        }
        text
    }

    /// The type of an expression. For an `if` whose branches differ, it is that of the first.
    pub fn sort_of(&self, expr: &Expr) -> Type {
        match expr {
            Expr::Constant(value) => value.sort(),
            Expr::Atom(Atom::Header(field)) => self.format.fields[*field].sort,
            Expr::Atom(atom) => atom.sort(),
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Compare(..) => Type::Condition,
            Expr::Member(..) | Expr::Has(_) => Type::Condition,
            Expr::Connection(connection) if connection.kind == Connected::IsOne => Type::Condition,
            Expr::Arithmetic(..) | Expr::Connection(_) => Type::Number,
            Expr::AtFinish(at_finish) => self.sort_of(&at_finish.inner),
            Expr::If(parts) => self.sort_of(&parts[1]),
            Expr::Call(function, arguments, _) => (function.row().result)(self.sort_of(&arguments[0])),
            Expr::Elsewhere(elsewhere) => elsewhere.sort,
            Expr::Aggregate(aggregate) => aggregate.sort,
        }
    }

    /// The spec's text at a span.
    pub fn quote(&self, span: Span) -> &str {
        &self.source.text[span.range()]
    }
}
