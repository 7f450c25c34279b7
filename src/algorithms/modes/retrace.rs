//! The cells of all cheapest routes, read backwards from a record of the search.
//!
//! A state is on a cheapest route if one of its moves leads to such a state at just that state's cost. Only the
//! states beside a cell that is known to be on one are asked.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ModeSearch;
use super::search::Visit;
use super::table::FINISHED;
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::{Buffer, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Place, RIM};

/// The first page of a record is small, and each later one is twice as large, up to this many states.
const MAX_PAGE: usize = 1 << 19;

/// Every state in the order of a search. Unlike one growing list, its pages can be huge ones of the system's.
#[derive(Default)]
struct VisitRecord {
    pages: Vec<Buffer<u64>>,
    /// For each batch: its cost, its page, and where in that it lies.
    batches: Vec<(u64, u32, Range<u32>)>,
}

impl VisitRecord {
    fn add(&mut self, cost: u64, batch: &[Visit]) {
        if batch.is_empty() {
            return;
        }
        let mut first = self.batches.last().map_or(0, |(_, _, latest)| latest.end as usize);
        let size = self.pages.last().map_or(0, |page| page.len());
        if first + batch.len() > size {
            self.pages.push(Buffer::modest((2 * size).clamp(64, MAX_PAGE).max(batch.len())));
            first = 0;
        }
        let page = self.pages.len() - 1;
        self.pages[page][first..].iter_mut().zip(batch).for_each(|(word, visit)| *word = visit.packed());
        self.batches.push((cost, page as u32, first as u32..(first + batch.len()) as u32));
    }

    fn latest_first(&self) -> impl Iterator<Item = (u64, &[u64])> {
        self.batches
            .iter()
            .rev()
            .map(|(cost, page, own)| (*cost, &self.pages[*page as usize][own.start as usize..own.end as usize]))
    }
}

impl ModeSearch<'_> {
    /// The search's scope must be the best routes.
    pub fn cells_of_best_routes(&self, grid: TileGrid) -> Result<Plane> {
        let mut record = VisitRecord::default();
        let least = self.run(grid, Some(&mut |cost, batch| record.add(cost, batch)))?;
        let (mut cells, mut beside) = (Plane::empty(grid.shape), Plane::empty(grid.shape));
        self.machine.finishes.keys().filter(|_| least.is_some()).for_each(|&place| beside.insert(place));
        let offsets = Vec::from_iter(FxHashSet::from_iter(self.machine.moves.iter().map(|by| by.offset)));
        let mut costs = FxHashMap::default();
        for (cost, visits) in record.latest_first() {
            grid.watch.spend(visits.len())?;
            for visit in visits.iter().copied().map(Visit::unpacked) {
                if beside.contains(visit.place) && self.leads_to(grid.tiles, visit, cost, &costs) {
                    costs.insert((visit.place, visit.outlook.mode), cost);
                    if grid.tiles[visit.place.index()] != RIM {
                        cells.insert(visit.place);
                    }
                    let before = offsets.iter().map(|&offset| Place(visit.place.0.wrapping_add_signed(-offset)));
                    before.filter(|place| place.index() < grid.tiles.len()).for_each(|place| beside.insert(place));
                }
            }
        }
        Ok(cells)
    }

    /// Whether a state of some cost finishes, or has a move to one of these states at its cost.
    fn leads_to(&self, board: &[u8], visit: Visit, so_far: u64, costs: &FxHashMap<(Place, u8), u64>) -> bool {
        let (rows, outlook) = (&self.rows, visit.outlook);
        let is_on_the_way = |packed: &u64| {
            let packed = packed.wrapping_add(visit.place.0.into());
            let place = Place(packed as u32);
            let entry = rows.entries[(packed >> 32) as usize + rows.tile(board, place)];
            let cost = so_far + rows.costs[usize::from(entry.cost)];
            entry.is_allowed && costs.get(&(place, entry.outlook.mode)) == Some(&cost)
        };
        outlook.menu == FINISHED
            || rows.menus[usize::from(outlook.menu)][..outlook.moves.into()].iter().any(is_on_the_way)
    }
}
