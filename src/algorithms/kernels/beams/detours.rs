//! The journeys of a traveller that never forks, on a board with one cell changed.
//!
//! A new tile changes the moves of only a few states: those on its cell, and those that try to step
//! there. Between them the traveller follows its old paths, and the [`PathForest`] says in constant time
//! which of them comes next. Meeting one twice is a loop. So a journey takes a few steps, however long it is.

use super::forest::{ForestSpot, PathForest};
use super::graph::{NextMove, PoseGraph};
use super::pose::Pose;
use super::table::{slot, slots};
use super::walk::{Fate, Journeys};
use crate::base::error::Result;
use crate::base::geometry::{Headings, Place, RIM};

pub struct Detours<'a> {
    graph: &'a PoseGraph<'a>,
    forest: PathForest,
    /// By the slot of a tile and a step, the arriving headings that may try that step.
    triers: Vec<Headings>,
    /// The states that may try to step to the changed cell.
    spots: Vec<ForestSpot>,
}

impl<'a> Detours<'a> {
    pub fn new(graph: &'a PoseGraph<'a>) -> Result<Self> {
        let triers = |(tile, step)| {
            let tries =
                |&arrival: &_| graph.table.branches(tile, arrival).iter().any(|branch| branch.steps.contains(step));
            if tile == RIM { Headings::only(step) } else { graph.compass.iter().filter(tries).collect() }
        };
        let triers = slots(graph.table.tile_count()).map(triers).collect();
        Ok(Self { graph, forest: PathForest::new(graph)?, triers, spots: Vec::new() })
    }

    /// The journeys from some starts with one cell changed, or none.
    #[inline]
    pub fn journeys(&mut self, starts: &[Pose], change: Option<(Place, u8)>) -> Journeys {
        let graph = self.graph;
        let tile_at = |place| change.filter(|&(cell, _)| cell == place).map_or(graph.tile(place), |(_, tile)| tile);
        self.spots.clear();
        if let Some((cell, _)) = change {
            for step in graph.compass.iter() {
                let behind = graph.stepped(cell, step.opposite()).place();
                for arrival in self.triers[slot(graph.tile(behind), step)].iter() {
                    self.spots.push(self.forest.locate(Pose::new(behind, arrival)));
                }
            }
        }
        let mut journeys = Journeys::default();
        for &start in starts {
            let tile = tile_at(start.place());
            if tile == RIM || !graph.table.blockers.contains(tile) {
                journeys.add(start, self.fate(start, change.map(|(cell, _)| cell), tile_at));
            }
        }
        journeys
    }

    #[inline(always)]
    fn fate(&self, mut pose: Pose, changed: Option<Place>, tile_at: impl Fn(Place) -> u8) -> Fate {
        // One bit for each heading on the changed cell, then one for each spot.
        let (mut met, mut spent) = (0_u128, 0);
        loop {
            let mut index = pose.heading().index();
            if Some(pose.place()) != changed {
                match self.forest.first_met(pose, &self.spots) {
                    Ok((spot, cost)) => (index, pose, spent) = (8 + spot, self.spots[spot].pose, spent + cost),
                    Err(Fate::Finishes(last, cost)) => return Fate::Finishes(last, spent + cost),
                    Err(fate) => return fate,
                }
            }
            if met >> index & 1 == 1 {
                return Fate::Loops;
            }
            met |= 1 << index;
            match self.graph.step_among(pose, &tile_at) {
                NextMove::To(next, cost) => (pose, spent) = (next, spent + cost),
                NextMove::Finish => return Fate::Finishes(pose, spent),
                NextMove::Stuck => return Fate::Stuck,
            }
        }
    }
}
