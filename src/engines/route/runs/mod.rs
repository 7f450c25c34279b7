//! Routes made of straight runs of bounded length, over cells that each have a weight.
//!
//! With the run counter folded away ([`facts`]), a state is a cell and the axis of the run that
//! ended there. [`field`] finds the cost of every such state. The first run and the last, which may
//! follow other rules, are tried here one by one.

mod facts;
mod field;

use rustc_hash::FxHashMap;

use self::facts::Runs;
use self::field::Field;
use super::reading;
use super::terrain::Terrain;
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Scene, State};

/// On a narrower board most lanes of a vector would be idle.
const MIN_COLUMNS: usize = 12;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if !matches!(measure, Measure::Distance | Measure::OnBestRoute) {
        return Err(Halt::Unrelated);
    }
    if !forced && scene.problem.shape.cols < MIN_COLUMNS {
        return Err(Decline::because("the board is narrow").into());
    }
    let mut terrain = Terrain::survey(scene, forced)?;
    let runs = Runs::prove(&mut terrain)
        .ok_or(Decline::because("the moves are not short straight runs with turns between"))?;
    let ground: usize = terrain.ground.iter().map(|&tile| scene.counts[usize::from(tile)]).sum();
    if !forced && 3 * ground < 2 * scene.problem.shape.cell_count() {
        return Err(Decline::because("a third of the board is walls").into());
    }
    // The field goes on through a finish, where a route ends. At no cost, that would add cells.
    if measure == Measure::OnBestRoute && runs.weights.contains(&Some(0)) {
        return Err(Decline::because("some steps are free").into());
    }
    Ok(Box::new(move || {
        let mut origins = FxHashMap::default();
        for &(cell, heading, cost) in &runs.origins {
            origins.entry((cell, heading)).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
        }
        let mut routes = Routes { scene, runs: &runs, origins, field: Field::new(scene, &runs)? };
        routes.sweep()?;
        let (distance, last_runs) = routes.last_runs(&terrain.finishes)?;
        Ok(match measure {
            Measure::OnBestRoute => Reading::Cells(routes.cells(last_runs)?),
            _ => reading(measure, distance),
        })
    }))
}

struct Routes<'a> {
    scene: &'a Scene<'a>,
    runs: &'a Runs,
    origins: FxHashMap<(Place, Heading), u64>,
    field: Field,
}

/// A run, and the least cost of a route that ends with it.
#[derive(Clone, Copy)]
struct Run {
    from: Place,
    heading: Heading,
    length: usize,
    cost: u64,
    /// Whether that cost is had by turning into the run, and not only by starting with it.
    follows_turn: bool,
}

impl Routes<'_> {
    fn weight(&self, place: Place) -> Option<u64> {
        self.runs.weights[usize::from(self.scene.tiles[place.index()])]
    }

    fn sweep(&mut self) -> Attempt<()> {
        for &(mut cell, heading, mut cost) in &self.runs.origins {
            for length in 1..=*self.runs.lengths.end() {
                cell = self.scene.problem.shape.step(cell, heading);
                let Some(weight) = self.weight(cell) else { break };
                cost = cost.saturating_add(weight);
                if self.runs.lengths.contains(&length) {
                    self.field.offer(cell, heading, cost);
                }
            }
        }
        self.field.relax(self.scene.problem.watch)
    }

    /// The runs in a heading that end in a cell, however short.
    fn runs_into(&self, cell: Place, heading: Heading) -> impl Iterator<Item = Run> {
        let steps =
            (1..=*self.runs.lengths.end()).scan((cell, 0), move |(from, weights): &mut (Place, u64), length| {
                *weights += self.weight(*from)?;
                *from = self.scene.problem.shape.step(*from, heading.opposite());
                self.weight(*from).and(Some((*from, length, *weights)))
            });
        steps.filter_map(move |(from, length, weights)| {
            let turning = self.field.cost(from, heading.turned(1)).map(|cost| cost + self.runs.turn);
            let least = turning.into_iter().chain(self.origins.get(&(from, heading)).copied()).min()?;
            Some(Run { from, heading, length, cost: least + weights, follows_turn: turning == Some(least) })
        })
    }

    /// The field holds states past a finish too, which no traveller meets: an error here may be none.
    fn finishes(&self, state: State) -> Attempt<bool> {
        Ok(self.scene.is_named_finish(state).map_err(|_| Decline::because("the finish's condition fails somewhere"))?)
    }

    /// The least cost of a route, and the last runs of those that have it.
    fn last_runs(&self, finishes: &[Place]) -> Attempt<(Option<u64>, Vec<Run>)> {
        let (mut least, mut last_runs) = (None, Vec::new());
        for &place in finishes.iter() {
            self.scene.problem.watch.tick()?;
            for run in Headings::FOUR.iter().flat_map(|heading| self.runs_into(place, heading)) {
                let registers = self.runs.registers[run.heading.quarter()][run.length - 1];
                if least.is_none_or(|least| run.cost <= least)
                    && self.finishes(State { place, heading: run.heading, registers })?
                {
                    if least.replace(run.cost) != Some(run.cost) {
                        last_runs.clear();
                    }
                    last_runs.push(run);
                }
            }
        }
        match self.field.can_tell(least) {
            true => Ok((least, last_runs)),
            false => Err(Decline::because("the costs are too large for a vector's lanes").into()),
        }
    }

    /// The cells of the cheapest routes that end with these runs.
    fn cells(&self, mut pending: Vec<Run>) -> Attempt<Plane> {
        let shape = self.scene.problem.shape;
        let (mut cells, mut retraced) = (Plane::empty(shape), [Plane::empty(shape), Plane::empty(shape)]);
        while let Some(run) = pending.pop() {
            self.scene.problem.watch.tick()?;
            let along = std::iter::successors(Some(run.from), |&cell| Some(shape.step(cell, run.heading)));
            along.take(run.length + 1).for_each(|cell| cells.insert(cell));
            let (across, retraced) = (run.heading.turned(1), &mut retraced[run.heading.quarter() % 2]);
            if !run.follows_turn || retraced.contains(run.from) {
                continue;
            }
            retraced.insert(run.from);
            let cost = self.field.cost(run.from, across);
            let earlier = [across, across.opposite()].into_iter().flat_map(|heading| self.runs_into(run.from, heading));
            pending.extend(earlier.filter(|run| self.runs.lengths.contains(&run.length) && Some(run.cost) == cost));
            if self.runs.lengths.contains(&0) {
                pending.push(Run { heading: across, length: 0, ..run });
            }
        }
        Ok(cells)
    }
}
