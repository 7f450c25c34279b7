//! An input as data that can be edited, and its text in the judge's format.

use crate::base::geometry::{Place, Shape};
use crate::language::rules::{
    Arithmetic, Atom, Behaviour, Cases, Expr, Format, Layout, Origin, Points, Puzzle, Step, TileId, Value,
};
use crate::meaning::board::{Board, Fields, header_value};

/// What a cell holds: a symbol, and the offset in it if it is wide.
pub type Glyph = (TileId, u32);

/// One case of an input. Its points stand among its cells.
#[derive(Clone, PartialEq)]
pub struct Case {
    /// By field of the format, the preamble's included.
    pub(super) header: Vec<Value>,
    pub shape: Shape,
    /// In reading order.
    pub(super) cells: Vec<Glyph>,
}

/// Which case of how many one is. The header may depend on both.
#[derive(Clone, Copy)]
pub struct Position {
    /// From 1.
    pub number: usize,
    pub cases: usize,
}

impl Case {
    pub(super) fn board(&self, puzzle: &Puzzle, position: Position) -> Board {
        let mut board = Board::of_cells(&puzzle.legend, self.shape, &self.cells, self.header.clone(), position.number);
        board.fields = Fields::empty(&puzzle.format, self.shape);
        board
    }

    pub(super) fn cell_mut(&mut self, place: Place) -> &mut Glyph {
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
    pub(super) fn fit(&mut self, puzzle: &Puzzle, position: Position) -> bool {
        let format = &puzzle.format;
        let mut claims = frame_claims(format, self.shape, position.cases);
        for (_, glyph) in points(format) {
            let counts = points(format).filter(|(_, other)| *other == glyph).map(|(count, _)| count.clone());
            let total = counts
                .reduce(|sum, count| Expr::Arithmetic(Arithmetic::Add, Box::new([sum, count]), Origin::default()));
            claims.extend(total.map(|total| (total, self.cells.iter().filter(|cell| **cell == glyph).count())));
        }
        self.settle(format, &claims, position.number) && !self.reads_as_closing_line(puzzle, position.number)
    }

    /// Changes a header value in each expression that does not come to its amount, and says whether all do now.
    pub(super) fn settle(&mut self, format: &Format, claims: &[(Expr, usize)], number: usize) -> bool {
        for (expr, amount) in claims {
            let is_adjustable = |&field: &usize| format.fields[field].supplied.is_none() && reads_field(expr, field);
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

    fn reads_as_closing_line(&self, puzzle: &Puzzle, number: usize) -> bool {
        let Cases::Until(closing) = &puzzle.format.cases else {
            return false;
        };
        let mut text = String::new();
        self.write(puzzle, &puzzle.format.steps[..1], number, &mut text);
        text.lines().next().is_some_and(|line| line.split_whitespace().eq(closing))
    }

    fn write(&self, puzzle: &Puzzle, steps: &[Step], number: usize, text: &mut String) {
        let mut listed: Vec<(Glyph, usize)> = Vec::new();
        for step in steps {
            match step {
                Step::Read(fields) => {
                    let words: Vec<String> = fields.iter().map(|&field| puzzle.spell(&self.header[field])).collect();
                    *text += &(words.join(" ") + "\n");
                }
                Step::Grid { layout: Layout::Filled(..), .. } => {}
                Step::Grid { layout, .. } => self.write_rows(puzzle, *layout, text),
                Step::List(_) | Step::Sides(..) | Step::Layer(..) | Step::Points(Points { symbol: None, .. }) => {}
                Step::Points(Points { count, symbol: Some(symbol), .. }) => {
                    let count = self.amount(count, number).unwrap_or(0);
                    let done = listed.iter().filter(|(glyph, _)| glyph == symbol).map(|(_, count)| count).sum();
                    for at in (0..self.cells.len()).filter(|&at| self.cells[at] == *symbol).skip(done).take(count) {
                        *text += &format!("{} {}\n", at / self.shape.cols + 1, at % self.shape.cols + 1);
                    }
                    listed.push((*symbol, count));
                }
            }
        }
    }

    fn write_rows(&self, puzzle: &Puzzle, layout: Layout, text: &mut String) {
        let (gap, ground) = (if layout == Layout::Words { " " } else { "" }, ground(puzzle));
        for row in self.cells.chunks(self.shape.cols) {
            for (col, &cell) in (1..).zip(row) {
                let (symbol, offset) =
                    if is_point(&puzzle.format, cell) { puzzle.format.beneath(cell).unwrap_or(ground) } else { cell };
                *text += &puzzle.legend.symbols[usize::from(symbol)].text.text(offset);
                *text += if col < row.len() { gap } else { "\n" };
            }
        }
    }
}

/// An input in the judge's exact format. There is at least one case, and the first gives the preamble.
pub fn input_text(puzzle: &Puzzle, cases: &[Case]) -> String {
    let (format, mut text) = (&puzzle.format, String::new());
    cases[0].write(puzzle, &format.preamble, 0, &mut text);
    for (number, case) in (1..).zip(cases) {
        if number > 1 && has_open_grid(format) {
            text.push('\n');
        }
        case.write(puzzle, &format.steps, number, &mut text);
    }
    if let Cases::Until(closing) = &format.cases {
        text += &(closing.join(" ") + "\n");
    }
    text
}

/// The expressions of a format that give the number of cases and the grid's size, each with its amount.
pub fn frame_claims(format: &Format, shape: Shape, cases: usize) -> Vec<(Expr, usize)> {
    let mut claims = Vec::new();
    if let Cases::Counted(count) = &format.cases {
        claims.push((count.clone(), cases));
    }
    claims.extend(written_size(format).into_iter().flatten().cloned().zip([shape.rows, shape.cols]));
    for (name, side) in [("rows", shape.rows), ("cols", shape.cols)] {
        let field = format.fields.iter().position(|field| field.name == name);
        claims.extend(field.map(|field| (Expr::Atom(Atom::Header(field)), side)));
    }
    claims
}

pub fn reads_field(expr: &Expr, field: usize) -> bool {
    expr.any_atom(&mut |atom| atom == Atom::Header(field))
}

pub fn written_size(format: &Format) -> Option<&[Expr; 2]> {
    format.steps.iter().find_map(|step| if let Step::Grid { size, .. } = step { size.as_ref() } else { None })
}

/// Whether the grid runs to a blank line, which then parts one case from the next.
pub fn has_open_grid(format: &Format) -> bool {
    written_size(format).is_none()
}

/// The count and the symbol of each `points`.
pub fn points(format: &Format) -> impl Iterator<Item = (&Expr, Glyph)> {
    format.steps.iter().filter_map(|step| match step {
        Step::Points(points) => Some((&points.count, points.symbol?)),
        _ => None,
    })
}

pub fn is_point(format: &Format, glyph: Glyph) -> bool {
    points(format).any(|(_, point)| point == glyph)
}

/// What an empty cell holds: the first symbol that can be entered and sends out no light.
pub fn ground(puzzle: &Puzzle) -> Glyph {
    if let Layout::Filled(symbol, offset) = puzzle.format.layout() {
        return (symbol, offset);
    }
    let rank = |&(symbol, _): &Glyph| {
        let piece = puzzle.goals[0].rules.piece(symbol);
        (is_point(&puzzle.format, (symbol, 0)), is_solid(puzzle, symbol), !piece.emits.is_empty())
    };
    puzzle.legend.cell_symbols().map(|(symbol, _)| (symbol, 0)).min_by_key(rank).unwrap_or_default()
}

/// Whether a symbol is a plain obstacle.
pub fn is_solid(puzzle: &Puzzle, symbol: TileId) -> bool {
    let piece = puzzle.goals[0].rules.piece(symbol);
    piece.behaviour == Behaviour::Block && piece.emits.is_empty()
}
