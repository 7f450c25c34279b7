//! A cheapest path over the sides of cells, where crossing a cell from one side to another has a price.
//!
//! [`by_squares`] is several times as fast on a large board. [`one_by_one`] takes any table, and breaks ties
//! so that the path has no needless loop.

mod by_squares;
mod one_by_one;
mod ordered_seeds;

pub use by_squares::SquareSearch;
pub use one_by_one::cheapest_path;

use crate::algorithms::search::StepQueue;
use crate::base::geometry::{Heading, Place, Shape};

/// The side that a move comes in by, and the side that it goes out by.
pub type Crossing = [usize; 2];

/// The side by which a heading enters a cell, and the other way round.
pub const fn opposite(quarter: usize) -> usize {
    quarter ^ 2
}

/// The traveller about to enter a place.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub place: Place,
    pub heading: Heading,
}

/// What a path may do once only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    /// Cross a side.
    Side,
    /// Cross a side in one direction.
    Arrival,
}

impl Approach {
    /// The place that is being left.
    pub fn behind(self, shape: Shape) -> Place {
        shape.step(self.place, self.heading.opposite())
    }

    /// 0 along a column and 1 along a row.
    pub fn axis(self) -> usize {
        self.heading.quarter() % 2
    }
}

/// What it costs to cross each tile.
pub struct CrossingTable {
    /// By tile and the quarter of arrival: each way out but back, as its quarter and an index into `surcharges`.
    ways: Vec<[Vec<(usize, usize)>; 4]>,
    /// The distinct costs, from 0 up.
    surcharges: Vec<i64>,
}

impl CrossingTable {
    /// Takes, for each tile, the cost of each crossing that can be made.
    pub fn new(costs: impl Iterator<Item = [[Option<i64>; 4]; 4]> + Clone) -> Self {
        let mut surcharges: Vec<i64> = costs.clone().flatten().flatten().flatten().chain([0]).collect();
        surcharges.sort_unstable();
        surcharges.dedup();
        let level = |cost| surcharges.partition_point(|&lower| lower < cost);
        let ways_out = |costs: [Option<i64>; 4]| (0..4).filter_map(|out| Some((out, level(costs[out]?)))).collect();
        let ways = costs.map(|costs| std::array::from_fn(|quarter| ways_out(costs[opposite(quarter)]))).collect();
        Self { ways, surcharges }
    }

    /// A queue whose steps are the surcharges.
    fn queue<T: Copy>(&self) -> StepQueue<T> {
        StepQueue::new(self.surcharges.iter().map(|surcharge| surcharge.unsigned_abs()))
    }
}

/// A cheapest path.
#[derive(Default)]
pub struct SidePath {
    pub surcharge: i64,
    /// Empty unless asked for.
    pub crossings: Vec<(Place, Crossing)>,
}
