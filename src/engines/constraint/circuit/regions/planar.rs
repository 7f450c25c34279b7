//! What follows when two connected sets share out a flat board: their paths cannot cross.
//!
//! Cuts would find this out too, but once for each way that the paths could run.

use super::layout::RegionLayout;
use crate::algorithms::sat::Lit;
use crate::base::geometry::{Place, Shape};
use crate::engines::constraint::circuit::draft::Draft;

impl RegionLayout {
    /// Both must be required to be connected, on a board with four headings that does not wrap.
    pub fn forbid_crossing(&self, other: &Self, shape: Shape, draft: &mut Draft) {
        let with_rim = [self, other].iter().filter(|regions| regions.members.len() > shape.place_count()).count();
        let is_shared_out = |cell: Place| self.members[cell.index()] == !other.members[cell.index()];
        if with_rim == 2 || shape.rows.min(shape.cols) < 2 || !shape.cells().all(is_shared_out) {
            return;
        }
        let member = |(row, col): (usize, usize)| self.members[shape.place(row, col).index()];
        // A path between two cells that meet at a corner parts the other two cells at that corner.
        for (row, col) in (1..shape.rows).flat_map(|row| (1..shape.cols).map(move |col| (row, col))) {
            let ring = [(row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)].map(member);
            draft.clause([ring[0], !ring[1], ring[2], !ring[3]]);
            draft.clause([!ring[0], ring[1], !ring[2], ring[3]]);
        }
        if with_rim > 0 {
            return;
        }
        // Each set has one stretch of the outermost cells at most.
        let top = (1..shape.cols).map(|col| (1, col));
        let right = (1..shape.rows).map(|row| (row, shape.cols));
        let bottom = (2..=shape.cols).rev().map(|col| (shape.rows, col));
        let left = (1..=shape.rows).rev().map(|row| (row, 1));
        let round: Vec<Lit> = top.chain(right).chain(bottom).chain(left).map(member).collect();
        for [before, after] in [[0, 1], [1, 0]] {
            let mut changes: Vec<Lit> = round.windows(2).map(|pair| draft.and([pair[before], !pair[after]])).collect();
            draft.at_most_one(&mut changes);
        }
    }
}
