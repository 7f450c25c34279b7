//! A path with the fewest turns, as the cells that it crosses.
//!
//! From a run that is n turns from the finish, the path goes to a cell where it crosses one that is n - 1
//! turns away. It uses no run twice, so no cell has to turn it at one crossing and not at another.

use rustc_hash::FxHashSet;

use super::levels::{TurnLevels, code_of};
use super::open_board::line_levels;
use super::{RunThrough, TurningTiles, end_runs};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::kernels::sides::{Approach, Crossing, opposite};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};

pub struct TurningPath {
    pub turns: i64,
    pub crossings: Vec<(Place, Crossing)>,
}

/// The path from a source to a sink. A source's run may be followed either way.
pub fn path_of_fewest_turns(
    grid: TileGrid,
    tiles: &TurningTiles,
    ends: [&[Approach]; 2],
) -> Result<Option<TurningPath>> {
    let [first, last] = end_runs(grid, tiles, ends);
    if tiles.has_walls {
        let levels = TurnLevels::new(grid, tiles, [&first, &last], true)?;
        let is_left = |(cell, axis): RunThrough, turns| levels.codes(cell)[axis] == code_of(turns);
        return follow(grid, tiles, ends, &levels.of_first_runs, is_left);
    }
    let levels = line_levels(grid, &tiles.turning, [last, first.clone()])?;
    let of_first_runs: Vec<_> = first.into_iter().map(|run| levels.of(run)).collect();
    follow(grid, tiles, ends, &of_first_runs, |run, turns| levels.of(run) == Some(turns))
}

/// Takes the fewest turns from each first run that a search came to, and a test of whether so many are left from a run.
fn follow(
    grid: TileGrid,
    tiles: &TurningTiles,
    ends: [&[Approach]; 2],
    of_first_runs: &[Option<u64>],
    is_left: impl Fn(RunThrough, u64) -> bool,
) -> Result<Option<TurningPath>> {
    let is_open = |cell: &Place| tiles.open.contains(grid.tiles[cell.index()]);
    let sources = ends[0].iter().filter(|source| is_open(&source.place));
    let Some((source, turns)) = sources.zip(of_first_runs).find_map(|(source, turns)| Some((source, (*turns)?))) else {
        return Ok(None);
    };
    let last_steps: FxHashSet<_> = ends[1].iter().map(|sink| (sink.behind(grid.shape), sink.heading)).collect();
    let (mut cell, mut arriving, mut crossings) = (source.place, None, Vec::new());
    for left in (0..=turns).rev() {
        let ends_leg = |cell: Place, heading: Heading| match left {
            0 => last_steps.contains(&(cell, heading)),
            _ => {
                let across = 1 - heading.quarter() % 2;
                tiles.turning.contains(grid.tiles[cell.index()]) && is_left((cell, across), left - 1)
            }
        };
        let leg = |heading| {
            let mut along =
                std::iter::successors(Some(cell), |&cell| Some(grid.shape.step(cell, heading)).filter(is_open));
            Some((heading, along.position(|cell| ends_leg(cell, heading))?))
        };
        let one_way = arriving.map_or(source.heading, |arriving: Heading| arriving.turned(1));
        let (heading, length) = leg(one_way).or_else(|| leg(one_way.opposite())).expect("the search came this way");
        grid.watch.spend(1 + length)?;
        for _ in 0..length + usize::from(left == 0) {
            crossings.push((cell, [opposite(arriving.unwrap_or(heading).quarter()), heading.quarter()]));
            (cell, arriving) = (grid.shape.step(cell, heading), Some(heading));
        }
        arriving = Some(heading);
    }
    Ok(Some(TurningPath { turns: turns as i64, crossings }))
}
