//! The cheapest path, a side at a time.
//!
//! This is Dijkstra's algorithm with no table of distances: a side keeps only the heading before it.
//! Of two equally cheap ways to a side, the earlier always wins. The path found therefore has no
//! shortcut of equal cost, which is what lets one piece on each cell realise it.

use super::{Approach, Crossing, CrossingTable, Grain, SidePath, opposite};
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};

/// A side that has not been reached is marked 0, or this if it finishes.
const SINK: u8 = 1;
const SOURCE: u8 = 2;
/// This mark, plus the quarter in which the cell before the side was entered.
const AFTER: u8 = 4;

/// An arrival as a place's index, times four, plus a quarter.
#[derive(Clone, Copy)]
struct PackedApproach(u32);

impl PackedApproach {
    fn new(place: usize, quarter: usize) -> Self {
        Self((4 * place + quarter) as u32)
    }

    fn place(self) -> usize {
        self.0 as usize / 4
    }

    fn quarter(self) -> usize {
        self.0 as usize % 4
    }
}

impl From<&Approach> for PackedApproach {
    fn from(arrival: &Approach) -> Self {
        Self::new(arrival.place.index(), arrival.heading.quarter())
    }
}

/// A mark for each side, where a place owns those above it and to its left, or else for each arrival.
struct SideMarks<'a> {
    by_side: &'a mut [u8],
    per_place: usize,
    /// By quarter, what a step adds to a place's index.
    offsets: [isize; 4],
    /// By quarter, where the side that was crossed lies, from the first mark of the place entered.
    crossed: [usize; 4],
}

impl SideMarks<'_> {
    fn of(&mut self, step: PackedApproach) -> &mut u8 {
        &mut self.by_side[self.per_place * step.place() + self.crossed[step.quarter()]]
    }

    /// Marks a side unless it has been reached, and queues the step. True if it was a sink.
    fn reach(&mut self, step: PackedApproach, mark: u8, reached: &mut Vec<PackedApproach>) -> bool {
        let old = *self.of(step);
        if old <= SINK {
            *self.of(step) = mark;
            reached.push(step);
        }
        old == SINK
    }

    fn crossings_before(&mut self, mut step: PackedApproach) -> Vec<(Place, Crossing)> {
        let mut crossings = Vec::new();
        while let Some(entered) = self.of(step).checked_sub(AFTER).map(usize::from) {
            let cell = step.place().wrapping_add_signed(-self.offsets[step.quarter()]);
            crossings.push((Place::from_index(cell), [opposite(entered), step.quarter()]));
            step = PackedApproach::new(cell, entered);
        }
        crossings
    }
}

/// A cheapest path from a source to a sink, neither of which is the other.
pub fn cheapest_path(
    grid: TileGrid,
    table: &CrossingTable,
    [sources, sinks]: [&[Approach]; 2],
    grain: Grain,
    wants_crossings: bool,
) -> Result<Option<SidePath>> {
    let shape = grid.shape;
    let (per_place, crossed) = match grain {
        Grain::Side => (2, [2 * shape.stride(), 1, 0, 3]),
        Grain::Arrival => (4, [0, 1, 2, 3]),
    };
    grid.watch.afford(per_place * shape.place_count())?;
    let mut marks = SideMarks {
        by_side: &mut Buffer::zeroed(per_place * shape.place_count())?,
        per_place,
        offsets: std::array::from_fn(|quarter| shape.offset(Heading::from_quarter(quarter))),
        crossed,
    };
    sinks.iter().for_each(|sink| *marks.of(sink.into()) = SINK);
    sources.iter().for_each(|source| *marks.of(source.into()) = SOURCE);
    let found = search(grid, table, &mut marks, sources.iter().map(PackedApproach::from).collect())?;
    Ok(found.map(|(surcharge, last)| {
        let crossings = if wants_crossings { marks.crossings_before(last) } else { Vec::new() };
        SidePath { surcharge, crossings }
    }))
}

/// The cost of the cheapest path and its last step. `reached` holds the steps at the current cost.
fn search(
    grid: TileGrid,
    table: &CrossingTable,
    marks: &mut SideMarks,
    mut reached: Vec<PackedApproach>,
) -> Result<Option<(i64, PackedApproach)>> {
    let (mut offers, mut due, mut cost) = (table.queue(), Vec::new(), 0);
    loop {
        while let Some(step) = reached.pop() {
            grid.watch.tick()?;
            let mark = AFTER + step.quarter() as u8;
            for &(out, level) in &table.ways[usize::from(grid.tiles[step.place()])][step.quarter()] {
                let next = PackedApproach::new(step.place().wrapping_add_signed(marks.offsets[out]), out);
                if level == 0 && marks.reach(next, mark, &mut reached) {
                    return Ok(Some((cost, next)));
                } else if level > 0 && *marks.of(next) <= SINK {
                    offers.push(level, (next, mark));
                }
            }
        }
        let Some(least) = offers.pop_all(&mut due) else { return Ok(None) };
        cost = least.cast_signed();
        for &(step, mark) in &due {
            if marks.reach(step, mark, &mut reached) {
                return Ok(Some((cost, step)));
            }
        }
    }
}
