//! The turns of the [frontier sweep](FrontierSweep) among the other methods.
//!
//! A sweep gains nothing unless it comes to its end, but it soon knows whether it will. So it is tried afresh each time
//! that the others have doubled their effort, with about as much time as they have had.

use std::cell::OnceCell;

use super::progress::Incumbent;
use crate::algorithms::sat::frontier::{FrontierSweep, Ranks};
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::algorithms::sat::oracle::Task;
use crate::base::error::Result;

/// A sweep takes about this many states in the time of one propagation.
const STATES_PER_EFFORT: u64 = 4;
/// With so many states for each literal, a sweep takes about as long as the other methods do to start.
const FIRST_STATES: u64 = 16;
/// It goes before them if no more constraints than this are open on average.
const FEW_OPEN: u64 = 96;

pub struct SweepTurns<'a> {
    task: Task<'a>,
    sweep: OnceCell<Option<FrontierSweep<'a>>>,
    /// The effort that the other methods have had: by now, and at the latest try.
    effort: u64,
    effort_when_tried: u64,
}

impl<'a> SweepTurns<'a> {
    /// It does nothing for a task with no ranks, or with lazy constraints.
    pub fn new(task: Task<'a>) -> Self {
        let task = Task { ranks: task.ranks.filter(|_| task.lazy.is_none()), ..task };
        Self { task, sweep: OnceCell::new(), effort: 0, effort_when_tried: 0 }
    }

    pub fn go_first(&self, best: &mut Incumbent) -> Result<()> {
        let Task { model, ranks, .. } = self.task;
        match ranks.is_some_and(|ranks| looks_narrow(model, ranks)) {
            true => self.try_within(FIRST_STATES * model.size() as u64, best),
            false => Ok(()),
        }
    }

    /// Hears that another method has had some effort.
    pub fn keep_up(&mut self, effort: u64, best: &mut Incumbent) -> Result<()> {
        self.effort = self.effort.saturating_add(effort);
        if best.is_optimal() || self.effort / 2 < self.effort_when_tried {
            return Ok(());
        }
        self.effort_when_tried = self.effort;
        self.try_within(self.effort.saturating_mul(STATES_PER_EFFORT), best)
    }

    fn try_within(&self, states: u64, best: &mut Incumbent) -> Result<()> {
        let Task { model, ranks, watch, .. } = self.task;
        if let Some(sweep) = self.sweep.get_or_init(|| FrontierSweep::new(model, ranks?))
            && let Some(solution) = sweep.cheapest(states, watch)?
        {
            let cost = model.cost(&solution);
            best.offer(cost, solution);
            best.raise_bound(cost);
        }
        Ok(())
    }
}

/// A guess that takes far less time than laying out a sweep does.
fn looks_narrow(model: &Model, ranks: &Ranks) -> bool {
    let mut known = vec![None; model.variables];
    model.groups.items().iter().for_each(|lit| known[lit.variable()] = Some(ranks(lit.variable())));
    (0..2).any(|order| {
        let span = |lits: &[Lit]| {
            let ranks = lits.iter().filter_map(|lit| Some(known[lit.variable()]?[order]));
            let (first, last) = ranks.fold((u32::MAX, 0), |(first, last), rank| (first.min(rank), last.max(rank)));
            u64::from(last.saturating_sub(first))
        };
        let constraints = [&model.clauses, &model.exclusions, &model.gates, &model.softs];
        let open: u64 = constraints.iter().flat_map(|lists| lists.iter()).map(span).sum();
        open <= FEW_OPEN * span(model.groups.items())
    })
}
