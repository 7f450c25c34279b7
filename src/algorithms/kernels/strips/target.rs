//! How far cells are from where they are going.

use std::ops::Range;

use super::{Neighbourhood, Swarm, columns};
use crate::base::geometry::{Place, Shape};

/// A rectangle that the cells are making for.
pub struct Target {
    shape: Shape,
    rows: Range<usize>,
    cols: Range<usize>,
    /// Whether one move can gain both a row and a column.
    has_diagonals: bool,
}

/// How far a swarm is from a target.
#[derive(Clone, Copy)]
pub struct Remoteness {
    /// The fewest moves that could lead there.
    pub moves: usize,
    /// As the crow flies.
    pub straight: usize,
}

/// How far apart two ranges lie.
fn gap(first: &Range<usize>, second: &Range<usize>) -> usize {
    (first.start + 1).saturating_sub(second.end).max((second.start + 1).saturating_sub(first.end))
}

impl Target {
    /// The least rectangle that holds some cells.
    pub fn around(shape: Shape, cells: &[Place], moves: Neighbourhood) -> Self {
        let span = |part: fn((usize, usize)) -> usize| {
            let lines = cells.iter().map(|&cell| part(shape.coordinates(cell)));
            lines.clone().min().unwrap_or(1) - 1..lines.max().unwrap_or(1)
        };
        let has_diagonals = [moves[0], moves[2]].iter().any(|row| row[0] || row[2]);
        Self { shape, rows: span(|(row, _)| row), cols: span(|(_, col)| col), has_diagonals }
    }

    /// The fewest moves that could lead there from a cell.
    pub fn distance(&self, cell: Place) -> usize {
        let (row, col) = self.shape.coordinates(cell);
        self.moves_for(gap(&(row - 1..row), &self.rows), gap(&(col - 1..col), &self.cols))
    }

    fn moves_for(&self, down: usize, across: usize) -> usize {
        if self.has_diagonals { down.max(across) } else { down + across }
    }

    /// The rows of a strip in which some cell is within so many moves.
    #[inline(always)]
    pub(super) fn rows_within(&self, moves: usize, strip: usize) -> Range<usize> {
        let across = gap(&(64 * (strip - 1)..64 * strip), &self.cols);
        let Some(rest) = moves.checked_sub(across) else { return 0..0 };
        let down = if self.has_diagonals { moves } else { rest };
        self.rows.start.saturating_sub(down)..self.rows.end + down
    }
}

impl Swarm {
    /// `None` if it is empty.
    pub fn remoteness(&self, target: &Target) -> Option<Remoteness> {
        let (mut moves, mut square) = (usize::MAX, u64::MAX);
        for (strip, rows) in self.occupied() {
            let (left, on_or_before) = (64 * (strip - 1), columns(strip, &(0..target.cols.end)));
            for (row, &word) in rows.clone().zip(self.cells.part(strip, &rows)).filter(|(_, word)| **word != 0) {
                let (before, after) = (word & on_or_before, word & !on_or_before);
                let from_before =
                    before.checked_ilog2().map(|bit| target.cols.start.saturating_sub(left + bit as usize));
                let from_after = (after != 0).then(|| left + after.trailing_zeros() as usize + 1 - target.cols.end);
                let across = from_before.unwrap_or(usize::MAX).min(from_after.unwrap_or(usize::MAX));
                let down = gap(&(row..row + 1), &target.rows);
                moves = moves.min(target.moves_for(down, across));
                square = square.min((down as u64).pow(2) + (across as u64).pow(2));
            }
        }
        (moves < usize::MAX).then(|| Remoteness { moves, straight: square.isqrt() as usize })
    }
}
