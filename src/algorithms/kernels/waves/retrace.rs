//! Shortest routes, read backwards from a record of every level.
//!
//! A shortest route is in each of its cells at the very step at which the search entered it with at
//! least as much left: had that come sooner, the route could be shortened.

use super::RationedWalk;
use super::front::{Front, VisitMark};
use super::relay::STRETCH;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};

pub struct LevelHistory<'a> {
    walk: &'a RationedWalk<'a>,
    cells: Vec<u32>,
    /// For each band, what was left and where its cells end, after one that stands for none.
    bands: Vec<(u32, usize)>,
    /// For each level before the last, its last band, after a 0.
    levels: Vec<usize>,
    /// The finishes in the last level.
    reached: Vec<Place>,
}

impl RationedWalk<'_> {
    pub fn history(&self) -> Result<LevelHistory<'_>> {
        if u8::holds(self.allowance) { self.record::<u8>() } else { self.record::<u32>() }
    }

    fn record<M: VisitMark>(&self) -> Result<LevelHistory<'_>> {
        let mut front = Front::new(self.marks::<M>()?, self.allowance, [], self.offsets::<8>());
        let (mut starts, finishes, mut polled) = (self.start_cells(), self.finish_plane(), 0);
        let mut history =
            LevelHistory { walk: self, cells: Vec::new(), bands: vec![(0, 0)], levels: vec![0], reached: Vec::new() };
        loop {
            front.advance(&std::mem::take(&mut starts), |_, _| false);
            let (cells, first) = (front.level.cells(), history.cells.len());
            history.reached.extend(cells.iter().map(|&cell| Place(cell)).filter(|&cell| finishes.contains(cell)));
            if cells.is_empty() || !history.reached.is_empty() {
                return Ok(history);
            }
            history.cells.extend(cells);
            history.bands.extend(front.level.bands.iter().map(|band| (band.left, first + band.end as usize)));
            history.levels.push(history.bands.len() - 1);
            if first - polled > STRETCH {
                self.grid.watch.check()?;
                polled = first;
            }
        }
    }

    fn toll_at(&self, cell: Place) -> u32 {
        self.tolled.contains(self.grid.tiles[cell.index()]).into()
    }
}

impl LevelHistory<'_> {
    /// The levels from the last but one to the first, as cells with what was left in them.
    fn backwards(&self) -> impl Iterator<Item = impl Iterator<Item = (Place, u32)>> {
        self.levels.windows(2).rev().map(|level| {
            self.bands[level[0]..=level[1]]
                .windows(2)
                .flat_map(|pair| self.cells[pair[0].1..pair[1].1].iter().map(|&cell| (Place(cell), pair[1].0)))
        })
    }

    /// The cells of all shortest routes.
    pub fn cells(&self) -> Plane {
        let (walk, shape) = (self.walk, self.walk.grid.shape);
        let mut cells = Plane::of(shape, &self.reached);
        // By place, how much must be left there to finish in time. The bits are inverted, so 0 means "too much".
        let mut wanted = vec![0_u32; shape.place_count()];
        let mut later: Vec<(Place, u32)> = self.reached.iter().map(|&cell| (cell, 0)).collect();
        let behind = |cell| walk.headings.iter().map(move |heading| shape.step(cell, heading.opposite()).index());
        for level in self.backwards() {
            for &(cell, need) in &later {
                behind(cell).for_each(|before| wanted[before] = wanted[before].max(!(need + walk.toll_at(cell))));
            }
            let needs = level.map(|(cell, left)| (cell, left, !wanted[cell.index()]));
            let earlier = needs.filter(|(_, left, need)| left >= need).map(|(cell, _, need)| (cell, need)).collect();
            let done = std::mem::replace(&mut later, earlier);
            done.into_iter().flat_map(|(cell, _)| behind(cell)).for_each(|before| wanted[before] = 0);
            later.iter().for_each(|&(cell, _)| cells.insert(cell));
        }
        cells
    }

    /// A shortest route to the first finish, which it enters in the first heading that it can: its start,
    /// and each place that it then enters, with the heading.
    pub fn route(&self) -> Option<(Place, Vec<(Place, Heading)>)> {
        let (walk, shape) = (self.walk, self.walk.grid.shape);
        let mut place = *self.reached.iter().min()?;
        let (mut route, mut need) = (Vec::new(), 0);
        for level in self.backwards() {
            need += walk.toll_at(place);
            let near = level
                .filter(|&(cell, left)| left >= need && cell.index().abs_diff(place.index()) <= shape.stride() + 1);
            let steps = near.filter_map(|(cell, _)| {
                Some((walk.headings.iter().find(|&heading| shape.step(cell, heading) == place)?, cell))
            });
            let (heading, before) = steps.min().expect("each cell was entered from the level before");
            route.push((place, heading));
            place = before;
        }
        route.reverse();
        Some((place, route))
    }
}
