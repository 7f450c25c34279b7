//! The least weight of any cell, or the greatest, where the weight never falls with the distance.
//!
//! Of each row, only the nearest cell on either side can then have the least, or the one in the same column. The rows are
//! tried outwards, until even the nearest columns that hold any cell could do no better. For the greatest, the farthest
//! cells are tried, and the rows inwards.

use super::super::bounds::INFINITE;
use super::table::{ABSENT, Stencil};
use crate::base::bits::Numbers;

/// Where a line of the stencil has the weights of the best cells to the left, in the same column and to the right.
type BestOffsets = [u32; 3];

pub struct NearestCells {
    /// Its weights are negated if the greatest is sought.
    stencil: Stencil,
    seeks_greatest: bool,
    /// The rows that hold some cell, from 1.
    rows: Vec<usize>,
    /// For each of those, by column from 0.
    by_row: Vec<BestOffsets>,
    /// Likewise for all the rows together.
    overall: Vec<BestOffsets>,
}

fn best_offsets(has_cell: &[bool], seeks_farthest: bool) -> impl Iterator<Item = BestOffsets> {
    let (cols, mut passed) = (Vec::from_iter((0..has_cell.len()).filter(|&col| has_cell[col])), 0);
    (0..has_cell.len()).map(move |col| {
        let (left, right) = (&cols[..passed], &cols[passed + usize::from(has_cell[col])..]);
        passed += usize::from(has_cell[col]);
        let [left, right] = if seeks_farthest { [left.first(), right.last()] } else { [left.last(), right.first()] };
        let index =
            |cell: Option<&usize>| (has_cell.len() - 1 + cell.map_or(has_cell.len() + col, |&own| own) - col) as u32;
        [index(left), index(has_cell[col].then_some(&col)), index(right)]
    })
}

/// Whether no weight is less than the one before it on the way out. The middle row and the middle column begin no such way.
fn never_falls(stencil: &Stencil) -> bool {
    let (lines, rows, cols) = (Vec::from_iter(stencil.lines()), stencil.shape.rows, stencil.shape.cols);
    let is_no_less =
        |outer: &[i32], inner: &[i32]| outer.iter().zip(inner).fold(true, |all, (outer, inner)| all & (outer >= inner));
    lines.iter().all(|line| line[..cols - 1].iter().rev().is_sorted() && line[cols..].is_sorted())
        && lines[..rows - 1].windows(2).all(|pair| is_no_less(pair[0], pair[1]))
        && lines[rows..].windows(2).all(|pair| is_no_less(pair[1], pair[0]))
}

impl NearestCells {
    /// The cells are those whose amount is not 0. `None` if the weights are not as this needs them.
    pub fn new(mut stencil: Stencil, amounts: &Numbers, seeks_greatest: bool) -> Option<Self> {
        let shape = stencil.shape;
        never_falls(&stencil).then_some(())?;
        for line in stencil.weights.chunks_mut(2 * shape.cols).filter(|_| seeks_greatest) {
            // The farthest cell may not be one that takes no part.
            let line = Some(&mut line[..2 * shape.cols - 1]).filter(|line| !line.contains(&ABSENT))?;
            line.iter_mut().for_each(|weight| *weight = -*weight);
        }
        let (mut rows, mut by_row, mut has_any) = (Vec::new(), Vec::new(), vec![false; shape.cols]);
        for row in 1..=shape.rows {
            let has_cell = Vec::from_iter((1..=shape.cols).map(|col| amounts.get(shape.place(row, col)) != Some(0)));
            if has_cell.contains(&true) {
                has_any.iter_mut().zip(&has_cell).for_each(|(any, own)| *any |= own);
                rows.push(row);
                by_row.extend(best_offsets(&has_cell, seeks_greatest));
            }
        }
        Some(Self { stencil, seeks_greatest, rows, by_row, overall: best_offsets(&has_any, seeks_greatest).collect() })
    }

    /// The least weight as seen from a cell, or the greatest negated.
    pub fn least_from(&self, row: usize, col: usize) -> i64 {
        let (shape, mut least) = (self.stencil.shape, ABSENT);
        // Says whether the rows after this one are worth a look.
        let mut try_row = |index: usize| {
            let line = &self.stencil.weights[(shape.rows - 1 + self.rows[index] - row) * 2 * shape.cols..];
            let weight =
                |[left, own, right]: BestOffsets| line[left as usize].min(line[own as usize]).min(line[right as usize]);
            least = least.min(weight(self.by_row[index * shape.cols + col - 1]));
            weight(self.overall[col - 1]) < least
        };
        let [first, end] = [row, row + 1].map(|edge| self.rows.partition_point(|&own| own < edge));
        (first..end).for_each(|index| _ = try_row(index));
        let (mut above, mut below) = (0..first, end..self.rows.len());
        let (mut goes_up, mut goes_down) = (true, true);
        while goes_up || goes_down {
            let next =
                if self.seeks_greatest { [above.next(), below.next_back()] } else { [above.next_back(), below.next()] };
            goes_up = goes_up && next[0].is_some_and(&mut try_row);
            goes_down = goes_down && next[1].is_some_and(&mut try_row);
        }
        if least == ABSENT { INFINITE } else { least.into() }
    }
}
