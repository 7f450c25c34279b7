//! The weight at each offset from the enclosing cell.

use super::super::bounds::Bounds;
use super::super::print::number_cells;
use super::super::rectangles::Rectangle;
use super::super::{Attempt, NO_LANE};
use crate::base::bits::Buffer;
use crate::base::geometry::Shape;
use crate::language::rules::{Atom, Expr, Needs};
use crate::meaning::Scene;

/// The weight of an offset that takes no part.
pub const ABSENT: i32 = i32::MAX;

pub struct Stencil {
    pub shape: Shape,
    /// A line for each number of rows down, from the most up. It runs from the most left, and ends with one more, [`ABSENT`].
    pub weights: Buffer<i32>,
    pub bounds: Bounds,
}

/// Offsets in one row whose weights are `at_zero + slope * right`.
pub struct StraightPiece {
    pub down: i64,
    /// The first and the last of the columns right.
    pub rights: [i64; 2],
    pub at_zero: i64,
    pub slope: i64,
}

/// An expression of the offset, with the enclosing cell at a row and a column. `is_outer` says that it is about that cell.
fn seen_from(expr: &Expr, corner: [usize; 2], is_outer: bool) -> Expr {
    match expr {
        _ if !expr.needs().any(Needs::VIEWPOINT) => expr.clone(),
        _ if let Some(inner) = expr.at_outer() => seen_from(inner, corner, true),
        Expr::Atom(atom) if is_outer => Expr::Constant(corner[usize::from(*atom == Atom::Col)].into()),
        _ => expr.with_parts(&mut |part| seen_from(part, corner, is_outer)),
    }
}

impl Stencil {
    /// Declines if some weight does not fit in 32 bits.
    pub fn new(scene: &Scene, weight: &Expr) -> Attempt<Self> {
        let shape @ Shape { rows, cols } = scene.problem.shape;
        let length = (2 * rows - 1) * 2 * cols;
        // The other tables take about as much again.
        scene.problem.watch.afford(2 * length * size_of::<i32>())?;
        let (mut weights, mut low, mut high) = (Buffer::zeroed(length)?, 0, 0);
        weights.fill(ABSENT);
        for corner in [[1, 1], [1, cols], [rows, 1], [rows, cols]] {
            let seen = number_cells(scene, &seen_from(weight, corner, false))?;
            for row in 1..=rows {
                let line = &mut weights[(rows - 1 + row - corner[0]) * 2 * cols + cols - corner[1]..][..cols];
                for (own, col) in line.iter_mut().zip(1..) {
                    let Some(weight) = seen.get(shape.place(row, col)) else { continue };
                    (*own, low, high) = (weight as i32, low.min(weight), high.max(weight));
                }
            }
        }
        (low.unsigned_abs().max(high.unsigned_abs()) < ABSENT as u64).then_some(()).ok_or(NO_LANE)?;
        Ok(Self { shape, weights, bounds: Bounds::finite(low, high) })
    }

    pub fn lines(&self) -> impl Iterator<Item = &[i32]> {
        self.weights.chunks(2 * self.shape.cols)
    }

    /// In order of their rows. `None` if they are too many to be quicker than visiting so many cells.
    pub fn pieces(&self, cells: usize) -> Option<Vec<StraightPiece>> {
        let mut pieces = Vec::<StraightPiece>::new();
        for (line, down) in self.lines().zip(1 - self.shape.rows as i64..) {
            for (&weight, right) in
                line.iter().zip(1 - self.shape.cols as i64..).filter(|(weight, _)| **weight != ABSENT)
            {
                let weight = i64::from(weight);
                match pieces.last_mut().filter(|last| (last.down, last.rights[1] + 1) == (down, right)) {
                    Some(last) if last.rights[0] == last.rights[1] => {
                        last.slope = weight - last.at_zero;
                        (last.at_zero, last.rights[1]) = (weight - last.slope * right, right);
                    }
                    Some(last) if last.at_zero + last.slope * right == weight => last.rights[1] = right,
                    _ => pieces.push(StraightPiece { down, rights: [right; 2], at_zero: weight, slope: 0 }),
                }
            }
            // A lane meets about half of them.
            (pieces.len() <= 2 * cells).then_some(())?;
        }
        Some(pieces)
    }

    /// The offsets that take part. A piece joins the one before it, if that lies just above it.
    pub fn rectangles(&self, cells: usize) -> Option<Vec<Rectangle>> {
        let mut rectangles = Vec::<Rectangle>::new();
        for StraightPiece { down, rights: [left, right], .. } in self.pieces(cells + self.shape.rows)? {
            match rectangles.last_mut().filter(|last| last[1..] == [down - 1, left, right]) {
                Some(last) => last[1] = down,
                None => rectangles.push([down, down, left, right]),
            }
        }
        // A thin one takes a look-up for each of its squares, which is about a tenth of a visit.
        let squares = |[top, bottom, left, right]: &Rectangle| {
            let (height, width) = (bottom + 1 - top, right + 1 - left);
            (height.max(width) / height.min(width)) as usize
        };
        (rectangles.iter().map(squares).sum::<usize>() <= 10 * cells).then_some(rectangles)
    }
}
