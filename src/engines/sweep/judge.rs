//! Answers a goal from a few numbers for each candidate.
//!
//! The parts of the goal's expressions that differ between candidates are its *gauges*. A sweep reads
//! them for each candidate, and the judge evaluates the goal's own conditions and objective on those
//! readings. Readings repeat, so it remembers the ones that it has dealt with.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use crate::engines::flood::course::Pose;
use crate::engines::flood::walk::Journeys;

use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::watch::Progress;
use crate::language::rules::{
    Aggregate, Atom, Context, End, EndPart, Expr, Fingerprint, Fold, Goal, Measure, Needs, Question, TileId, Value,
};
use crate::meaning::{Config, Outcome, Request, Scene, StartPick};

/// The reading of a gauge whose value is infinite.
pub const INFINITE: i64 = i64::MAX;
/// The most readings that are remembered.
const MEMORY: usize = 1 << 13;

#[derive(Clone, Copy)]
pub enum Gauge<'a> {
    /// Reads as a number, as 0 or 1, or for one end of a route as a [`Pose`].
    Atom(Atom),
    /// Reads as the count or the sum; for `all` and `no`, as the number of cells that break it.
    Cells(&'a Aggregate),
}

/// What a goal reads.
pub struct Gauges<'a> {
    pub list: Vec<Gauge<'a>>,
    /// By an aggregate's id, its gauge, or else its expression if it is the same for all candidates.
    aggregates: Vec<(Fingerprint, Result<usize, &'a Expr>)>,
}

impl<'a> Gauges<'a> {
    /// The parts of a goal that have any of the needs that vary.
    pub fn of(goal: &'a Goal, varying: Needs) -> Self {
        let mut gauges = Self { list: Vec::new(), aggregates: Vec::new() };
        let conditions = goal.conditions.iter().map(|condition| &condition.expr);
        conditions.chain(goal.question.objective()).for_each(|expr| gauges.gather(expr, varying));
        gauges
    }

    fn gather(&mut self, expr: &'a Expr, varying: Needs) {
        match expr {
            Expr::Atom(atom) if atom.needs().any(varying) && self.index_of(*atom).is_none() => {
                self.list.push(Gauge::Atom(*atom));
            }
            Expr::Aggregate(own) if own.needs.any(varying) => {
                let is_same = |gauge: &Gauge| matches!(gauge, Gauge::Cells(other) if (other.fold, &other.among, &other.body) == (own.fold, &own.among, &own.body));
                let index = self.list.iter().position(is_same).unwrap_or_else(|| {
                    self.list.push(Gauge::Cells(own));
                    self.list.len() - 1
                });
                self.aggregates.push((own.id, Ok(index)));
            }
            Expr::Aggregate(fixed) => self.aggregates.push((fixed.id, Err(expr))),
            _ => expr.parts().for_each(|part| self.gather(part, varying)),
        }
    }

    pub fn index_of(&self, atom: Atom) -> Option<usize> {
        self.atoms().find(|&(_, own)| own == atom).map(|(index, _)| index)
    }

    pub fn atoms(&self) -> impl Iterator<Item = (usize, Atom)> {
        self.list.iter().enumerate().filter_map(|(index, gauge)| match gauge {
            Gauge::Atom(atom) => Some((index, *atom)),
            Gauge::Cells(_) => None,
        })
    }

    pub fn aggregates(&self) -> impl Iterator<Item = (usize, &'a Aggregate)> {
        self.list.iter().enumerate().filter_map(|(index, gauge)| match gauge {
            Gauge::Cells(aggregate) => Some((index, *aggregate)),
            Gauge::Atom(_) => None,
        })
    }

    /// Reads the traveller's measures off its journeys.
    #[inline]
    pub fn read_journeys(&self, journeys: &Journeys, readings: &mut [i64]) {
        let at = |pose: Option<Pose>| pose.map_or(INFINITE, |pose| pose.0.into());
        for (index, atom) in self.atoms() {
            readings[index] = match atom {
                Atom::Measure(Measure::Finishes) => journeys.best.is_some().into(),
                Atom::Measure(Measure::Loops) => journeys.loops.into(),
                Atom::Measure(Measure::Routes) => journeys.routes as i64,
                Atom::Measure(Measure::Distance) => journeys.best.map_or(INFINITE, |best| best.cost as i64),
                Atom::End(End::Start, _) if journeys.starts == 1 => at(journeys.first_start),
                Atom::End(End::Start, _) => at(journeys.best.map(|best| best.start)),
                Atom::End(End::Finish, _) => at(journeys.best.map(|best| best.finish)),
                _ => continue,
            };
        }
    }
}

/// One configuration of a sweep.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// An index into the start picks.
    pub pick: usize,
    pub placed: Option<(Place, TileId)>,
}

pub struct Judge<'a> {
    /// Evaluates whatever is not a gauge.
    scene: &'a Scene<'a>,
    gauges: &'a Gauges<'a>,
    request: &'a Request<'a>,
    picks: &'a [StartPick],
    /// Slots of readings, each followed by a [`Verdict`].
    memory: Vec<i64>,
    slot_mask: usize,
    offers: usize,
    count: usize,
    best: Option<Value>,
    /// The winner and its rival; for `find all`, every solution.
    kept: Vec<Candidate>,
}

/// What to do with a candidate whose readings have been seen before.
mod verdict {
    pub const UNKNOWN: i64 = 0;
    pub const IGNORE: i64 = 1;
    pub const COUNT: i64 = 2;
}

impl<'a> Judge<'a> {
    pub fn new(scene: &'a Scene<'a>, gauges: &'a Gauges<'a>, request: &'a Request<'a>, picks: &'a [StartPick]) -> Self {
        let slots = (scene.tiles.len() / 16).next_power_of_two().min(MEMORY);
        let memory = vec![verdict::UNKNOWN; slots * (gauges.list.len() + 1)];
        Self {
            scene,
            gauges,
            request,
            picks,
            memory,
            slot_mask: slots - 1,
            offers: 0,
            count: 0,
            best: None,
            kept: Vec::new(),
        }
    }

    /// Weighs a candidate. They must come in the order of their picks.
    #[inline(always)]
    pub fn offer(&mut self, candidate: Candidate, readings: &[i64]) -> Result<()> {
        self.offers += 1;
        self.scene.problem.watch.tick()?;
        let hash = readings.iter().fold(0_i64, |hash, &reading| hash.wrapping_mul(0x9e37_79b1) ^ reading);
        let start = (hash as usize & self.slot_mask) * (readings.len() + 1);
        let slot = &self.memory[start..=start + readings.len()];
        let mut verdict = slot[readings.len()];
        if verdict == verdict::UNKNOWN || readings.iter().zip(slot).any(|(own, known)| own != known) {
            verdict = self.weigh(candidate, readings)?;
            self.memory[start..start + readings.len()].copy_from_slice(readings);
            self.memory[start + readings.len()] = verdict;
        }
        self.count += usize::from(verdict == verdict::COUNT);
        Ok(())
    }

    fn weigh(&mut self, candidate: Candidate, readings: &[i64]) -> Result<i64> {
        let (Goal { question, conditions, .. }, wanted) =
            (self.scene.problem.goal, 1 + usize::from(self.request.rival));
        if matches!(question, Question::Find) && self.kept.len() == wanted {
            return Ok(verdict::IGNORE);
        }
        let context = Readings { scene: self.scene, gauges: self.gauges, readings };
        for condition in conditions {
            if !condition.expr.evaluate(&context)?.is_true() {
                return Ok(verdict::IGNORE);
            }
        }
        if matches!(question, Question::Count) {
            return Ok(verdict::COUNT);
        }
        let value = question.objective().unwrap_or(&Expr::TRUE).evaluate(&context)?;
        if self.best.as_ref().is_none_or(|best| question.prefers(&value, best)) {
            self.scene.problem.watch.report(Progress { best: value.to_int(), bound: None });
            self.request.keep(self.config(candidate));
            (self.best, self.kept) = (Some(value), vec![candidate]);
        } else if matches!(question, Question::FindAll) || self.kept.len() < wanted && self.best == Some(value) {
            self.kept.push(candidate);
        } else {
            return Ok(verdict::IGNORE);
        }
        Ok(verdict::UNKNOWN)
    }

    fn config(&self, candidate: Candidate) -> Config {
        self.scene.problem.config(candidate.placed, self.picks[candidate.pick])
    }

    pub fn outcome(mut self) -> Result<Outcome> {
        match self.scene.problem.goal.question {
            Question::Count => Ok(Outcome { answer: Some(Value::big(self.count)), ..Outcome::default() }),
            Question::FindAll => {
                // Each cell tries its own piece first, so the last cell is the first to be taken.
                self.kept.sort_by_key(|found| (found.pick, Reverse(found.placed.map(|(cell, _)| cell))));
                for &solution in &self.kept {
                    if (self.request.each)(&self.config(solution))? == ControlFlow::Break(()) {
                        break;
                    }
                }
                Ok(Outcome::default())
            }
            _ => {
                let is_wanted = self.request.witness || self.request.rival;
                let config = |rank| self.kept.get(rank).filter(|_| is_wanted).map(|&kept| self.config(kept));
                Ok(Outcome { winner: config(0), rival: config(1), answer: self.best })
            }
        }
    }
}

/// A candidate, as the goal's expressions see it.
struct Readings<'a> {
    scene: &'a Scene<'a>,
    gauges: &'a Gauges<'a>,
    readings: &'a [i64],
}

impl Context for Readings<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        let Some(reading) = self.gauges.index_of(atom).map(|index| self.readings[index]) else {
            return self.scene.value(&Expr::Atom(atom));
        };
        let pose = Pose(reading as u32);
        let of_place = |atom| self.scene.value_at(&Expr::Atom(atom), self.scene.at(pose.place()));
        match atom {
            _ if reading == INFINITE => Ok(Value::Infinite),
            Atom::Measure(Measure::Finishes) | Atom::Measure(Measure::Loops) => Ok(Value::Bool(reading != 0)),
            Atom::Measure(Measure::Routes) => Ok(Value::big(reading)),
            Atom::End(_, EndPart::Heading) => Ok(Value::Heading(pose.heading())),
            Atom::End(_, EndPart::Row) => of_place(Atom::Row),
            Atom::End(_, EndPart::Col) => of_place(Atom::Col),
            Atom::End(_, EndPart::Value) => of_place(Atom::Value { by_place: true }),
            _ => Ok(Value::Int(reading)),
        }
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        let Expr::Aggregate(aggregate) = expr else { return self.scene.value(expr) };
        let source = self.gauges.aggregates.iter().find(|(id, _)| *id == aggregate.id);
        match (source.expect("every aggregate of the goal was gathered").1, aggregate.fold) {
            (Err(fixed), _) => self.scene.value(fixed),
            (Ok(gauge), Fold::All | Fold::No) => Ok(Value::Bool(self.readings[gauge] == 0)),
            (Ok(gauge), _) => Ok(Value::Int(self.readings[gauge])),
        }
    }
}
