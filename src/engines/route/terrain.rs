//! The facts that every special method starts from: the board is open ground and walls, and the
//! traveller has the same moves on all of the ground.

use super::automaton::{Automaton, Mode};
use super::even::MIN_CELLS;
use super::exits::Exit;
use crate::base::bits::ByteSet;
use crate::base::geometry::{Headings, Place};
use crate::engines::{Attempt, Decline, GUARDED_EXPRESSIONS};
use crate::language::features::Features;
use crate::language::rules::{Move, Needs, TileId};
use crate::meaning::{Registers, Scene, State};

/// What the special methods understand. Terms that read more than the tile and the registers are declined.
pub const FEATURES: Features = Features::STEPPING.and(GUARDED_EXPRESSIONS);

pub struct EvenGround<'a> {
    pub automaton: Automaton<'a>,
    /// The tiles that do not block. No route goes on from the rim.
    pub ground: Vec<TileId>,
    /// On cells, and not yet finished.
    pub starts: Vec<State>,
    /// The places that the finish names, walls aside.
    pub finishes: Vec<Place>,
    /// By tile of the ground, how much more a step onto it costs than a step onto the first.
    pub surcharges: Vec<i64>,
}

/// A move that does the same on all of the ground, but for the surcharges.
#[derive(Clone, Copy)]
pub struct Stride {
    pub by: Move,
    pub cost: u64,
    pub mode: Mode,
}

impl<'a> EvenGround<'a> {
    pub fn survey(scene: &'a Scene<'a>, forced: bool) -> Attempt<Self> {
        let terrain = Self::with_any_finishes(scene, forced)?;
        match terrain.finishes.iter().all(|&place| scene.problem.shape.is_cell(place)) {
            true => Ok(terrain),
            false => Err(Decline::because("a route may finish on the rim").into()),
        }
    }

    /// [`EvenGround::survey`], for a method that deals with finishes on the rim itself.
    pub fn with_any_finishes(scene: &'a Scene<'a>, forced: bool) -> Attempt<Self> {
        let problem = scene.problem;
        let decline = |reason| Err(Decline::because(reason).into());
        if !forced && problem.shape.cell_count() < MIN_CELLS {
            return decline("the board is small");
        }
        let Some(ends) = &problem.finishes else {
            return decline("routes end wherever the traveller is stuck");
        };
        let starts: Vec<State> = scene.start_states().collect();
        if !starts.iter().all(|start| problem.shape.is_cell(start.place)) {
            return decline("a route may start on the rim");
        }
        if starts.is_empty() || !starts.iter().all(|&start| matches!(scene.is_named_finish(start), Ok(false))) {
            return decline("there is no move to make");
        }
        Ok(Self {
            automaton: Automaton::merged(scene),
            ground: scene.ground_tiles().collect(),
            starts,
            finishes: ends.places.iter().copied().filter(|&place| !scene.blocks(place)).collect(),
            surcharges: Vec::new(),
        })
    }

    pub fn ground_set(&self) -> ByteSet {
        self.ground.iter().copied().collect()
    }

    /// The exits in a mode, if they are the same on all of the ground.
    pub fn exits(&mut self, mode: Mode) -> Option<Vec<Exit>> {
        self.ground.iter().for_each(|&tile| self.automaton.tabulate(mode, tile));
        let exits = self.automaton.tables().exits(mode, self.ground[0])?;
        self.ground.iter().all(|&tile| self.automaton.tables().exits(mode, tile) == Some(exits)).then(|| exits.to_vec())
    }

    /// [`EvenGround::exits`], unless one of them is a pivot.
    pub fn steps(&mut self, mode: Mode) -> Option<Vec<Exit>> {
        self.exits(mode).filter(|exits| exits.iter().all(|exit| !exit.by.is_pivot))
    }

    /// The moves in a mode, if the ground ahead changes nothing but their cost, and that of all alike.
    pub fn strides(&mut self, mode: Mode) -> Option<Vec<Stride>> {
        let mut strides = Vec::new();
        for exit in self.exits(mode)? {
            let outcomes = || self.ground.iter().map(|&tile| self.automaton.tables().outcome(exit, tile));
            let first = self.automaton.tables().outcome(exit, self.ground[0]);
            if outcomes().any(|outcome| outcome.map(|own| own.mode) != first.map(|first| first.mode)) {
                return None;
            }
            let Some(first) = first else { continue };
            let surcharges = || outcomes().flatten().map(|own| own.cost as i64 - first.cost as i64);
            if !exit.by.is_pivot && self.surcharges.is_empty() {
                self.surcharges = surcharges().collect();
            } else if !exit.by.is_pivot && !surcharges().eq(self.surcharges.iter().copied()) {
                return None;
            }
            strides.push(Stride { by: exit.by, cost: first.cost, mode: first.mode });
        }
        Some(strides)
    }

    /// The cells where the traveller finishes, each with the headings that do, unless its registers matter.
    pub fn finishing_headings(&self) -> Option<Vec<(Place, Headings)>> {
        let scene = self.automaton.scene;
        let condition = &scene.problem.rules.finish.as_ref()?.condition;
        if condition.as_ref().is_some_and(|condition| condition.needs().any(Needs::REGISTERS)) {
            return None;
        }
        let mut cells = Vec::new();
        for &place in &self.finishes {
            let mut headings = Headings::NONE;
            for heading in scene.problem.puzzle.compass.iter() {
                if scene.is_named_finish(State { place, heading, registers: Registers(0) }).ok()? {
                    headings.insert(heading);
                }
            }
            cells.extend((!headings.is_empty()).then_some((place, headings)));
        }
        Some(cells)
    }
}
