//! Core-guided search on the cost as a linear relaxation restates it.

use super::cores::Cores;
use super::pricing::Relaxation;
use super::progress::Incumbent;
use crate::algorithms::sat::oracle::Task;
use crate::base::error::Result;

/// Rounds of the relaxation in a turn: enough to add cuts, and an end if it never stalls.
const MIN_ROUNDS: usize = 4;
const MAX_ROUNDS: usize = 30;
/// The bound has stalled once a round moves it by less than this share of the cost's grain.
const STALL: f64 = 0.15;
/// A long solve has something to show, should it be stopped, after this many rounds.
const ROUNDS_PER_REPORT: usize = 7;

pub struct Priced<'a> {
    task: Task<'a>,
    relaxation: Relaxation<'a>,
    /// The search under way, and the relaxation's bound when it began.
    search: Option<(Cores<'a>, f64)>,
    /// How far the latest turn raised the search's bound.
    gain: f64,
}

impl<'a> Priced<'a> {
    pub fn new(task: Task<'a>) -> Self {
        Self { task, relaxation: Relaxation::new(task.model), search: None, gain: 0.0 }
    }

    /// Refines the prices, and starts afresh if that has gained more than searching did.
    pub fn run(&mut self, best: &mut Incumbent, effort: u64) -> Result<()> {
        let bound = self.refine(best)?;
        self.offer_rounding(best);
        self.search.take_if(|(_, start)| bound - *start > self.gain);
        let (cores, _) = match &mut self.search {
            Some(search) => search,
            none => none.insert((Cores::new(self.task, &self.relaxation.objective())?, bound)),
        };
        let before = cores.bound();
        cores.run(best, effort)?;
        self.gain = cores.bound() - before;
        Ok(())
    }

    fn refine(&mut self, best: &mut Incumbent) -> Result<f64> {
        let stall = STALL * self.task.model.grain() as f64;
        let mut bound = f64::NEG_INFINITY;
        for round in 1..=MAX_ROUNDS {
            let earlier = std::mem::replace(&mut bound, self.relaxation.round(self.task.watch)?);
            if round >= MIN_ROUNDS && (bound - earlier).abs() < stall {
                break;
            }
            if round % ROUNDS_PER_REPORT == 0 {
                self.offer_rounding(best);
                let objective = self.relaxation.objective();
                best.raise_bound(objective.base.div_euclid(objective.scale));
            }
        }
        Ok(bound)
    }

    /// Without constraints, the favourite options are a solution.
    fn offer_rounding(&self, best: &mut Incumbent) {
        let model = self.task.model;
        if model.constraint_count() == model.gates.len() {
            let mut rounded = model.taking(self.relaxation.favourites());
            model.evaluate_gates(&mut rounded);
            best.offer(model.cost(&rounded), rounded);
        }
    }
}
