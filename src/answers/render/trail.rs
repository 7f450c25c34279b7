//! Where light and the traveller went, and in what order.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::frontier::Frontier;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;
use crate::language::rules::{RIM, TileId};
use crate::meaning::{Registers, Scene, State};

/// More jumps than this would hide the board.
const MOST_JUMPS: usize = 2000;

/// One move. A start, or an emitter about to shine, is a step of tick 0 that goes nowhere.
#[derive(Clone, Copy)]
pub struct TrailStep {
    pub from: State,
    pub to: State,
    /// When it is made. Steps of one tick are shown together.
    pub tick: usize,
    /// What the way here costs in all.
    pub cost: i64,
}

pub struct Trail {
    /// By place, the headings in which something left it. Light that bumps counts as leaving, and a jump does not.
    pub leaves: Vec<Headings>,
    /// Where the first distinct jumps left, and where they landed.
    pub jumps: BTreeSet<(Place, Place)>,
    /// The first steps, in order of tick.
    pub steps: Vec<TrailStep>,
    /// How many steps there are, kept or not.
    pub length: usize,
    most_kept: usize,
    topology: Topology,
}

impl Trail {
    fn new(scene: &Scene, most_kept: usize) -> Self {
        let leaves = vec![Headings::NONE; scene.problem.shape.place_count()];
        Self {
            leaves,
            jumps: BTreeSet::new(),
            steps: Vec::new(),
            length: 0,
            most_kept,
            topology: scene.problem.topology,
        }
    }

    /// Whether a step lands somewhere other than its own place and the next one in its heading.
    pub fn is_jump(&self, TrailStep { from, to, .. }: &TrailStep) -> bool {
        to.place != from.place && to.place != self.topology.step(from.place, to.heading)
    }

    fn add(&mut self, step: TrailStep) {
        if self.is_jump(&step) {
            self.jumps.extend((self.jumps.len() < MOST_JUMPS).then_some((step.from.place, step.to.place)));
        } else if step.from.place != step.to.place {
            self.leaves[step.from.place.index()].insert(step.to.heading);
        }
        if self.length < self.most_kept {
            self.steps.push(step);
        }
        self.length += 1;
    }

    fn begin(&mut self, state: State) {
        self.add(TrailStep { from: state, to: state, tick: 0, cost: 0 });
    }

    /// The next of the pending states. While steps are kept they go by tick; after that, following
    /// one beam to its end is kinder to the cache.
    fn take<T>(&self, pending: &mut VecDeque<T>) -> Option<T> {
        if self.length < self.most_kept { pending.pop_front() } else { pending.pop_back() }
    }

    /// All the light, spreading from every emitter at once.
    pub fn light(scene: &Scene, most_kept: usize) -> Result<Self> {
        let shape = scene.problem.shape;
        let state = |place, heading| State { place, heading, registers: Registers(0) };
        let emits = |cell: Place| scene.piece_for_light(cell).map_or(Headings::NONE, |piece| piece.emits);
        let mut emitters = Plane::matching(&scene.tiles, &emitting_tiles(scene).collect());
        if has_emitting_things(scene) {
            scene.situation()?.things.iter().for_each(|item| emitters.insert(item.place));
        }
        let rays = emitters.iter().flat_map(|cell| emits(cell).iter().map(move |heading| (state(cell, heading), 1)));
        let (mut trail, mut pending) = (Self::new(scene, most_kept), rays.collect::<VecDeque<_>>());
        pending.iter().for_each(|&(ray, _)| trail.begin(ray));
        let mut arrived = vec![Headings::NONE; shape.place_count()];
        while let Some((from, tick)) = trail.take(&mut pending) {
            scene.problem.watch.tick()?;
            let mut send = |heading: Heading, place: Place| {
                trail.add(TrailStep { from, to: state(place, heading), tick, cost: 0 });
                if scene.tiles[place.index()] != RIM
                    && !stops_light(scene, place)
                    && arrived[place.index()].insert(heading)
                {
                    pending.push_back((state(place, heading), tick + 1));
                }
            };
            match tick {
                1 => send(from.heading, scene.problem.topology.step(from.place, from.heading)),
                _ => scene.light_moves(from.place, from.heading, |one, place| send(one.heading, place))?,
            }
        }
        Ok(trail)
    }

    /// Every move that the traveller can make, the cheapest first.
    pub fn flood(scene: &Scene, most_kept: usize) -> Result<Self> {
        let mut trail = Self::new(scene, most_kept);
        // A state with nothing in its registers is a bit in a plane, which is far cheaper than an entry in a set.
        let mut empty_handed = vec![Headings::NONE; scene.problem.shape.place_count()];
        let mut laden = FxHashSet::default();
        let mut is_new = |state: State| match state.registers {
            Registers(0) => empty_handed[state.place.index()].insert(state.heading),
            _ => laden.insert(state),
        };
        let has_deadlines = scene.problem.rules.has_deadlines();
        let (mut frontier, mut unordered) = (Frontier::at_starts(scene), Vec::new());
        while let Some(step) = frontier.cheapest() {
            trail.add(step);
            match is_new(step.to) {
                true if trail.length < most_kept || has_deadlines => frontier.extend(scene, step.to)?,
                true => unordered.push(step.to),
                false => {}
            }
        }
        // Once no more steps are kept, their order and their costs do not matter.
        while let Some(from) = unordered.pop() {
            scene.moves(from, |to, _| {
                trail.add(TrailStep { from, to, tick: 0, cost: 0 });
                unordered.extend(is_new(to).then_some(to));
            })?;
        }
        Ok(trail)
    }

    /// The cheapest way to each cell, for each thing that the traveller may hold there. If that takes
    /// more steps than are kept, it stops, and draws no lines.
    pub fn cheapest_ways(scene: &Scene, most_kept: usize) -> Result<Self> {
        let (mut trail, mut frontier) = (Self::new(scene, most_kept), Frontier::at_starts(scene));
        let (mut settled, mut shown) = (FxHashSet::default(), FxHashSet::default());
        while let Some(step) = frontier.cheapest() {
            if shown.insert((step.to.place, step.to.registers)) {
                trail.add(step);
            }
            if trail.length > most_kept {
                trail.leaves.fill(Headings::NONE);
                break;
            }
            if settled.insert(step.to) {
                frontier.extend(scene, step.to)?;
            }
        }
        Ok(trail)
    }

    /// One route, from its start to its finish.
    pub fn route(scene: &Scene, route: &[State], most_kept: usize) -> Result<Self> {
        let mut trail = Self::new(scene, most_kept);
        let costs = costs_along(scene, &route[..route.len().min(most_kept)])?;
        for (tick, &to) in route.iter().enumerate() {
            let (from, cost) = (route[tick.saturating_sub(1)], costs.get(tick).copied().unwrap_or_default());
            trail.add(TrailStep { from, to, tick, cost });
        }
        Ok(trail)
    }
}

/// The tiles of a scene that emit light.
pub fn emitting_tiles(scene: &Scene) -> impl Iterator<Item = TileId> {
    scene.present_tiles().filter(|&tile| !scene.problem.rules.piece(tile).emits.is_empty())
}

pub fn has_emitting_things(scene: &Scene) -> bool {
    let rules = scene.problem.rules;
    rules.things.iter().filter_map(|thing| thing.piece).any(|piece| !rules.pieces[piece].emits.is_empty())
}

pub fn stops_light(scene: &Scene, place: Place) -> bool {
    scene.piece_for_light(place).is_ok_and(|piece| piece.blocks())
}

/// What a route has cost by each of its states.
pub fn costs_along(scene: &Scene, route: &[State]) -> Result<Vec<i64>> {
    let mut costs = vec![0_i64; route.len()];
    for at in 1..route.len() {
        scene.problem.watch.tick()?;
        let mut least = i64::MAX;
        scene.moves(route[at - 1], |next, cost| {
            if next == route[at] {
                least = least.min(cost);
            }
        })?;
        costs[at] = costs[at - 1].saturating_add(least);
    }
    Ok(costs)
}
