//! The sum of each cell's amount times its weight, where the weights along a row lie on a few straight lines.
//!
//! A diamond or a disc is one level piece in each row, and a distance along the grid is two sloping ones. The sum over a
//! piece follows from two running totals of its row: of the amounts, and of each amount times its column.

use super::super::bounds::Bounds;
use super::table::{Stencil, StraightPiece};
use crate::base::bits::Numbers;
use crate::base::geometry::Shape;

pub struct StencilSums {
    shape: Shape,
    /// In order of their rows.
    pieces: Vec<StraightPiece>,
    /// By place, the two totals up to there. They may wrap, since only differences that fit are used.
    totals: Vec<[i64; 2]>,
    pub bounds: Bounds,
}

impl StencilSums {
    /// `None` if the sum might overflow, or there are more pieces than `cells` to visit.
    pub fn new(stencil: &Stencil, amounts: &Numbers, cells: usize) -> Option<Self> {
        let (shape, pieces) = (stencil.shape, stencil.pieces(cells)?);
        let (mut totals, mut size) = (vec![[0_i64; 2]; shape.place_count()], 0_i64);
        for cell in shape.cells() {
            let (amount, [plain, by_column]) = (amounts.get(cell)?, totals[cell.index() - 1]);
            let col = shape.coordinates(cell).1 as i64;
            size = size.checked_add(amount.checked_abs()?)?;
            totals[cell.index()] = [plain + amount, by_column.wrapping_add(amount.wrapping_mul(col))];
        }
        let largest =
            size.checked_mul(stencil.bounds.high.max(-stencil.bounds.low)).filter(|&largest| largest < i64::MAX / 2)?;
        Some(Self { shape, pieces, totals, bounds: Bounds::finite(-largest, largest) })
    }

    pub fn total_from(&self, row: i64, col: i64) -> i64 {
        let (rows, cols) = (self.shape.rows as i64, self.shape.cols as i64);
        let [first, end] = [1, rows + 1].map(|edge| self.pieces.partition_point(|piece| row + piece.down < edge));
        let mut total = 0_i64;
        for piece in &self.pieces[first..end] {
            let totals = &self.totals[self.shape.place((row + piece.down) as usize, 0).index()..];
            let up_to = |right: i64| totals[(col + right).max(0).min(cols) as usize];
            let (before, after) = (up_to(piece.rights[0] - 1), up_to(piece.rights[1]));
            let [plain, by_column] = [0, 1].map(|kind| after[kind].wrapping_sub(before[kind]));
            let level = plain.wrapping_mul(piece.at_zero - piece.slope * col);
            total = total.wrapping_add(level).wrapping_add(by_column.wrapping_mul(piece.slope));
        }
        total
    }
}
