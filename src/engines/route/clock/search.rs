//! Running the clock until some swarm covers a finish.
//!
//! A clock with few readings remembers the cells that it has seen at each, so a swarm holds only new states.
//! One with many readings would need too much memory for that. It stops when all the swarms repeat, and it
//! *retires* a stage that has nothing left to give: one that cannot finish, and whose every way out leads to
//! a cell that the next stage holds already. Each later tick checks that this is still so, and if it ever is
//! not, the search starts again and retires nothing.

use rustc_hash::FxHashMap;

use super::{Clock, Floor};
use crate::algorithms::kernels::strips::{Strips, Swarm};
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, speculate};
use crate::meaning::{At, Registers, State};

/// With a clock of at most this many bits, the cells seen are remembered.
const MAX_REMEMBERED_BITS: u32 = 7;
const MAX_STAGES: usize = 64;
/// The general search is faster if a tick takes more words than this for each state that it finds.
const MAX_WORK_PER_STATE: usize = 64;
const NO_VALUE: Decline = Decline::because("an expression has no value somewhere");

struct Stage {
    /// The registers that are not the clock.
    registers: u64,
    swarm: Swarm,
    spare: Swarm,
    /// The cells whose entering changes those, each with their new value unless that is out of range.
    exits: Vec<(Place, Option<u64>)>,
    can_finish: bool,
    is_retired: bool,
}

struct Search<'a> {
    clock: &'a Clock<'a>,
    floor: &'a Floor<'a>,
    time: Registers,
    stages: Vec<Stage>,
    /// By the registers, the cells that have been tried with them, if the clock has few readings.
    seen: Option<FxHashMap<Registers, Strips>>,
    /// The words that may yet be worked on, if it does.
    credit: usize,
}

pub(super) fn fewest_ticks(clock: &Clock, floor: &Floor) -> Attempt<Option<u64>> {
    let remembers = clock.mask.count_ones() <= MAX_REMEMBERED_BITS;
    let mut retires = !remembers;
    loop {
        let time = Registers(clock.starts.first().map_or(0, |start| start.registers.0 & clock.mask));
        let credit = if clock.forced { usize::MAX / 2 } else { 1 << 20 };
        let mut search =
            Search { clock, floor, time, stages: Vec::new(), seen: remembers.then(FxHashMap::default), credit };
        match search.run(retires)? {
            Some(answer) => return Ok(answer),
            None => retires = false,
        }
    }
}

impl Search<'_> {
    /// The outer `None` says that a stage was retired too soon.
    fn run(&mut self, retires: bool) -> Attempt<Option<Option<u64>>> {
        let (clock, scene) = (self.clock, self.clock.scene);
        for start in &clock.starts {
            self.stage(start.registers.0 & !clock.mask)?.swarm.insert(start.place);
        }
        // Brent's way to find a cycle: compare with how things stood at the last power of two.
        let mut earlier: Option<(Registers, Vec<Swarm>)> = None;
        for ticks in 0_u64.. {
            if self.has_finished()? {
                return Ok(Some(Some(ticks)));
            }
            if self.seen.is_none() {
                if earlier.as_ref().is_some_and(|(time, swarms)| *time == self.time && self.holds_just(swarms)) {
                    break;
                }
                if ticks.is_power_of_two() {
                    earlier = Some((self.time, self.stages.iter().map(|stage| stage.swarm.clone()).collect()));
                }
            }
            let tick = speculate(scene.effect(clock.tick, At::NOWHERE.holding(self.time)))?;
            let Some(tick) = tick.filter(|_| self.stages.iter().any(|stage| !stage.swarm.is_empty())) else { break };
            self.time = tick.registers;
            self.advance()?;
            if retires && !self.retire() {
                return Ok(None);
            }
        }
        Ok(Some(None))
    }

    fn holds_just(&self, swarms: &[Swarm]) -> bool {
        self.stages.len() == swarms.len()
            && self.stages.iter().zip(swarms).all(|(stage, swarm)| stage.swarm.has_same_cells(swarm))
    }

    fn is_finish(&self, place: Place, stage: u64) -> Attempt<bool> {
        let state = State { place, heading: Heading::UP, registers: Registers(self.time.0 | stage) };
        speculate(self.clock.scene.is_named_finish(state))
    }

    fn has_finished(&self) -> Attempt<bool> {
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
    fn stage(&mut self, registers: u64) -> Attempt<&mut Stage> {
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
        Ok(self.stages.push_mut(Stage { registers, swarm, spare, exits, can_finish, is_retired: false }))
    }

    fn exits(&self, registers: Registers) -> Attempt<Vec<(Place, Option<u64>)>> {
        const STAY: [[bool; 3]; 3] = [[false; 3], [false, true, false], [false; 3]];
        let (scene, mut exits) = (self.clock.scene, Vec::new());
        for switch in &self.floor.switches {
            let (mut barriers, mut changing) = (Vec::new(), Swarm::empty(scene.problem.shape));
            switch.changes.add_barriers(registers, &mut barriers).ok_or(NO_VALUE)?;
            changing.advance(&Swarm::of(switch.cells.clone()), STAY, &switch.cells, &barriers);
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

    /// Makes one move from every cell of every stage. The clock has ticked already.
    fn advance(&mut self) -> Attempt<()> {
        let (floor, problem) = (self.floor, self.clock.scene.problem);
        let (mut barriers, mut leavers) = (Vec::new(), Vec::new());
        for stage in self.stages.iter_mut().filter(|stage| !stage.is_retired) {
            let registers = Registers(self.time.0 | stage.registers);
            barriers.clear();
            floor.guards.iter().try_for_each(|guard| guard.add_barriers(registers, &mut barriers)).ok_or(NO_VALUE)?;
            std::mem::swap(&mut stage.swarm, &mut stage.spare);
            let work = stage.swarm.advance(&stage.spare, self.clock.moves, &floor.open, &barriers) + stage.exits.len();
            problem.watch.spend(work + 1)?;
            if let Some(seen) = &mut self.seen {
                let found =
                    stage.swarm.keep_unseen(seen.entry(registers).or_insert_with(|| Strips::empty(problem.shape)));
                let left = (self.credit + MAX_WORK_PER_STATE * found).checked_sub(work + self.clock.finishes.len());
                self.credit = left.ok_or(Decline::because("few cells share each reading of the clock"))?;
            }
            floor.guards.iter().try_for_each(|guard| guard.sift(&mut stage.swarm, registers)).ok_or(NO_VALUE)?;
            for &(cell, after) in &stage.exits {
                if stage.swarm.take(cell) {
                    leavers.extend(after.map(|after| (cell, after)));
                }
            }
        }
        for (cell, registers) in leavers {
            let stage = self.stage(registers)?;
            if !stage.is_retired {
                stage.swarm.insert(cell);
            }
        }
        Ok(())
    }

    /// Retires the stages that have nothing to give. Says whether all those retired earlier still have nothing.
    fn retire(&mut self) -> bool {
        for index in 0..self.stages.len() {
            let is_held = |&(cell, after): &(Place, Option<u64>)| {
                let holds = |next: &Stage| next.is_retired || next.swarm.contains(cell);
                after.is_none_or(|after| self.stages.iter().any(|next| next.registers == after && holds(next)))
            };
            let is_spent = !self.stages[index].can_finish && self.stages[index].exits.iter().all(is_held);
            let stage = &mut self.stages[index];
            match (stage.is_retired, is_spent) {
                (true, false) => return false,
                (false, true) => (stage.is_retired, stage.swarm) = (true, Swarm::empty(self.clock.scene.problem.shape)),
                _ => {}
            }
        }
        true
    }
}
