//! Changing one cell of the grid by the smallest edit of its text.
//!
//! A row may be written in many ways: with or without spaces, with commas, or with its trailing spaces
//! left off. Rather than know them all, this tries each place where the cell could be written, and keeps
//! the edit after which the reader sees the same board with just that cell changed.

use std::ops::Range;

use serde::Serialize;

use crate::answers::analysis::Edit;
use crate::answers::solve::Spec;
use crate::base::error::{Diagnostic, Result};
use crate::base::watch::Watch;
use crate::language::rules::Symbol;
use crate::meaning::board::{Board, Input, Reader};

/// The members of a range of symbols that are offered.
const MOST_MEMBERS: u64 = 26;

/// A symbol of the legend.
#[derive(Serialize)]
pub struct Brush {
    symbol: String,
    kind: String,
}

/// One case of an input, in which cells are to be changed.
#[derive(Clone, Copy)]
pub struct Painting<'a> {
    pub spec: &'a Spec,
    /// What messages call the input.
    pub name: &'a str,
    pub text: &'a str,
    pub bare: bool,
    /// From 1.
    pub case: usize,
    pub watch: &'a Watch,
}

pub fn brushes(Spec { puzzle }: &Spec) -> Vec<Brush> {
    let members = |(_, symbol): (_, &Symbol)| {
        let kind = puzzle.legend.kind_name(symbol).unwrap_or_default();
        let brush = |offset| Brush { symbol: symbol.text.text(offset).into_owned(), kind: kind.to_owned() };
        (0..symbol.text.count().min(MOST_MEMBERS) as u32).map(brush).collect::<Vec<_>>()
    };
    let symbols = puzzle.legend.cell_symbols().filter(|(_, symbol)| symbol.text.pattern().is_none());
    symbols.filter(|_| puzzle.format.reads_rows()).flat_map(members).collect()
}

impl Painting<'_> {
    /// The edit that puts a symbol in a cell, unless it is there already.
    pub fn edit(&self, (row, col): (usize, usize), symbol: &str) -> Result<Option<Edit>> {
        let (board, legend) = (self.board()?, &self.spec.puzzle.legend);
        if !(1..=board.shape.rows).contains(&row) || !(1..=board.shape.cols).contains(&col) {
            let error = Diagnostic::error(format!("the board has no cell ({row}, {col})"));
            return Err(error.hint("paint inside its edges").into());
        }
        let painted = board.shape.place(row, col);
        if board.text(legend, painted) == *symbol {
            return Ok(None);
        }
        let is_wanted = |after: Board| {
            let wanted = |cell| if cell == painted { symbol.into() } else { board.text(legend, cell) };
            after.shape == board.shape && board.shape.cells().all(|cell| after.text(legend, cell) == wanted(cell))
        };
        for (range, padding) in spots(self.text, &board, row, col) {
            let edit = Edit { range, text: " ".repeat(padding) + symbol };
            let edited = Edit::apply(self.text, std::slice::from_ref(&edit));
            if (Painting { text: &edited, ..*self }).board().is_ok_and(is_wanted) {
                return Ok(Some(edit));
            }
        }
        let error = Diagnostic::error(format!("({row}, {col}) cannot be painted with '{symbol}'"));
        Err(error.hint("change the text of the grid instead").into())
    }

    /// The case, whether or not it meets what the spec expects.
    fn board(&self) -> Result<Board> {
        let (puzzle, input) = (&self.spec.puzzle, Input::new(self.name, self.text.as_bytes()));
        let mut reader = Reader::new(puzzle, input.sized(self.text.len() as u64), self.bare, self.watch);
        loop {
            match reader.next_board() {
                Ok(Some(board)) if board.case == self.case => return Ok(board),
                Ok(Some(_)) => {}
                Ok(None) => {
                    let error = Diagnostic::error(format!("the grid has no case {}", self.case));
                    return Err(error.hint("choose another").into());
                }
                Err(_) if reader.can_go_on => {}
                Err(error) => return Err(error.within(&puzzle.source)),
            }
        }
    }
}

/// The byte at which a line starts, counting lines from 1.
pub fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// The bytes that may be a cell's text, each with the spaces that its line lacks before them.
fn spots(grid: &str, board: &Board, row: usize, col: usize) -> Vec<(Range<usize>, usize)> {
    let on_its_own_line = (board.line_of(row), col - 1);
    let all_on_one_line = (board.first_line, (row - 1) * board.shape.cols + col - 1);
    let mut spots = Vec::new();
    for (line, index) in [on_its_own_line, all_on_one_line] {
        let start = line_start(grid, line);
        let text = grid[start..].lines().next().unwrap_or_default();
        let letters = || text.char_indices().map(|(at, letter)| start + at..start + at + letter.len_utf8());
        let is_among = |gaps: &str, letter: &Range<usize>| {
            grid[letter.clone()].starts_with(|one: char| one.is_whitespace() || gaps.contains(one))
        };
        for gaps in ["", ",;"] {
            let solid: Vec<_> = letters().filter(|letter| !is_among(gaps, letter)).collect();
            let word = solid.chunk_by(|one, next| one.end == next.start).nth(index);
            spots.extend(word.map(|word| (word[0].start..word[word.len() - 1].end, 0)));
            spots.extend(solid.get(index).map(|letter| (letter.clone(), 0)));
        }
        let past_the_end = || (start + text.len()..start + text.len(), index - text.chars().count());
        spots.push(letters().nth(index).map_or_else(past_the_end, |letter| (letter, 0)));
    }
    spots
}
