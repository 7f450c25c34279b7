//! Where a cell lies among the squares of 8 by 8.

use super::super::squares::SIDE;
use crate::base::geometry::{Place, Shape};

/// A board's squares, row by row, with a frame of squares all round.
#[derive(Clone, Copy)]
pub struct SquareLayout {
    pub shape: Shape,
    /// The distance between two squares, one above the other.
    pub stride: usize,
}

impl SquareLayout {
    pub fn of(shape: Shape) -> Self {
        Self { shape, stride: shape.cols.div_ceil(SIDE) + 2 }
    }

    pub fn count(self) -> usize {
        self.stride * (self.shape.rows.div_ceil(SIDE) + 2)
    }

    /// A place's square, and its bit there.
    #[inline(always)]
    pub fn locate(self, place: Place) -> (usize, usize) {
        let width = self.shape.stride() as u32;
        let (row, col) = ((place.0 / width) as usize + SIDE - 1, (place.0 % width) as usize + SIDE - 1);
        (row / SIDE * self.stride + col / SIDE, SIDE * (row % SIDE) + col % SIDE)
    }

    /// The cell at a bit of a square.
    #[inline(always)]
    pub fn place(self, square: u32, bit: usize) -> Place {
        let (row, col) = ((square / self.stride as u32) as usize - 1, (square % self.stride as u32) as usize - 1);
        self.shape.place(SIDE * row + 1 + bit / SIDE, SIDE * col + 1 + bit % SIDE)
    }
}
