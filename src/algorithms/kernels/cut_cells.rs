//! What becomes of the regions of a board if one cell joins them, or leaves.
//!
//! Each cell has a few *weights*, and a region is known by their sums. A cell that joins merges the regions beside it.
//! For a cell that leaves, one depth-first search has the answer: the subtree under a child of that cell is cut off,
//! unless an edge leads from inside it to above the cell. All that is not cut off stays together.

use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Headings, Place, Shape};
use crate::base::watch::Watch;

/// A board of weighted cells, and how they may be joined.
pub struct WeightedBoard {
    pub shape: Shape,
    pub members: Plane,
    /// By place, the neighbours that it is joined to if both are members.
    pub joins: Vec<Headings>,
    /// How many weights a cell has.
    pub width: usize,
    /// Place by place.
    pub weights: Vec<i64>,
}

/// A member's part in the search.
#[derive(Clone, Copy, Default)]
struct TreeCell {
    /// When it was entered, from 1. It is 0 for a place that is no member.
    time: u32,
    /// The earliest time that one edge leads to from its subtree.
    earliest: u32,
    /// A root is its own parent.
    parent: u32,
    region: u32,
}

pub struct CutCells<'a> {
    board: &'a WeightedBoard,
    /// By place.
    cells: Vec<TreeCell>,
    /// Place by place, the sums over its subtree.
    subtrees: Vec<i64>,
    /// By region.
    roots: Vec<Place>,
}

/// The regions that are no more, and the sums of those that take their place, one after another.
#[derive(Default)]
pub struct RegionChange {
    pub gone: Vec<usize>,
    pub made: Vec<i64>,
}

impl WeightedBoard {
    pub fn weights_of(&self, cell: Place) -> &[i64] {
        &self.weights[cell.index() * self.width..][..self.width]
    }
}

fn add(sums: &mut [i64], sign: i64, others: &[i64]) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += sign * other);
}

impl<'a> CutCells<'a> {
    pub fn new(board: &'a WeightedBoard, watch: &Watch) -> Result<Self> {
        let (shape, width) = (board.shape, board.width);
        let mut cells = vec![TreeCell::default(); shape.place_count()];
        let (mut subtrees, mut roots, mut time) = (board.weights.clone(), Vec::new(), 0);
        // Each cell from the root down, with the headings that it has yet to try.
        let mut path = Vec::new();
        for root in board.members.iter() {
            let mut entered = (cells[root.index()].time == 0).then_some((root, root));
            roots.extend(entered.map(|_| root));
            while entered.is_some() || !path.is_empty() {
                if let Some((cell, parent)) = entered.take() {
                    watch.tick()?;
                    time += 1;
                    let region = roots.len() as u32 - 1;
                    cells[cell.index()] = TreeCell { time, earliest: time, parent: parent.0, region };
                    path.push((cell, board.joins[cell.index()].iter()));
                }
                let (cell, headings) = path.last_mut().expect("a cell has been entered");
                let own = cell.index();
                match headings.map(|heading| shape.step(*cell, heading)).find(|&next| board.members.contains(next)) {
                    Some(next) if cells[next.index()].time == 0 => entered = Some((next, *cell)),
                    Some(next) => cells[own].earliest = cells[own].earliest.min(cells[next.index()].time),
                    None => {
                        path.pop();
                        let parent = cells[own].parent as usize;
                        cells[parent].earliest = cells[parent].earliest.min(cells[own].earliest);
                        for weight in (0..width).filter(|_| parent != own) {
                            subtrees[parent * width + weight] += subtrees[own * width + weight];
                        }
                    }
                }
            }
        }
        Ok(Self { board, cells, subtrees, roots })
    }

    pub fn region_count(&self) -> usize {
        self.roots.len()
    }

    pub fn sums_of(&self, region: usize) -> &[i64] {
        self.subtree(self.roots[region])
    }

    fn subtree(&self, cell: Place) -> &[i64] {
        &self.subtrees[cell.index() * self.board.width..][..self.board.width]
    }

    /// Works out what follows if a cell is a member with these weights, or with `None` no member.
    pub fn change(&self, cell: Place, weights: Option<&[i64]>, RegionChange { gone, made }: &mut RegionChange) {
        let (board, own) = (self.board, self.cells[cell.index()]);
        let beside = board.joins[cell.index()].iter().map(|heading| board.shape.step(cell, heading));
        let beside = beside.map(|next| (next, self.cells[next.index()])).filter(|(_, next)| next.time > 0);
        gone.clear();
        made.clear();
        made.extend(weights.unwrap_or_default());
        if own.time == 0 {
            for region in beside.map(|(_, next)| next.region as usize).filter(|_| weights.is_some()) {
                if !gone.contains(&region) {
                    gone.push(region);
                    add(made, 1, self.sums_of(region));
                }
            }
            return;
        }
        gone.push(own.region as usize);
        made.resize(board.width, 0);
        add(made, 1, self.sums_of(own.region as usize));
        add(made, -1, board.weights_of(cell));
        if weights.is_none() {
            for (child, _) in beside.filter(|(_, next)| next.parent == cell.0 && next.earliest >= own.time) {
                add(made, -1, self.subtree(child));
                made.extend(self.subtree(child));
            }
            // Nothing lies above a root.
            made.drain(..if own.parent == cell.0 { board.width } else { 0 });
        }
    }
}
