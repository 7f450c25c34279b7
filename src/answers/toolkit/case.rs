//! An input as data that can be edited.

pub use super::glyph::CellSymbol;
pub use super::write::input_text;
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::base::watch::Watch;
use crate::language::rules::{
    Arithmetic, Atom, Behaviour, Cases, Expr, FieldSort, Format, Layout, Origin, Points, Puzzle, ReadField, TileId,
    Type, Value,
};
use crate::meaning::board::{Board, Reader, header_value};

/// One case of an input. Its points stand among its cells.
#[derive(Clone, PartialEq)]
pub struct Case {
    /// By field of the format, the preamble's included.
    pub(super) header: Vec<Value>,
    pub shape: Shape,
    /// In reading order.
    pub(super) cells: Vec<CellSymbol>,
    /// By field and then by place, what layers, sides and points give. A field of patterns has no places here.
    /// After the format's own fields come those that mark the cells of points with no symbol.
    pub(super) fields: Vec<Vec<Option<Value>>>,
}

/// Which case of how many one is. The header may depend on both.
#[derive(Clone, Copy)]
pub struct CaseNumber {
    /// From 1.
    pub number: usize,
    pub cases: usize,
}

impl Case {
    /// A case with no cells yet.
    pub(super) fn blank(header: Vec<Value>, shape: Shape) -> Self {
        Self { header, shape, cells: Vec::new(), fields: Vec::new() }
    }

    /// With fields, the case is written out and read back, so that the board is just what the text says.
    pub(super) fn board(&self, puzzle: &Puzzle, position: CaseNumber) -> Result<Board> {
        if puzzle.format.place_fields.is_empty() {
            return Ok(Board::of_cells(&puzzle.legend, self.shape, &self.cells, self.header.clone(), position.number));
        }
        let text = self.text(puzzle, position.number);
        Reader::new(puzzle, text.as_str().into(), false, &Watch::default()).lone_case(&self.header, position.number)
    }

    pub(super) fn field(&self, field: ReadField, place: Place) -> Option<&Value> {
        self.fields.get(field.index)?.get(place.index())?.as_ref()
    }

    pub(super) fn set_field(&mut self, field: ReadField, place: Place, value: Option<Value>) {
        self.fields.resize(self.fields.len().max(field.index + 1), Vec::new());
        self.fields[field.index].resize(self.shape.place_count(), None);
        self.fields[field.index][place.index()] = value;
    }

    /// The cells that a `points` lists. It shares them with any other that writes the same symbol.
    pub(super) fn listed_cells(&self, format: &Format, points: &Points) -> Vec<Place> {
        let marker = marker(format, points);
        let is_listed = |(cell, glyph): &(Place, &CellSymbol)| match points.symbol {
            Some(symbol) => **glyph == symbol,
            None => self.field(marker, *cell).is_some(),
        };
        self.shape.cells().zip(&self.cells).filter(is_listed).map(|(cell, _)| cell).collect()
    }

    pub(super) fn cell(&self, place: Place) -> CellSymbol {
        let (row, col) = self.shape.coordinates(place);
        self.cells[(row - 1) * self.shape.cols + col - 1]
    }

    pub(super) fn cell_mut(&mut self, place: Place) -> &mut CellSymbol {
        let (row, col) = self.shape.coordinates(place);
        &mut self.cells[(row - 1) * self.shape.cols + col - 1]
    }

    /// The value of an expression that reads only the header; `None` if that is an error.
    pub(super) fn evaluate(&self, expr: &Expr, number: usize) -> Option<Value> {
        expr.evaluate(&|atom| Ok(header_value(atom, &self.header, self.shape, number))).ok()
    }

    pub(super) fn amount(&self, expr: &Expr, number: usize) -> Option<usize> {
        self.evaluate(expr, number)?.to_int()?.try_into().ok()
    }

    /// Makes the header tell the truth about the grid, the points and the number of cases, and says
    /// whether the case can now be written down.
    pub(super) fn fit(&mut self, puzzle: &Puzzle, position: CaseNumber) -> bool {
        let format = &puzzle.format;
        let mut claims = frame_claims(format, self.shape, position.cases);
        for points in format.points() {
            let counts = format.points().filter(|other| are_alike(points, other)).map(|other| other.count.clone());
            let total = counts
                .reduce(|sum, count| Expr::Arithmetic(Arithmetic::Add, Box::new([sum, count]), Origin::default()));
            claims.extend(total.map(|total| (total, self.listed_cells(format, points).len())));
        }
        self.settle(format, &claims, position.number) && self.reads_as_written(puzzle, position.number)
    }

    /// Changes a header value in each expression that does not come to its amount, and says whether all do now.
    pub(super) fn settle(&mut self, format: &Format, claims: &[(Expr, usize)], number: usize) -> bool {
        for (expr, amount) in claims {
            let is_adjustable = |&field: &usize| is_free_number(format, field) && reads_field(expr, field);
            let Some(field) = (0..format.fields.len()).rfind(is_adjustable) else {
                continue;
            };
            let before = self.header[field].clone();
            let guesses = [before.clone(), (*amount).into()].into_iter().chain((0..=4 * amount + 4).map(Value::from));
            let is_met = guesses.into_iter().any(|guess| {
                self.header[field] = guess;
                self.amount(expr, number) == Some(*amount)
            });
            if !is_met {
                self.header[field] = before;
            }
        }
        claims.iter().all(|(expr, amount)| self.amount(expr, number) == Some(*amount))
    }
}

/// Whether two `points` share their cells.
pub fn are_alike(one: &Points, other: &Points) -> bool {
    std::ptr::eq(one, other) || one.symbol.is_some() && one.symbol == other.symbol
}

/// The field that the cells of a `points` have, if it writes no symbol.
pub fn marker(format: &Format, points: &Points) -> ReadField {
    let earlier = format.points().take_while(|other| !std::ptr::eq(*other, points)).count();
    ReadField { index: format.place_fields.len() + earlier, sort: FieldSort::Number, is_at_sides: false }
}

/// Whether a header value is a number that `--set` has left open.
pub fn is_free_number(format: &Format, field: usize) -> bool {
    format.fields[field].supplied.is_none() && format.fields[field].sort == Type::Number
}

/// The expressions of a format that give the number of cases and the grid's size, each with its amount.
pub fn frame_claims(format: &Format, shape: Shape, cases: usize) -> Vec<(Expr, usize)> {
    let mut claims = Vec::new();
    if let Cases::Counted(count) = &format.cases {
        claims.push((count.clone(), cases));
    }
    claims.extend(format.written_size().into_iter().flatten().cloned().zip([shape.rows, shape.cols]));
    for (name, side) in [("rows", shape.rows), ("cols", shape.cols)] {
        let field = format.fields.iter().position(|field| field.name == name);
        claims.extend(field.map(|field| (Expr::Atom(Atom::Header(field)), side)));
    }
    claims
}

pub fn reads_field(expr: &Expr, field: usize) -> bool {
    expr.any_atom(&mut |atom| atom == Atom::Header(field))
}

/// The count and the symbol of each `points` that has one.
pub fn points(format: &Format) -> impl Iterator<Item = (&Expr, CellSymbol)> {
    format.points().filter_map(|points| Some((&points.count, points.symbol?)))
}

pub fn is_point(format: &Format, glyph: CellSymbol) -> bool {
    points(format).any(|(_, point)| point == glyph)
}

/// What an empty cell holds: the first symbol that can be entered and sends out no light.
pub fn ground(puzzle: &Puzzle) -> CellSymbol {
    if let Layout::Filled(symbol, offset) = puzzle.format.layout() {
        return (symbol, offset);
    }
    let rank = |&(symbol, _): &CellSymbol| {
        let piece = puzzle.goals[0].rules.piece(symbol);
        (
            is_point(&puzzle.format, (symbol, 0)),
            is_solid(puzzle, symbol),
            !piece.emits.is_empty(),
            !piece.holds.is_empty(),
        )
    };
    puzzle.legend.cell_symbols().map(|(symbol, _)| (symbol, 0)).min_by_key(rank).unwrap_or_default()
}

/// Whether a symbol is a plain obstacle.
pub fn is_solid(puzzle: &Puzzle, symbol: TileId) -> bool {
    let piece = puzzle.goals[0].rules.piece(symbol);
    piece.behaviour == Behaviour::Block && piece.emits.is_empty()
}
