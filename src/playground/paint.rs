//! Changing one cell of the grid by the smallest edit of its text.
//!
//! A row may be written in many ways: with or without spaces, with commas, or with its trailing spaces
//! left off. Rather than know them all, this tries each place where the cell could be written, and keeps
//! the edit after which the reader sees the same board with just that cell changed.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::Draft;
use super::problems::{line_start, refusal, units};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::language::rules::{Puzzle, Symbol};
use crate::meaning::board::Board;

/// The members of a range of symbols that are offered.
const MOST_MEMBERS: u64 = 26;

/// A symbol of the legend.
#[derive(Serialize)]
pub struct Brush {
    symbol: String,
    kind: String,
}

#[derive(Deserialize)]
pub struct Stroke {
    case: usize,
    row: usize,
    col: usize,
    symbol: String,
}

pub fn brushes(puzzle: &Puzzle) -> Vec<Brush> {
    let members = |(_, symbol): (_, &Symbol)| {
        let kind = symbol.kind.map_or("", |kind| &puzzle.legend.kinds[kind.0]);
        let brush = |offset| Brush { symbol: symbol.text.text(offset).into_owned(), kind: kind.to_owned() };
        (0..symbol.text.count().min(MOST_MEMBERS) as u32).map(brush).collect::<Vec<_>>()
    };
    let symbols = puzzle.legend.cell_symbols().filter(|(_, symbol)| symbol.text.pattern().is_none());
    symbols.filter(|_| puzzle.format.reads_rows()).flat_map(members).collect()
}

/// Gives the edit, or null if the cell holds that symbol already.
pub fn paint(draft: &Draft, stroke: &Stroke, watch: &Watch) -> Result<Json> {
    let spec = draft.spec()?;
    let (board, legend) = (draft.board(&spec, stroke.case, watch)?, &spec.puzzle.legend);
    let Stroke { row, col, ref symbol, .. } = *stroke;
    if !(1..=board.shape.rows).contains(&row) || !(1..=board.shape.cols).contains(&col) {
        return Err(refusal(format!("the board has no cell ({row}, {col})"), "paint inside its edges"));
    }
    let painted = board.shape.place(row, col);
    if board.text(legend, painted) == *symbol {
        return Ok(Json::Null);
    }
    let is_wanted = |after: Board| {
        let wanted = |cell| if cell == painted { symbol.into() } else { board.text(legend, cell) };
        after.shape == board.shape && board.shape.cells().all(|cell| after.text(legend, cell) == wanted(cell))
    };
    for (bytes, padding) in spots(&draft.grid, &board, row, col) {
        let insert = " ".repeat(padding) + symbol;
        let mut edited = Draft { spec: String::new(), grid: draft.grid.clone(), bare: draft.bare };
        edited.grid.replace_range(bytes.clone(), &insert);
        if edited.board(&spec, stroke.case, watch).is_ok_and(is_wanted) {
            let [from, to] = [bytes.start, bytes.end].map(|at| units(&draft.grid[..at]));
            return Ok(json!({ "from": from, "to": to, "insert": insert }));
        }
    }
    Err(refusal(format!("({row}, {col}) cannot be painted with '{symbol}'"), "change the text of the grid instead"))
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
