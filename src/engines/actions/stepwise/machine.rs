//! Making the moves from a state.

use super::board::{Content, ItemToken, Snapshot, TokenBoard};
use super::formula::{FormulaInputs, INFINITE};
use super::rule::{CompiledRewrite, Found, Matches};
use super::slide::Slider;
use super::steps::{MovePart, Operation, StepProgram};
use crate::algorithms::search::{HashNumbering, Id, Numbering};
use crate::base::cycle::CycleFinder;
use crate::base::geometry::Heading;
use crate::engines::actions::routes::Arena;
use crate::engines::{Attempt, Decline};
use crate::language::rules::Value;
use crate::meaning::things::{Schedule, Situation};
use crate::meaning::{At, Scene};

/// The work of making a move, beside a step for each thing.
const STEPS_FOR_A_MOVE: usize = 8;
const TOO_DEAR: Decline = Decline::because("a move costs too much");

pub struct StepMachine<'m, 'a> {
    schedule: &'m Schedule<'a>,
    program: &'m StepProgram<'a>,
    board: TokenBoard<'a>,
    numbering: HashNumbering<Snapshot>,
    slider: Slider,
    /// Of the move that is being made.
    heading: Heading,
    cost: u64,
    /// Lists to use again.
    spare_matches: Vec<Matches<'a>>,
    results: Vec<(Snapshot, u64)>,
    /// What the current step has done, beside changing the cells.
    things_put: Vec<ItemToken>,
    marks_put: Vec<ItemToken>,
    /// By mark of the board. It is empty until one is taken.
    is_mark_taken: Vec<bool>,
}

impl<'m, 'a> StepMachine<'m, 'a> {
    pub fn new(scene: &'a Scene<'a>, schedule: &'m Schedule<'a>, program: &'m StepProgram<'a>) -> Attempt<Self> {
        let (board, mut numbering) = (TokenBoard::of(scene, program.creates_things)?, HashNumbering::default());
        numbering.number(board.snapshot())?;
        let (spare_matches, results, things_put, marks_put, is_mark_taken) = Default::default();
        Ok(Self {
            schedule,
            program,
            board,
            numbering,
            slider: Slider::new(scene.problem.rules),
            heading: Heading::UP,
            cost: 0,
            spare_matches,
            results,
            things_put,
            marks_put,
            is_mark_taken,
        })
    }

    /// Adds to `results` each way in which a move can go on through some parts.
    fn branch(&mut self, parts: &[MovePart<'a>]) -> Attempt<()> {
        for (index, part) in parts.iter().enumerate() {
            let rules = match part {
                MovePart::Choice(rules) => rules,
                MovePart::Certain(operation) if self.perform(operation)? => continue,
                MovePart::Certain(_) => return Ok(()),
            };
            let matches = self.find(rules)?;
            let (before, cost) =
                (if matches.found.len() > 1 { self.board.snapshot() } else { Snapshot::new() }, self.cost);
            let mut version = self.board.version;
            for found in &matches.found {
                if self.board.version != version {
                    self.board.restore(&before);
                    (self.cost, version) = (cost, self.board.version);
                }
                if self.apply(found, &matches)? {
                    self.end_step();
                    self.branch(&parts[index + 1..])?;
                }
            }
            self.spare_matches.push(matches);
            return Ok(());
        }
        let clock = self.board.clock;
        self.board.clock = self.schedule.next(clock.into()) as u32;
        self.results.push((self.board.snapshot(), self.cost));
        self.board.clock = clock;
        Ok(())
    }

    fn find(&mut self, rules: &[CompiledRewrite<'a>]) -> Attempt<Matches<'a>> {
        let mut matches = self.spare_matches.pop().unwrap_or_default();
        matches.clear();
        rules.iter().try_for_each(|rule| rule.find(&self.board, &mut matches))?;
        Ok(matches)
    }

    /// Says whether the move goes on.
    fn perform(&mut self, operation: &Operation<'a>) -> Attempt<bool> {
        match operation {
            Operation::Every(rules) => {
                let (matches, mut has_applied) = (self.find(rules)?, false);
                for found in &matches.found {
                    has_applied |= self.apply(found, &matches)?;
                }
                if has_applied {
                    self.end_step();
                }
                self.spare_matches.push(matches);
                Ok(true)
            }
            Operation::Slide(things, heading) => self.slider.slide(&mut self.board, *things, *heading).map(|()| true),
            Operation::Settle(operations) => self.settle(operations),
            Operation::Times(count, operations) => self.times(*count, operations),
            Operation::If(condition) => {
                condition.holds(FormulaInputs { board: &self.board, bound: &[] }, &At::NOWHERE.heading(self.heading))
            }
        }
    }

    fn perform_all(&mut self, operations: &[Operation<'a>]) -> Attempt<bool> {
        self.board.scene.problem.watch.tick()?;
        operations.iter().try_fold(true, |goes_on, operation| Ok(goes_on && self.perform(operation)?))
    }

    fn settle(&mut self, operations: &[Operation<'a>]) -> Attempt<bool> {
        let (mut before, mut cycles) = (self.board.snapshot(), CycleFinder::default());
        while cycles.visit(&before, ()).is_none() {
            let cost = self.cost;
            if !self.perform_all(operations)? {
                return Ok(false);
            }
            let after = self.board.snapshot();
            if after == before {
                self.cost = cost;
                return Ok(true);
            }
            before = after;
        }
        Err(Decline::because("a `repeat` goes round a cycle").into())
    }

    fn times(&mut self, mut left: u64, operations: &[Operation<'a>]) -> Attempt<bool> {
        /// Up to this many rounds are not worth watching for a cycle.
        const FEW: u64 = 16;
        let mut cycles = CycleFinder::default();
        while left > 0 {
            if left > FEW
                && let Some((period, earlier_cost)) = cycles.visit(&self.board.snapshot(), self.cost)
            {
                let skipped = (left / period).checked_mul(self.cost - earlier_cost);
                self.cost = skipped.and_then(|skipped| skipped.checked_add(self.cost)).ok_or(TOO_DEAR)?;
                (left, cycles) = (left % period, CycleFinder::default());
                continue;
            }
            if !self.perform_all(operations)? {
                return Ok(false);
            }
            left -= 1;
        }
        Ok(true)
    }

    fn is_mark(&self, token: ItemToken) -> bool {
        self.board.scene.problem.rules.things[token.content().thing().index()].is_mark
    }

    /// Applies a match if it fits.
    fn apply(&mut self, found: &Found, matches: &Matches) -> Attempt<bool> {
        let (lifted, landings) = (&matches.lifted[found.lifted.clone()], &matches.landings[found.landings.clone()]);
        let board = &self.board;
        let mark_index = |board: &TokenBoard, token: ItemToken| board.marks.partition_point(|&other| other < token);
        let is_there = |&token: &ItemToken| match self.is_mark(token) {
            true => self.is_mark_taken.get(mark_index(board, token)) != Some(&true),
            false => board.cells.get(token.place()) == token.content(),
        };
        let is_free = |token: ItemToken| {
            let there = board.cells.get(token.place());
            there == Content::NONE || lifted.contains(&there.at(token.place()))
        };
        if !lifted.iter().all(is_there)
            || !landings.iter().all(|landing| self.is_mark(landing.token) || is_free(landing.token))
        {
            return Ok(false);
        }
        let mut registers = Some(board.registers);
        for (update, &amount) in found.rewrite.terms.updates.iter().zip(&matches.amounts[found.amounts.clone()]) {
            let amount = if amount == INFINITE { Value::Infinite } else { Value::Int(amount) };
            registers = registers
                .and_then(|held| board.scene.problem.registers[update.register].changed(held, update.change, &amount));
        }
        let Some(registers) = registers else { return Ok(false) };
        self.board.registers = registers;
        self.cost = self.cost.checked_add(found.cost).filter(|&cost| i64::try_from(cost).is_ok()).ok_or(TOO_DEAR)?;
        for &token in lifted {
            if self.is_mark(token) {
                self.is_mark_taken.resize(self.board.marks.len(), false);
                self.is_mark_taken[mark_index(&self.board, token)] = true;
            } else {
                self.board.cells.set(token.place(), Content::NONE);
            }
        }
        for token in landings.iter().filter(|landing| !landing.vanishes).map(|landing| landing.token) {
            if self.is_mark(token) {
                self.marks_put.push(token);
            } else {
                self.board.cells.set(token.place(), token.content().fresh());
                self.things_put.push(token);
            }
        }
        Ok(true)
    }

    /// Brings the board's lists up to date with the matches that were applied.
    fn end_step(&mut self) {
        let TokenBoard { cells, things, marks, .. } = &mut self.board;
        things.retain(|token| cells.get(token.place()) == token.content());
        self.things_put.iter().for_each(|token| cells.set(token.place(), token.content()));
        merge(things, &mut self.things_put);
        if !self.is_mark_taken.is_empty() {
            let mut is_taken = self.is_mark_taken.drain(..);
            marks.retain(|_| is_taken.next() != Some(true));
        }
        if !self.marks_put.is_empty() {
            merge(marks, &mut self.marks_put);
            marks.dedup();
        }
        self.board.note_change();
    }
}

/// Moves some tokens into a sorted list.
fn merge(sorted: &mut Vec<ItemToken>, more: &mut Vec<ItemToken>) {
    if more.len() > 4 {
        sorted.append(more);
        sorted.sort();
    }
    more.drain(..).for_each(|token| sorted.insert(sorted.partition_point(|&other| other < token), token));
}

impl Arena for StepMachine<'_, '_> {
    fn expand(&mut self, state: Id, moves: &mut Vec<(Id, u64)>) -> Attempt<bool> {
        let (from, schedule, program) = (self.numbering.state(state), self.schedule, self.program);
        self.board.restore(&from);
        let (clock, mut version) = (u64::from(self.board.clock), self.board.version);
        let reader = FormulaInputs { board: &self.board, bound: &[] };
        if schedule.is_list_over(clock)
            || schedule.condition_at(clock).is_some() && program.finish.holds(reader, &At::NOWHERE)?
        {
            return Ok(true);
        }
        let allowed = schedule.allowed(clock);
        for recipe in program.recipes.iter().filter(|recipe| allowed.contains(recipe.heading)) {
            if self.board.version != version {
                self.board.restore(&from);
                version = self.board.version;
            }
            (self.heading, self.cost) = (recipe.heading, recipe.cost);
            self.branch(&recipe.parts)?;
        }
        self.board.scene.problem.watch.spend(self.results.len() * (STEPS_FOR_A_MOVE + from.len()))?;
        let is_stable = schedule.ends_when_stable() && self.results.iter().all(|(after, _)| *after == from);
        self.results.iter().for_each(|(after, _)| self.numbering.prefetch(after));
        for (after, cost) in self.results.drain(..).filter(|_| !is_stable) {
            moves.push((self.numbering.number(after)?, cost));
        }
        Ok(is_stable)
    }

    fn situation(&mut self, state: Id) -> Situation {
        self.board.restore(&self.numbering.states()[state as usize]);
        self.board.situation()
    }
}
