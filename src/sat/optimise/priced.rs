//! Core-guided search on the cost as a linear relaxation restates it.

use std::ops::Range;

use super::cores::Cores;
use super::pricing::Relaxation;
use super::progress::Incumbent;
use crate::error::Result;
use crate::sat::oracle::Task;

/// Rounds of the relaxation in a turn: enough to add cuts, and an end if it never stalls.
const ROUNDS: Range<usize> = 4..30;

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
        let model = self.task.model;
        let bound = self.relaxation.tighten(ROUNDS, self.task.watch)?;
        if model.constraint_count() == model.gates.len() {
            let mut rounded = model.taking(self.relaxation.favourites());
            model.evaluate_gates(&mut rounded);
            best.offer(model.cost(&rounded), rounded);
        }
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
}
