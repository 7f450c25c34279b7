//! The traveller's terms, tabulated on demand.
//!
//! A *mode* is a state without its place: a heading and the registers. For a mode and the tile
//! underfoot the automaton lists the exits, and for an exit and the tile ahead it gives the cost and
//! the next mode. Only what is asked for is worked out, so a register costs what the board reaches.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::geometry::Heading;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Move, Mover, Needs, RIM, Terms, TileId};
use crate::meaning::{At, Effect, Registers, Scene};

/// Entries in the tables. Past this, register values are too many and too sparse to tabulate.
const MAX_ENTRIES: usize = 1 << 23;

/// A heading and a value of the registers, numbered in the order that they were met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mode(pub u32);

impl Mode {
    /// The mode of a start on the rim. It is apart from the rest, which stay on the rim.
    pub fn entering(heading: Heading) -> Self {
        Self(heading.index() as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn heading(self) -> Heading {
        Heading::from_index(self.index())
    }
}

/// A move that the terms for leaving allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub by: Move,
    /// What the move adds to a place's index.
    pub offset: i32,
    /// Where its outcomes start, one for each tile ahead.
    outcomes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub cost: u64,
    pub mode: Mode,
}

const FORBIDDEN: Outcome = Outcome { cost: u64::MAX, mode: Mode(0) };

#[derive(Clone)]
enum Entry {
    Unasked,
    Listed(Range<u32>),
    /// The moves depend on more than the tile: on the place, or on an `else`. Or they are an error.
    Untabulated,
}

pub struct Automaton<'a> {
    pub scene: &'a Scene<'a>,
    /// By heading, the first that behaves like it.
    stand_ins: [Heading; 8],
    /// By eight modes, their registers.
    values: Vec<Registers>,
    first_modes: FxHashMap<Registers, u32>,
    /// By mode, then tile.
    entries: Vec<Entry>,
    exits: Vec<Exit>,
    outcomes: Vec<Outcome>,
    known_exits: FxHashMap<(Heading, bool, Option<i64>, Registers), Exit>,
    /// Whether some term failed. That is an error only if the traveller gets there.
    pub met_error: bool,
}

impl<'a> Automaton<'a> {
    /// The automaton that keeps every heading apart.
    pub fn exact(scene: &'a Scene<'a>) -> Self {
        Self {
            scene,
            stand_ins: std::array::from_fn(Heading::from_index),
            values: vec![Registers(0)],
            first_modes: FxHashMap::default(),
            entries: vec![Entry::Untabulated; 8 * scene.counts.len()],
            exits: Vec::new(),
            outcomes: Vec::new(),
            known_exits: FxHashMap::default(),
            met_error: false,
        }
    }

    /// The automaton that merges the headings that neither a table nor the finish tells apart.
    pub fn merged(scene: &'a Scene<'a>) -> Self {
        let (problem, mut automaton) = (scene.problem, Self::exact(scene));
        let compass = problem.puzzle.compass;
        let finishes_in_any_heading = problem
            .finishes
            .iter()
            .all(|ends| ends.places.iter().all(|&place| ends.headings(problem.shape, place).count() >= compass.len()));
        let rows = |tile, heading| problem.rules.rows(Mover::Traveller, tile, heading);
        for heading in compass.iter().filter(|_| finishes_in_any_heading) {
            let is_alike = |&other: &Heading| {
                other == heading || scene.present_tiles().all(|tile| rows(tile, other) == rows(tile, heading))
            };
            automaton.stand_ins[heading.index()] = compass.iter().find(is_alike).unwrap_or(heading);
        }
        automaton
    }

    pub fn ignores_heading(&self) -> bool {
        self.scene.problem.puzzle.compass.iter().all(|heading| self.stand_ins[heading.index()] == Heading::UP)
    }

    pub fn mode(&mut self, heading: Heading, registers: Registers) -> Mode {
        let first = *self.first_modes.entry(registers).or_insert_with(|| {
            self.values.push(registers);
            self.entries.resize(8 * self.values.len() * self.scene.counts.len(), Entry::Unasked);
            8 * (self.values.len() as u32 - 1)
        });
        Mode(first + self.stand_ins[heading.index()].index() as u32)
    }

    /// The mode after a move onto a tile. On the rim it keeps its own heading, as one that stood in
    /// for it might face the board, and be taken for a start.
    pub fn arrival(&mut self, tile: TileId, heading: Heading, registers: Registers) -> Mode {
        let mode = self.mode(heading, registers);
        if tile == RIM { Mode(mode.0 / 8 * 8 + heading.index() as u32) } else { mode }
    }

    #[inline]
    pub fn registers(&self, mode: Mode) -> Registers {
        self.values[mode.index() / 8]
    }

    /// Works out the exits from a tile, so that [`Automaton::exits`] has them.
    #[inline]
    pub fn tabulate(&mut self, mode: Mode, tile: TileId) -> Attempt<()> {
        let slot = self.slot(mode, tile);
        if let Entry::Unasked = self.entries[slot] {
            if self.entries.len() + self.outcomes.len() > MAX_ENTRIES {
                return Err(Decline::because("the registers take too many values to tabulate").into());
            }
            self.entries[slot] = self.list_exits(mode, tile).map_or(Entry::Untabulated, Entry::Listed);
        }
        Ok(())
    }

    /// The exits from a tile, unless they take more than the tile to know.
    #[inline]
    pub fn exits(&self, mode: Mode, tile: TileId) -> Option<&[Exit]> {
        match &self.entries[self.slot(mode, tile)] {
            Entry::Listed(range) => Some(&self.exits[range.start as usize..range.end as usize]),
            _ => None,
        }
    }

    /// Where an exit leads if this tile lies ahead, unless the move cannot be made.
    #[inline]
    pub fn outcome(&self, exit: Exit, ahead: TileId) -> Option<Outcome> {
        Some(self.outcomes[exit.outcomes as usize + usize::from(ahead)]).filter(|found| found.cost != FORBIDDEN.cost)
    }

    #[inline]
    fn slot(&self, mode: Mode, tile: TileId) -> usize {
        mode.index() * self.scene.counts.len() + usize::from(tile)
    }

    #[cold]
    fn list_exits(&mut self, mode: Mode, tile: TileId) -> Option<Range<u32>> {
        let first = self.exits.len() as u32;
        for row in self.scene.problem.rules.rows(Mover::Traveller, tile, mode.heading()) {
            let [branch] = &row.branches[..] else { return None };
            let Some(leaving) = self.effect(&branch.terms, tile, self.registers(mode))? else { continue };
            for by in branch.moves() {
                let exit = self.exit(by, leaving)?;
                self.exits.push(exit);
            }
        }
        Some(first..self.exits.len() as u32)
    }

    fn exit(&mut self, by: Move, leaving: Effect) -> Option<Exit> {
        let key = (by.heading, by.is_pivot, leaving.cost, leaving.registers);
        if let Some(&known) = self.known_exits.get(&key) {
            return Some(known);
        }
        let (scene, first) = (self.scene, self.outcomes.len());
        let mut outcomes = vec![FORBIDDEN; scene.counts.len()];
        for tile in scene.present_tiles().chain([RIM]) {
            let piece = scene.problem.rules.piece(tile);
            let entering = match (by.is_pivot, piece.blocks()) {
                (true, _) => Some(Effect { cost: None, ..leaving }),
                (false, true) => None,
                (false, false) => self.effect(&piece.terms, tile, leaving.registers)?,
            };
            if let Some(entering) = entering {
                let cost = leaving.total_cost(entering);
                self.met_error |= cost.is_none();
                let mode = self.arrival(tile, by.heading, entering.registers);
                outcomes[usize::from(tile)] = Outcome { cost: cost?.unsigned_abs(), mode };
            }
        }
        self.outcomes.append(&mut outcomes);
        let offset = if by.is_pivot { 0 } else { scene.problem.shape.offset(by.heading) as i32 };
        let exit = Exit { by, offset, outcomes: first as u32 };
        self.known_exits.insert(key, exit);
        Some(exit)
    }

    /// What terms do on every cell that holds a tile. The outer `None` says that this is not known.
    fn effect(&mut self, terms: &Terms, tile: TileId, registers: Registers) -> Option<Option<Effect>> {
        // Each place on the rim has a value of its own.
        if !terms.needs().within(Needs::TABULATED) || tile == RIM && terms.needs().any(Needs::TILE) {
            return None;
        }
        let effect = self.scene.effect(terms, At::tile(tile).holding(registers));
        self.met_error |= effect.is_err();
        effect.ok()
    }
}
