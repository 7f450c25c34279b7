//! The traveller's terms, tabulated on demand.
//!
//! A *mode* is a state without its place: a heading and the registers. For a mode and the tile
//! underfoot the automaton lists the exits, and for an exit and the tile ahead it gives the cost and
//! the next mode. Only what is asked for is worked out, so a register costs what the board reaches.
//! Moves that depend on more than that are left untabulated, for [`super::compiled`].

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Branch, Move, Mover, Needs, RIM, Terms, TileId};
use crate::meaning::{At, Effect, Registers, Scene, State};

/// Past this many values of the registers, or this many outcomes, a table is used too seldom to repay its making.
const MAX_TABULATED_VALUES: usize = 1 << 12;
const MAX_OUTCOMES: usize = 1 << 21;

/// A state, with its mode in place of its heading and registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub place: Place,
    pub mode: Mode,
}

/// A heading and a value of the registers, numbered in the order that they were met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mode(pub u32);

impl Mode {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn heading(self) -> Heading {
        Heading::from_index(self.index())
    }
}

/// A move that the terms for leaving allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exit {
    pub by: Move,
    /// What the move adds to a place's index.
    pub offset: i32,
    /// Where its outcomes start, one for each tile ahead.
    outcomes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entered {
    pub cost: u64,
    pub mode: Mode,
}

const FORBIDDEN: Entered = Entered { cost: u64::MAX, mode: Mode(0) };

#[derive(Clone)]
enum ExitsEntry {
    Unasked,
    Listed(Range<u32>),
    /// The moves depend on more than the tile: on the place, a jump or an `else`. Or they are an error.
    Untabulated,
}

pub struct Automaton<'a> {
    pub scene: &'a Scene<'a>,
    /// By heading, the first that behaves like it.
    stand_ins: [Heading; 8],
    /// By eight modes, their registers.
    values: Vec<Registers>,
    first_modes: FxHashMap<Registers, u32>,
    /// The registers that were last looked up there, and their first mode.
    latest: Option<(Registers, u32)>,
    /// By mode, then tile. The later modes have none.
    entries: Vec<ExitsEntry>,
    exits: Vec<Exit>,
    outcomes: Vec<Entered>,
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
            values: Vec::new(),
            first_modes: FxHashMap::default(),
            entries: Vec::new(),
            latest: None,
            exits: Vec::new(),
            outcomes: Vec::new(),
            known_exits: FxHashMap::default(),
            met_error: false,
        }
    }

    /// The automaton that merges the headings that nothing tells apart: no table, no term and not the finish.
    pub fn merged(scene: &'a Scene<'a>) -> Self {
        let (problem, mut automaton) = (scene.problem, Self::exact(scene));
        let compass = problem.puzzle.compass;
        let finishes_in_any_heading = problem
            .finishes
            .iter()
            .all(|ends| ends.places.iter().all(|&place| ends.headings(problem.shape, place).count() >= compass.len()));
        let may_merge = finishes_in_any_heading && !sees_arriving_heading(scene);
        let rows = |tile, heading| problem.rules.rows(Mover::Traveller, tile, heading);
        for heading in compass.iter().filter(|_| may_merge) {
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

    /// The headings that a mode stands for.
    pub fn headings(&self, mode: Mode) -> impl Iterator<Item = Heading> {
        self.scene.problem.puzzle.compass.iter().filter(move |own| self.stand_ins[own.index()] == mode.heading())
    }

    #[inline]
    pub fn mode(&mut self, heading: Heading, registers: Registers) -> Mode {
        let first = match self.latest {
            Some((latest, first)) if latest == registers => first,
            _ => self.first_mode(registers),
        };
        Mode(first + self.stand_ins[heading.index()].index() as u32)
    }

    fn first_mode(&mut self, registers: Registers) -> u32 {
        let first = *self.first_modes.entry(registers).or_insert_with(|| {
            self.values.push(registers);
            if self.values.len() <= MAX_TABULATED_VALUES && !self.scene.problem.topology.wraps {
                self.entries.resize(8 * self.values.len() * self.scene.counts.len(), ExitsEntry::Unasked);
            }
            8 * (self.values.len() as u32 - 1)
        });
        self.latest = Some((registers, first));
        first
    }

    /// The mode of a state on a tile. On the rim it keeps its own heading, which tells a start from an arrival.
    #[inline]
    pub fn arrival(&mut self, tile: TileId, heading: Heading, registers: Registers) -> Mode {
        let mode = self.mode(heading, registers);
        if tile == RIM { Mode(mode.0 / 8 * 8 + heading.index() as u32) } else { mode }
    }

    #[inline]
    pub fn registers(&self, mode: Mode) -> Registers {
        self.values[mode.index() / 8]
    }

    #[inline]
    pub fn state(&self, Node { place, mode }: Node) -> State {
        State { place, heading: mode.heading(), registers: self.registers(mode) }
    }

    /// Works out the exits from a tile, so that [`Automaton::exits`] has them.
    #[inline]
    pub fn tabulate(&mut self, mode: Mode, tile: TileId) {
        let slot = self.slot(mode, tile);
        if let Some(ExitsEntry::Unasked) = self.entries.get(slot) {
            self.entries[slot] = self.list_exits(mode, tile).map_or(ExitsEntry::Untabulated, ExitsEntry::Listed);
        }
    }

    /// The exits from a tile, unless they take more than the tile to know.
    #[inline]
    pub fn exits(&self, mode: Mode, tile: TileId) -> Option<&[Exit]> {
        match self.entries.get(self.slot(mode, tile))? {
            ExitsEntry::Listed(range) => Some(&self.exits[range.start as usize..range.end as usize]),
            _ => None,
        }
    }

    /// Where an exit leads if this tile lies ahead, unless the move cannot be made.
    #[inline]
    pub fn outcome(&self, exit: Exit, ahead: TileId) -> Option<Entered> {
        Some(self.outcomes[exit.outcomes as usize + usize::from(ahead)]).filter(|found| found.cost != FORBIDDEN.cost)
    }

    #[inline]
    fn slot(&self, mode: Mode, tile: TileId) -> usize {
        mode.index() * self.scene.counts.len() + usize::from(tile)
    }

    #[cold]
    fn list_exits(&mut self, mode: Mode, tile: TileId) -> Option<Range<u32>> {
        let first = self.exits.len() as u32;
        if tile == RIM || self.outcomes.len() > MAX_OUTCOMES {
            return None;
        }
        for row in self.scene.problem.rules.rows(Mover::Traveller, tile, mode.heading()) {
            let [branch] = &row.branches[..] else { return None };
            (!branch.goes_far() && is_tabulated(&branch.terms)).then_some(())?;
            let leaving = self.scene.effect(&branch.terms, At::tile(tile).holding(self.registers(mode)));
            self.met_error |= leaving.is_err();
            let Some(leaving) = leaving.ok()? else { continue };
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
            (by.is_pivot || piece.blocks() || is_tabulated(&piece.terms)).then_some(())?;
            let entering = scene.enter(leaving, (!by.is_pivot).then_some(At::tile(tile)));
            self.met_error |= entering.is_err();
            if let Some(entering) = entering.ok()? {
                let cost = leaving.total_cost(entering);
                self.met_error |= cost.is_none();
                let mode = self.arrival(tile, by.heading, entering.registers);
                outcomes[usize::from(tile)] = Entered { cost: cost?.unsigned_abs(), mode };
            }
        }
        self.outcomes.append(&mut outcomes);
        let offset = if by.is_pivot { 0 } else { scene.problem.shape.offset(by.heading) as i32 };
        let exit = Exit { by, offset, outcomes: first as u32 };
        self.known_exits.insert(key, exit);
        Some(exit)
    }
}

/// Whether terms do the same on every cell that holds a tile, whenever the traveller comes.
fn is_tabulated(terms: &Terms) -> bool {
    terms.before.is_none() && terms.needs().within(Needs::TABULATED)
}

/// Whether some expression sees the heading that a state has, and not just that of the step from it.
fn sees_arriving_heading(scene: &Scene) -> bool {
    let rules = scene.problem.rules;
    if !rules.needs.any(Needs::HEADING | Needs::OUTER_HEADING) {
        return false;
    }
    let mut condition = rules.finish.iter().flat_map(|finish| &finish.condition);
    rules.needs.any(Needs::OUTER_HEADING)
        || rules.branches().any(Branch::goes_far)
        || condition.any(|condition| condition.needs().any(Needs::HEADING))
}
