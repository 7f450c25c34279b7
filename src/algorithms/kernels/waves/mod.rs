//! The fewest steps across a board, entering at most so many tolled cells.
//!
//! This is a breadth-first search that enters a cell again only with more of the allowance left.
//! [`front`] holds the search, [`relay`] shares it between two threads, and [`retrace`] recovers routes.
//! [`narrow`] goes first, and is quicker if the whole way is a corridor.

mod front;
mod narrow;
mod relay;
mod retrace;

use std::ops::Range;

use self::front::{Front, VisitMark};
use self::narrow::NarrowSearch;
use super::TileGrid;
use crate::base::bits::{Buffer, ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};

/// A front is narrow if it has no more cells than this for each amount that may be left.
const NARROW_BAND: usize = 32;
/// The narrow search looks at each finish after each step.
const FEW_FINISHES: usize = 4;

/// A traveller that steps in the same headings everywhere.
pub struct RationedWalk<'a> {
    pub grid: TileGrid<'a>,
    pub headings: Headings,
    /// The tiles that can be entered. The rim is not among them.
    pub open: ByteSet,
    /// Those of them that take one from the allowance.
    pub tolled: ByteSet,
    pub allowance: u32,
    /// Distinct cells, none of which is a finish.
    pub starts: Vec<Place>,
    pub finishes: Vec<Place>,
    /// Whether to go on to the wide search and its second thread even on a small board, so that tests reach them.
    pub shares_early: bool,
}

impl RationedWalk<'_> {
    /// The least cost of a route, where each step costs `step`, and `toll` more onto a tolled cell.
    pub fn least_cost(&self, step: u64, toll: u64) -> Result<Option<u64>> {
        if !u8::holds(self.allowance) {
            return self.cost_with(self.marks::<u32>()?, step, toll);
        }
        let mut marks = self.marks::<u8>()?;
        if toll == 0 && self.headings == Headings::FOUR && self.finishes.len() <= FEW_FINISHES {
            let width = if self.shares_early { 4 } else { NARROW_BAND * (self.allowance as usize + 1) };
            let reach = match narrow::search(self, &mut marks, width)? {
                NarrowSearch::Ended(steps) => return Ok(steps.map(|steps| steps * step)),
                NarrowSearch::Widened(steps) => steps.saturating_mul(self.grid.shape.stride()),
            };
            let starts = || self.starts.iter().map(|start| start.index());
            let first = starts().min().unwrap_or(0).saturating_sub(reach);
            let end = (starts().max().unwrap_or(0) + 1).saturating_add(reach).min(marks.len());
            self.reset(&mut marks, first..end);
        }
        self.cost_with(marks, step, toll)
    }

    fn cost_with<M: VisitMark>(&self, marks: Buffer<M>, step: u64, toll: u64) -> Result<Option<u64>> {
        let allowance = self.allowance;
        if let Some((toward, shortest)) = self.bearing() {
            let front = Front::new(marks, allowance, toward, toward.map(|offset| -offset));
            return self.search(front, |detours| (shortest + 2 * detours) * step, toll);
        }
        match self.headings.len() <= 4 {
            true => self.search(Front::new(marks, allowance, [], self.offsets::<4>()), |steps| steps * step, toll),
            false => self.search(Front::new(marks, allowance, [], self.offsets::<8>()), |steps| steps * step, toll),
        }
    }

    /// `cost_of_level` is what the steps cost of a route that finishes in a level.
    fn search<M: VisitMark, const TOWARD: usize, const AWAY: usize>(
        &self,
        mut front: Front<M, TOWARD, AWAY>,
        cost_of_level: impl Fn(u64) -> u64,
        toll: u64,
    ) -> Result<Option<u64>> {
        if toll == 0 {
            return Ok(relay::search(front, self)?.map(|level| cost_of_level(level.into())));
        }
        // A longer route with fewer tolls may be cheaper, so the search goes on past the first finish.
        let (mut starts, mut least) = (self.start_cells(), None::<u64>);
        for so_far in (0..).map(cost_of_level) {
            if least.is_some_and(|least| least <= so_far) {
                break;
            }
            front.advance(&std::mem::take(&mut starts), |_, _| false);
            let lefts = self.finishes.iter().filter_map(|finish| front.marks[finish.index()].most_left());
            least = lefts.map(|left| so_far + toll * u64::from(self.allowance - left)).chain(least).min();
            self.grid.watch.spend(self.finishes.len() + front.level.cells().len())?;
            if front.level.bands.is_empty() {
                break;
            }
        }
        Ok(least)
    }

    /// The marks of a board on which only the starts have been entered.
    fn marks<M: VisitMark>(&self) -> Result<Buffer<M>> {
        let places = self.grid.tiles.len();
        self.grid.watch.afford(places * size_of::<M>())?;
        let mut marks = Buffer::zeroed(places)?;
        self.reset(&mut marks, 0..places);
        Ok(marks)
    }

    fn reset<M: VisitMark>(&self, marks: &mut [M], places: Range<usize>) {
        let unvisited: [M; 256] = std::array::from_fn(|tile| match self.open.contains(tile as u8) {
            true => M::narrow(self.tolled.contains(tile as u8).into()),
            false => M::CLOSED,
        });
        let tiles = &self.grid.tiles[places.clone()];
        marks[places].iter_mut().zip(tiles).for_each(|(mark, &tile)| *mark = unvisited[usize::from(tile)]);
        self.starts.iter().for_each(|start| marks[start.index()] = M::CLOSED);
    }

    fn start_cells(&self) -> Vec<u32> {
        self.starts.iter().map(|start| start.0).collect()
    }

    /// The two steps that lead from the start toward a far finish, and how many of them it takes.
    /// Any route is that long, plus two for each step the other way; so only those need counting.
    fn bearing(&self) -> Option<([i32; 2], u64)> {
        let shape = self.grid.shape;
        let (&[start], &[finish], Headings::FOUR) = (&self.starts[..], &self.finishes[..], self.headings) else {
            return None;
        };
        let (from, to) = (shape.coordinates(start), shape.coordinates(finish));
        let across = if from.1 <= to.1 { Heading::RIGHT } else { Heading::LEFT };
        let along = if from.0 <= to.0 { Heading::DOWN } else { Heading::UP };
        let shortest = from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
        let toward = [across, along].map(|heading| shape.offset(heading) as i32);
        (2 * shortest >= shape.rows.max(shape.cols)).then_some((toward, shortest as u64))
    }

    /// What each step adds to a place, padded with steps that go nowhere.
    fn offsets<const N: usize>(&self) -> [i32; N] {
        let mut offsets = self.headings.iter().map(|heading| self.grid.shape.offset(heading) as i32);
        std::array::from_fn(|_| offsets.next().unwrap_or(0))
    }

    fn finish_plane(&self) -> Plane {
        Plane::of(self.grid.shape, &self.finishes)
    }
}
