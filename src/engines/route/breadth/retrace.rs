//! The cells of the cheapest routes, read back from the levels of the search.
//!
//! A cell is on one if it has a move to such a cell of the next level. The usual moves are simply turned round. The far
//! jumps of a tile lead to the same cells from anywhere, so they count only at the first level that has the tile.

use super::{Breadth, Departure};
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Place};
use crate::base::order::sort_by_numbers;
use crate::engines::{Attempt, Decline, Job};
use crate::meaning::Reading;

pub fn prepare<'a>(breadth: Breadth<'a>) -> Attempt<Job<'a, Reading>> {
    if breadth.even.cost == 0 || breadth.departures.contains(&Departure::Other) || !breadth.edges().is_empty() {
        return Err(Decline::because(
            "some moves are free, unusual or lead off the board, so it cannot trace them back",
        )
        .into());
    }
    Ok(Box::new(move || Ok(Reading::Cells(breadth.best_cells()?))))
}

impl Breadth<'_> {
    fn best_cells(&self) -> Attempt<Plane> {
        let (scene, problem, finishes) = (self.scene, self.scene.problem, self.finishes()?);
        // By tile, the first level that has it and its cells there.
        let (mut firsts, mut front) = (vec![(u64::MAX, Vec::new()); self.departures.len()], Vec::new());
        let (least, extent) = self.search(true, true, &mut |cell, level| {
            let tile = usize::from(scene.tiles[cell.index()]);
            if finishes.binary_search(&cell).is_ok() {
                front.push(cell);
            } else if self.departures[tile] == Departure::UsualAndFar && level <= firsts[tile].0 {
                firsts[tile].0 = level;
                firsts[tile].1.push(cell);
            }
        })?;
        let (levels, mut best) = (extent.levels.expect("they were to be noted"), Plane::of(problem.shape, &front));
        firsts.retain(|&(level, _)| level < least.unwrap_or(0));
        sort_by_numbers(&mut firsts, |&(level, _)| (level, 0));
        let mut earlier: Vec<Place> = Vec::new();
        for level in (0..least.unwrap_or(0)).rev() {
            problem.watch.spend(front.len())?;
            front.sort_unstable();
            while let Some((_, cells)) = firsts.pop_if(|first| first.0 == level) {
                if self.jumps_to_any(cells[0], &front)? {
                    earlier.extend(cells);
                }
            }
            for &(down, right) in &self.usual_moves {
                let behind = front.iter().filter_map(|&cell| problem.topology.jump(cell, (-down, -right)));
                earlier.extend(behind.filter(|&cell| u64::from(levels.mark(cell)) == level + 1));
            }
            front.clear();
            for cell in earlier.drain(..) {
                front.extend((!best.contains(cell)).then_some(cell));
                best.insert(cell);
            }
        }
        Ok(best)
    }

    /// Whether a far jump leads from a cell to one of some others, which are in order.
    fn jumps_to_any(&self, cell: Place, others: &[Place]) -> Attempt<bool> {
        let from = self.scene.at(cell).heading(Heading::UP);
        for far in self.compiled.rows(from.tile, Heading::UP).iter().flatten().flat_map(|branch| branch.targets()) {
            if far.group(&from)?.cells.iter().any(|target| others.binary_search(target).is_ok()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
