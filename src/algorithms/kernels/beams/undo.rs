//! A flood that is taken back afterwards, at a cost that does not depend on the size of the board.

use super::hops::TrailLog;
use super::lines::{BitLines, axes};
use super::pose::Pose;
use crate::base::bits::{Buffer, Plane, accelerated, ones, prefetch};
use crate::base::geometry::{Heading, Place};

/// What one beam added to one word of its trail.
struct TrailChange {
    beam: Pose,
    word: u32,
    bits: u64,
}

/// Cells that each add a weight to one reading, laid out as a flood's words are.
pub struct LaidCells {
    input: usize,
    weight: i64,
    cells: Buffer<u64>,
}

impl LaidCells {
    pub fn new(input: usize, weight: i64, cells: &Plane, lines: &BitLines) -> Self {
        Self { input, weight, cells: lines.lay(cells) }
    }
}

/// The strokes that a flood has made.
pub struct UndoLog {
    strokes: Vec<TrailChange>,
    /// How many make the flood pause.
    pub limit: usize,
    /// By row, whether a stroke lies along it. Only there can a column's trail be crossed.
    marked_rows: Vec<u64>,
}

impl TrailLog for UndoLog {
    #[inline(always)]
    fn record(&mut self, beam: Pose, word: usize, bits: u64) {
        self.strokes.push(TrailChange { beam, word: word as u32, bits });
    }

    fn is_full(&self) -> bool {
        self.strokes.len() >= self.limit
    }
}

impl UndoLog {
    pub fn new(rows: usize, limit: usize) -> Self {
        Self { strokes: Vec::new(), limit, marked_rows: vec![0; (rows + 2).div_ceil(64)] }
    }

    /// Takes the flood back, and adds each cell that it covered to the readings, once. No cell
    /// that is `counted` may have been covered before that flood.
    ///
    /// The strokes are erased an axis at a time, the rows' last, and a cell counts when its last trail goes.
    pub fn undo(&mut self, lines: &mut BitLines, counted: &[LaidCells], readings: &mut [i64]) {
        let columns = lines.lanes[Heading::DOWN.index()];
        for stroke in &self.strokes {
            let row = columns.row(stroke.beam.place());
            self.marked_rows[row as usize / 64] |= u64::from(stroke.is_along(Heading::RIGHT)) << (row % 64);
            counted.iter().for_each(|cells| prefetch(&cells.cells, stroke.word as usize));
        }
        accelerated(
            #[inline(always)]
            || {
                for axis in axes(lines.compass).rev() {
                    for stroke in self.strokes.iter().filter(|stroke| stroke.is_along(axis)) {
                        let bared = stroke.erase(lines, axis, &self.marked_rows);
                        for cells in counted {
                            let count = (bared & cells.cells[stroke.word as usize]).count_ones();
                            readings[cells.input] += cells.weight * i64::from(count);
                        }
                    }
                }
            },
        );
        for stroke in self.strokes.drain(..) {
            self.marked_rows[columns.row(stroke.beam.place()) as usize / 64] = 0;
        }
    }
}

impl TrailChange {
    #[inline(always)]
    fn is_along(&self, axis: Heading) -> bool {
        self.beam.heading().index() % 4 == axis.index() % 4
    }

    /// Takes the bits out of their trail, and returns those that no trail of this axis or an earlier
    /// one covers now. Crossing an older trail may go unnoticed.
    #[inline(always)]
    fn erase(&self, lines: &mut BitLines, axis: Heading, marked_rows: &[u64]) -> u64 {
        let (lane, start) = (lines.lanes[self.beam.heading().index()], self.beam.place());
        *lines.words.get(self.word as usize, &lane).1 &= !self.bits;
        let (mut bared, position, row) =
            (self.bits & !lines.words.either_trail(self.word as usize), lane.position(start), lane.row(start));
        let suspects = match axis {
            Heading::RIGHT => return bared,
            Heading::DOWN => bared & marked_rows[row as usize / 64].rotate_left(position.wrapping_sub(row)),
            _ => bared,
        };
        for bit in ones(suspects) {
            let place = Place(start.0.wrapping_add((bit as u32).wrapping_sub(position % 64).wrapping_mul(lane.width)));
            let covers = |other: Heading| lines.has_trail(place, other) || lines.has_trail(place, other.opposite());
            bared &= !(u64::from(axes(lines.compass).take_while(|&other| other != axis).any(covers)) << bit);
        }
        bared
    }
}
