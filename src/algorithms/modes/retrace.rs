//! The cells of all cheapest routes, read backwards from a record of the search.
//!
//! A state is on a cheapest route if one of its moves leads to such a state at just that state's cost. Only the
//! states beside a cell that is known to be on one are asked.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ModeSearch;
use super::search::Visit;
use super::table::FINISHED;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Place, RIM};

impl ModeSearch<'_> {
    /// The search's scope must be the best routes.
    pub fn cells_of_best_routes(&self) -> Result<Plane> {
        // Every state in the order of the search, and for each cost where its states begin.
        let (mut visits, mut batches) = (Vec::<Visit>::new(), Vec::new());
        let least = self.run(Some(&mut |cost, batch| {
            batches.extend((!batch.is_empty()).then_some((cost, visits.len())));
            visits.extend_from_slice(batch);
        }))?;
        let (mut cells, mut beside) = (Plane::empty(self.grid.shape), Plane::empty(self.grid.shape));
        self.machine.finishes.keys().filter(|_| least.is_some()).for_each(|&place| beside.insert(place));
        let offsets = Vec::from_iter(FxHashSet::from_iter(self.machine.moves.iter().map(|by| by.offset)));
        let (mut costs, mut end) = (FxHashMap::default(), visits.len());
        for (cost, first) in batches.into_iter().rev() {
            self.grid.watch.spend(end - first)?;
            for &visit in &visits[first..std::mem::replace(&mut end, first)] {
                if beside.contains(visit.place) && self.leads_to(visit, cost, &costs) {
                    costs.insert((visit.place, visit.outlook.mode), cost);
                    if self.grid.tiles[visit.place.index()] != RIM {
                        cells.insert(visit.place);
                    }
                    let before = offsets.iter().map(|&offset| Place(visit.place.0.wrapping_add_signed(-offset)));
                    before.filter(|place| place.index() < self.grid.tiles.len()).for_each(|place| beside.insert(place));
                }
            }
        }
        Ok(cells)
    }

    /// Whether a state of some cost finishes, or has a move to one of these states at its cost.
    fn leads_to(&self, visit: Visit, so_far: u64, costs: &FxHashMap<(Place, u8), u64>) -> bool {
        let (rows, outlook) = (&self.rows, visit.outlook);
        let is_on_the_way = |packed: &u64| {
            let packed = packed.wrapping_add(visit.place.0.into());
            let place = Place(packed as u32);
            let entry = rows.entries[(packed >> 32) as usize + rows.tile(self.grid.tiles, place)];
            let cost = so_far + rows.costs[usize::from(entry.cost)];
            entry.is_allowed && costs.get(&(place, entry.outlook.mode)) == Some(&cost)
        };
        outlook.menu == FINISHED
            || rows.menus[usize::from(outlook.menu)][..outlook.moves.into()].iter().any(is_on_the_way)
    }
}
