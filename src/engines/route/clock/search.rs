//! Running the clock until some swarm covers a finish.
//!
//! A clock with few readings remembers the cells that it has seen at each, so a swarm holds only new states.
//! One with many readings would need too much memory for that, and stops when all the swarms repeat.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Clock, Floor};
use crate::algorithms::kernels::strips::{Barrier, Strips, Swarm, Target};
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, speculate};
use crate::meaning::{At, Registers, State};

/// With a clock of at most this many bits, the cells seen are remembered.
const MAX_REMEMBERED_BITS: u32 = 7;
const MAX_STAGES: usize = 64;
/// The general search is faster if a tick takes more words than this for each state that it finds.
const MAX_WORK_PER_STATE: usize = 64;
const NO_VALUE: Decline = Decline::because("an expression has no value somewhere");

#[derive(Clone)]
pub(super) struct ClockStage {
    /// The registers that are not the clock.
    registers: u64,
    pub swarm: Swarm,
    spare: Swarm,
    /// The cells whose entering changes those, each with their new value unless that is out of range.
    pub exits: Vec<(Place, Option<u64>)>,
    pub can_finish: bool,
}

#[derive(Clone)]
pub(super) struct ClockSearch<'a> {
    pub clock: &'a Clock<'a>,
    floor: &'a Floor<'a>,
    time: Registers,
    pub stages: Vec<ClockStage>,
    /// By the registers, the cells that need no more trying with them, if the clock has few readings.
    seen: Option<FxHashMap<Registers, Strips>>,
    /// The words that may yet be worked on, if it does.
    credit: usize,
    barriers: Vec<Barrier<'a>>,
}

impl<'a> ClockSearch<'a> {
    pub fn new(clock: &'a Clock<'a>, floor: &'a Floor<'a>) -> Attempt<Self> {
        let mut search = Self {
            clock,
            floor,
            time: Registers(clock.starts.first().map_or(0, |start| start.registers.0 & clock.mask)),
            stages: Vec::new(),
            seen: (clock.mask.count_ones() <= MAX_REMEMBERED_BITS).then(FxHashMap::default),
            credit: if clock.forced { usize::MAX / 2 } else { 1 << 20 },
            barriers: Vec::new(),
        };
        for start in &clock.starts {
            search.stage(start.registers.0 & !clock.mask)?.swarm.insert(start.place);
        }
        Ok(search)
    }

    pub fn remembers(&self) -> bool {
        self.seen.is_some()
    }

    pub fn fewest_ticks(mut self) -> Attempt<Option<u64>> {
        // Brent's way to find a cycle: compare with how things stood at the last power of two.
        let mut earlier: Option<(Registers, Vec<Swarm>)> = None;
        for ticks in 0_u64.. {
            if self.has_finished()? {
                return Ok(Some(ticks));
            }
            if earlier.as_ref().is_some_and(|(time, swarms)| *time == self.time && self.holds_just(swarms)) {
                break;
            }
            if ticks.is_power_of_two() && !self.remembers() {
                earlier = Some((self.time, self.stages.iter().map(|stage| stage.swarm.clone()).collect()));
            }
            if !self.tick(None)? {
                break;
            }
        }
        Ok(None)
    }

    /// The swarms as they stand, each with all its registers.
    pub fn moment(&self) -> Vec<(Registers, Swarm)> {
        self.stages.iter().map(|stage| (Registers(self.time.0 | stage.registers), stage.swarm.clone())).collect()
    }

    fn holds_just(&self, swarms: &[Swarm]) -> bool {
        self.stages.len() == swarms.len()
            && self.stages.iter().zip(swarms).all(|(stage, swarm)| stage.swarm.has_same_cells(swarm))
    }

    fn is_finish(&self, place: Place, stage: u64) -> Attempt<bool> {
        let state = State { place, heading: Heading::UP, registers: Registers(self.time.0 | stage) };
        speculate(self.clock.scene.is_named_finish(state))
    }

    pub fn has_finished(&self) -> Attempt<bool> {
        for stage in self.stages.iter().filter(|stage| stage.can_finish) {
            for &place in self.clock.finishes.iter().filter(|&&place| stage.swarm.contains(place)) {
                if self.is_finish(place, stage.registers)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The stage with these registers, which is made if it is new.
    fn stage(&mut self, registers: u64) -> Attempt<&mut ClockStage> {
        if let Some(known) = self.stages.iter().position(|stage| stage.registers == registers) {
            return Ok(&mut self.stages[known]);
        }
        if self.stages.len() == MAX_STAGES {
            return Err(Decline::because("the other registers take many values").into());
        }
        let problem = self.clock.scene.problem;
        problem.watch.afford(3 * self.floor.open.bytes())?;
        let mut can_finish = self.clock.finishes_by_time;
        for &place in self.clock.finishes {
            can_finish = can_finish || self.is_finish(place, registers)?;
        }
        let (swarm, spare) = (Swarm::empty(problem.shape), Swarm::empty(problem.shape));
        let exits = self.exits(Registers(registers))?;
        Ok(self.stages.push_mut(ClockStage { registers, swarm, spare, exits, can_finish }))
    }

    fn exits(&self, registers: Registers) -> Attempt<Vec<(Place, Option<u64>)>> {
        const STAY: [[bool; 3]; 3] = [[false; 3], [false, true, false], [false; 3]];
        let (scene, mut exits) = (self.clock.scene, Vec::new());
        for switch in &self.floor.switches {
            let (mut barriers, mut changing) = (Vec::new(), Swarm::empty(scene.problem.shape));
            switch.changes.add_barriers(registers, &mut barriers).ok_or(NO_VALUE)?;
            changing.advance(&Swarm::of(switch.cells.clone()), STAY, &switch.cells, &barriers, None);
            switch.changes.sift(&mut changing, registers).ok_or(NO_VALUE)?;
            let note = |cell| {
                let after = scene
                    .effect(&switch.terms, scene.at(cell).holding(registers))
                    .ok()?
                    .map(|effect| effect.registers.0);
                exits.extend((after != Some(registers.0)).then_some((cell, after)));
                Some(true)
            };
            changing.retain(None, note).ok_or(NO_VALUE)?;
        }
        Ok(exits)
    }

    /// Makes one move from every cell of every stage, unless there is none to make. With a target, it need not
    /// keep the cells that are further from that than so many moves.
    pub fn tick(&mut self, reach: Option<(&Target, usize)>) -> Attempt<bool> {
        let (clock, floor, scene) = (self.clock, self.floor, self.clock.scene);
        let tick = speculate(clock.tick.effect(&At::NOWHERE.holding(self.time)))?;
        let Some(tick) = tick.filter(|_| self.stages.iter().any(|stage| !stage.swarm.is_empty())) else {
            return Ok(false);
        };
        self.time = tick.registers;
        let mut leavers = Vec::new();
        for stage in &mut self.stages {
            let (registers, barriers) = (Registers(self.time.0 | stage.registers), &mut self.barriers);
            barriers.clear();
            floor.guards.iter().try_for_each(|guard| guard.add_barriers(registers, barriers)).ok_or(NO_VALUE)?;
            std::mem::swap(&mut stage.swarm, &mut stage.spare);
            let work = stage.swarm.advance(&stage.spare, clock.moves, &floor.open, barriers, reach) + stage.exits.len();
            scene.problem.watch.spend(work + 1)?;
            if let Some(seen) = &mut self.seen {
                let seen = match seen.entry(registers) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(floor.sifted_out(scene, registers)?),
                };
                let found = stage.swarm.keep_unseen(seen);
                let left = (self.credit + MAX_WORK_PER_STATE * found).checked_sub(work + clock.finishes.len());
                self.credit = left.ok_or(Decline::because("few cells share each reading of the clock"))?;
            } else {
                floor.guards.iter().try_for_each(|guard| guard.sift(&mut stage.swarm, registers)).ok_or(NO_VALUE)?;
            }
            for &(cell, after) in &stage.exits {
                if stage.swarm.take(cell) {
                    leavers.extend(after.map(|after| (cell, after)));
                }
            }
        }
        for (cell, registers) in leavers {
            self.stage(registers)?.swarm.insert(cell);
        }
        Ok(true)
    }
}
