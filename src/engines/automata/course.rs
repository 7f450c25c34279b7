//! Plays a script from the first state to its end.

use std::sync::Arc;

use super::script::{Routine, Script, ScriptedMove};
use super::{Attempt, BRANCHES, Decline};
use crate::base::cycle::CycleFinder;
use crate::base::error::Span;
use crate::base::geometry::Heading;
use crate::language::rules::Expr;
use crate::meaning::Scene;
use crate::meaning::things::{ThingPlanes, endless_repeat};

/// Looking for a cycle means copying the state now and then, which a short course is spared.
const ROUNDS_BEFORE_CYCLES: u64 = 128;

const TOO_DEAR: Decline = Decline::because("a move's cost is too large");

/// Holds a state of things, less its clock, and applies the steps of one script to it.
pub trait Stepper {
    /// A recent state. Holding one is cheap while little changes.
    type Bookmark;
    /// Any state. Holding one may cost a copy of the board.
    type Snapshot: Clone + PartialEq;

    /// Gives the cost of the matches, or `None` for a choice among none.
    fn apply(&mut self, step: usize) -> Attempt<Option<u128>>;
    /// Does so many rounds in which each of some steps is repeated until it changes nothing, if it has a shortcut
    /// for that. The matches then cost nothing.
    fn settle_at_once(&mut self, steps: &[usize], rounds: u64) -> Attempt<bool>;
    fn holds(&mut self, condition: &Expr, heading: Option<Heading>) -> Attempt<bool>;

    fn bookmark(&mut self) -> Attempt<Self::Bookmark>;
    fn is_as_at(&mut self, bookmark: &Self::Bookmark) -> Attempt<bool>;
    fn go_back(&mut self, bookmark: &Self::Bookmark);
    fn snapshot(&mut self) -> Attempt<Self::Snapshot>;
    fn take_planes(&mut self) -> Arc<ThingPlanes>;
}

pub struct CourseOutcome {
    pub moves: u64,
    pub cost: u128,
    pub end: CourseEnd,
}

pub enum CourseEnd {
    Finished(Arc<ThingPlanes>),
    /// There is no move, and the state does not finish.
    Stuck,
    Loops,
}

pub struct Course<'c, A> {
    scene: &'c Scene<'c>,
    script: &'c Script<'c>,
    automaton: &'c mut A,
    clock: u64,
    moves: u64,
    cost: u128,
}

impl<'c, A: Stepper> Course<'c, A> {
    pub fn new(scene: &'c Scene<'c>, script: &'c Script<'c>, automaton: &'c mut A) -> Self {
        let clock = scene.thing_planes().map_or(0, |first| first.clock);
        Self { scene, script, automaton, clock, moves: 0, cost: 0 }
    }

    /// Declines if one of the first few states has two moves.
    pub fn try_out(mut self, moves: u64) -> Attempt<()> {
        while self.moves < moves && self.advance()?.is_none() {}
        Ok(())
    }

    /// Makes a move, unless the course ends here. Gives its cost, and the clock and the automaton after it.
    pub fn next_move(&mut self) -> Attempt<Option<(u128, u64, &mut A)>> {
        let spent = self.cost;
        Ok(self.advance()?.is_none().then_some((self.cost - spent, self.clock, self.automaton)))
    }

    pub fn follow(mut self) -> Attempt<CourseOutcome> {
        let (schedule, mut cycles) = (&self.script.schedule, CycleFinder::default());
        self.skip_settling_moves()?;
        let mut first_watched = if schedule.is_list { u64::MAX } else { self.moves + ROUNDS_BEFORE_CYCLES };
        let end = loop {
            if self.moves >= first_watched
                && let Some((period, earlier_cost)) =
                    cycles.visit(&(self.clock % schedule.period(), self.automaton.snapshot()?), self.cost)
            {
                let Some(after) = schedule.after else { break CourseEnd::Loops };
                let rounds = (after - self.clock) / period;
                self.skip(rounds, period, self.cost - earlier_cost)?;
                first_watched = u64::MAX;
            }
            if let Some(end) = self.advance()? {
                break end;
            }
        };
        Ok(CourseOutcome { moves: self.moves, cost: self.cost, end })
    }

    /// Counts some rounds of so many moves as made.
    fn skip(&mut self, rounds: u64, moves: u64, cost: u128) -> Attempt<()> {
        self.cost = cost.checked_mul(rounds.into()).and_then(|all| all.checked_add(self.cost)).ok_or(TOO_DEAR)?;
        (self.clock, self.moves) = (self.clock + rounds * moves, self.moves + rounds * moves);
        Ok(())
    }

    /// Under `after`, where each move only lets things settle, the automaton may do whole rotations at once.
    fn skip_settling_moves(&mut self) -> Attempt<()> {
        let (script, period) = (self.script, self.script.schedule.period());
        let after = script.schedule.after.filter(|_| !script.schedule.is_list);
        let rounds = after.map_or(0, |after| (after - self.clock) / period);
        if rounds == 0 {
            return Ok(());
        }
        let (mut steps, mut cost) = (Vec::new(), 0);
        for clock in self.clock..self.clock + period {
            let [only] = script.moves_at(clock) else { return Ok(()) };
            let Some(own) = only.routine.settled_steps() else { return Ok(()) };
            steps.extend(own);
            cost += only.cost;
        }
        if self.automaton.settle_at_once(&steps, rounds)? { self.skip(rounds, period, cost) } else { Ok(()) }
    }

    /// Makes a move, or says why the course ends here.
    fn advance(&mut self) -> Attempt<Option<CourseEnd>> {
        let schedule = &self.script.schedule;
        let meets = |condition| if condition == &Expr::TRUE { Ok(true) } else { self.automaton.holds(condition, None) };
        if schedule.is_list_over(self.clock) || schedule.condition_at(self.clock).map_or(Ok(false), meets)? {
            return Ok(Some(self.finished()));
        }
        let before = schedule.ends_when_stable().then(|| self.automaton.bookmark()).transpose()?;
        let cost = match self.only_move(self.script.moves_at(self.clock))? {
            Some(only) => self.perform(&only.routine)?.map(|cost| cost + only.cost),
            None => None,
        };
        match (cost, before) {
            (None, None) => Ok(Some(CourseEnd::Stuck)),
            (None, Some(before)) => {
                self.automaton.go_back(&before);
                Ok(Some(self.finished()))
            }
            (Some(_), Some(before)) if self.automaton.is_as_at(&before)? => Ok(Some(self.finished())),
            (Some(cost), _) => {
                self.cost = self.cost.checked_add(in_range(cost)?).ok_or(TOO_DEAR)?;
                (self.clock, self.moves) = (schedule.next(self.clock), self.moves + 1);
                Ok(None)
            }
        }
    }

    fn finished(&mut self) -> CourseEnd {
        let mut last = self.automaton.take_planes();
        if last.clock != self.clock {
            Arc::make_mut(&mut last).clock = self.clock;
        }
        CourseEnd::Finished(last)
    }

    /// Of several moves, the one that can be made.
    fn only_move(&mut self, moves: &'c [ScriptedMove<'c>]) -> Attempt<Option<&'c ScriptedMove<'c>>> {
        if moves.len() < 2 {
            return Ok(moves.first());
        }
        let (before, mut found) = (self.automaton.bookmark()?, None);
        for one in moves {
            if self.perform(&one.routine)?.is_some() && found.replace(one).is_some() {
                return Err(BRANCHES.into());
            }
            self.automaton.go_back(&before);
        }
        Ok(found)
    }

    /// Gives the cost, or `None` if the move is dropped.
    fn perform(&mut self, routine: &Routine) -> Attempt<Option<u128>> {
        self.scene.problem.watch.tick()?;
        match routine {
            Routine::Step(step) => self.automaton.apply(*step),
            Routine::Settle(inner, span) => self.settle(inner, *span),
            Routine::Times(count, inner) => self.times(*count, inner),
            Routine::If(condition, heading) => Ok(self.automaton.holds(condition, *heading)?.then_some(0)),
            Routine::Sequence(routines) => {
                let mut total = 0;
                for routine in routines {
                    let Some(cost) = self.perform(routine)? else { return Ok(None) };
                    total = in_range(total + cost)?;
                }
                Ok(Some(total))
            }
        }
    }

    fn settle(&mut self, inner: &Routine, span: Span) -> Attempt<Option<u128>> {
        if inner.only_step().map_or(Ok(false), |step| self.automaton.settle_at_once(&[step], 1))? {
            return Ok(Some(0));
        }
        let shape = self.scene.problem.shape;
        let (mut total, mut cycles, mut patience) = (0, CycleFinder::default(), shape.rows + shape.cols);
        loop {
            patience = patience.saturating_sub(1);
            if patience == 0 && cycles.visit(&self.automaton.snapshot()?, ()).is_some() {
                return Err(endless_repeat(span).into());
            }
            let before = self.automaton.bookmark()?;
            match self.perform(inner)? {
                None => return Ok(None),
                Some(_) if self.automaton.is_as_at(&before)? => return Ok(Some(total)),
                Some(cost) => total = in_range(total + cost)?,
            }
        }
    }

    fn times(&mut self, count: u64, inner: &Routine) -> Attempt<Option<u128>> {
        let steps = inner.settled_steps().filter(|_| count > 0);
        if steps.map_or(Ok(false), |steps| self.automaton.settle_at_once(&steps, count))? {
            return Ok(Some(0));
        }
        let (mut done, mut total, mut cycles, mut first_watched) = (0, 0, CycleFinder::default(), ROUNDS_BEFORE_CYCLES);
        while done < count {
            if done >= first_watched
                && let Some((period, earlier)) = cycles.visit(&self.automaton.snapshot()?, total)
            {
                let rounds = (count - done) / period;
                total = in_range(total + u128::from(rounds) * (total - earlier))?;
                (done, first_watched) = (done + rounds * period, u64::MAX);
                continue;
            }
            let Some(cost) = self.perform(inner)? else { return Ok(None) };
            (done, total) = (done + 1, in_range(total + cost)?);
        }
        Ok(Some(total))
    }
}

/// A move that costs more than a number can hold is an error, which the reference gives.
fn in_range(cost: u128) -> Result<u128, Decline> {
    if cost <= i64::MAX as u128 { Ok(cost) } else { Err(TOO_DEAR) }
}
