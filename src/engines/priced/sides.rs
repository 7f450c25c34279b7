//! Dijkstra's algorithm over the sides of cells.
//!
//! There are few distinct surcharges, and one first-in, first-out queue for each stays sorted by
//! itself, so no heap and no table of distances is needed: a side keeps only the heading before it.
//! Of two offers of equal cost for a side, the earlier always wins. The path found therefore has no
//! shortcut of equal cost, which is what lets one piece on each cell realise it.

use std::collections::VecDeque;

use super::junctions::{Crossing, Junctions, opposite};
use super::terminals::{Arrival, Grain, Terminals};
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::meaning::Problem;

/// A side that has not been reached is marked 0, or this if it finishes.
const SINK: u8 = 1;
const SOURCE: u8 = 2;
/// This mark, plus the quarter in which the cell before the side was entered.
const AFTER: u8 = 4;

/// A cheapest path.
#[derive(Default)]
pub struct Path {
    pub surcharge: i64,
    /// Empty unless asked for.
    pub crossings: Vec<(Place, Crossing)>,
}

/// An arrival as a place's index, times four, plus a quarter.
#[derive(Clone, Copy)]
struct Step(u32);

impl Step {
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

impl From<&Arrival> for Step {
    fn from(arrival: &Arrival) -> Self {
        Self::new(arrival.place.index(), arrival.heading.quarter())
    }
}

/// A mark for each side, where a place owns those above it and to its left, or else for each arrival.
struct Marks<'a> {
    by_side: &'a mut [u8],
    per_place: usize,
    /// By quarter, what a step adds to a place's index.
    offsets: [isize; 4],
    /// By quarter, where the side that was crossed lies, from the first mark of the place entered.
    crossed: [usize; 4],
}

impl Marks<'_> {
    fn of(&mut self, step: Step) -> &mut u8 {
        &mut self.by_side[self.per_place * step.place() + self.crossed[step.quarter()]]
    }

    /// Marks a side unless it has been reached, and queues the step. True if it was a sink.
    fn reach(&mut self, step: Step, mark: u8, reached: &mut Vec<Step>) -> bool {
        let old = *self.of(step);
        if old <= SINK {
            *self.of(step) = mark;
            reached.push(step);
        }
        old == SINK
    }

    fn crossings_before(&mut self, mut step: Step) -> Vec<(Place, Crossing)> {
        let mut crossings = Vec::new();
        while let Some(entered) = self.of(step).checked_sub(AFTER).map(usize::from) {
            let cell = step.place().wrapping_add_signed(-self.offsets[step.quarter()]);
            crossings.push((Place::from_index(cell), [opposite(entered), step.quarter()]));
            step = Step::new(cell, entered);
        }
        crossings
    }
}

pub fn cheapest_path(
    problem: &Problem,
    junctions: &Junctions,
    terminals: &Terminals,
    wants_crossings: bool,
) -> Result<Option<Path>> {
    if terminals.touch {
        return Ok(Some(Path::default()));
    }
    let shape = problem.shape;
    let (per_place, crossed) = match terminals.grain {
        Grain::Side => (2, [2 * shape.stride(), 1, 0, 3]),
        Grain::Arrival => (4, [0, 1, 2, 3]),
    };
    problem.watch.afford(per_place * shape.place_count())?;
    let mut marks = Marks {
        by_side: &mut Buffer::zeroed(per_place * shape.place_count())?,
        per_place,
        offsets: std::array::from_fn(|quarter| shape.offset(Heading::from_quarter(quarter))),
        crossed,
    };
    terminals.sinks.iter().for_each(|sink| *marks.of(sink.into()) = SINK);
    terminals.sources.iter().for_each(|source| *marks.of(source.into()) = SOURCE);
    let found = search(problem, junctions, &mut marks, terminals.sources.iter().map(Step::from).collect())?;
    Ok(found.map(|(surcharge, last)| {
        let crossings = if wants_crossings { marks.crossings_before(last) } else { Vec::new() };
        Path { surcharge, crossings }
    }))
}

/// The cost of the cheapest path and its last step. `reached` holds the steps at the current cost.
fn search(
    problem: &Problem,
    junctions: &Junctions,
    marks: &mut Marks,
    mut reached: Vec<Step>,
) -> Result<Option<(i64, Step)>> {
    let symbols = problem.board.symbols();
    let mut queues: Vec<VecDeque<(i64, Step, u8)>> = vec![VecDeque::new(); junctions.surcharges.len()];
    let mut cost = 0;
    loop {
        while let Some(step) = reached.pop() {
            problem.watch.tick()?;
            let mark = AFTER + step.quarter() as u8;
            for &(out, level) in &junctions.by_symbol[usize::from(symbols[step.place()])].ways[step.quarter()] {
                let next = Step::new(step.place().wrapping_add_signed(marks.offsets[out]), out);
                if level == 0 && marks.reach(next, mark, &mut reached) {
                    return Ok(Some((cost, next)));
                } else if level > 0 && *marks.of(next) <= SINK {
                    queues[level].push_back((cost + junctions.surcharges[level], next, mark));
                }
            }
        }
        let Some(least) = queues.iter().filter_map(|queue| Some(queue.front()?.0)).min() else {
            return Ok(None);
        };
        cost = least;
        // Of the offers that fall due now, the dearer were made earlier.
        for queue in queues.iter_mut().rev() {
            while let Some((_, step, mark)) = queue.pop_front_if(|offer| offer.0 == cost) {
                if marks.reach(step, mark, &mut reached) {
                    return Ok(Some((cost, step)));
                }
            }
        }
    }
}
