//! The facts that every special method starts from: the board is open ground and walls, and the
//! traveller has the same moves on all of the ground.

use super::automaton::{Automaton, Exit, Mode};
use crate::base::bits::ByteSet;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, GUARDED_EXPRESSIONS};
use crate::language::features::Features;
use crate::language::rules::{Move, Needs, TileId};
use crate::meaning::{Registers, Scene, State};

/// What the special methods understand. Terms that read more than the tile and the registers are declined.
pub const FEATURES: Features = Features::STEPPING.and(GUARDED_EXPRESSIONS);

/// On a smaller board, proving facts takes longer than the general search.
const MIN_CELLS: usize = 256;

pub struct Terrain<'a> {
    pub automaton: Automaton<'a>,
    /// The tiles that do not block. The rim is as good as a wall, since no route ends there.
    pub ground: Vec<TileId>,
    /// On cells, and not yet finished.
    pub starts: Vec<State>,
    /// The cells that the finish names, walls aside.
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

impl<'a> Terrain<'a> {
    pub fn survey(scene: &'a Scene<'a>, forced: bool) -> Attempt<Self> {
        let problem = scene.problem;
        let decline = |reason| Err(Decline::because(reason).into());
        if !forced && problem.shape.cell_count() < MIN_CELLS {
            return decline("the board is small");
        }
        let Some(ends) = &problem.finishes else {
            return decline("routes end wherever the traveller is stuck");
        };
        let starts: Vec<State> = scene.start_states().collect();
        if !starts.iter().map(|start| &start.place).chain(&ends.places).all(|&place| problem.shape.is_cell(place)) {
            return decline("a route may start or finish on the rim");
        }
        if starts.is_empty() || !starts.iter().all(|&start| matches!(scene.is_named_finish(start), Ok(false))) {
            return decline("there is no move to make");
        }
        Ok(Self {
            automaton: Automaton::merged(scene),
            ground: scene.present_tiles().filter(|&tile| !problem.rules.piece(tile).blocks()).collect(),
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
        self.ground.iter().try_for_each(|&tile| self.automaton.tabulate(mode, tile)).ok()?;
        let exits = self.automaton.exits(mode, self.ground[0])?;
        self.ground.iter().all(|&tile| self.automaton.exits(mode, tile) == Some(exits)).then(|| exits.to_vec())
    }

    /// [`Terrain::exits`], unless one of them is a pivot.
    pub fn steps(&mut self, mode: Mode) -> Option<Vec<Exit>> {
        self.exits(mode).filter(|exits| exits.iter().all(|exit| !exit.by.is_pivot))
    }

    /// The moves in a mode, if the ground ahead changes nothing but their cost, and that of all alike.
    pub fn strides(&mut self, mode: Mode) -> Option<Vec<Stride>> {
        let mut strides = Vec::new();
        for exit in self.exits(mode)? {
            let outcomes = || self.ground.iter().map(|&tile| self.automaton.outcome(exit, tile));
            let first = self.automaton.outcome(exit, self.ground[0]);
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

    /// The cells where the traveller finishes, if neither its heading nor its registers matter.
    pub fn plain_finishes(&self) -> Option<Vec<Place>> {
        let scene = self.automaton.scene;
        let condition = &scene.problem.rules.finish.as_ref()?.condition;
        if condition.as_ref().is_some_and(|condition| condition.needs().any(Needs::REGISTERS)) {
            return None;
        }
        let (compass, mut cells) = (scene.problem.puzzle.compass, Vec::new());
        for &place in &self.finishes {
            let finishes = |heading| scene.is_named_finish(State { place, heading, registers: Registers(0) }).ok();
            let verdict = finishes(self.starts[0].heading)?;
            if compass.iter().any(|heading| finishes(heading) != Some(verdict)) {
                return None;
            }
            cells.extend(verdict.then_some(place));
        }
        Some(cells)
    }
}
