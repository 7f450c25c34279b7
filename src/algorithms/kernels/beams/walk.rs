//! Where a traveller that never forks ends up.
//!
//! Its states form one path, which ends or runs into a cycle. Brent's method notices the cycle with
//! no memory: it keeps the state at each power of two, and waits for that to come round again.

use super::forest::PathForest;
use super::graph::{NextMove, PoseGraph};
use super::pose::{Pose, PoseShift};
use crate::base::error::Result;

/// How the path from one state ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// In this state, at this cost.
    Finishes(Pose, u64),
    Stuck,
    Loops,
}

/// The fates of some starts, taken together.
#[derive(Clone, Copy, Default)]
pub struct Journeys {
    pub starts: usize,
    pub first_start: Option<Pose>,
    pub routes: usize,
    pub loops: bool,
    /// The first of the cheapest routes.
    pub best: Option<Journey>,
}

#[derive(Clone, Copy)]
pub struct Journey {
    pub start: Pose,
    pub finish: Pose,
    pub cost: u64,
}

impl Journeys {
    /// Takes in one more start. They come in the order that breaks ties.
    #[inline]
    pub fn add(&mut self, start: Pose, fate: Fate) {
        self.starts += 1;
        self.first_start.get_or_insert(start);
        self.loops |= fate == Fate::Loops;
        if let Fate::Finishes(finish, cost) = fate {
            self.routes += 1;
            if self.best.is_none_or(|best| cost < best.cost) {
                self.best = Some(Journey { start, finish, cost });
            }
        }
    }
}

/// Tells the fate of any number of states in linear time. It walks until that has taken as many
/// steps as there are states, which paths that never merge cannot, and then builds a [`PathForest`].
pub struct Walker<'a> {
    graph: &'a PoseGraph<'a>,
    steps: usize,
    forest: Option<PathForest>,
}

impl<'a> Walker<'a> {
    pub fn new(graph: &'a PoseGraph<'a>) -> Self {
        Self { graph, steps: 0, forest: None }
    }

    pub fn journeys(&mut self, starts: impl IntoIterator<Item = Pose>) -> Result<Journeys> {
        let mut journeys = Journeys::default();
        for start in starts {
            self.graph.watch.tick()?;
            if self.forest.is_none() && self.steps > self.graph.tiles.len() * self.graph.compass.len() {
                self.forest = Some(PathForest::new(self.graph)?);
            }
            let fate = match &self.forest {
                Some(forest) => forest.fate(start),
                None => self.walk(start)?,
            };
            journeys.add(start, fate);
        }
        Ok(journeys)
    }

    fn walk(&mut self, mut pose: Pose) -> Result<Fate> {
        let (graph, mut spent) = (self.graph, 0);
        for lap in (0..).map(|power| 1_usize << power) {
            let kept = pose;
            for _ in 0..lap {
                graph.watch.tick()?;
                let (next, cost) = match graph.step(pose) {
                    NextMove::To(next, cost) => (next, cost),
                    NextMove::Finish => return Ok(Fate::Finishes(pose, spent)),
                    NextMove::Stuck => return Ok(Fate::Stuck),
                };
                let steps;
                (pose, steps) = self.repeat(pose, next);
                spent += cost * steps as u64;
                self.steps += steps;
                if pose == kept {
                    return Ok(Fate::Loops);
                }
            }
        }
        unreachable!("a path ends or comes round")
    }

    /// Makes a move, and makes it again while it is straight and all within one kind of tile.
    /// Returns the state after that, and the number of moves.
    #[inline(always)]
    fn repeat(&self, from: Pose, mut to: Pose) -> (Pose, usize) {
        let (graph, heading, mut steps) = (self.graph, from.heading(), 1);
        let tile = graph.tile(from.place());
        if to.heading() == heading && graph.tile(to.place()) == tile && graph.tries_straight_first(tile, heading) {
            let shift = PoseShift::new(graph.offset(heading), heading, heading);
            while graph.tile(to.shifted(shift).place()) == tile && !graph.is_named_finish(to) {
                (to, steps) = (to.shifted(shift), steps + 1);
            }
        }
        (to, steps)
    }
}

/// Every state from a start that finishes.
pub fn route(graph: &PoseGraph, start: Pose) -> impl Iterator<Item = Pose> {
    std::iter::successors(Some(start), |&pose| match graph.step(pose) {
        NextMove::To(next, _) => Some(next),
        NextMove::Finish | NextMove::Stuck => None,
    })
}
