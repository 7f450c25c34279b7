//! The traveller's terms, tabulated on demand.
//!
//! A *mode* is a state without its place: a heading and the registers. For a mode and the tile
//! underfoot the automaton lists the exits, and for an exit and the tile ahead it gives the cost and
//! the next mode. Only what is asked for is worked out, so a register costs what the board reaches.
//! Moves that depend on more than that are left untabulated, for [`super::compiled`].

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::dominance::Dominance;
use super::exits::{Entered, Exit, ExitTables, ExitsEntry, FORBIDDEN, offset_in};
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, speculate};
use crate::language::rules::{Branch, Expr, Jump, Move, Mover, Needs, RIM, Terms, TileId};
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

/// All that an exit depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ExitKey {
    by: Move,
    jump: Option<[i16; 2]>,
    /// The tile left, if some terms read that.
    from: TileId,
    /// What the terms for leaving gave.
    cost: Option<i64>,
    registers: Registers,
}

/// A tile, the cost of a move onto it, and the registers after that.
type Entering = (TileId, u64, Registers);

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
    known_exits: FxHashMap<ExitKey, Exit>,
    /// Whether some exit may lead past the frame.
    has_jumps: bool,
    /// It has to be set before any exit is worked out.
    pub ranking: Option<Dominance>,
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
            has_jumps: false,
            ranking: None,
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

    /// Whether the `finish` statement names a place in this mode.
    pub fn finishes_at(&self, place: Place, mode: Mode) -> Attempt<bool> {
        is_named_finish(self.scene, place, self.headings(mode), self.registers(mode))
    }

    /// Works out the exits from a tile, so that [`Automaton::tables`] has them.
    #[inline]
    pub fn tabulate(&mut self, mode: Mode, tile: TileId) {
        let slot = self.tables().slot(mode, tile);
        if let Some(ExitsEntry::Unasked) = self.entries.get(slot) {
            self.entries[slot] = self.list_exits(mode, tile).map_or(ExitsEntry::Untabulated, ExitsEntry::Listed);
        }
    }

    /// What has been worked out so far.
    #[inline(always)]
    pub fn tables(&self) -> ExitTables<'_> {
        let Self { scene, entries, exits, outcomes, has_jumps, .. } = self;
        let stride = has_jumps.then_some(scene.problem.shape.stride() as u32);
        ExitTables { board: &scene.tiles, tiles: scene.counts.len(), entries, exits, outcomes, stride }
    }

    #[cold]
    fn list_exits(&mut self, mode: Mode, tile: TileId) -> Option<Range<u32>> {
        let first = self.exits.len() as u32;
        if tile == RIM || self.outcomes.len() > MAX_OUTCOMES {
            return None;
        }
        for row in self.scene.problem.rules.rows(Mover::Traveller, tile, mode.heading()) {
            let [branch] = &row.branches[..] else { return None };
            (branch.origins.is_empty() && is_tabulated(&branch.terms)).then_some(())?;
            let at = At::tile(tile).holding(self.registers(mode));
            let leaving = self.scene.effect(&branch.terms, at);
            self.met_error |= leaving.is_err();
            let Some(leaving) = leaving.ok()? else { continue };
            let mut moves = Vec::from_iter(branch.moves().map(|by| (by, None)));
            for jump in branch.jumps.iter() {
                let by = Move { heading: mode.heading(), is_pivot: false };
                moves.extend(self.delta_of(jump, at)?.map(|delta| (by, Some(delta))));
            }
            let from = if self.scene.problem.rules.needs.any(Needs::OUTER) { tile } else { RIM };
            let mut entering = None;
            for (by, jump) in moves {
                let key = ExitKey { by, jump, from, cost: leaving.cost, registers: leaving.registers };
                let exit = self.exit(key, leaving, &mut entering)?;
                self.exits.push(exit);
            }
        }
        Some(first..self.exits.len() as u32)
    }

    /// How far a jump goes, if it can stay on the board. The outer `None` says that this takes more than the tile to know.
    fn delta_of(&mut self, jump: &Jump, at: At) -> Option<Option<[i16; 2]>> {
        let (shape, mut delta) = (self.scene.problem.shape, [0; 2]);
        for ((own, number), size) in delta.iter_mut().zip(jump.offset()?).zip([shape.rows, shape.cols]) {
            number.needs().within(Needs::TABULATED).then_some(())?;
            let number = self.scene.value_at(number, at);
            self.met_error |= number.is_err();
            match number.ok()?.to_int().filter(|number| number.unsigned_abs() < size as u64) {
                Some(number) => *own = number.try_into().ok()?,
                None => return Some(None),
            }
        }
        Some(Some(delta))
    }

    /// The steps and jumps of a branch enter alike, so they share `stepping`, which the first to need it works out.
    fn exit(&mut self, key: ExitKey, leaving: Effect, stepping: &mut Option<Vec<Entering>>) -> Option<Exit> {
        if let Some(&known) = self.known_exits.get(&key) {
            return Some(known);
        }
        let ExitKey { by, jump, from, .. } = key;
        let (scene, first, pivoting) = (self.scene, self.outcomes.len(), &mut None);
        let ways_in = match if by.is_pivot { pivoting } else { stepping } {
            Some(known) => known,
            unknown => unknown.insert(self.ways_in(by.is_pivot, At::tile(from), leaving)?),
        };
        self.outcomes.resize(first + scene.counts.len(), FORBIDDEN);
        for &(tile, cost, registers) in ways_in.iter().filter(|(tile, ..)| jump.is_none() || *tile != RIM) {
            let merit = self.ranking.map_or(0, |ranking| ranking.merit(registers));
            self.outcomes[first + usize::from(tile)] =
                Entered { cost, mode: self.arrival(tile, by.heading, registers), merit };
        }
        let step = if by.is_pivot { [0; 2] } else { <[isize; 2]>::from(by.heading.delta()).map(|part| part as i16) };
        let delta = jump.unwrap_or(step);
        self.has_jumps |= delta.iter().any(|part| part.unsigned_abs() > 1);
        let exit = Exit { by, delta, offset: offset_in(scene.problem.shape, delta), outcomes: first as u32 };
        self.known_exits.insert(key, exit);
        Some(exit)
    }

    /// The tiles that a move may enter. `None` if that takes more than the tile to know.
    fn ways_in(&mut self, is_pivot: bool, from: At, leaving: Effect) -> Option<Vec<Entering>> {
        let (scene, mut ways) = (self.scene, Vec::new());
        for tile in scene.present_tiles().chain([RIM]) {
            let piece = scene.problem.rules.piece(tile);
            (is_pivot || piece.blocks() || is_tabulated(&piece.terms)).then_some(())?;
            let entering = scene.enter(leaving, (!is_pivot).then_some(from.enclose(At::tile(tile))));
            self.met_error |= entering.is_err();
            if let Some(entering) = entering.ok()? {
                let cost = leaving.total_cost(entering);
                self.met_error |= cost.is_none();
                ways.push((tile, cost?.unsigned_abs(), entering.registers));
            }
        }
        Some(ways)
    }
}

/// Whether terms do the same on every cell that holds a tile, whenever the traveller comes from a given tile.
fn is_tabulated(terms: &Terms) -> bool {
    fn reads_only_tiles(expr: &Expr) -> bool {
        expr.at_outer().unwrap_or(expr).needs().within(Needs::TABULATED)
            || !expr.operands().is_empty() && expr.operands().iter().all(reads_only_tiles)
    }
    terms.before.is_none() && terms.expressions().all(reads_only_tiles)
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

/// Whether the `finish` statement names a place, for a traveller with one of some headings that nothing tells apart.
pub fn is_named_finish(
    scene: &Scene,
    place: Place,
    headings: impl Iterator<Item = Heading>,
    registers: Registers,
) -> Attempt<bool> {
    // On the rim, a heading that faces the board stands for a start, which never finishes.
    let state = headings.map(|heading| State { place, heading, registers }).find(|&state| scene.is_at_finish(state));
    state.map_or(Ok(false), |state| speculate(scene.is_named_finish(state)))
}
