//! Where light and the traveller went, and in what order.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::geometry::{Heading, Headings, Place};
use crate::graph::{Registers, Scene, State};
use crate::rules::RIM;

/// One move. A start, or an emitter about to shine, is a step of tick 0 that goes nowhere.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: State,
    pub to: State,
    /// How many moves lead here.
    pub tick: usize,
    /// What they cost in all.
    pub cost: i64,
}

pub struct Trail {
    /// By place, the headings in which something left it. Light that bumps counts as leaving.
    pub leaves: Vec<Headings>,
    /// The first steps, in order of tick.
    pub steps: Vec<Step>,
    /// How many steps there are, kept or not.
    pub length: usize,
    most_kept: usize,
}

impl Trail {
    fn new(scene: &Scene, most_kept: usize) -> Self {
        let leaves = vec![Headings::NONE; scene.problem.shape.place_count()];
        Self { leaves, steps: Vec::new(), length: 0, most_kept }
    }

    fn add(&mut self, step: Step) {
        if step.from.place != step.to.place {
            self.leaves[step.from.place.index()].insert(step.to.heading);
        }
        if self.length < self.most_kept {
            self.steps.push(step);
        }
        self.length += 1;
    }

    fn begin(&mut self, state: State) {
        self.add(Step { from: state, to: state, tick: 0, cost: 0 });
    }

    /// All the light, spreading from every emitter at once.
    pub fn light(scene: &Scene, most_kept: usize) -> Result<Self> {
        let shape = scene.problem.shape;
        let state = |place, heading| State { place, heading, registers: Registers(0) };
        let emits = |cell: Place| scene.problem.rules.piece(scene.tiles[cell.index()]).emits;
        let rays = shape.cells().flat_map(|cell| emits(cell).iter().map(move |heading| state(cell, heading)));
        let mut trail = Self::new(scene, most_kept);
        let mut arrived = vec![Headings::NONE; shape.place_count()];
        let (mut front, mut next): (Vec<State>, _) = (rays.collect(), Vec::new());
        front.iter().for_each(|&ray| trail.begin(ray));
        for tick in 1.. {
            for &from in &front {
                let mut send = |heading: Heading, place: Place| {
                    trail.add(Step { from, to: state(place, heading), tick, cost: 0 });
                    let enters = scene.tiles[place.index()] != RIM && !scene.blocks(place);
                    if enters && arrived[place.index()].insert(heading) {
                        next.push(state(place, heading));
                    }
                };
                match tick {
                    1 => send(from.heading, shape.step(from.place, from.heading)),
                    _ => scene.light_moves(from.place, from.heading, |one, place| send(one.heading, place)),
                }
                scene.problem.watch.tick(trail.length)?;
            }
            if next.is_empty() {
                break;
            }
            std::mem::swap(&mut front, &mut next);
            next.clear();
        }
        Ok(trail)
    }

    /// Every move that the traveller can make.
    pub fn flood(scene: &Scene, most_kept: usize) -> Result<Self> {
        let mut trail = Self::new(scene, most_kept);
        let (mut empty_handed, mut laden) = (trail.leaves.clone(), FxHashSet::default());
        let mut is_new = |state: State| match state.registers {
            Registers(0) => empty_handed[state.place.index()].insert(state.heading),
            _ => laden.insert(state),
        };
        let mut front: Vec<_> = scene.start_states().filter(|&start| is_new(start)).map(|start| (start, 0)).collect();
        front.iter().for_each(|&(start, _)| trail.begin(start));
        let (mut next, mut tick, mut taken) = (Vec::new(), 0, 0);
        while !front.is_empty() {
            tick += 1;
            for (from, spent) in front.drain(..) {
                taken += 1;
                scene.problem.watch.tick(taken)?;
                scene.moves(from, |to, cost| {
                    let cost = cost.saturating_add(spent);
                    trail.add(Step { from, to, tick, cost });
                    next.extend(is_new(to).then_some((to, cost)));
                })?;
            }
            std::mem::swap(&mut front, &mut next);
        }
        Ok(trail)
    }

    /// One route, from its start to its finish.
    pub fn route(scene: &Scene, route: &[State], most_kept: usize) -> Result<Self> {
        let mut trail = Self::new(scene, most_kept);
        trail.begin(route[0]);
        let mut spent: i64 = 0;
        for (tick, (&from, &to)) in (1..).zip(route.iter().zip(&route[1..])) {
            if tick < most_kept {
                scene.problem.watch.tick(tick)?;
                let mut least = i64::MAX;
                scene.moves(from, |next, cost| least = if next == to { least.min(cost) } else { least })?;
                spent = spent.saturating_add(least);
            }
            trail.add(Step { from, to, tick, cost: spent });
        }
        Ok(trail)
    }
}
