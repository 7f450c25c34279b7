//! Shortest routes, read backwards from a record of every level.
//!
//! A shortest route is in each of its cells at the very step at which the search entered it with at
//! least as much left: had that come sooner, the route could be shortened.

use super::Walk;
use super::front::{Front, Mark};
use super::relay::STRETCH;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::meaning::{Registers, State};

pub struct History<'a> {
    walk: &'a Walk<'a>,
    cells: Vec<u32>,
    /// For each band, what was left and where its cells end, after one that stands for none.
    bands: Vec<(u32, usize)>,
    /// For each level before the last, its last band, after a 0.
    levels: Vec<usize>,
    /// The finishes in the last level.
    reached: Vec<Place>,
}

impl Walk<'_> {
    pub(super) fn history(&self) -> Result<History<'_>> {
        if u8::holds(self.allowance) { self.record::<u8>() } else { self.record::<u32>() }
    }

    fn record<M: Mark>(&self) -> Result<History<'_>> {
        let mut front = Front::new(self.marks::<M>()?, self.allowance, [], self.offsets::<8>());
        let (mut starts, finishes, mut polled) = (self.start_cells(), self.finish_plane(), 0);
        let mut history =
            History { walk: self, cells: Vec::new(), bands: vec![(0, 0)], levels: vec![0], reached: Vec::new() };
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
                self.scene.problem.watch.check()?;
                polled = first;
            }
        }
    }

    fn toll_at(&self, cell: Place) -> u32 {
        self.tolled.contains(self.scene.tiles[cell.index()]).into()
    }
}

impl History<'_> {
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
        let (walk, shape) = (self.walk, self.walk.scene.problem.shape);
        let mut cells = super::plane_of(walk.scene, &self.reached);
        // By place, the complement of the least that must be left there to finish in time.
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

    /// A shortest route to the first finish, which it enters in the first heading that it can.
    pub fn route(&self) -> Vec<State> {
        let (walk, shape) = (self.walk, self.walk.scene.problem.shape);
        let Some(&(mut place)) = self.reached.iter().min() else { return Vec::new() };
        let (mut route, mut need) = (Vec::new(), 0);
        for level in self.backwards() {
            need += walk.toll_at(place);
            let near = level
                .filter(|&(cell, left)| left >= need && cell.index().abs_diff(place.index()) <= shape.stride() + 1);
            let steps = near.filter_map(|(cell, _)| {
                Some((walk.headings.iter().find(|&heading| shape.step(cell, heading) == place)?, cell))
            });
            let (heading, before) = steps.min().expect("each cell was entered from the level before");
            route.push(State { place, heading, registers: Registers(0) });
            place = before;
        }
        route.extend(walk.starts.iter().find(|start| start.place == place));
        route.reverse();
        for index in 1..route.len() {
            let toll = walk.tolls[usize::from(walk.scene.tiles[route[index].place.index()])];
            route[index].registers = Registers(route[index - 1].registers.0 + toll.spend);
        }
        debug_assert!(route.windows(2).all(|pair| {
            let mut is_move = false;
            walk.scene.moves(pair[0], |next, _| is_move |= next == pair[1]).is_ok() && is_move
        }));
        route
    }
}
