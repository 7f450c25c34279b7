//! A flood that is taken back afterwards, at a cost that does not depend on the size of the board.

use super::tally::Term;
use crate::bits::{accelerated, ones};
use crate::engine::flood::beams::Journal;
use crate::engine::flood::course::Pose;
use crate::engine::flood::lines::{Lines, axes, either_trail};
use crate::geometry::{Heading, Headings, Place};

/// What one beam added to one word of its trail.
struct Mark {
    beam: Pose,
    word: u32,
    bits: u64,
}

/// The marks that a flood has made.
pub struct Trial {
    marks: Vec<Mark>,
    /// How many make the flood pause.
    pub limit: usize,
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
    pub fn new(limit: usize) -> Self {
        Self { marks: Vec::new(), limit }
    }

    /// Takes the flood back, and adds each cell that it covered to the readings, once. The terms must
    /// hold no cell that was covered before it.
    ///
    /// The marks are erased an axis at a time, and a cell counts when its last trail goes.
    pub fn undo(&mut self, lines: &mut Lines, compass: Headings, terms: &[Term], readings: &mut [i64]) {
        accelerated(
            #[inline(always)]
            || {
                let mut remaining: Headings = axes(compass).collect();
                for axis in axes(compass).rev() {
                    remaining = remaining.iter().filter(|&other| other != axis).collect();
                    for mark in self.marks.iter().filter(|mark| mark.beam.heading().index() % 4 == axis.index() % 4) {
                        mark.erase(lines, remaining, terms, readings);
                    }
                }
            },
        );
        self.marks.clear();
    }
}

impl Mark {
    #[inline(always)]
    fn erase(&self, lines: &mut Lines, remaining: Headings, terms: &[Term], readings: &mut [i64]) {
        let (lane, index) = (lines.lanes[self.beam.heading().index()], self.word as usize);
        lines.words[index][lane.trail()] &= !self.bits;
        let bared = self.bits & !either_trail(&lines.words[index]);
        if lane.width == 1 {
            for term in terms {
                readings[term.gauge] += term.weight * i64::from((bared & term.cells.words()[index]).count_ones());
            }
            return;
        }
        let origin = self.beam.place().index().wrapping_sub(lane.position(self.beam.place()) % 64 * lane.width);
        let is_covered = |place, axis: Heading| lines.has_trail(place, axis) || lines.has_trail(place, axis.opposite());
        for place in ones(bared).map(|bit| Place::from_index(origin.wrapping_add(bit * lane.width))) {
            if !remaining.iter().any(|axis| is_covered(place, axis)) {
                terms.iter().for_each(|term| term.add_cell(place, readings));
            }
        }
    }
}
