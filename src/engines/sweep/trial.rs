//! A flood that is taken back afterwards, at a cost that does not depend on the size of the board.

use super::tally::Term;
use crate::base::bits::{Buffer, accelerated, ones, prefetch};
use crate::base::geometry::{Heading, Place};
use crate::engines::flood::course::Pose;
use crate::engines::flood::hops::Journal;
use crate::engines::flood::lines::{Lines, axes};

/// What one beam added to one word of its trail.
struct Mark {
    beam: Pose,
    word: u32,
    bits: u64,
}

/// A [`Term`] whose cells are laid out as a flood's words are.
pub struct LaidTerm {
    gauge: usize,
    weight: i64,
    cells: Buffer<u64>,
}

impl LaidTerm {
    pub fn new(term: &Term, lines: &Lines) -> Self {
        Self { gauge: term.gauge, weight: term.weight, cells: lines.lay(&term.cells) }
    }
}

/// The marks that a flood has made.
pub struct Trial {
    marks: Vec<Mark>,
    /// How many make the flood pause.
    pub limit: usize,
    /// By row, whether a mark lies along it. Only there can a column's trail be crossed.
    marked_rows: Vec<u64>,
}

impl Journal for Trial {
    #[inline(always)]
    fn record(&mut self, beam: Pose, word: usize, bits: u64) {
        self.marks.push(Mark { beam, word: word as u32, bits });
    }

    fn is_full(&self) -> bool {
        self.marks.len() >= self.limit
    }
}

impl Trial {
    pub fn new(rows: usize, limit: usize) -> Self {
        Self { marks: Vec::new(), limit, marked_rows: vec![0; (rows + 2).div_ceil(64)] }
    }

    /// Takes the flood back, and adds each cell that it covered to the readings, once. The terms must
    /// hold no cell that was covered before it.
    ///
    /// The marks are erased an axis at a time, the rows' last, and a cell counts when its last trail goes.
    pub fn undo(&mut self, lines: &mut Lines, terms: &[LaidTerm], readings: &mut [i64]) {
        let columns = lines.lanes[Heading::DOWN.index()];
        for mark in &self.marks {
            let row = columns.row(mark.beam.place());
            self.marked_rows[row as usize / 64] |= u64::from(mark.is_along(Heading::RIGHT)) << (row % 64);
            terms.iter().for_each(|term| prefetch(&term.cells, mark.word as usize));
        }
        accelerated(
            #[inline(always)]
            || {
                for axis in axes(lines.compass).rev() {
                    for mark in self.marks.iter().filter(|mark| mark.is_along(axis)) {
                        let bared = mark.erase(lines, axis, &self.marked_rows);
                        for term in terms {
                            let count = (bared & term.cells[mark.word as usize]).count_ones();
                            readings[term.gauge] += term.weight * i64::from(count);
                        }
                    }
                }
            },
        );
        for mark in self.marks.drain(..) {
            self.marked_rows[columns.row(mark.beam.place()) as usize / 64] = 0;
        }
    }
}

impl Mark {
    #[inline(always)]
    fn is_along(&self, axis: Heading) -> bool {
        self.beam.heading().index() % 4 == axis.index() % 4
    }

    /// Takes the bits out of their trail, and returns those that no trail of this axis or an earlier
    /// one covers now. Crossing an older trail may go unnoticed.
    #[inline(always)]
    fn erase(&self, lines: &mut Lines, axis: Heading, marked_rows: &[u64]) -> u64 {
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
