//! Routes made of straight runs of bounded length, over cells that each have a weight.
//!
//! A whole run is one move, so a state is just a cell and the ways in which the next run may go. [`costs`]
//! finds the cost of every such state. The first run and the last, which may follow other rules, are
//! tried here one by one.

mod costs;
mod rows;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use self::costs::RunCosts;
use super::TileGrid;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};

/// A sweep takes time in proportion to the longest run.
pub const MAX_RUN: usize = 1 << 12;

pub struct RunRules {
    /// The lengths after which a run may turn. It starts at 0 if the heading makes no difference.
    pub lengths: RangeInclusive<usize>,
    /// By tile, the cost of a step onto it, unless it blocks.
    pub weights: Vec<Option<u64>>,
    /// What the first step of a run costs on top of that.
    pub turn: u64,
    /// What it costs on top of that to go back the way that the last run came, if that is allowed.
    pub back: Option<u64>,
    /// Where the first runs begin, in which heading, and what that costs in place of a turn.
    pub origins: Vec<(Place, Heading, u64)>,
}

impl RunRules {
    /// The headings that may follow a run, or come before it, each with what that costs beyond a turn.
    fn ways_after(&self, heading: Heading) -> impl Iterator<Item = (Heading, u64)> + use<> {
        let back = self.back.map(|cost| (heading.opposite(), cost));
        [(heading.turned(1), 0), (heading.turned(3), 0)].into_iter().chain(back)
    }
}

/// The least cost of every run's end.
pub struct RunRoutes<'a> {
    grid: TileGrid<'a>,
    runs: &'a RunRules,
    origins: FxHashMap<(Place, Heading), u64>,
    costs: RunCosts,
}

/// A run, and the least cost of a route that ends with it.
#[derive(Clone, Copy)]
pub struct StraightRun {
    from: Place,
    pub heading: Heading,
    pub length: usize,
    pub cost: u64,
    /// Whether that cost is had by turning into the run, and not only by starting with it.
    follows_turn: bool,
}

impl<'a> RunRoutes<'a> {
    /// `None` if a cost is too large for a vector's lanes, or the cheapest routes wind too much for sweeping.
    pub fn new(grid: TileGrid<'a>, runs: &'a RunRules) -> Result<Option<Self>> {
        let Some(costs) = RunCosts::new(grid, runs)? else { return Ok(None) };
        let mut origins = FxHashMap::default();
        for &(cell, heading, cost) in &runs.origins {
            origins.entry((cell, heading)).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
        }
        let mut routes = Self { grid, runs, origins, costs };
        Ok(routes.sweep()?.then_some(routes))
    }

    fn weight(&self, place: Place) -> Option<u64> {
        self.runs.weights[usize::from(self.grid.tiles[place.index()])]
    }

    fn sweep(&mut self) -> Result<bool> {
        for &(mut cell, heading, mut cost) in &self.runs.origins {
            for length in 1..=*self.runs.lengths.end() {
                cell = self.grid.shape.step(cell, heading);
                let Some(weight) = self.weight(cell) else { break };
                cost = cost.saturating_add(weight);
                if self.runs.lengths.contains(&length) {
                    for (next, more) in self.runs.ways_after(heading) {
                        self.costs.offer(cell, next, cost.saturating_add(more));
                    }
                }
            }
        }
        self.costs.relax(self.grid.watch)
    }

    /// The runs in a heading that end in a cell, however short.
    fn runs_into(&self, cell: Place, heading: Heading) -> impl Iterator<Item = StraightRun> {
        let steps =
            (1..=*self.runs.lengths.end()).scan((cell, 0), move |(from, weights): &mut (Place, u64), length| {
                *weights += self.weight(*from)?;
                *from = self.grid.shape.step(*from, heading.opposite());
                self.weight(*from).and(Some((*from, length, *weights)))
            });
        steps.filter_map(move |(from, length, weights)| {
            let turning = self.costs.cost_before(from, heading).map(|cost| cost + self.runs.turn);
            let least = turning.into_iter().chain(self.origins.get(&(from, heading)).copied()).min()?;
            Some(StraightRun { from, heading, length, cost: least + weights, follows_turn: turning == Some(least) })
        })
    }

    /// The runs that end in a cell. Those that cost too much to be tracked are missing.
    pub fn ending_in(&self, cell: Place) -> impl Iterator<Item = StraightRun> {
        Headings::FOUR.iter().flat_map(move |heading| self.runs_into(cell, heading))
    }

    /// Whether no missing run could change the finding that this is the least cost, or that there is no route.
    pub fn is_sure_of(&self, least: Option<u64>) -> bool {
        self.costs.can_tell(least)
    }

    /// The cells of the cheapest routes that end with these runs.
    pub fn cells(&self, mut pending: Vec<StraightRun>) -> Result<Plane> {
        let shape = self.grid.shape;
        let (mut cells, mut retraced) = (Plane::empty(shape), vec![Plane::empty(shape); 4]);
        while let Some(run) = pending.pop() {
            self.grid.watch.tick()?;
            let along = std::iter::successors(Some(run.from), |&cell| Some(shape.step(cell, run.heading)));
            along.take(run.length + 1).for_each(|cell| cells.insert(cell));
            let retraced = &mut retraced[run.heading.quarter()];
            if !run.follows_turn || retraced.contains(run.from) {
                continue;
            }
            retraced.insert(run.from);
            let cost = self.costs.cost_before(run.from, run.heading);
            for (heading, more) in self.runs.ways_after(run.heading) {
                let fits = |run: &StraightRun| self.runs.lengths.contains(&run.length) && Some(run.cost + more) == cost;
                pending.extend(self.runs_into(run.from, heading).filter(fits));
            }
            if self.runs.lengths.contains(&0) {
                pending.push(StraightRun { heading: run.heading.turned(1), length: 0, ..run });
            }
        }
        Ok(cells)
    }
}
